//! A shader in either language, as the pipeline calls it. The pipeline is compiled once, and only
//! the loops that call a shader in Rust are compiled for each shader and SIMD level.

mod interface;
#[cfg(feature = "wgsl")]
mod record;
mod rust;
mod vertices;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use self::interface::{Program, Stop};
pub use self::vertices::{Topology, VertexRun, Vertices};
