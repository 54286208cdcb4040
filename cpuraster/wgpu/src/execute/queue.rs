//! A device's threads, and the order of its work.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::time::{Duration, Instant};

use cpuraster::Dispatcher;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::loss::Loss;
use super::render::Renderer;
use super::{compute, copy};
use crate::Options;
use crate::command::Command;
use crate::warning::warn;

/// After this long, a submission looks like a hang.
const PATIENCE: Duration = Duration::from_secs(10);

/// Each device has threads of its own, so that a long shader in one test holds up no other.
pub struct Queue {
    pool: ThreadPool,
    executor: Arc<Mutex<Executor>>,
    loss: OnceLock<Loss>,
}

struct Executor {
    dispatcher: Dispatcher,
    renderer: Renderer,
    /// Timestamps are the nanoseconds since this.
    epoch: Instant,
}

impl Queue {
    pub fn new(Options { threads, simd }: Options) -> Result<Self, ThreadPoolBuildError> {
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads.map_or(0, Into::into))
            .thread_name(|index| format!("cpuraster {index}"))
            .build()?;
        let (dispatcher, renderer) = (Dispatcher::new(simd), Renderer::new(simd));
        let executor = Executor { dispatcher, renderer, epoch: Instant::now() };
        Ok(Self { pool, executor: Arc::new(executor.into()), loss: OnceLock::new() })
    }

    /// Runs command buffers to their end.
    pub fn submit(&self, buffers: Vec<Arc<[Command]>>) -> Result<(), &Loss> {
        // The caller holds wgpu's locks. Were it a thread of another rayon pool, `install` would have it take
        // other jobs while it waits, and one of those might need the same locks.
        let (executor, (sender, receiver)) = (self.executor.clone(), mpsc::channel());
        self.pool.spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(move || {
                let mut executor = executor.lock().unwrap_or_else(PoisonError::into_inner);
                buffers
                    .iter()
                    .flat_map(|it| it.iter())
                    .try_for_each(|command| executor.run(command))
            }));
            sender.send(outcome).expect("the caller is waiting");
        });
        let outcome = receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| {
            warn(format!(
                "a submission is still running after {PATIENCE:?}. \
                 If a loop in it never ends, it will be stopped and named, which can take minutes"
            ));
            receiver.recv().expect("the job always answers")
        });
        let result = outcome.unwrap_or_else(|panic| resume_unwind(panic));
        result.map_err(|loss| self.loss.get_or_init(|| loss))
    }

    /// Why a submission failed, if one did.
    pub fn loss(&self) -> Option<&Loss> {
        self.loss.get()
    }
}

impl Executor {
    fn run(&mut self, command: &Command) -> Result<(), Loss> {
        match command {
            Command::Clear(span) => span.write(|bytes| bytes.fill(0)),
            Command::CopyBytes { from, to } => copy::bytes(from, to),
            Command::CopyTexels { from, to, format, size } => {
                copy::texels(from, to, *format, *size)
            }
            Command::WriteTimestamp(query) => {
                let now = self.epoch.elapsed().as_nanos() as u64;
                query.write(|bytes| bytes.copy_from_slice(&now.to_le_bytes()));
            }
            Command::Dispatch(dispatch) => compute::dispatch(&self.dispatcher, dispatch)?,
            Command::Render(pass) => self.renderer.render(pass)?,
        }
        Ok(())
    }
}
