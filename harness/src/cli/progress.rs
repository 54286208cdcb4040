//! The progress bar. It is drawn only if standard error is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that counts scenes, and is cleared when it is dropped. It has no timer, whose thread would
/// run while frames are timed.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(verb: &'static str, scenes: usize) -> Self {
        let style =
            ProgressStyle::with_template("{prefix:.bold} [{bar:30}] {pos}/{len} {wide_msg}");
        let bar = ProgressBar::new(scenes as u64)
            .with_style(style.expect("the template is valid").progress_chars("=> "));
        Self(bar.with_prefix(verb).with_finish(ProgressFinish::AndClear))
    }

    /// Shows `name` while `work` runs, and then counts it.
    pub fn step<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        self.0.set_message(name.to_owned());
        let result = work();
        self.0.inc(1);
        result
    }

    /// Takes the bar out of the way of what `print` prints.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}
