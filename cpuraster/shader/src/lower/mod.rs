//! From naga's IR to a [`Graph`]. Calls are inlined, every value is split into scalars, and a
//! variable is followed from store to store, so that it needs no memory.

mod bits;
mod expression;
mod flow;
mod interface;
mod math;
mod names;
mod operators;
mod place;
mod state;
mod texture;
mod unroll;

use naga::{AddressSpace, FastHashMap, FastIndexSet};
use texmath_wgsl::Parsed;

pub use self::state::{Attribute, EntryPoint, Interface, MAX_OPERATIONS};
use self::state::{Lowering, Result};
use crate::ir::graph::{Graph, Lowered};
use crate::ir::{Input, Purpose};

pub fn lower(
    file: &Parsed,
    stage: &EntryPoint,
    interface: &Interface,
    purpose: Purpose,
) -> Result<Lowered> {
    let graph = &Graph::new(purpose);
    let live = graph.fresh();
    let mut lowering = Lowering {
        graph,
        file,
        stage,
        module: &stage.module,
        interface,
        slots: Vec::new(),
        privates: FastHashMap::default(),
        calls: Vec::new(),
        targets: Vec::new(),
        depth: 0,
        work: 0,
        live,
        discarded: graph.variable(Some(graph.word(0))),
        may_discard: false,
        inputs: vec![(Input::Live, live.value)],
        samplings: Vec::new(),
        labels: FastIndexSet::default(),
    };
    lowering.declare_privates()?;
    let outputs = lowering.entry_point()?.iter().map(|term| term.value).collect();
    let (Lowering { inputs, may_discard, samplings, labels, .. }, (nodes, value_count)) =
        (lowering, graph.take());
    Ok(Lowered {
        nodes,
        value_count,
        inputs,
        outputs,
        may_discard,
        samplings,
        labels: labels.into_iter().collect(),
    })
}

impl<'g> Lowering<'g> {
    fn declare_privates(&mut self) -> Result<()> {
        let used = self.stage.info.get_entry_point(self.stage.entry_point);
        for (handle, global) in self.module.global_variables.iter() {
            if global.space == AddressSpace::Private && !used[handle].is_empty() {
                self.at(self.module.global_variables.get_span(handle));
                let first = match global.init {
                    Some(init) => self.constant(init)?,
                    None => self.zeros(global.ty)?,
                };
                let place = self.declare(first, global.ty, global.name.as_deref())?;
                self.privates.insert(handle, place);
            }
        }
        Ok(())
    }
}
