//! The same compute shaders on `cpuraster` and on the adapter.

mod everyday;
mod kernels;
mod random;
mod support;
mod textures;
