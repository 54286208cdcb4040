//! From naga's IR to a [`Graph`]. Calls are inlined, every value is split into scalars, and a
//! small variable is followed from store to store, so that it needs no memory.

mod bits;
mod expression;
mod flow;
mod interface;
mod invocation;
mod layout;
mod math;
mod memory;
mod names;
mod operators;
mod place;
mod resources;
mod samples;
mod stage;
mod state;
mod texel;
mod texture;
mod unroll;
mod variables;

use std::cell::OnceCell;

use naga::{FastHashMap, FastIndexSet};
use texmath_wgsl::{Error, Parsed};

pub use self::state::{Attribute, EntryPoint, Interface, MAX_OPERATIONS};
use self::state::{Lowering, Result};
use crate::ir::graph::{Graph, Lowered};
use crate::ir::{Input, Purpose};

/// A stage's graph. If it has something whose error on a GPU replay cannot bound, also the refusal of that.
pub fn lower(
    file: &Parsed,
    stage: &EntryPoint,
    interface: &Interface,
    purpose: Purpose,
) -> Result<(Lowered, Option<Error>)> {
    let graph = &Graph::new(purpose);
    let live = graph.fresh();
    let mut lowering = Lowering {
        graph,
        file,
        stage,
        module: &stage.module,
        interface,
        slots: Vec::new(),
        globals: FastHashMap::default(),
        private_words: 0,
        max_private_words: 0,
        workgroup_words: 0,
        calls: Vec::new(),
        targets: Vec::new(),
        depth: 0,
        work: 0,
        live,
        discarded: graph.variable(Some(graph.word(0))),
        may_discard: false,
        coverage: None,
        inputs: vec![(Input::Live, live.value)],
        samplings: Vec::new(),
        labels: FastIndexSet::default(),
        beyond_replay: OnceCell::new(),
    };
    lowering.declare_globals()?;
    let outputs = lowering.entry_point()?.iter().map(|term| term.value).collect();
    let (nodes, value_count) = graph.take();
    let lowered = Lowered {
        nodes,
        value_count,
        inputs: lowering.inputs,
        outputs,
        may_discard: lowering.may_discard,
        samplings: lowering.samplings,
        labels: lowering.labels.into_iter().collect(),
        private_bytes: 4 * lowering.max_private_words,
        workgroup_bytes: 4 * lowering.workgroup_words,
    };
    Ok((lowered, lowering.beyond_replay.into_inner()))
}
