//! The pipeline's steps one at a time, for `harness-judge`. It may change in any release.
#![allow(missing_docs)]

mod draw;
mod fragments;

pub use self::draw::{Assembled, ShadedChunk};
pub use self::fragments::{FragmentAt, Fragments};
pub use crate::frame::block;
pub use crate::pipeline::Barycentrics;
pub use crate::pipeline::chunk::{Chunk, chunks};
pub use crate::pipeline::perturbation::Perturbation;
pub use crate::pipeline::project::Projection;
pub use crate::pipeline::stroke::Stroke;
pub use crate::program::Topology;
pub use crate::stack::in_pool;
