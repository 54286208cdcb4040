//! The built-in scenes. The verdict cannot see a mistake that both renderers share, so each
//! technique is also held to a known answer, on the CPU's frame.

mod exporters;
mod faults;
mod globe;
#[path = "../../../assets/tests/assets/gltf_file.rs"]
mod gltf_file;
mod histories;
mod lighting;
mod models;
mod pipeline;
mod public;
mod random;
mod support;
mod texturing;
mod verdicts;
mod wgsl;
