//! Spreading a compute dispatch over threads, with the same result on any number of them.
//!
//! It goes in rounds. First the workers run in parallel, while storage stays as it is and each logs its
//! changes. One that needs the result of an atomic, or to read what it wrote, stops there. Then the logs are
//! committed in order. Nothing in that depends on timing, so even a data race has one outcome.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use texmath::lanes::SimdLevel;

use crate::stack::with_enough_stack;
use crate::wgsl::run::{DEVICE_STEP_LIMIT, Dispatch, Worker};
use crate::wgsl::{Bindings, ComputeShader, Error};

/// The number of workers decides the order of atomics, so it cannot follow the number of threads.
const MAX_WORKERS: usize = 64;
/// There are fewer where they would take more memory than this together.
const MAX_BYTES: usize = 128 << 20;
/// The most batches that a worker is given at once, so that a round is worth starting.
const MAX_SHARE: u64 = 16;

/// Runs compute shaders on the current [`rayon`] pool.
///
/// What a dispatch writes is the same bytes at every SIMD level and on any number of threads.
///
/// ```
/// use cpuraster::Dispatcher;
/// use cpuraster::wgsl::{Bindings, ComputeShader};
///
/// let text = "
///     @group(0) @binding(0) var<storage, read_write> numbers: array<u32>;
///
///     @compute @workgroup_size(64) fn square(@builtin(global_invocation_id) id: vec3u) {
///         if id.x < arrayLength(&numbers) { numbers[id.x] *= numbers[id.x]; }
///     }";
/// let shader = ComputeShader::new("square.wgsl", text, "square")?;
/// let mut numbers = [1u32, 2, 3];
/// let mut bindings = Bindings::default().with(0, 0, &mut numbers[..]);
/// Dispatcher::default().dispatch(&shader, &mut bindings, [1, 1, 1])?;
/// assert_eq!(numbers, [1, 4, 9]);
/// # Ok::<(), cpuraster::wgsl::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Dispatcher {
    simd: SimdLevel,
    step_limit: usize,
}

impl Default for Dispatcher {
    fn default() -> Self {
        Self::new(SimdLevel::best())
    }
}

impl Dispatcher {
    /// A dispatcher for one instruction set. The default is the best that the machine has.
    pub fn new(simd: SimdLevel) -> Self {
        Self { simd, step_limit: DEVICE_STEP_LIMIT }
    }

    /// This dispatcher, with another limit than 100,000,000 on the [steps](crate::wgsl::STEP_LIMIT) of an invocation.
    #[must_use]
    pub fn with_step_limit(self, step_limit: usize) -> Self {
        Self { step_limit, ..self }
    }

    /// Runs so many `workgroups` of a `shader` on each axis.
    ///
    /// It fails if a variable is not bound to something that fits, or if a loop passes the step limit.
    /// After such a loop, what the shader writes holds nothing of use.
    pub fn dispatch(
        &self,
        shader: &ComputeShader,
        bindings: &mut Bindings,
        workgroups: [u32; 3],
    ) -> Result<(), Error> {
        let (dispatch, mut storage) = shader.bind(bindings, workgroups, self.step_limit)?;
        with_enough_stack(true, || self.run_rounds(&dispatch, &mut storage))
    }

    fn run_rounds(&self, dispatch: &Dispatch, storage: &mut [&mut [u8]]) -> Result<(), Error> {
        let (total, mut next) = (dispatch.batch_count(), 0);
        let count = total.min((MAX_BYTES / dispatch.worker_bytes()).clamp(1, MAX_WORKERS) as u64);
        // A workgroup that waits for an earlier one must find it running.
        let most = if dispatch.communicates() { 1 } else { MAX_SHARE };
        let share = (total / count.max(1)).clamp(1, most);
        let mut workers: Vec<_> =
            (0..count).map(|_| Worker::new(dispatch, storage.len())).collect();
        loop {
            for worker in workers.iter_mut().filter(|worker| worker.is_idle()) {
                let start = next;
                next = total.min(start + share);
                worker.assign(start..next);
            }
            workers.retain(|worker| !worker.is_idle());
            // One that has run long goes on alone, or an endless loop would be run to the limit by all.
            let long = workers.iter().position(|it| it.steps() > self.step_limit / MAX_WORKERS);
            let running = match long {
                Some(index) => &mut workers[index..=index],
                None if workers.is_empty() => return Ok(()),
                None => &mut workers[..],
            };
            self.advance(running, storage)?;
            running.iter_mut().for_each(|worker| worker.commit(storage));
        }
    }

    /// Fails with the error of the first worker that has one.
    fn advance(&self, workers: &mut [Worker], storage: &[&mut [u8]]) -> Result<(), Error> {
        let first_failed = AtomicUsize::new(usize::MAX);
        let errors = workers.par_iter_mut().enumerate().filter_map(|(index, worker)| {
            if index > first_failed.load(Ordering::Relaxed) {
                return None;
            }
            let error = worker.advance(self.simd, storage).err()?;
            first_failed.fetch_min(index, Ordering::Relaxed);
            Some(error)
        });
        errors.reduce_with(|first, _| first).map_or(Ok(()), Err)
    }
}
