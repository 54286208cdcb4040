//! The pipeline and its replay, through the public API alone.

mod batches;
mod coverage;
mod interpolation;
mod output;
mod replay;
mod story;
mod support;
