//! Shaders in Rust: the trait, and what its stages are given.

pub mod batch;
pub mod context;
pub mod fragment;
pub mod inputs;
pub mod needs;
pub mod traits;
pub mod vertex;
