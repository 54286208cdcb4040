//! The adapter, through wgpu 31. `../programs` has the tests on wgpu 30.

mod answers;
mod formats;
mod gpu;
mod large;
mod output;
mod random;
mod read;
mod safety;
mod screenshot;
mod translated;
