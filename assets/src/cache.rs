//! Keeping decoded textures and models from one load of a scene to the next.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::LoadError;

/// Values by a key that tells all that they are made from, except the contents of files.
pub struct Cache<T> {
    is_enabled: bool,
    /// Each with whether it has been asked for since the last eviction.
    entries: Mutex<HashMap<String, (T, bool)>>,
}

impl<T: Clone> Cache<T> {
    /// A cache that is not enabled keeps nothing, which saves a copy of each value.
    pub fn new(is_enabled: bool) -> Self {
        Self { is_enabled, entries: Mutex::default() }
    }

    pub fn get_or_make(
        &self,
        key: impl FnOnce() -> String,
        make: impl FnOnce() -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let key = self.is_enabled.then(key);
        if let Some(key) = &key
            && let Some((known, is_used)) = self.entries().get_mut(key)
        {
            *is_used = true;
            return Ok(known.clone());
        }
        let made = make()?;
        if let Some(key) = key {
            self.entries().insert(key, (made.clone(), true));
        }
        Ok(made)
    }

    /// Drops what has not been asked for since the last call.
    pub fn evict_unused(&self) {
        self.entries().retain(|_, (_, is_used)| std::mem::take(is_used));
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<String, (T, bool)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
