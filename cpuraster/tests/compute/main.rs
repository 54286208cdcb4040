//! Compute shaders against known answers. `harness/tests/compute` compares them with a driver.

mod builtins;
mod errors;
mod halves;
mod memory;
mod order;
mod support;
mod textures;
mod workgroups;
