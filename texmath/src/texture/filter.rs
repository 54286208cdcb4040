//! Filtering, as the Vulkan specification's "Image Operations" and Direct3D 11.3 §7.18 define it.
//!
//! A sample of any shape is a blend of one to four bilinear [patches](super::patch). Finding them
//! does not depend on the format, and blending them does not depend on the shape or the sampler.

use glam::Vec3;

use super::format::{Channels, Stored};
use super::patch::Patch;
use super::storage::Storage;
use super::{Sampler, Shape};
use crate::lanes::{IntLanes, Lanes, Vector3, Vector4};

impl Storage {
    /// The colour at `point` and `lod`, moved by `offset` texels.
    #[inline(always)]
    pub fn sample<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector3<F>,
        lod: F,
        offset: Option<Vec3>,
    ) -> Vector4<F> {
        let mut color = Vector4::zero().xyz().extend(F::splat(1.0)).to_array();
        // Constants give the most common request a copy with few branches.
        if matches!(self.shape, Shape::D1 | Shape::D2) && offset.is_none() {
            out_of_line::<F, _>(
                #[inline(always)]
                || self.blend_patches(&mut color, Shape::D2, sampler, point, lod, None),
            );
        } else {
            out_of_line::<F, _>(
                #[inline(always)]
                || self.blend_patches(&mut color, self.shape, sampler, point, lod, offset),
            );
        }
        Vector4::from_array(color)
    }

    #[inline(always)]
    fn blend_patches<F: Lanes>(
        &self,
        color: &mut [F; 4],
        shape: Shape,
        sampler: &Sampler,
        point: Vector3<F>,
        lod: F,
        offset: Option<Vec3>,
    ) {
        self.visit_patches(
            shape,
            sampler,
            point,
            lod,
            offset,
            #[inline(always)]
            |patch| self.blend(color, &patch),
        );
        self.spread(color);
    }

    /// Blends a patch into the linear value of each stored channel, and leaves the others.
    #[inline(always)]
    pub fn blend<F: Lanes>(&self, values: &mut [F; 4], patch: &Patch<F>) {
        match (self.stored, self.is_opaque) {
            (Stored::Unorm8, _) => self.blend_as::<F, 8, 1, 1>(values, patch),
            (Stored::Unorm8x4, true) => self.blend_as::<F, 8, 4, 3>(values, patch),
            (Stored::Unorm8x4, false) => self.blend_as::<F, 8, 4, 4>(values, patch),
            (Stored::Unorm16x4, true) => self.blend_as::<F, 16, 4, 3>(values, patch),
            (Stored::Unorm16x4, false) => self.blend_as::<F, 16, 4, 4>(values, patch),
            (Stored::Float32, _) => self.blend_as::<F, 32, 1, 1>(values, patch),
            (Stored::Float32x4, true) => self.blend_as::<F, 32, 4, 3>(values, patch),
            (Stored::Float32x4, false) => self.blend_as::<F, 32, 4, 4>(values, patch),
        }
    }

    /// Makes a colour of the values that patches were blended into, which began as opaque black.
    #[inline(always)]
    pub fn spread<F: Lanes>(&self, values: &mut [F; 4]) {
        let channels = self.format.parts().0;
        if !matches!(channels, Channels::R | Channels::Rgb | Channels::Rgba) {
            *values = channels.to_rgba(*values, F::splat(0.0), F::splat(1.0));
        }
    }

    /// For the first `USED` of a texel's `CHANNELS`.
    #[inline(always)]
    fn blend_as<F: Lanes, const BITS: u32, const CHANNELS: usize, const USED: usize>(
        &self,
        values: &mut [F; 4],
        patch: &Patch<F>,
    ) {
        let unit = if BITS == 32 { 1.0 } else { 1.0 / ((1_u64 << BITS) - 1) as f32 };
        for part in 0..patch.right_weight.parts().len() {
            let (top, right_weight) =
                (&F::int_parts(&patch.top)[part], patch.right_weight.parts()[part]);
            let codes = if patch.is_texel {
                fields::<_, BITS, USED>(&self.words::<F::Part>(top, BITS as usize * CHANNELS), 0)
            } else {
                let bottom = &F::int_parts(&patch.bottom)[part];
                let top = self.across::<_, BITS, CHANNELS, USED>(top, right_weight);
                let bottom = self.across::<_, BITS, CHANNELS, USED>(bottom, right_weight);
                mix_each::<_, BITS, USED>(top, bottom, patch.bottom_weight.parts()[part])
            };
            for channel in 0..USED {
                let (value, own) = (&mut values[channel].parts_mut()[part], codes[channel] * unit);
                *value = match &patch.weight {
                    Some(weight) => mix::<_, BITS>(*value, own, weight.parts()[part]),
                    None => own,
                };
            }
        }
    }

    /// The texel at `offset`, blended with its right neighbour.
    #[inline(always)]
    fn across<F: Lanes, const BITS: u32, const CHANNELS: usize, const USED: usize>(
        &self,
        offset: &F::Int,
        right_weight: F,
    ) -> [F; USED] {
        let pair = self.words::<F>(offset, 2 * BITS as usize * CHANNELS);
        let (left, right) =
            (fields::<F, BITS, USED>(&pair, 0), fields::<F, BITS, USED>(&pair, CHANNELS));
        mix_each::<F, BITS, USED>(left, right, right_weight)
    }

    /// The words that hold this many `bits` from `offset` on. One load fetches up to 16 bytes.
    #[inline(always)]
    fn words<F: Lanes>(&self, offset: &F::Int, bits: usize) -> [F::Int; 8] {
        let (texels, mut words) = (&self.texels[..], [*offset; 8]);
        match bits {
            ..=32 => words[..1].copy_from_slice(&F::Int::gather::<1>(texels, offset)),
            64 => words[..2].copy_from_slice(&F::Int::gather::<2>(texels, offset)),
            _ => words[..4].copy_from_slice(&F::Int::gather::<4>(texels, offset)),
        }
        if bits > 128 {
            words[4..].copy_from_slice(&F::Int::gather::<4>(&texels[16..], offset));
        }
        words
    }
}

