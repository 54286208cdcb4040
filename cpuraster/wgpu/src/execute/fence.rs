//! How far a queue has come.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The number of the last submission that has finished. One thread may wait for it while another submits.
#[derive(Default)]
pub struct Fence {
    value: Mutex<u64>,
    changed: Condvar,
}

impl Fence {
    pub fn value(&self) -> u64 {
        *self.lock()
    }

    pub fn signal(&self, value: u64) {
        *self.lock() = value;
        self.changed.notify_all();
    }

    /// Whether it reaches `value` in time.
    pub fn wait(&self, value: u64, timeout: Duration) -> bool {
        let waited = self.changed.wait_timeout_while(self.lock(), timeout, |now| *now < value);
        !waited.unwrap_or_else(PoisonError::into_inner).1.timed_out()
    }

    fn lock(&self) -> MutexGuard<'_, u64> {
        self.value.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
