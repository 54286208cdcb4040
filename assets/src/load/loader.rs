//! Loading a scene once, or again and again.

use std::path::Path;

use super::build::{Caches, build};
use super::{Document, SceneText};
use crate::table::Named;
use crate::watcher::FileWatcher;
use crate::{Scene, SceneError, Setting};

impl Scene {
    /// Loads the [built-in](crate::BUILT_IN) scene of this name, or else the scene file, the model
    /// (glTF or OBJ) or the WGSL file at this path.
    pub fn load(name: &str, settings: &[Setting]) -> Result<Self, SceneError> {
        let (watcher, caches) = (FileWatcher::default(), Caches::new(false));
        build(name, SceneText::find(name, settings, &watcher, &caches.models)?, &caches)
    }

    /// Loads the text of a scene file, whose paths are relative to `folder`.
    pub fn from_toml(
        name: &str,
        text: &str,
        folder: &Path,
        settings: &[Setting],
    ) -> Result<Self, SceneError> {
        let (watcher, settings) = (FileWatcher::default(), settings.to_vec());
        let disk = Some(folder.to_owned());
        let text = SceneText {
            text: text.into(),
            disk,
            watcher: &watcher,
            settings,
            models: Named::new(),
        };
        build(name, text, &Caches::new(false))
    }
}

/// Loads one scene again and again. It watches the files, and decodes a texture or a model only
/// if it has changed.
///
/// ```
/// use texmath_assets::{Loader, Setting};
///
/// let mut loader = Loader::new("koch");
/// let (scene, document) = loader.load(&[Setting::new("settings.level", 1)])?;
/// assert_eq!(document.resolved()["nodes"]["koch"]["fractal"]["level"], 1);
/// assert_eq!(scene.at(0.0, [320, 180].into()).instances.len(), 12);
/// # Ok::<(), texmath_assets::SceneError>(())
/// ```
pub struct Loader {
    name: String,
    watcher: FileWatcher,
    caches: Caches,
}

impl Loader {
    /// For a name or a path, as [`Scene::load`] takes.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), watcher: FileWatcher::default(), caches: Caches::new(true) }
    }

    /// The scene that [`Scene::load`] would give, and the document that it was built from.
    pub fn load(&mut self, settings: &[Setting]) -> Result<(Scene, Document), SceneError> {
        let text = self.text(settings)?;
        let document = Document::new(&self.name, &text);
        let loaded = (build(&self.name, text, &self.caches)?, document?);
        self.caches.textures.evict_unused();
        self.caches.models.evict_unused();
        Ok(loaded)
    }

    /// The scene's document alone, which is quicker than a [`load`](Self::load).
    pub fn document(&self, settings: &[Setting]) -> Result<Document, SceneError> {
        Document::new(&self.name, &self.text(settings)?)
    }

    /// Whether a file has changed since it was read, or since the last call. A file that a failed
    /// load looked for counts too. Until this has seen a change, loads keep what they decoded before.
    pub fn files_changed(&mut self) -> bool {
        let changed = self.watcher.files_changed();
        if changed {
            self.caches = Caches::new(true);
        }
        changed
    }

    fn text(&self, settings: &[Setting]) -> Result<SceneText<'_>, SceneError> {
        SceneText::find(&self.name, settings, &self.watcher, &self.caches.models)
    }
}
