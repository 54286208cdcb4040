//! The `harness` binary and `scripts/drivers.sh`, run as a user runs them.

mod baked;
mod baseline;
mod bench;
mod cases;
mod diff;
mod diff_image;
#[cfg(target_os = "linux")]
mod drivers;
mod explain;
mod export;
mod files;
#[path = "../../../assets/tests/assets/gltf_file.rs"]
mod gltf_file;
mod library;
#[cfg(all(feature = "view", target_os = "linux"))]
mod manual;
mod messages;
mod mistakes;
mod options;
#[cfg(unix)]
mod page;
mod probe;
mod render;
mod shader;
mod summaries;
mod support;
#[cfg(all(feature = "view", target_os = "linux"))]
mod view;
