//! Pointers, and the parts of composite values.

use std::ops::Range;

use naga::valid::FunctionInfo;
use naga::{ArraySize, Block, Expression, Handle, Statement, Type, TypeInner};

use super::state::{Item, Lowering, MAX_SCALARS, Place, Result, Scalars, Variable};
use crate::ir::Indeterminate;
use crate::ir::graph::Term;
use crate::ir::op::{Op, WordOp};

/// How an array, a matrix or a vector divides.
struct Parts {
    /// None for an array that runs to the end of its buffer.
    length: Option<u32>,
    scalars: usize,
    bytes: u32,
}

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
    pub(super) fn declare(
        &mut self,
        first: Scalars<'g>,
        ty: Handle<Type>,
        name: Option<&'g str>,
    ) -> Result<Place<'g>> {
        let start = self.slots.len();
        self.slots.extend(first);
        if self.slots.len() > MAX_SCALARS {
            return self
                .refuse(format_args!("having more than {MAX_SCALARS} numbers in variables"));
        }
        let variable = Variable { name, ty, slots: start..self.slots.len() };
        Ok(Place::Slots { variable, starts: vec![start], choice: self.graph.word(0) })
    }

    /// The type of a value, or of what a pointer points to.
    fn pointee(&self, expression: Handle<Expression>) -> TypeInner {
        match self.type_of(expression).pointer_base_type() {
            Some(base) => base.inner_with(&self.module.types).clone(),
            None => self.type_of(expression).clone(),
        }
    }

    fn parts(&self, ty: &TypeInner, is_in_buffer: bool) -> Result<Parts> {
        Ok(match *ty {
            TypeInner::Vector { size, .. } => {
                Parts { length: Some(size as u32), scalars: 1, bytes: 4 }
            }
            TypeInner::Matrix { columns, rows, .. } => {
                let bytes = 4 * (rows as u32).next_power_of_two();
                Parts { length: Some(columns as u32), scalars: rows as usize, bytes }
            }
            TypeInner::Array { base, size, stride } => Parts {
                length: if let ArraySize::Constant(length) = size {
                    Some(length.get())
                } else {
                    None
                },
                scalars: if is_in_buffer { 0 } else { self.count(self.inner(base))? },
                bytes: stride,
            },
            _ => return self.refuse("`binding_array`"),
        })
    }

    /// A member of a struct, or an element at a constant index.
    pub(super) fn member(&mut self, base: Handle<Expression>, index: u32) -> Result<Item<'g>> {
        let TypeInner::Struct { members, .. } = self.pointee(base) else {
            return self.element(base, self.graph.word(index));
        };
        let (before, member) = (&members[..index as usize], &members[index as usize]);
        Ok(match self.item(base)? {
            Item::Pointer(Place::Buffer { resource, offset }) => {
                Item::Pointer(Place::Buffer { resource, offset: offset.plus(member.offset) })
            }
            Item::Pointer(Place::Slots { variable, starts, choice }) => {
                let skipped = self.count_members(before)?;
                let starts = starts.iter().map(|start| start + skipped).collect();
                Item::Pointer(Place::Slots { variable, starts, choice })
            }
            _ => {
                let (start, count) =
                    (self.count_members(before)?, self.count(self.inner(member.ty))?);
                Item::Scalars(self.scalars(base)?[start..start + count].to_vec())
            }
        })
    }

    pub(super) fn element(
        &mut self,
        base: Handle<Expression>,
        index: Term<'g>,
    ) -> Result<Item<'g>> {
        let item = self.item(base)?;
        let parts =
            self.parts(&self.pointee(base), matches!(item, Item::Pointer(Place::Buffer { .. })))?;
        let length = match parts.length {
            Some(length) => self.graph.word(length),
            None => self.array_length(base)?,
        };
        // Out of bounds, WGSL allows any element, or zero, or some other part of a buffer.
        let others = [self.graph.word(0), length.shift_right(1u32, false), length];
        let index = index.int_min(length.minus(1u32), false).indeterminate_among(
            Indeterminate::IndexOutOfBounds,
            !index.int_less(length, false),
            others,
        );
        let steps = || (0..parts.length.unwrap_or(0) as usize).map(|step| step * parts.scalars);
        Ok(match item {
            Item::Pointer(Place::Buffer { resource, offset }) => Item::Pointer(Place::Buffer {
                resource,
                offset: offset.plus(index.times(parts.bytes)),
            }),
            Item::Pointer(Place::Slots { variable, starts, choice }) => {
                let (starts, choice) = match index.constant() {
                    Some(index) => (
                        starts.iter().map(|start| start + index as usize * parts.scalars).collect(),
                        choice,
                    ),
                    None => (
                        starts
                            .iter()
                            .flat_map(|start| steps().map(move |step| start + step))
                            .collect(),
                        choice.times(length).plus(index),
                    ),
                };
                Item::Pointer(Place::Slots { variable, starts, choice })
            }
            _ => Item::Scalars(pick(
                &self.scalars(base)?,
                &steps().collect::<Vec<_>>(),
                index,
                parts.scalars,
            )),
        })
    }

    /// The length of an array that runs to the end of its buffer.
    pub(super) fn array_length(&mut self, array: Handle<Expression>) -> Result<Term<'g>> {
        let Item::Pointer(Place::Buffer { resource, offset }) = self.item(array)? else {
            return self.refuse("an array whose length is not known");
        };
        let bytes = self.graph.apply(Op::Size { resource, axis: 0 }, &[]).minus(offset);
        Ok(bytes.with(Op::Word(WordOp::UnsignedDiv), self.parts(&self.pointee(array), true)?.bytes))
    }

    pub(super) fn load(&mut self, pointer: Handle<Expression>) -> Result<Scalars<'g>> {
        let ty = self.pointee(pointer);
        let count = self.count(&ty)?;
        Ok(match self.item(pointer)? {
            Item::Pointer(Place::Slots { starts, choice, .. }) => {
                pick(&self.slots, &starts, choice, count)
            }
            Item::Pointer(Place::Buffer { resource, offset }) => {
                let word = |(at, is_float): (u32, bool)| {
                    let word = offset.plus(at).apply(Op::Load(resource));
                    if is_float { word.read_as_float() } else { word }
                };
                self.offsets(&ty)?.into_iter().map(word).collect()
            }
            _ => return self.refuse("this kind of pointer"),
        })
    }

    /// The byte offset of each scalar of a type in a buffer, and whether it is a float.
    fn offsets(&self, ty: &TypeInner) -> Result<Vec<(u32, bool)>> {
        let is_float = ty.scalar_kind() == Some(naga::ScalarKind::Float);
        let element = match *ty {
            TypeInner::Scalar(_) => return Ok(vec![(0, is_float)]),
            TypeInner::Struct { ref members, .. } => {
                let mut offsets = Vec::new();
                for member in members {
                    let inner = self.offsets(self.inner(member.ty))?;
                    offsets.extend(
                        inner.into_iter().map(|(at, is_float)| (member.offset + at, is_float)),
                    );
                }
                return Ok(offsets);
            }
            TypeInner::Array { base, .. } => self.offsets(self.inner(base))?,
            TypeInner::Matrix { rows, .. } => (0..rows as u32).map(|row| (4 * row, true)).collect(),
            _ => vec![(0, is_float)],
        };
        let Parts { length, bytes, .. } = self.parts(ty, true)?;
        let starts = (0..length.unwrap_or(0)).map(|index| index * bytes);
        Ok(starts
            .flat_map(|start| element.iter().map(move |&(at, is_float)| (start + at, is_float)))
            .collect())
    }

    pub(super) fn store(
        &mut self,
        pointer: Handle<Expression>,
        value: Handle<Expression>,
    ) -> Result<()> {
        let scalars = self.scalars(value)?;
        let Item::Pointer(ref place @ Place::Slots { ref starts, choice, .. }) =
            self.item(pointer)?
        else {
            return self.refuse("writing to a storage buffer");
        };
        for (index, &start) in (0u32..).zip(starts) {
            let is_chosen = choice.same_bits(index);
            for (slot, &scalar) in self.slots[start..].iter_mut().zip(&scalars) {
                *slot = is_chosen.select(scalar, *slot);
            }
        }
        self.name_variable(place)
    }

    /// The slots that some blocks of the current function may write.
    pub(super) fn written(&self, blocks: impl IntoIterator<Item = &'g Block>) -> Vec<usize> {
        let (mut open, mut ranges): (Vec<_>, _) = (blocks.into_iter().collect(), Vec::new());
        while let Some(block) = open.pop() {
            for statement in block {
                match statement {
                    Statement::Block(inner) => open.push(inner),
                    Statement::If { accept: a, reject: b, .. }
                    | Statement::Loop { body: a, continuing: b, .. } => open.extend([a, b]),
                    Statement::Switch { cases, .. } => {
                        open.extend(cases.iter().map(|case| &case.body))
                    }
                    Statement::Store { pointer, .. } => ranges.push(self.root(*pointer)),
                    Statement::Call { function, arguments, .. } => {
                        ranges.extend(self.privates_of(&self.stage.info[*function]));
                        ranges.extend(arguments.iter().map(|&argument| self.root(argument)));
                    }
                    _ => {}
                }
            }
        }
        ranges.sort_unstable_by_key(|range| (range.start, range.end));
        ranges.dedup();
        let slots: std::collections::BTreeSet<_> = ranges.into_iter().flatten().collect();
        slots.into_iter().collect()
    }

    /// The slots of the private variables that a function, or any that it calls, refers to.
    pub(super) fn privates_of(&self, info: &FunctionInfo) -> Vec<Range<usize>> {
        let used = self.privates.iter().filter(|(handle, _)| !info[**handle].is_empty());
        used.map(|(_, place)| Item::Pointer(place.clone()).slots()).collect()
    }

    /// The slots of the variable that `pointer` points into, if it is a pointer.
    fn root(&self, pointer: Handle<Expression>) -> Range<usize> {
        let (call, slots) = (self.call(), |place: &Place<'g>| Item::Pointer(place.clone()).slots());
        match call.function.expressions[pointer] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                self.root(base)
            }
            Expression::LocalVariable(local) => slots(&call.locals[local.index()]),
            Expression::GlobalVariable(global) => self.privates.get(&global).map_or(0..0, slots),
            Expression::FunctionArgument(index) => call.arguments[index as usize].slots(),
            _ => 0..0,
        }
    }
}

/// In each lane, `count` scalars from the one of the `starts` that `choice` counts to.
fn pick<'g>(scalars: &[Term<'g>], starts: &[usize], choice: Term<'g>, count: usize) -> Scalars<'g> {
    if let Some(&start) = choice.constant().and_then(|choice| starts.get(choice as usize)) {
        return scalars[start..start + count].to_vec();
    }
    let component = |offset: usize| {
        let choices = starts.iter().map(|start| scalars[start + offset]);
        choice.graph.apply(Op::Pick, &[choice].into_iter().chain(choices).collect::<Vec<_>>())
    };
    (0..count).map(component).collect()
}
