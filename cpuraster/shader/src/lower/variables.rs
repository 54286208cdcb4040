//! Where each variable is kept, and which may be written.

use std::ops::Range;

use naga::common::wgsl::TypeContext;
use naga::valid::FunctionInfo;
use naga::{
    AddressSpace, Block, Expression, Function, GlobalVariable, Handle, Statement, Type, TypeInner,
};

use super::state::{
    Address, Item, Lowering, MAX_SCALARS, MAX_WORKGROUP_SCALARS, Memory, Place, Result, Scalars,
    Variable,
};
use crate::ir::graph::{FALSE, Term};
use crate::ir::{Input, Op, Space};

/// A store at a varying index is a select for each element in slots, and a scatter in memory.
/// Up to this many scalars, an array stays in slots, where the indices of unrolled loops fold away.
const MAX_SELECTED: usize = 64;
/// The most words that one operation clears, so that the step limit still bounds the time.
const MAX_CLEARED: usize = 16;

impl Item<'_> {
    /// The slots that can be written through it.
    pub(super) fn slots(&self) -> Range<usize> {
        match self {
            Self::Pointer(Place::Slots { variable, .. }) => variable.slots.clone(),
            _ => 0..0,
        }
    }
}

impl<'g> Lowering<'g> {
    pub(super) fn declare_globals(&mut self) -> Result<()> {
        let (module, used) = (self.module, self.stage.info.get_entry_point(self.stage.entry_point));
        let functions = module.functions.iter().map(|(_, function)| function);
        let functions = functions.chain([&module.entry_points[self.stage.entry_point].function]);
        let indexed: Vec<_> = functions.flat_map(written_by_index).collect();
        for (handle, global) in module.global_variables.iter().filter(|it| !used[it.0].is_empty()) {
            self.at(module.global_variables.get_span(handle));
            let item = match global.space {
                AddressSpace::Private => {
                    let first = match global.init {
                        Some(init) => self.constant(init)?,
                        None => self.zeros(global.ty)?,
                    };
                    let is_indexed = indexed.contains(&&Expression::GlobalVariable(handle));
                    Item::Pointer(self.declare(
                        first,
                        global.ty,
                        global.name.as_deref(),
                        is_indexed,
                    )?)
                }
                AddressSpace::WorkGroup => Item::Pointer(self.declare_in_workgroup(global.ty)?),
                _ => self.bound(global),
            };
            self.globals.insert(handle, item);
        }
        Ok(())
    }

