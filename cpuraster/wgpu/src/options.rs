//! What changes a device's speed.

use std::env;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::str::FromStr;

use texmath::lanes::SimdLevel;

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
        let simd = variable("CPURASTER_SIMD").unwrap_or_default();
        Self { threads: variable("CPURASTER_THREADS"), simd }
    }
}

fn variable<T: FromStr<Err: Display>>(name: &str) -> Option<T> {
    let value = env::var(name).ok().filter(|value| !value.is_empty())?;
    let warn = |error: &T::Err| eprintln!("cpuraster: ignoring {name}={value}: {error}");
    value.trim().parse().inspect_err(warn).ok()
}
