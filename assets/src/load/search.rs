//! Finding the scenes in a folder.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::folder::{has_extension, read_file, text};
use crate::model;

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
    // A shader that a scene file names is part of that scene.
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

/// A WGSL file with no fragment stage is only a library.
fn is_shader(path: &Path) -> bool {
    has_extension(path, &["wgsl"])
        && read_file(path).ok().is_none_or(|bytes| text(&bytes).contains("@fragment"))
}

/// A TOML file that cannot be parsed counts as a scene file, so that its error is reported.
fn may_be_scene_file(path: &Path) -> bool {
    let is_scene = |table: Table| {
        table.get("version").is_some_and(Value::is_integer)
            || ["nodes", "meshes", "models", "sky"].iter().any(|&key| table.contains_key(key))
    };
    let table = || text(&read_file(path).ok()?).parse().ok();
    has_extension(path, &["toml"]) && table().is_none_or(is_scene)
}
