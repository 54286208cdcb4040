//! The judge, through its public API alone.

mod history;
mod outcomes;
mod recording;
#[allow(dead_code, reason = "the rasterizer's tests use the rest")]
#[path = "../../../../cpuraster/tests/pipeline/support.rs"]
mod support;
