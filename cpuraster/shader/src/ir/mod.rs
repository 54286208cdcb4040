//! The IR. A stage is built as a graph of operations, which is then scheduled into [`Code`].

pub(crate) mod arithmetic;
mod code;
pub(crate) mod graph;
mod indeterminate;
mod latitude;
pub(crate) mod op;
mod registers;
mod schedule;
pub(crate) mod term;

pub use self::code::{Code, Instruction, Watch};
pub use self::indeterminate::{Indeterminate, Site};
pub use self::op::{Input, Label, Op, Purpose, Sampling, ScalarKind};
pub use self::registers::{Banks, LANES, Register, Registers, from_mask, is_set};
