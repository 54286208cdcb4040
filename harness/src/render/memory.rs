//! Refusing a frame that would not fit in memory, since a failed allocation aborts the process.

use texmath::glam::UVec2;

/// The process may not have the memory that a frame needs.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error(
    "a frame of {}x{} needs about {} MB of memory, which this process cannot have: choose a smaller size",
    .size.x, .size.y, .bytes / 1_000_000
)]
pub struct MemoryError {
    size: UVec2,
    bytes: usize,
}

/// Fails unless the process can have so many bytes for each pixel of a frame of `size`.
pub fn require_memory(size: UVec2, bytes_per_pixel: usize) -> Result<(), MemoryError> {
    let bytes = (size.element_product() as usize).saturating_mul(bytes_per_pixel);
    let mut trial = Vec::<u8>::new();
    let is_granted = trial.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&trial);
    if is_granted && is_within_container(bytes) { Ok(()) } else { Err(MemoryError { size, bytes }) }
}

/// A container's limit refuses no allocation, and kills the process when it is used.
fn is_within_container(bytes: usize) -> bool {
    static LIMIT: std::sync::LazyLock<Option<u64>> = std::sync::LazyLock::new(|| {
        let mut system = sysinfo::System::new().ok()?;
        system.refresh_memory();
        Some(system.cgroup_limits()?.total_memory)
    });
    LIMIT.is_none_or(|limit| bytes as u64 <= limit)
}
