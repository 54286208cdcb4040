//! The built-in values of a compute stage.

use naga::BuiltIn;

use super::state::{Lowering, Scalars};
use crate::ir::graph::Term;
use crate::ir::{Input, Op};

impl<'g> Lowering<'g> {
    /// Binding adds a buffer after the resources, with rows of four words. The first has the number of
    /// workgroups, and the others the [size](Op::Size) of each thing that it can write.
    pub(super) fn dispatch_constant(&self, row: u32, column: u32) -> Term<'g> {
        let buffer = self.interface.resources.len() as u32;
        self.graph.word(16 * row + 4 * column).apply(Op::Load(buffer))
    }

    /// The value of a `builtin`, unless it is none of WGSL's for this stage.
    pub(super) fn place_in_dispatch(&mut self, builtin: BuiltIn) -> Option<Scalars<'g>> {
        let size = self.module.entry_points[self.stage.entry_point].workgroup_size;
        let group = [0, 1, 2].map(|axis| self.receive(Input::WorkgroupId(axis)));
        let local = [0, 1, 2].map(|axis| match size[axis] {
            1 => self.graph.word(0),
            _ => self.receive(Input::LocalId(axis)),
        });
        Some(match builtin {
            BuiltIn::LocalInvocationId => local.to_vec(),
            BuiltIn::LocalInvocationIndex => {
                vec![local[2].times(size[1]).plus(local[1]).times(size[0]).plus(local[0])]
            }
            BuiltIn::GlobalInvocationId => {
                (0..3).map(|axis| group[axis].times(size[axis]).plus(local[axis])).collect()
            }
            BuiltIn::WorkGroupId => group.to_vec(),
            BuiltIn::NumWorkGroups => (0..3).map(|axis| self.dispatch_constant(0, axis)).collect(),
            _ => return None,
        })
    }
}
