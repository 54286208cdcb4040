//! The pipeline. Draws are cut into bounded batches, and each batch goes through two parallel phases:
//!
//! 1. By chunk of primitives: shade vertices, assemble, cull, clip, set up, and bin into tiles.
//! 2. By tile: settle which primitive each sample shows, and then shade each block once.

mod batch;
mod bins;
pub mod chunk;
mod columns;
mod depth;
mod edges;
mod extras;
mod geometry;
mod group;
mod interpolant;
pub mod interpolate;
mod jobs;
mod late;
mod memory;
mod merge;
mod mode;
mod packet;
pub mod perturbation;
mod pieces;
pub mod primitive_ids;
pub mod project;
mod rasterizer;
mod setup;
mod shade;
pub mod span;
mod statistics;
pub mod stroke;
mod targets;
mod tile;
mod transfer;
mod triangle;
mod walk;

pub use self::interpolant::{Barycentrics, Interpolant};
pub use self::rasterizer::Rasterizer;
pub use self::statistics::DrawStatistics;
