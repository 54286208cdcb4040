//! What changes a device's speed.

use std::env;
use std::fmt::Display;
use std::num::NonZeroUsize;

use texmath::lanes::SimdLevel;

use crate::warning::warn;

/// What changes a device's speed, and never a byte of its results.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The threads of each device. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The instruction set. The default is the best that the machine has.
    pub simd: SimdLevel,
}

impl Options {
    /// The defaults, but for what `CPURASTER_THREADS` and `CPURASTER_SIMD` say.
    /// A value that cannot be used is ignored, with a warning on the standard error stream.
    pub fn from_env() -> Self {
        let threads = variable("CPURASTER_THREADS", |text| {
            text.parse().or(Err("expected a whole number of 1 or more"))
        });
        Self { threads, simd: variable("CPURASTER_SIMD", str::parse).unwrap_or_default() }
    }
}

fn variable<T, E: Display>(name: &str, parse: impl Fn(&str) -> Result<T, E>) -> Option<T> {
    let value = env::var(name).ok().filter(|value| !value.is_empty())?;
    parse(value.trim()).inspect_err(|error| warn(format!("ignoring {name}={value}: {error}"))).ok()
}
