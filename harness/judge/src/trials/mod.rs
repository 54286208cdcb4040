//! The replay engine: how far a correct GPU may move the results of a stage.
//!
//! The stage's IR is run many times in step, each [`Trial`] in a vector of its own. One is nominal.
//! Most others move a single source of error, and the furthest changes of the sources add up. That
//! holds where a shader is nearly linear. Joint trials move all sources at once, and take whatever
//! branches that leads to. They find a highlight's peak, or a step that only several errors cross.
//!
//! Since the trials are in step, any value on the way has its range at hand. So a sample knows how far
//! its arguments move, and a trace needs no second run.

mod arithmetic;
mod engine;
mod plan;
mod tally;
mod trial;

pub use self::engine::Engine;
pub use self::plan::{Effort, Plan};
pub use self::tally::Tally;
pub use self::trial::{InputErrors, Trial};
