//! What is kept from one load of a scene to the next.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::Texture;
use crate::error::Problem;
use crate::model::Model;

/// When a file was written, and its length. A missing file has none.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct Memory {
    files: Mutex<HashMap<PathBuf, Stamp>>,
    /// If so, it only notes which files are read, and its shelves stay empty.
    is_brief: bool,
    pub textures: Shelf<Arc<Texture>>,
    pub models: Shelf<Model>,
}

/// Things by their recipes, each with whether it has been asked for since the last sweep.
/// A recipe tells all that a thing is made from, but for the contents of files.
pub struct Shelf<T>(Mutex<HashMap<String, (T, bool)>>);

impl Memory {
    /// For a scene that is loaded once.
    pub fn brief() -> Self {
        Self { is_brief: true, ..Self::default() }
    }

    /// Itself, if it keeps what is made.
    pub fn shelves(&self) -> Option<&Self> {
        (!self.is_brief).then_some(self)
    }

    /// Every file that has been read or looked for.
    pub fn paths(&self) -> Vec<PathBuf> {
        lock(&self.files).keys().cloned().collect()
    }

    /// Call it before the file is read, so that a write during the read counts as a change.
    pub fn watch(&self, path: &Path) {
        lock(&self.files).entry(path.to_owned()).or_insert_with(|| stamp(path));
    }

    pub fn files_changed(&self) -> bool {
        let mut changed = false;
        for (path, known) in lock(&self.files).iter_mut() {
            let now = stamp(path);
            changed |= std::mem::replace(known, now) != now;
        }
        if changed {
            lock(&self.textures.0).clear();
            lock(&self.models.0).clear();
        }
        changed
    }

    /// Drops what has not been asked for since the last call.
    pub fn sweep(&self) {
        lock(&self.textures.0).retain(|_, (_, is_used)| std::mem::take(is_used));
        lock(&self.models.0).retain(|_, (_, is_used)| std::mem::take(is_used));
    }
}

impl<T: Clone> Shelf<T> {
    pub fn get_or_make(
        &self,
        recipe: String,
        make: impl FnOnce() -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        if let Some((known, is_used)) = lock(&self.0).get_mut(&recipe) {
            *is_used = true;
            return Ok(known.clone());
        }
        let made = make()?;
        lock(&self.0).insert(recipe, (made.clone(), true));
        Ok(made)
    }
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
