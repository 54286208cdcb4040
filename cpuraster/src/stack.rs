//! Threads with enough stack.

use texmath::lanes::is_optimized;

use crate::Draw;

/// Unoptimised lane code keeps every value that was inlined into it, and a long shader takes tens of
/// megabytes. Only the pages that are used take memory.
const UNOPTIMIZED_STACK_BYTES: usize = if usize::BITS > 32 { 512 << 20 } else { 64 << 20 };

/// Runs `work` on the current [`rayon`] pool. If the caller, the pipeline or a shader of the `draws` is not optimised,
/// it runs on as many threads with large stacks.
pub fn in_pool<T: Send>(
    draws: &[Draw],
    caller_is_optimized: bool,
    work: impl FnOnce() -> T + Send,
) -> T {
    let shaders_are = draws.iter().all(|draw| draw.program.is_optimized());
    with_enough_stack(caller_is_optimized && shaders_are, work)
}

/// The same for `work` that has no pass.
pub fn with_enough_stack<T: Send>(is_optimized: bool, work: impl FnOnce() -> T + Send) -> T {
    if is_optimized && pipeline_is_optimized() {
        // Entering the pool once lets its threads stay awake from one phase to the next.
        return rayon::scope(|_| work());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    pool.stack_size(UNOPTIMIZED_STACK_BYTES).build().expect("threads can be started").install(work)
}

#[inline(never)]
fn pipeline_is_optimized() -> bool {
    #[cfg(feature = "wgsl")]
    if !crate::wgsl::run::interpreter_is_optimized() {
        return false;
    }
    is_optimized::<Draw>()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A wrong `false` would start threads for every frame, and a wrong `true` overflow the stack.
    #[test]
    fn the_probe_agrees_with_the_build() {
        // This workspace's builds have debug assertions just where they are not optimised.
        assert_eq!(pipeline_is_optimized(), !cfg!(debug_assertions));
    }
}
