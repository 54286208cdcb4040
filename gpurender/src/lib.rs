//! Draws scenes through wgpu, with no window.

mod error;
mod experiment;
mod gpu;
mod readback;
mod scene;
mod suballocation;
mod target;
mod upload;

pub use wgpu;

pub use error::GpuError;
pub use experiment::Experiment;
pub use gpu::Gpu;
pub use scene::{Renderer, TracedFragment, TracedSample, shader_text};
