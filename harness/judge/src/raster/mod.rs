//! Which primitives a correct GPU may draw at each sample, and in which order they may land.

pub mod branches;
pub mod coverage;
mod pieces;
pub mod primitive;
pub mod scheme;
pub mod wanted;
