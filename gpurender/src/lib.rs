//! Draws scenes through wgpu, with no window.

mod error;
mod experiment;
mod gpu;
mod target;
mod upload;

pub use wgpu;

pub use error::GpuError;
pub use experiment::Experiment;
pub use gpu::Gpu;
