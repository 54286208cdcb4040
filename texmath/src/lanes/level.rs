//! Choosing an instruction set at run time.

use core::fmt;
use core::str::FromStr;

use fearless_simd::Level;

use super::{Kernel, wide};

/// An instruction set that this machine has: `avx512`, `avx2`, `sse4.2`, `neon` or `scalar`.
#[derive(Clone, Copy)]
pub struct SimdLevel {
    name: &'static str,
    proof: Level,
}

impl SimdLevel {
    /// The fastest level that this machine has.
    #[inline]
    pub fn best() -> Self {
        Self::available().next().expect("every machine has the scalar level")
    }

    /// Every level that this machine has, fastest first.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        #[allow(unused_variables, reason = "other architectures have the scalar level alone")]
        let detected = Level::try_detect().unwrap_or(Level::baseline());
        [
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx512", detected.as_avx512().map(Level::Avx512)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("avx2", detected.as_avx2().map(Level::Avx2)),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            ("sse4.2", detected.as_sse4_2().map(Level::Sse4_2)),
            #[cfg(target_arch = "aarch64")]
            ("neon", detected.as_neon().map(Level::Neon)),
            ("scalar", Some(Level::fallback())),
        ]
        .into_iter()
        .filter_map(|(name, proof)| Some(Self { name, proof: proof? }))
    }

    /// The name that [`str::parse`] takes.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Runs `kernel` with this instruction set.
    #[inline]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        wide::run(self.proof, kernel)
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for SimdLevel {
    type Err = UnsupportedSimdLevel;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::available()
            .find(|level| level.name.eq_ignore_ascii_case(name))
            .ok_or(UnsupportedSimdLevel)
    }
}

/// The name is not that of a level which this machine has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnsupportedSimdLevel;

impl fmt::Display for UnsupportedSimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("this machine has only these SIMD levels:")?;
        SimdLevel::available().try_for_each(|level| write!(f, " {level}"))
    }
}

impl core::error::Error for UnsupportedSimdLevel {}