    fn bound(&self, global: &GlobalVariable) -> Item<'g> {
        let (memory, declared) = self.interface.find(self.module, global);
        if !declared.ty.is_replayable() {
            self.note_beyond_replay(format_args!(
                "`{}`",
                self.module.to_ctx().type_to_string(global.ty)
            ));
        } else if global.space == AddressSpace::Immediate {
            self.note_beyond_replay("`var<immediate>`");
        }
        match (global.space, memory) {
            (AddressSpace::Handle, Memory::ReadOnly(resource)) => Item::Resource(resource),
            (AddressSpace::Handle, Memory::Writable(Space::Storage(index))) => {
                Item::StorageTexture(index)
            }
            _ => Item::Pointer(Place::Memory(self.start_of(memory))),
        }
    }

    fn declare_in_workgroup(&mut self, ty: Handle<Type>) -> Result<Place<'g>> {
        let offset = self.receive(Input::WorkgroupMemory).plus(4 * self.workgroup_words as u32);
        self.workgroup_words += self.count_up_to(self.inner(ty), MAX_WORKGROUP_SCALARS)?;
        if self.workgroup_words > MAX_WORKGROUP_SCALARS {
            return self.refuse(format_args!(
                "having more than {MAX_WORKGROUP_SCALARS} numbers in workgroup variables"
            ));
        }
        Ok(Place::Memory(Address { offset, ..self.start_of(Memory::Writable(Space::Workgroup)) }))
    }

    /// A variable of one invocation, which `is_indexed` if it may be [written by index](written_by_index).
    pub(super) fn declare(
        &mut self,
        first: Scalars<'g>,
        ty: Handle<Type>,
        name: Option<&'g str>,
        is_indexed: bool,
    ) -> Result<Place<'g>> {
        if self.slots.len() + self.private_words + first.len() > MAX_SCALARS {
            return self
                .refuse(format_args!("having more than {MAX_SCALARS} numbers in variables"));
        }
        if is_indexed && self.has_large_array(ty) {
            let slots = self.private_words..self.private_words + first.len();
            return Ok(Place::Memory(self.declare_in_memory(Variable { name, ty, slots }, &first)));
        }
        let start = self.slots.len();
        self.slots.extend(first);
        let variable = Variable { name, ty, slots: start..self.slots.len() };
        Ok(Place::Slots { variable, starts: vec![start], choice: self.graph.word(0) })
    }

    fn has_large_array(&self, ty: Handle<Type>) -> bool {
        match self.inner(ty) {
            TypeInner::Struct { members, .. } => {
                members.iter().any(|it| self.has_large_array(it.ty))
            }
            other => self.count(other).is_ok_and(|count| count > MAX_SELECTED),
        }
    }

    fn declare_in_memory(&mut self, variable: Variable<'g>, first: &[Term<'g>]) -> Address<'g> {
        let Range { start, end } = variable.slots;
        (self.private_words, self.max_private_words) = (end, self.max_private_words.max(end));
        for first in (start..end).step_by(MAX_CLEARED) {
            let bounds = [first, end.min(first + MAX_CLEARED)];
            self.graph.push(Op::Clear, &bounds.map(|word| self.graph.word(4 * word as u32)), &[]);
        }
        let address = self.private_address(variable);
        for (index, &scalar) in (0..).zip(first).filter(|(_, scalar)| scalar.value != FALSE) {
            self.write_bytes(&address, 4 * index, 4, &[scalar]);
        }
        address
    }

    /// The start of a `variable` that is in memory.
    pub(super) fn private_address(&self, variable: Variable<'g>) -> Address<'g> {
        let offset = self.graph.word(4 * variable.slots.start as u32);
        Address {
            offset,
            variable: Some(variable),
            ..self.start_of(Memory::Writable(Space::Private))
        }
    }

    /// The slots that some blocks of the current function may write.
    pub(super) fn written(&self, blocks: impl IntoIterator<Item = &'g Block>) -> Vec<usize> {
        let mut ranges = Vec::new();
        for statement in statements_in(blocks) {
            match statement {
                Statement::Store { pointer, .. } => ranges.push(self.slots_behind(*pointer)),
                Statement::Call { function, arguments, .. } => {
                    ranges.extend(self.privates_of(&self.stage.info[*function]));
                    ranges.extend(arguments.iter().map(|&argument| self.slots_behind(argument)));
                }
                _ => {}
            }
        }
        ranges.sort_unstable_by_key(|range| (range.start, range.end));
        ranges.dedup();
        let slots: std::collections::BTreeSet<_> = ranges.into_iter().flatten().collect();
        slots.into_iter().collect()
    }

    /// The slots of the private variables that a function, or any that it calls, refers to.
    pub(super) fn privates_of(&self, info: &FunctionInfo) -> Vec<Range<usize>> {
        let used = self.globals.iter().filter(|(handle, _)| !info[**handle].is_empty());
        used.map(|(_, item)| item.slots()).collect()
    }

    /// The slots of the variable that `pointer` points into, if it is a pointer.
    fn slots_behind(&self, pointer: Handle<Expression>) -> Range<usize> {
        let call = self.call();
        match *root(call.function, pointer).0 {
            Expression::LocalVariable(local) => {
                Item::Pointer(call.locals[local.index()].clone()).slots()
            }
            Expression::GlobalVariable(global) => {
                self.globals.get(&global).map_or(0..0, Item::slots)
            }
            Expression::FunctionArgument(index) => call.arguments[index as usize].slots(),
            _ => 0..0,
        }
    }
}

/// The variables that a `function` stores to at an index that is no constant, or passes to another.
pub fn written_by_index(function: &Function) -> Vec<&Expression> {
    let mut variables = Vec::new();
    for statement in statements_in([&function.body]) {
        match statement {
            Statement::Store { pointer, .. } => {
                let (variable, is_indexed) = root(function, *pointer);
                variables.extend(is_indexed.then_some(variable));
            }
            Statement::Call { arguments, .. } => {
                variables.extend(arguments.iter().map(|&argument| root(function, argument).0));
            }
            _ => {}
        }
    }
    variables
}

/// What an `expression` is a part of, and whether an index that is no constant leads to it.
fn root(function: &Function, expression: Handle<Expression>) -> (&Expression, bool) {
    match function.expressions[expression] {
        Expression::Access { base, .. } => (root(function, base).0, true),
        Expression::AccessIndex { base, .. } => root(function, base),
        ref whole => (whole, false),
    }
}

/// Every statement of some `blocks`, at any depth.
fn statements_in<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> Vec<&'a Statement> {
    let (mut open, mut found): (Vec<_>, _) = (blocks.into_iter().collect(), Vec::new());
    while let Some(block) = open.pop() {
        for statement in block {
            match statement {
                Statement::Block(inner) => open.push(inner),
                Statement::If { accept: a, reject: b, .. }
                | Statement::Loop { body: a, continuing: b, .. } => open.extend([a, b]),
                Statement::Switch { cases, .. } => open.extend(cases.iter().map(|case| &case.body)),
                _ => found.push(statement),
            }
        }
    }
    found
}
