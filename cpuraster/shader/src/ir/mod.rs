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
pub use self::op::{AtomicOp, Input, Label, Op, Purpose, SampleKind, Sampling, ScalarKind, Space};
pub use self::registers::{Banks, LANES, Register, Registers, Row, VECTOR, from_mask, is_set};
