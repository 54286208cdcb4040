//! How much memory a device has left.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// An allocation is too large for a device, or for the machine.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("there is no room for it")]
pub struct OutOfMemory;

/// A system grants more memory than it has, and kills the process that then writes it. So a device counts.
#[derive(Debug)]
pub struct Heap {
    free_bytes: AtomicU64,
}

/// Bytes of a [`Heap`], until it is dropped.
#[derive(Debug)]
pub struct Reservation {
    heap: Arc<Heap>,
    bytes: u64,
}

impl Heap {
    /// One as large as the memory of the machine, or of its container.
    pub fn of_machine() -> Arc<Self> {
        let bytes = sysinfo::System::new().map_or(u64::MAX, |mut system| {
            system.refresh_memory();
            system.cgroup_limits().map_or(system.total_memory(), |it| it.total_memory)
        });
        Arc::new(Self { free_bytes: bytes.into() })
    }

    pub fn reserve(self: &Arc<Self>, bytes: u64) -> Result<Reservation, OutOfMemory> {
        self.free_bytes
            .try_update(Relaxed, Relaxed, |free| free.checked_sub(bytes))
            .or(Err(OutOfMemory))?;
        Ok(Reservation { heap: self.clone(), bytes })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.heap.free_bytes.fetch_add(self.bytes, Relaxed);
    }
}
