//! The pipeline, through the public API alone.

mod batches;
mod coverage;
mod interpolation;
mod output;
mod support;
