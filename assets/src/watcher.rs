//! Noting which files a load reads, and noticing when they change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

/// When a file was written, and its length. A missing file has none.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
pub struct FileWatcher(Mutex<HashMap<PathBuf, Stamp>>);

impl FileWatcher {
    /// Call it before the file is read, so that a write during the read counts as a change.
    pub fn watch(&self, path: &Path) {
        self.files().entry(path.to_owned()).or_insert_with(|| stamp(path));
    }

    /// Every file that has been read or looked for.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.files().keys().cloned().collect()
    }

    /// Whether a file has changed since it was first watched, or since the last call.
    pub fn files_changed(&self) -> bool {
        let mut changed = false;
        for (path, known) in self.files().iter_mut() {
            let now = stamp(path);
            changed |= std::mem::replace(known, now) != now;
        }
        changed
    }

    fn files(&self) -> MutexGuard<'_, HashMap<PathBuf, Stamp>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
