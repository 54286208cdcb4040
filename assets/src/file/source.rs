//! What a scene's name stands for: a built-in scene, a scene file, a model or a shader.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::folder::read_file;
use super::{Folder, Named, Setting, describe, parse, text};
use crate::error::Problem;
use crate::live::Memory;
use crate::model::{self, Model, has_extension};
use crate::{BUILT_IN, SceneError};

/// What a model is called in the scene that shows it.
const MODEL: &str = "model";

/// A scene file's text.
pub struct Source<'a> {
    pub text: Cow<'a, str>,
    pub folder: Folder<'a>,
    /// What is to be applied to the text.
    pub settings: Vec<Setting>,
    /// If the text was written to show a model: that model, which has been read already.
    pub models: Named<Model>,
}

/// The built-in scene of this name, or else the file at this path.
pub fn source<'a>(
    name: &'a str,
    settings: &[Setting],
    memory: Option<&'a Memory>,
) -> Result<Source<'a>, SceneError> {
    if let Some(built_in) = BUILT_IN.iter().find(|scene| scene.name == name) {
        let (text, models) = (built_in.text.into(), Named::new());
        let settings = settings.iter().map(Setting::preferring_disk).collect();
        return Ok(Source { text, folder: Folder { disk: None, memory }, settings, models });
    }
    let path = Path::new(name);
    memory.inspect(|memory| memory.watch(path));
    let folder = Folder { disk: Some(path.parent().unwrap_or(Path::new(""))), memory };
    let found = if path.is_dir() {
        Err(folder_problem(path))
    } else if model::is_model(path) {
        around_model(path, folder, settings)
    } else if has_extension(path, &["wgsl"]) {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        Ok((crate::material::wgsl::whole_frame_scene(&file), Named::new()))
    } else {
        scene_file(path).map(|text| (text, Named::new()))
    };
    let (text, models) = found.map_err(|problem| SceneError { scene: name.to_owned(), problem })?;
    let settings = if models.is_empty() { settings.to_vec() } else { without_swing(settings) };
    Ok(Source { text: text.into(), folder, settings, models })
}

/// The camera that frames a model swings about it. One that is given a position must be just there.
fn without_swing(settings: &[Setting]) -> Vec<Setting> {
    let position = ["camera", "position"].map(String::from);
    let is_placed = settings.iter().any(|setting| setting.touches(&position));
    let resets =
        ["camera.yaw_degrees=0", "camera.pitch_degrees=0"].into_iter().filter(|_| is_placed);
    resets
        .map(|text| text.parse().expect("it has a key and a value"))
        .chain(settings.to_vec())
        .collect()
}

fn folder_problem(path: &Path) -> String {
    match (path.read_dir(), &scenes_in(path)[..]) {
        (Err(error), _) => error.to_string(),
        (_, []) => "there is nothing to draw: this folder holds no model and no scene file".into(),
        (_, [first, ..]) => format!("this is a folder: name one file, such as {}", first.display()),
    }
}

fn scene_file(path: &Path) -> Result<String, String> {
    let bytes = read_file(path).map_err(|error| {
        let names: Vec<_> = BUILT_IN.iter().map(|scene| scene.name).collect();
        match path.extension() {
            Some(_) => error.to_string(),
            None => format!("{error}; the built-in scenes are {}", names.join(", ")),
        }
    })?;
    let text = text(&bytes);
    // The parser's message would quote a line of something else altogether.
    if text.contains('\0') || !has_extension(path, &["toml"]) && !text.contains("version") {
        let kinds =
            "it is neither a scene file (.toml), a model (.gltf, .glb, .obj) nor a shader (.wgsl)";
        return Err(kinds.into());
    }
    Ok(text.into_owned())
}

/// The camera and the lights depend on the model's own settings, so those are applied first.
fn around_model(
    path: &Path,
    folder: Folder,
    settings: &[Setting],
) -> Result<(String, Named<Model>), String> {
    let file = Value::from(&*path.file_name().unwrap_or_default().to_string_lossy());
    let entry = ["models".to_owned(), MODEL.to_owned()];
    let own: Vec<_> = settings.iter().filter(|setting| setting.touches(&entry)).cloned().collect();
    let least = format!("version = 1\nmodels.{MODEL}.file = {file}");
    let parsed = parse(&least, &own).map_err(|problem| describe(&problem, "", &own))?;
    let source = parsed.models.get(MODEL).ok_or("models: a setting has removed the model")?;
    let show = || -> Result<_, Problem> {
        let mut model = source.read(MODEL, folder)?;
        let text = model::scene_text(MODEL, source, &mut model)?;
        Ok((text, Named::from([(MODEL.to_owned(), model)])))
    };
    show().map_err(|problem| problem.to_string())
}

/// Every model, scene file and shader under `folder`, in order, and each folder there that cannot be read.
///
/// Hidden entries, links to folders, and TOML files that are plainly something else are left out.
pub fn scenes_in(folder: &Path) -> Vec<PathBuf> {
    let (mut found, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        let Ok(entries) = folder.read_dir() else {
            found.push(folder);
            continue;
        };
        for entry in entries.flatten() {
            let path = entry.path();
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(path);
            } else if model::is_model(&path) || may_be_scene_file(&path) || is_shader(&path) {
                found.push(path);
            }
        }
    }
    // A shader that a scene file names is judged with that.
    let scene_files = found.iter().filter(|path| has_extension(path, &["toml"]));
    let named: String =
        scene_files.filter_map(|path| Some(text(&read_file(path).ok()?).into_owned())).collect();
    found.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        !has_extension(path, &["wgsl"])
            || !["\"", "'", "/"].iter().any(|before| named.contains(&format!("{before}{name}")))
    });
    found.sort();
    found
}

/// One with no fragment stage is only a library.
fn is_shader(path: &Path) -> bool {
    has_extension(path, &["wgsl"])
        && read_file(path).ok().is_none_or(|bytes| text(&bytes).contains("@fragment"))
}

/// A TOML file that is broken may be one, and so must be reported.
fn may_be_scene_file(path: &Path) -> bool {
    let is_scene = |table: Table| {
        table.get("version").is_some_and(Value::is_integer)
            || ["nodes", "meshes", "models", "sky"].iter().any(|&key| table.contains_key(key))
    };
    let table = || text(&read_file(path).ok()?).parse().ok();
    has_extension(path, &["toml"]) && table().is_none_or(is_scene)
}
