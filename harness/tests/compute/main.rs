//! The same compute shaders on `cpuraster` and on the adapter.

mod kernels;
mod random;
mod support;
mod textures;
