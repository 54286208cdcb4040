//! What a scene's name stands for: a built-in scene, a scene file, a model or a shader.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use texmath::ViewDimension;
use toml::Value;

use super::search::scenes_in;
use crate::cache::Cache;
use crate::error::LoadError;
use crate::file::{Setting, describe, parse};
use crate::folder::{Folder, has_extension, read_file, text};
use crate::material::wgsl::{declared_dimension, require_texture};
use crate::model::{self, Model};
use crate::path_name::{named_path, path_name};
use crate::table::Named;
use crate::texture::dimension_name;
use crate::watcher::FileWatcher;
use crate::{BUILT_IN, SceneError};

/// What a model is called in the scene that shows it.
const MODEL: &str = "model";
/// The extensions of shaders in other languages.
const OTHER_SHADERS: [&str; 8] = ["frag", "vert", "comp", "glsl", "hlsl", "metal", "slang", "spv"];

/// The text of a scene file, which was read from disk, is built in, or was written to show a model or a shader.
pub struct SceneText<'a> {
    pub text: Cow<'a, str>,
    /// The folder that its paths are relative to, unless it is built in.
    pub disk: Option<PathBuf>,
    pub watcher: &'a FileWatcher,
    /// What is to be applied to the text.
    pub settings: Vec<Setting>,
    /// If the text was written to show a model: that model, which has been read already.
    pub models: Named<Model>,
}

impl<'a> SceneText<'a> {
    /// The built-in scene of this name, or else the file at this path.
    pub fn find(
        name: &str,
        settings: &[Setting],
        watcher: &'a FileWatcher,
        cache: &Cache<Model>,
    ) -> Result<Self, SceneError> {
        if let Some(built_in) = BUILT_IN.iter().find(|scene| scene.name == name) {
            let (text, models) = (built_in.text.into(), Named::new());
            let settings = settings.iter().map(Setting::preferring_disk).collect();
            return Ok(Self { text, disk: None, watcher, settings, models });
        }
        let path = &named_path(Path::new(""), Path::new(name));
        watcher.watch(path);
        let disk = path.parent().unwrap_or(Path::new("")).to_owned();
        let folder = Folder { disk: Some(&disk), watcher };
        let file = Value::from(path_name(Path::new(path.file_name().unwrap_or_default())));
        let is_shader = has_extension(path, &["wgsl"]);
        let resolved = |it: &Setting| it.resolved(&disk, !is_shader || !it.is_of_entry());
        let settings: &[_] = &Vec::from_iter(settings.iter().map(resolved));
        let found = if path.is_dir() {
            Err(folder_problem(path))
        } else if model::is_model(path) {
            around_model(&file, folder, settings, cache)
        } else if is_shader {
            around_shader(&file, path, settings).map(|text| (text, Named::new()))
        } else {
            let note =
                |text: &String| note_files(&Value::Table(text.parse().unwrap_or_default()), folder);
            scene_file(path).inspect(note).map(|text| (text, Named::new()))
        };
        let (text, models) =
            found.map_err(|problem| SceneError { scene: name.to_owned(), problem })?;
        let settings = if models.is_empty() { settings.to_vec() } else { without_swing(settings) };
        Ok(Self { text: text.into(), disk: Some(disk), watcher, settings, models })
    }

    pub fn folder(&self) -> Folder<'_> {
        Folder { disk: self.disk.as_deref(), watcher: self.watcher }
    }
}

/// The text of a scene that draws the shader called `file` over the whole frame. It has an image, of
/// the shape that the shader declares, for each `textures.NAME=PATH` to fill.
fn around_shader(file: &Value, path: &Path, settings: &[Setting]) -> Result<String, String> {
    let mut scene = format!(
        "version = 1\nsky = \"effect\"\n\n[materials.effect]\ntype = \"wgsl\"\nfile = {file}\nwhole_frame = true\n"
    );
    // Loading the material reports a file that cannot be read.
    let shader = read_file(path).unwrap_or_default();
    let shader = text(&shader);
    let has_own_type = |name: &&str| {
        let key = ["textures", name, "type"].map(String::from);
        settings.iter().any(|setting| setting.touches(&key) && setting.texture_file().is_none())
    };
    let names = settings.iter().filter_map(|setting| Some(setting.texture_file()?.0));
    for name in BTreeSet::from_iter(names.filter(|name| !has_own_type(name))) {
        // Another setting may bind it under another name, or make a texture from it.
        if !shader.is_empty() && !settings.iter().any(|setting| setting.mentions(name)) {
            require_texture(&shader, name).map_err(|problem| problem.to_string())?;
        }
        let shape = declared_dimension(&shader, name).unwrap_or(ViewDimension::D2);
        let (name, shape) = (toml_edit::Key::new(name), dimension_name(shape));
        scene += &format!("\n[textures.{name}]\ntype = \"image\"\nshape = \"{shape}\"\n");
    }
    Ok(scene)
}

/// The camera that frames a model has a yaw and a pitch. They are reset if a setting gives its position.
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

/// Counts each file that `value` may name as the scene's own, even if a setting puts another in its place.
fn note_files(value: &Value, folder: Folder) {
    match value {
        Value::String(text) if Path::new(text).extension().is_some() => {
            folder.watch(Path::new(text))
        }
        Value::Array(items) => items.iter().for_each(|item| note_files(item, folder)),
        Value::Table(table) => table.values().for_each(|item| note_files(item, folder)),
        _ => {}
    }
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
    let is_version = |(key, _): (&str, &str)| key.trim().trim_matches(['"', '\'']) == "version";
    let has_version = text.lines().filter_map(|line| line.split_once('=')).any(is_version);
    // The parser's message would quote a line of something else altogether.
    if text.contains('\0') || !has_extension(path, &["toml"]) && !has_version {
        let kinds =
            "it is neither a scene file (.toml), a model (.gltf, .glb, .obj) nor a shader (.wgsl)";
        let advice = match has_extension(path, &OTHER_SHADERS) {
            true => ". Only WGSL is read, so translate the shader first",
            false => "",
        };
        return Err(format!("{kinds}{advice}"));
    }
    Ok(text.into_owned())
}

/// The camera and the lights depend on the model's own settings, so those are applied first.
fn around_model(
    file: &Value,
    folder: Folder,
    settings: &[Setting],
    cache: &Cache<Model>,
) -> Result<(String, Named<Model>), String> {
    let entry = ["models".to_owned(), MODEL.to_owned()];
    let own: Vec<_> = settings.iter().filter(|setting| setting.touches(&entry)).cloned().collect();
    let least = format!("version = 1\nmodels.{MODEL}.file = {file}\nmodels.{MODEL}.centre = true");
    let parsed = parse(&least, &own).map_err(|problem| describe(&problem, "", &own))?;
    let source = parsed.models.get(MODEL).ok_or("models: a setting has removed the model")?;
    let show = || -> Result<_, LoadError> {
        let mut model = source.read(MODEL, folder, cache)?;
        let text = model::scene_text(MODEL, source, &mut model)?;
        Ok((text, Named::from([(MODEL.to_owned(), model)])))
    };
    show().map_err(|problem| problem.to_string())
}
