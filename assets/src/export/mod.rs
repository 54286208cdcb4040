//! A scene as files that stand alone. `docs/export.md` describes them.

mod baked;
mod document;
mod paths;

use std::path::{Path, PathBuf};

use texmath::glam::UVec2;

use self::paths::Files;
use crate::cache::Cache;
use crate::error::LoadError;
use crate::load::SceneText;
use crate::watcher::FileWatcher;
use crate::{Scene, SceneError, Setting, file};

/// A scene file and all that it names, in memory. Written to any folder, it loads to the same scene.
///
/// ```
/// let export = texmath_assets::Export::new("checker", &["ambient=[0, 0, 0]".parse()?])?;
/// let (path, text) = export.files().next().unwrap();
/// assert_eq!(path, "checker.toml");
/// assert!(str::from_utf8(text)?.contains("ambient = [0, 0, 0]"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Export {
    scene: Scene,
    stem: String,
    files: Files,
}

impl Export {
    /// Takes the same arguments as [`Scene::load`], and fails where that does.
    pub fn new(name: &str, settings: &[Setting]) -> Result<Self, SceneError> {
        let scene = Scene::load(name, settings)?;
        let watcher = FileWatcher::default();
        let source = SceneText::find(name, settings, &watcher, &Cache::new(false))?;
        let (SceneText { text, settings, .. }, folder) = (&source, source.folder());
        let rewrite = || -> Result<_, LoadError> {
            let mut wanted = file::document(text, settings)?;
            let files = paths::gather(&mut wanted, folder, &scene.models)?;
            Ok((document::rewrite(text, &wanted)?, files))
        };
        let (text, files) = rewrite().map_err(|problem| SceneError {
            scene: name.to_owned(),
            problem: file::describe(&problem, text, settings),
        })?;

        let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut export = Self { scene, stem, files };
        export.files.insert(export.scene_file(), text.into_bytes().into());
        Ok(export)
    }

    /// Adds all that is needed to draw the frame at `seconds`, of `size` pixels: meshes, mip
    /// levels, matrices and lights. Returns the path of the JSON file that describes them.
    pub fn bake(&mut self, seconds: f64, size: UVec2) -> PathBuf {
        let folder = PathBuf::from(format!("{}-baked", self.stem));
        let files = baked::files(&self.scene, &self.scene.at(seconds, size));
        self.files.extend(files.into_iter().map(|(path, bytes)| (folder.join(path), bytes)));
        folder.join(baked::INDEX)
    }

    /// The path of the scene file, which is one of the [`files`](Self::files).
    pub fn scene_file(&self) -> PathBuf {
        format!("{}.toml", self.stem).into()
    }

    /// Each file's path and contents. The paths are relative, and never lead out of the folder.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        self.files.iter().map(|(path, bytes)| (path.as_path(), &**bytes))
    }
}
