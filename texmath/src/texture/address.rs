//! From a coordinate to two neighbouring texels, on one axis.

use super::{AddressMode, Sampler};
use crate::lanes::Lanes;

/// The largest float below 1. Its product with a size is below that size.
const BELOW_ONE: f32 = 1.0 - f32::EPSILON / 2.0;

/// A coordinate on one axis, brought into one period of its address mode.
#[derive(Clone, Copy)]
pub(super) struct Axis<F> {
    coordinate: F,
    /// `None` on the face of a cube, where the border is all that lies outside.
    mode: Option<AddressMode>,
    rounds_weights: bool,
}

impl<F: Lanes> Axis<F> {
    #[inline(always)]
    pub fn new(coordinate: F, mode: Option<AddressMode>, sampler: &Sampler) -> Self {
        let (zero, below_one) = (F::splat(0.0), F::splat(BELOW_ONE));
        let coordinate = match mode {
            Some(AddressMode::Clamp | AddressMode::Border) => coordinate,
            Some(AddressMode::Repeat) => (coordinate - coordinate.floor()).clamp(zero, below_one),
            Some(AddressMode::Mirror) => coordinate - (coordinate * 0.5).round_even() * 2.0,
            None => coordinate.clamp(zero, below_one),
        };
        Self { coordinate, mode, rounds_weights: sampler.rounds_weights }
    }

    /// The first of the two texels to blend, counted from the border, and the weight of the second,
    /// which is below 1. `offset` is in texels, and `nearest` has the lanes that do not blend.
    #[inline(always)]
    pub fn locate(self, size: F, offset: Option<f32>, nearest: Option<F::Mask>) -> (F::Int, F) {
        let (mut texels, half) = (self.coordinate * size, F::splat(0.5));
        let offset = offset.filter(|&texels| texels != 0.0);
        if let Some(offset) = offset {
            texels = texels.or_zero(texels.equals(texels)) + offset;
        }
        if let Some(nearest) = nearest {
            texels = F::select(nearest, texels.floor() + half, texels);
        }
        if offset.is_some() {
            texels = match self.mode {
                Some(AddressMode::Repeat) => texels - (texels / size).floor() * size,
                Some(AddressMode::Mirror) => {
                    texels - (texels / (size + size)).round_even() * (size + size)
                }
                Some(AddressMode::Clamp | AddressMode::Border) | None => texels,
            };
        }
        let position = match self.mode {
            Some(AddressMode::Clamp | AddressMode::Border) => {
                (texels + half).clamp(F::splat(1.0), size)
            }
            Some(AddressMode::Mirror) => (texels.abs() + half).clamp(F::splat(1.0), size),
            Some(AddressMode::Repeat) | None => texels + half,
        };
        let position = self.rounded(position);
        if offset.is_some() {
            // A huge offset can be rounded to below the border.
            return (position.to_int_in_range(), position - position.floor());
        }
        split(position)
    }

    /// The share of that blend which is the texture's, and not the border colour's.
    #[inline(always)]
    pub fn inside(self, size: F, offset: Option<f32>, nearest: Option<F::Mask>) -> F {
        if self.mode != Some(AddressMode::Border) {
            return F::splat(1.0);
        }
        let texels = self.coordinate * size;
        let mut texels = texels.or_zero(texels.equals(texels)) + offset.unwrap_or(0.0);
        if let Some(nearest) = nearest {
            texels = F::select(nearest, texels.floor() + 0.5, texels);
        }
        self.rounded((texels.min(size - texels) + 0.5).saturate())
    }

    #[inline(always)]
    fn rounded(self, texels: F) -> F {
        if self.rounds_weights { (texels * 256.0).round_even() * (1.0 / 256.0) } else { texels }
    }
}

/// The whole part and the fraction of a `value` from 0 to 2²⁴.
#[inline(always)]
pub(super) fn split<F: Lanes>(value: F) -> (F::Int, F) {
    let whole = value.to_int_in_range();
    // One lane's `floor` is a library call on x86 without SSE4.1, which is the default target.
    (whole, value - if const { F::COUNT == 1 } { F::from_int(whole) } else { value.floor() })
}
