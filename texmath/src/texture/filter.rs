//! Filtering, as the Vulkan specification's "Image Operations" and Direct3D 11.3 §7.18 define it.
//!
//! A sample of any shape is a blend of one to four bilinear patches: one for each level, and two
//! in a volume. Only the reading of a patch depends on the format.

use core::mem::offset_of;

use glam::Vec3;

use super::address::{Axis, whole_to_int};
use super::format::Stored;
use super::storage::{Level, Storage};
use super::{Filter, Sampler, Shape};
use crate::formulas::cube::direction_to_cube;
use crate::lanes::{IntLanes, Lanes, Mask, Vector3, Vector4};

/// Two by two texels in one slice of one level.
#[derive(Clone, Copy)]
struct Patch<F: Lanes> {
    /// The byte offset of the top row.
    row: F::Int,
    row_bytes: F::Int,
    /// The left column.
    column: F::Int,
    right_weight: F,
    bottom_weight: F,
}

/// A [`Level`] in each lane.
pub(super) struct Levels<F: Lanes> {
    pub size: Vector3<F>,
    start: F::Int,
    row_bytes: F::Int,
    slice_bytes: F::Int,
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
        out_of_line::<F, _>(
            #[inline(always)]
            || self.filter(sampler, point, lod, offset),
        )
    }

    /// Each lane's `level`, which must be one that there is.
    #[inline(always)]
    pub fn level_lanes<F: Lanes>(&self, level: F) -> Levels<F> {
        let table: &[u8] = bytemuck::cast_slice(&self.levels);
        let offset = whole_to_int(level) << size_of::<Level>().ilog2();
        let [width, height, start, row_bytes] = F::Int::gather_coherent(table, offset);
        let [depth, slice_bytes] = match self.shape {
            Shape::D1 | Shape::D2 => [F::splat(1.0).bits(), F::Int::splat(0)],
            _ => F::Int::gather_coherent(&table[offset_of!(Level, depth)..], offset),
        };
        let size = Vector3::new(F::with_bits(width), F::with_bits(height), F::with_bits(depth));
        Levels { size, start, row_bytes, slice_bytes }
    }

    /// The nearest number from 0 to the last level; NaN gives 0.
    #[inline(always)]
    pub fn clamp_level<F: Lanes>(&self, lod: F) -> F {
        lod.clamp(F::splat(0.0), F::splat((self.levels.len() as i32 - 1) as f32))
    }

    #[inline(always)]
    fn filter<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector3<F>,
        lod: F,
        offset: Option<Vec3>,
    ) -> Vector4<F> {
        let (zero, one) = (F::splat(0.0), F::splat(1.0));
        let lod = lod.clamp(F::splat(sampler.lod_min), F::splat(sampler.lod_max));
        let nearest = match (sampler.mag_filter, sampler.min_filter) {
            (Filter::Linear, Filter::Linear) => None,
            (Filter::Nearest, Filter::Nearest) => Some(F::Mask::splat(true)),
            (Filter::Linear, Filter::Nearest) => Some(lod.is_above_zero()),
            (Filter::Nearest, Filter::Linear) => Some(!lod.is_above_zero()),
        };
        let lod = self.clamp_level(lod);
        let (mut level, coarse_weight) = match sampler.mip_filter {
            Filter::Nearest => ((lod + 0.5).floor(), zero),
            Filter::Linear => (lod.floor(), lod - lod.floor()),
        };
        let (u, v, w) = if self.shape == Shape::Cube {
            let on_cube = direction_to_cube(point);
            (Axis::new(on_cube.x, None), Axis::new(on_cube.y, None), on_cube.z)
        } else {
            let u = Axis::new(point.x, Some(sampler.address_u));
            (u, Axis::new(point.y, Some(sampler.address_v)), point.z)
        };

        // Loops, so that each step is compiled once. The coarser level is read only if it counts.
        let (mut color, mut weight) = ([zero; 4], one);
        for _ in 0..1 + usize::from(coarse_weight.is_above_zero().any()) {
            let Levels { size, start, row_bytes, slice_bytes } = self.level_lanes(level);
            let (column, right_weight) = u.locate(size.x, offset.map(|by| by.x), nearest);
            let (y, bottom_weight) = v.locate(size.y, offset.map(|by| by.y), nearest);
            let row = start + y * row_bytes;
            let mut patch = Patch { row, row_bytes, column, right_weight, bottom_weight };

            let mut far_weight = None;
            if self.shape == Shape::Cube {
                patch.row = row + whole_to_int(w) * slice_bytes;
            } else if self.shape == Shape::D3 {
                let w = Axis::new(w, Some(sampler.address_w));
                let (z, fraction) = w.locate(size.z, offset.map(|by| by.z), nearest);
                patch.row = row + z * slice_bytes;
                // The far slice will scale down all that is blended before it, so allow for that.
                let far = weight * fraction;
                (weight, far_weight) = ((weight - far) / far.complement(), Some(far));
            }
            loop {
                self.blend_patch(&mut color, patch, weight);
                let Some(far) = far_weight.take() else { break };
                (patch.row, weight) = (patch.row + slice_bytes, far);
            }
            (level, weight) = (self.clamp_level(level + 1.0), coarse_weight);
        }

        let color = Vector4::from_array(color) * F::splat(self.format.stored().unit());
        Vector4::from_array(self.format.parts().0.to_rgba(color.to_array(), zero, one))
    }

    /// Moves `color`, which is in stored units, toward the patch's by `weight`.
    #[inline(always)]
    fn blend_patch<F: Lanes>(&self, color: &mut [F; 4], patch: Patch<F>, weight: F) {
        match self.format.stored() {
            Stored::Unorm8 => self.bilinear::<F, 8, 1>(color, patch, weight),
            Stored::Unorm8x4 => self.bilinear::<F, 8, 4>(color, patch, weight),
            Stored::Unorm16x4 => self.bilinear::<F, 16, 4>(color, patch, weight),
            Stored::Float32 => self.bilinear::<F, 32, 1>(color, patch, weight),
            Stored::Float32x4 => self.bilinear::<F, 32, 4>(color, patch, weight),
        }
    }

    #[inline(always)]
    fn bilinear<F: Lanes, const BITS: u32, const CHANNELS: usize>(
        &self,
        color: &mut [F; 4],
        patch: Patch<F>,
        weight: F,
    ) {
        let offset = patch.row + (patch.column << (BITS / 8 * CHANNELS as u32).ilog2());
        let top = self.pair::<F, BITS, CHANNELS>(offset, patch.right_weight);
        let bottom = self.pair::<F, BITS, CHANNELS>(offset + patch.row_bytes, patch.right_weight);
        for channel in 0..CHANNELS {
            let value = mix::<F, BITS>(top[channel], bottom[channel], patch.bottom_weight);
            color[channel] = mix::<F, BITS>(color[channel], value, weight);
        }
    }

    /// Blends the texel at `offset` with its right neighbour. One load fetches both, up to 16 bytes.
    #[inline(always)]
    fn pair<F: Lanes, const BITS: u32, const CHANNELS: usize>(
        &self,
        offset: F::Int,
        right_weight: F,
    ) -> [F; CHANNELS] {
        let (texels, mut words) = (&self.texels[..], [offset; 8]);
        match BITS as usize * CHANNELS {
            ..=16 => words[..1].copy_from_slice(&F::Int::gather::<1>(texels, offset)),
            17..=32 => words[..2].copy_from_slice(&F::Int::gather::<2>(texels, offset)),
            33..=64 => words[..4].copy_from_slice(&F::Int::gather::<4>(texels, offset)),
            _ => {
                words[..4].copy_from_slice(&F::Int::gather::<4>(texels, offset));
                words[4..].copy_from_slice(&F::Int::gather::<4>(&texels[16..], offset));
            }
        }
        let mut color = [right_weight; CHANNELS];
        for (channel, color) in color.iter_mut().enumerate() {
            let left = field::<F, BITS>(&words, channel);
            *color =
                mix::<F, BITS>(left, field::<F, BITS>(&words, CHANNELS + channel), right_weight);
        }
        color
    }
}

/// Runs `body` in a function of its own: one copy for each lane type, however many shaders call it.
#[inline(always)]
pub(super) fn out_of_line<F: Lanes, R>(body: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn call<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
    if F::COUNT == 1 { call(body) } else { F::vectorize(body) }
}

/// [`Lanes::mix`], except that an infinite or NaN float of weight 0 does not count.
#[inline(always)]
pub(super) fn mix<F: Lanes, const BITS: u32>(a: F, b: F, weight: F) -> F {
    let mixed = a.mix(b, weight);
    if BITS == 32 { F::select(weight.is_above_zero(), mixed, a) } else { mixed }
}

/// The field at `index` in little-endian `words`: an unsigned code, or a float if it has 32 bits.
#[inline(always)]
fn field<F: Lanes, const BITS: u32>(words: &[F::Int; 8], index: usize) -> F {
    let bit = index as u32 * BITS;
    let word = words[bit as usize / 32];
    match BITS {
        32 => F::with_bits(word),
        _ => F::from_int(word >> (bit % 32) & F::Int::splat(((1_u64 << BITS) - 1) as i32)),
    }
}
