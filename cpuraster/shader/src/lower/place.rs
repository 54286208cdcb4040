//! Pointers, and the parts of composite values.

use naga::{Expression, Handle, TypeInner};

use super::layout::{Layout, Parts};
use super::state::{Address, Item, Lowering, Memory, Place, Result, Scalars};
use crate::ir::graph::Term;
use crate::ir::op::{Op, WordOp};
use crate::ir::{Indeterminate, Space};

impl Item<'_> {
    fn layout(&self) -> Layout {
        match self {
            Self::Pointer(Place::Memory(address)) => address.memory.layout(),
            _ => Layout::Packed,
        }
    }
}

impl<'g> Lowering<'g> {
    /// A member of a struct, or an element at a constant index.
    pub(super) fn member(&mut self, base: Handle<Expression>, index: u32) -> Result<Item<'g>> {
        let TypeInner::Struct { members, .. } = self.pointee(base) else {
            return self.element(base, self.graph.word(index));
        };
        let item = self.item(base)?;
        let offset = self.member_offset(&members, index as usize, item.layout())?;
        let skipped = offset as usize / 4;
        Ok(match item {
            Item::Pointer(Place::Memory(address)) => Item::Pointer(Place::Memory(Address {
                offset: address.offset.plus(offset),
                ..address
            })),
            Item::Pointer(Place::Slots { variable, starts, choice }) => {
                let starts = starts.iter().map(|start| start + skipped).collect();
                Item::Pointer(Place::Slots { variable, starts, choice })
            }
            _ => {
                let count = self.count(self.inner(members[index as usize].ty))?;
                Item::Scalars(self.scalars(base)?[skipped..][..count].to_vec())
            }
        })
    }

    pub(super) fn element(
        &mut self,
        base: Handle<Expression>,
        index: Term<'g>,
    ) -> Result<Item<'g>> {
        let item = self.item(base)?;
        let Parts { length: known, stride } = self.parts(&self.pointee(base), item.layout())?;
        let length = match known {
            Some(length) => self.graph.word(length),
            None => self.array_length(base)?,
        };
        // Out of bounds, WGSL allows any element, or zero, or some other part of a buffer.
        let others = [self.graph.word(0), length.shift_right(1u32, false), length];
        let is_in_bounds = index.int_less(length, false);
        let index = is_in_bounds.select(index, length.minus(1u32)).indeterminate_among(
            Indeterminate::IndexOutOfBounds,
            !is_in_bounds,
            others,
        );
        let scalars = stride as usize / 4;
        let steps = || (0..known.unwrap_or(0) as usize).map(|step| step * scalars);
        Ok(match item {
            Item::Pointer(Place::Memory(address)) => Item::Pointer(Place::Memory(Address {
                offset: address.offset.plus(index.times(stride)),
                is_in_bounds: match address.memory {
                    // As in slots, and as wgpu's backends do, a store goes to the last element.
                    Memory::Writable(Space::Private | Space::Workgroup) => address.is_in_bounds,
                    _ => address.is_in_bounds & is_in_bounds,
                },
                ..address
            })),
            Item::Pointer(Place::Slots { variable, starts, choice }) => {
                let (starts, choice) = match index.constant() {
                    Some(index) => (
                        starts.iter().map(|start| start + index as usize * scalars).collect(),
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
            _ => {
                let starts: Vec<_> = steps().collect();
                Item::Scalars(pick(&self.scalars(base)?, &starts, index, scalars))
            }
        })
    }

    /// The length of an array that runs to the end of its buffer.
    pub(super) fn array_length(&mut self, array: Handle<Expression>) -> Result<Term<'g>> {
        let Address { memory, offset, .. } = self.address(array)?;
        let bytes = self.size_of(memory, 0).minus(offset);
        let Parts { stride, .. } = self.parts(&self.pointee(array), Layout::Host)?;
        Ok(bytes.with(Op::Word(WordOp::UnsignedDiv), stride))
    }

    pub(super) fn address(&mut self, pointer: Handle<Expression>) -> Result<Address<'g>> {
        match self.item(pointer)? {
            Item::Pointer(Place::Memory(address)) => Ok(address),
            _ => self.refuse("this kind of pointer"),
        }
    }

    pub(super) fn load(&mut self, pointer: Handle<Expression>) -> Result<Scalars<'g>> {
        let ty = self.pointee(pointer);
        if let Item::Pointer(Place::Slots { starts, choice, .. }) = self.item(pointer)? {
            return Ok(pick(&self.slots, &starts, choice, self.count(&ty)?));
        }
        let address = self.address(pointer)?;
        self.read(&address, &ty)
    }

    pub(super) fn store(
        &mut self,
        pointer: Handle<Expression>,
        value: Handle<Expression>,
    ) -> Result<()> {
        let scalars = self.scalars(value)?;
        let Item::Pointer(place) = self.item(pointer)? else {
            return self.refuse("this kind of pointer");
        };
        match &place {
            Place::Memory(address) => self.write(address, &self.pointee(pointer), &scalars)?,
            Place::Slots { starts, choice, .. } => {
                for (index, &start) in (0u32..).zip(starts) {
                    let is_chosen = choice.same_bits(index);
                    for (slot, &scalar) in self.slots[start..].iter_mut().zip(&scalars) {
                        *slot = is_chosen.select(scalar, *slot);
                    }
                }
            }
        }
        self.name_variable(&place)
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
