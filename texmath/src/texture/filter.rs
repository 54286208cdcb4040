//! Filtering, as the Vulkan specification's "Image Operations" and Direct3D 11.3 §7.18 define it.
//!
//! A sample of any shape is a blend of one to four bilinear [patches](super::patch). Finding them
//! does not depend on the format, and blending them does not depend on the shape or the sampler.

use glam::Vec3;

use super::format::{Channels, Stored};
use super::patch::Patch;
use super::storage::Storage;
use super::{Sampler, Shape};
use crate::formulas::sampling::level_of_squared_step;
use crate::lanes::{Exact, IntLanes, Lanes, Mask, Vector3, Vector4};

/// What the number is that sets a sample's level of detail.
#[derive(Clone, Copy)]
pub(super) enum Detail {
    Level,
    /// The square of the longer step to a neighbouring pixel, in texels. Its logarithm is not always needed.
    SquaredStep,
}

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
        self.sample_at(sampler, point, (Detail::Level, lod), offset)
    }

    #[inline(always)]
    pub fn sample_at<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector3<F>,
        (detail, amount): (Detail, F),
        offset: Option<Vec3>,
    ) -> Vector4<F> {
        // The request goes in where the colour comes out, which saves clearing that.
        let mut values = [point.x, point.y, amount, F::splat(1.0)];
        // Constants give the most common request a copy with few branches.
        if matches!(self.shape, Shape::D1 | Shape::D2) && offset.is_none() {
            out_of_line::<F, _>(
                #[inline(always)]
                || self.blend_patches(&mut values, Shape::D2, sampler, F::splat(0.0), detail, None),
            );
        } else {
            let w = point.z;
            out_of_line::<F, _>(
                #[inline(always)]
                || self.blend_patches(&mut values, self.shape, sampler, w, detail, offset),
            );
        }
        Vector4::from_array(values)
    }

    /// Turns `values` from u, v, the amount of `detail` and 1 into the colour there.
    #[inline(always)]
    fn blend_patches<F: Lanes>(
        &self,
        values: &mut [F; 4],
        shape: Shape,
        sampler: &Sampler,
        w: F,
        detail: Detail,
        offset: Option<Vec3>,
    ) {
        let [u, v, amount, _] = *values;
        let has_one_level = self.levels.clamp(sampler.lod_max) == 0.0;
        let lod = match detail {
            Detail::Level => amount,
            _ if has_one_level && sampler.mag_filter == sampler.min_filter => F::splat(0.0),
            // All levels up to 0 are alike.
            Detail::SquaredStep if amount.at_most(F::splat(1.0)).all() => F::splat(0.0),
            Detail::SquaredStep => level_of_squared_step(&mut Exact, amount),
        };
        self.visit_patches(
            shape,
            sampler,
            Vector3::new(u, v, w),
            lod,
            offset,
            #[inline(always)]
            |patch| self.blend(values, &patch),
        );
        self.spread(values);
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

    /// Makes a colour of the values that patches were blended into, of which the last began as 1.
    #[inline(always)]
    pub fn spread<F: Lanes>(&self, values: &mut [F; 4]) {
        let channels = self.format.parts().0;
        if !matches!(channels, Channels::Rgb | Channels::Rgba) {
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
                let [texel] = self.words::<F::Part, 1>(top, BITS as usize * CHANNELS);
                fields::<_, BITS, USED>(&texel, 0)
            } else {
                let [top, bottom] = self.words::<F::Part, 2>(top, 2 * BITS as usize * CHANNELS);
                let top = across::<_, BITS, CHANNELS, USED>(&top, right_weight);
                let bottom = across::<_, BITS, CHANNELS, USED>(&bottom, right_weight);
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

    /// For some `ROWS`, the words that hold this many `bits` from `offset` on.
    #[inline(always)]
    fn words<F: Lanes, const ROWS: usize>(
        &self,
        offset: &F::Int,
        bits: usize,
    ) -> [[F::Int; 8]; ROWS] {
        let mut rows = [[*offset; 8]; ROWS];
        match bits {
            ..=32 => self.load::<F, 1, ROWS>(&mut rows, 0, offset),
            64 => self.load::<F, 2, ROWS>(&mut rows, 0, offset),
            _ => self.load::<F, 4, ROWS>(&mut rows, 0, offset),
        }
        if bits > 128 {
            self.load::<F, 4, ROWS>(&mut rows, 4, offset);
        }
        rows
    }

    /// Fills `N` words of each row, from its `first`. Under strong magnification, all lanes read the same.
    #[inline(always)]
    fn load<F: Lanes, const N: usize, const ROWS: usize>(
        &self,
        rows: &mut [[F::Int; 8]; ROWS],
        first: usize,
        offset: &F::Int,
    ) {
        let loaded = F::Int::gather_coherent::<N, ROWS>(
            &self.texels[4 * first..],
            offset,
            self.row_bytes as usize,
        );
        for row in 0..ROWS {
            rows[row][first..first + N].copy_from_slice(&loaded[row]);
        }
    }
}

/// A `pair` of texels, blended.
#[inline(always)]
fn across<F: Lanes, const BITS: u32, const CHANNELS: usize, const USED: usize>(
    pair: &[F::Int; 8],
    right_weight: F,
) -> [F; USED] {
    let (left, right) = (fields::<F, BITS, USED>(pair, 0), fields::<F, BITS, USED>(pair, CHANNELS));
    mix_each::<F, BITS, USED>(left, right, right_weight)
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
