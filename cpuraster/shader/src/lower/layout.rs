//! How many scalars a type has, and where they lie.

use naga::common::wgsl::TryToWgsl;
use naga::proc::IndexableLength;
use naga::{ArraySize, Handle, PredeclaredType, Scalar, StructMember, Type, TypeInner};

use super::state::{Lowering, MAX_SCALARS, Memory, Result, Scalars, variant_name};
use crate::ir::Space;

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// WGSL's, which the host sees in a buffer.
    Host,
    /// A word for each scalar, with no padding.
    Packed,
}

/// How an array, a matrix or a vector divides.
pub struct Parts {
    /// None for an array that runs to the end of its buffer.
    pub length: Option<u32>,
    /// The bytes from one part to the next.
    pub stride: u32,
}

impl Memory {
    pub(super) fn layout(self) -> Layout {
        match self {
            Self::Writable(Space::Private | Space::Workgroup) => Layout::Packed,
            _ => Layout::Host,
        }
    }
}

impl<'g> Lowering<'g> {
    pub(super) fn check(&self, scalar: Scalar) -> Result<()> {
        match scalar {
            Scalar::BOOL | Scalar { width: 4, .. } => {}
            Scalar::F16 => self.note_beyond_replay("`f16`"),
            _ => return self.refuse(format_args!("`{}`", scalar.to_wgsl_for_diagnostics())),
        }
        Ok(())
    }

    /// Whether it is the `i16` that naga has for the exponent from `frexp` of an `f16`. In WGSL that is an
    /// `i32`, and so it is here. An `i16` that is written, converted to or stored is still refused.
    fn is_exponent(&self, scalar: Scalar) -> bool {
        let mut results = self.module.special_types.predeclared_types.keys();
        scalar == Scalar::I16
            && results
                .any(|it| matches!(it, PredeclaredType::FrexpResult { scalar: Scalar::F16, .. }))
    }

    /// How many scalars a value of some type has.
    pub(super) fn count(&self, ty: &TypeInner) -> Result<usize> {
        self.count_up_to(ty, MAX_SCALARS)
    }

    pub(super) fn count_up_to(&self, ty: &TypeInner, limit: usize) -> Result<usize> {
        ty.scalar().filter(|&it| !self.is_exponent(it)).map_or(Ok(()), |it| self.check(it))?;
        let count_of = |ty| self.count_up_to(self.inner(ty), limit);
        let count = match *ty {
            TypeInner::Scalar(_) => 1,
            TypeInner::Atomic(scalar) => self.check(scalar).map(|()| 1)?,
            TypeInner::Vector { size, .. } => size as usize,
            TypeInner::Matrix { columns, rows, .. } => columns as usize * rows as usize,
            TypeInner::Array { base, size, .. } if size != ArraySize::Dynamic => {
                count_of(base)?.saturating_mul(self.length(size)?.unwrap_or(0) as usize)
            }
            TypeInner::Struct { ref members, .. } => {
                members.iter().map(|member| count_of(member.ty)).sum::<Result<_>>()?
            }
            _ => return self.refuse(format_args!("the type `{}`", variant_name(ty))),
        };
        if count > limit {
            return self.refuse(format_args!("a value of more than {limit} numbers"));
        }
        Ok(count)
    }

    pub(super) fn zeros(&self, ty: Handle<Type>) -> Result<Scalars<'g>> {
        Ok(vec![self.graph.word(0); self.count(self.inner(ty))?])
    }

    fn length(&self, size: ArraySize) -> Result<Option<u32>> {
        match size.resolve(self.module.to_ctx()) {
            Ok(IndexableLength::Known(length)) => Ok(Some(length)),
            Ok(IndexableLength::Dynamic) => Ok(None),
            Err(problem) => Err(self.file.error(self.graph.line.get(), problem)),
        }
    }

    /// Only a type that is part of a variable is asked for, and so it is within some limit.
    fn packed_size(&self, ty: Handle<Type>) -> Result<u32> {
        Ok(4 * self.count_up_to(self.inner(ty), usize::MAX)? as u32)
    }

    pub(super) fn parts(&self, ty: &TypeInner, layout: Layout) -> Result<Parts> {
        let (length, host, packed) = match *ty {
            TypeInner::Vector { size, scalar } => (Some(size as u32), scalar.width.into(), 4),
            TypeInner::Matrix { columns, rows, scalar } => {
                let host = u32::from(scalar.width) * (rows as u32).next_power_of_two();
                (Some(columns as u32), host, 4 * rows as u32)
            }
            TypeInner::Array { base, size, stride } => {
                let packed = if layout == Layout::Packed { self.packed_size(base)? } else { 0 };
                (self.length(size)?, stride, packed)
            }
            _ => return self.refuse("`binding_array`"),
        };
        Ok(Parts { length, stride: if layout == Layout::Host { host } else { packed } })
    }

    /// The byte at which the member at `index` starts.
    pub(super) fn member_offset(
        &self,
        members: &[StructMember],
        index: usize,
        layout: Layout,
    ) -> Result<u32> {
        match layout {
            Layout::Host => Ok(members[index].offset),
            Layout::Packed => members[..index].iter().map(|it| self.packed_size(it.ty)).sum(),
        }
    }

    /// The byte at which each scalar of a value starts, and the type that is stored there.
    pub(super) fn fields(&self, ty: &TypeInner, layout: Layout) -> Result<Vec<(u32, Scalar)>> {
        let count = self.count(ty)?;
        if layout == Layout::Packed {
            return Ok((0..count as u32).map(|index| (4 * index, Scalar::U32)).collect());
        }
        let moved = |fields: Vec<_>, by| fields.into_iter().map(move |(at, ty)| (at + by, ty));
        let part = match *ty {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => {
                return self.check(scalar).map(|()| vec![(0, scalar)]);
            }
            TypeInner::Struct { ref members, .. } => {
                let mut fields = Vec::new();
                for member in members {
                    fields
                        .extend(moved(self.fields(self.inner(member.ty), layout)?, member.offset));
                }
                return Ok(fields);
            }
            TypeInner::Vector { scalar, .. } => &TypeInner::Scalar(scalar),
            TypeInner::Matrix { rows, scalar, .. } => &TypeInner::Vector { size: rows, scalar },
            TypeInner::Array { base, .. } => self.inner(base),
            _ => unreachable!("no other type has a count"),
        };
        let (Parts { length, stride }, part) =
            (self.parts(ty, layout)?, self.fields(part, layout)?);
        Ok((0..length.unwrap_or(0)).flat_map(|index| moved(part.clone(), index * stride)).collect())
    }
}
