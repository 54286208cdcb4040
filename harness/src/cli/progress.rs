//! Showing progress: a bar if standard error is a terminal, and otherwise a line when a step takes long.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::output::printable;

/// So seldom that it does not disturb the frames that are timed.
const TICK: Duration = Duration::from_secs(5);

/// A bar that counts scenes, and is cleared when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(verb: &'static str, scenes: usize) -> Self {
        let template = "{prefix:.bold} [{bar:30}] {elapsed} {pos}/{len} {wide_msg}";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(scenes as u64).with_style(style.progress_chars("=> "));
        Self(bar.with_prefix(verb).with_finish(ProgressFinish::AndClear))
    }

    /// Shows `name` while `work` runs, and then counts it.
    pub fn step<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        self.show(name);
        let (start, (running, end)) = (Instant::now(), mpsc::channel::<()>());
        let result = std::thread::scope(|scope| {
            scope.spawn(move || {
                while end.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    self.tick(start.elapsed());
                }
            });
            let _running = running;
            work()
        });
        self.0.inc(1);
        result
    }

    /// Says what the step is doing now.
    pub fn show(&self, what: &str) {
        self.0.set_message(printable(what));
    }

    /// Takes the bar out of the way of what `print` prints.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    fn tick(&self, elapsed: Duration) {
        self.0.tick();
        if self.0.is_hidden() {
            anstream::eprintln!("[{} s] {}", elapsed.as_secs(), self.0.message());
        }
    }
}
