//! What a correct GPU's sampler may return.

mod anisotropy;
mod call;
mod range;
mod texels;

pub use self::call::SampleCall;
pub use self::range::Sample;
