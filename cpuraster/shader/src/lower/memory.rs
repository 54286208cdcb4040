//! Loads, stores and atomics at an address.
//!
//! Out of bounds, an access goes to the last element. But in storage, a store does nothing, and an atomic
//! does nothing and gives 0. WGSL allows all of that, under "Out-of-Bounds Access".

use naga::{AtomicFunction, Expression, Handle, Scalar, ScalarKind, TypeInner};

use super::bits::{from_half, half_bits};
use super::state::{Address, Lowering, Memory, Result, Scalars};
use crate::ir::graph::{TRUE, Term};
use crate::ir::{AtomicOp, Op, Space};

impl<'g> Lowering<'g> {
    pub(super) fn start_of(&self, memory: Memory) -> Address<'g> {
        let (offset, is_in_bounds) = (self.graph.word(0), self.graph.term(TRUE));
        Address { memory, offset, is_in_bounds, variable: None }
    }

    /// See [`Op::Size`].
    pub(super) fn size_of(&self, memory: Memory, axis: u8) -> Term<'g> {
        match memory {
            Memory::ReadOnly(resource) => self.graph.apply(Op::Size { resource, axis }, &[]),
            Memory::Writable(Space::Storage(index)) => {
                self.dispatch_constant(1 + u32::from(index), axis.into())
            }
            Memory::Writable(_) => unreachable!("the type of any other variable has its size"),
        }
    }

    /// The word that has the value at `offset` in its low bits. That value has so many `bytes`, up to 4.
    pub(super) fn read_bytes(&self, memory: Memory, offset: Term<'g>, bytes: u32) -> Term<'g> {
        if bytes < 4 {
            let word = self.read_bytes(memory, offset.and_not(3u32), 4);
            return word.shift_right((offset & 3u32).times(8u32), false);
        }
        match memory {
            Memory::ReadOnly(resource) => offset.apply(Op::Load(resource)),
            Memory::Writable(space) => {
                self.graph.run::<1>(Op::Read(space), &[self.mask(), offset])[0]
            }
        }
    }

    /// Stores up to 16 `bytes` of some `words`, `offset` bytes after an `address`.
    pub(super) fn write_bytes(
        &self,
        address: &Address<'g>,
        offset: u32,
        bytes: u8,
        words: &[Term<'g>],
    ) {
        let place = [
            self.mask() & address.is_in_bounds & self.may_change(address),
            address.offset.plus(offset),
        ];
        let words = &words[..usize::from(bytes).div_ceil(4)];
        self.graph.push(Op::Write(bytes, address.space()), &[&place, words].concat(), &[]);
    }

    pub(super) fn read(&self, address: &Address<'g>, ty: &TypeInner) -> Result<Scalars<'g>> {
        if let &TypeInner::Atomic(scalar) = ty {
            self.check(scalar)?;
            return Ok(vec![self.update(address, AtomicOp::Load, [self.graph.word(0); 2])]);
        }
        let fields = self.fields(ty, address.memory.layout())?.into_iter();
        let scalars = fields.map(|(at, scalar)| {
            let word =
                self.read_bytes(address.memory, address.offset.plus(at), scalar.width.into());
            match scalar {
                Scalar::F32 => word.read_as_float(),
                Scalar::F16 => from_half(word),
                _ => word,
            }
        });
        Ok(scalars.collect())
    }

    /// Padding is left as it is.
    pub(super) fn write(
        &self,
        address: &Address<'g>,
        ty: &TypeInner,
        scalars: &[Term<'g>],
    ) -> Result<()> {
        let fields = self.fields(ty, address.memory.layout())?;
        if let TypeInner::Atomic(_) = ty {
            self.update(address, AtomicOp::Exchange, [scalars[0]; 2]);
            return Ok(());
        }
        let fields: Vec<_> = fields.into_iter().zip(scalars.iter().copied()).collect();
        let runs = fields
            .chunk_by(|((at, a), _), ((next, b), _)| (a.width, b.width, *next) == (4, 4, at + 4));
        for run in runs.flat_map(|run| run.chunks(4)) {
            match run[0] {
                ((at, Scalar::F16), value) => self.write_bytes(address, at, 2, &[half_bits(value)]),
                ((at, _), _) => {
                    let words: Vec<_> = run.iter().map(|&(_, word)| word).collect();
                    self.write_bytes(address, at, 4 * words.len() as u8, &words);
                }
            }
        }
        Ok(())
    }

    /// What an atomic built-in returns.
    pub(super) fn atomic(
        &mut self,
        pointer: Handle<Expression>,
        function: AtomicFunction,
        value: Handle<Expression>,
    ) -> Result<Scalars<'g>> {
        self.count(self.type_of(value))?;
        let (address, operand) = (self.address(pointer)?, self.scalars(value)?[0]);
        let op = match (function, self.kind_of(value)) {
            (AtomicFunction::Exchange { compare: Some(expected) }, _) => {
                let expected = self.scalars(expected)?[0];
                let old = self.update(&address, AtomicOp::CompareExchange, [operand, expected]);
                return Ok(vec![old, old.same_bits(expected)]);
            }
            (AtomicFunction::Exchange { .. }, _) => AtomicOp::Exchange,
            (_, ScalarKind::Float) => return self.refuse("arithmetic on an `atomic<f32>`"),
            (AtomicFunction::Add, _) => AtomicOp::Add,
            (AtomicFunction::Subtract, _) => AtomicOp::Subtract,
            (AtomicFunction::And, _) => AtomicOp::And,
            (AtomicFunction::InclusiveOr, _) => AtomicOp::Or,
            (AtomicFunction::ExclusiveOr, _) => AtomicOp::Xor,
            (AtomicFunction::Min, ScalarKind::Sint) => AtomicOp::SignedMin,
            (AtomicFunction::Min, _) => AtomicOp::UnsignedMin,
            (AtomicFunction::Max, ScalarKind::Sint) => AtomicOp::SignedMax,
            (AtomicFunction::Max, _) => AtomicOp::UnsignedMax,
        };
        Ok(vec![self.update(&address, op, [operand; 2])])
    }

    fn update(
        &self,
        address: &Address<'g>,
        op: AtomicOp,
        [operand, expected]: [Term<'g>; 2],
    ) -> Term<'g> {
        let op = Op::Atomic { op, has_result: true, space: address.space() };
        let may_change = self.may_change(address);
        let mask = self.mask() & address.is_in_bounds & may_change;
        let [old] = self.graph.run(op, &[mask, address.offset, operand, expected]);
        // A helper's exchange succeeds, or a loop that waits for that would never end.
        may_change.select(old & address.is_in_bounds, expected)
    }

    fn may_change(&self, address: &Address<'g>) -> Term<'g> {
        match address.space() {
            Space::Storage(_) => self.may_store(),
            _ => self.graph.term(TRUE),
        }
    }
}

impl Address<'_> {
    fn space(&self) -> Space {
        let Memory::Writable(space) = self.memory else {
            unreachable!("validation lets nothing write a resource, or put an atomic in one")
        };
        space
    }
}