/// Runs `body` in a function of its own: one copy for each lane type, however many shaders call it.
/// The slice forms compile the SIMD copies in this crate, and other crates link to those.
#[inline(always)]
pub(super) fn out_of_line<F: Lanes, R>(body: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn call<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
    // Without `const`, the branch that is not taken is compiled too.
    if const { F::COUNT == 1 } { call(body) } else { F::vectorize(body) }
}

/// [`Lanes::mix`], except that an infinite or NaN float of weight 0 does not count.
#[inline(always)]
fn mix<F: Lanes, const BITS: u32>(a: F, b: F, weight: F) -> F {
    let mixed = a.mix(b, weight);
    if BITS == 32 { F::select(weight.is_above_zero(), mixed, a) } else { mixed }
}

#[inline(always)]
pub(super) fn mix_each<F: Lanes, const BITS: u32, const N: usize>(
    mut a: [F; N],
    b: [F; N],
    weight: F,
) -> [F; N] {
    for channel in 0..N {
        a[channel] = mix::<F, BITS>(a[channel], b[channel], weight);
    }
    a
}

/// `N` fields of little-endian `words`, from the one at `first`: unsigned codes, or floats if they
/// have 32 bits.
#[inline(always)]
fn fields<F: Lanes, const BITS: u32, const N: usize>(words: &[F::Int; 8], first: usize) -> [F; N] {
    let mut fields = [F::splat(0.0); N];
    for (index, field) in fields.iter_mut().enumerate() {
        let bit = (first + index) as u32 * BITS;
        let word = words[bit as usize / 32];
        *field = match BITS {
            32 => F::with_bits(word),
            _ => F::from_int(word >> (bit % 32) & F::Int::splat(((1_u64 << BITS) - 1) as i32)),
        };
    }
    fields
}
