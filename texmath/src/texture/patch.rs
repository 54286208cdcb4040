//! Which texels a sample reads, and their weights.

use core::mem::offset_of;

use glam::Vec3;

use super::address::{Axis, whole_to_int};
use super::storage::{Level, Storage};
use super::{AddressMode, Filter, Sampler, Shape};
use crate::formulas::cube::direction_to_cube;
use crate::lanes::{IntLanes, Lanes, Mask, Vector3};

/// Two by two texels in one slice of one level.
#[derive(Clone, Copy)]
pub(super) struct Patch<F: Lanes> {
    /// The byte offset of the top left texel.
    pub top: F::Int,
    /// The byte offset of the bottom left texel.
    pub bottom: F::Int,
    pub right_weight: F,
    pub bottom_weight: F,
    /// How far this patch moves the blend of those before it toward its own colour.
    pub weight: F,
}

/// One patch for each level that is read, or two in a volume.
pub(super) type Patches<F> = [Option<Patch<F>>; 4];

/// A [`Level`] in each lane.
pub(super) struct Levels<F: Lanes> {
    pub size: Vector3<F>,
    start: F::Int,
    row_bytes: F::Int,
    slice_bytes: F::Int,
}

/// What a sample asks of each level that it reads.
#[derive(Clone, Copy)]
struct Request<F: Lanes> {
    shape: Shape,
    u: Axis<F>,
    v: Axis<F>,
    /// The third coordinate of a volume, or the face of a cube.
    w: F,
    address_w: AddressMode,
    /// The lanes that take the nearest texel, if any may.
    nearest: Option<F::Mask>,
    offset: Option<Vec3>,
}

impl Storage {
    /// Writes the patches of a sample. The coarser level is read only if it counts.
    #[inline(always)]
    pub fn find_patches<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector3<F>,
        lod: F,
        offset: Option<Vec3>,
        patches: &mut Patches<F>,
    ) {
        let (low, high, one) = (sampler.lod_min, sampler.lod_max, F::splat(1.0));
        let minifies = lod.clamp(F::splat(low), F::splat(high)).is_above_zero();
        let nearest = match (sampler.mag_filter, sampler.min_filter) {
            (Filter::Linear, Filter::Linear) => None,
            (Filter::Nearest, Filter::Nearest) => Some(F::Mask::splat(true)),
            (Filter::Linear, Filter::Nearest) => Some(minifies),
            (Filter::Nearest, Filter::Linear) => Some(!minifies),
        };
        // Every load waits for the level, so clamp the limits and not the lanes a second time.
        let lod = lod.clamp(F::splat(self.clamp_level(low)), F::splat(self.clamp_level(high)));
        let (level, coarse_weight) = match sampler.mip_filter {
            Filter::Nearest => ((lod + 0.5).floor(), F::splat(0.0)),
            Filter::Linear => (lod.floor(), lod - lod.floor()),
        };
        let has_coarse = coarse_weight.is_above_zero().any();
        let (u, v, w) = if self.shape == Shape::Cube {
            let place = direction_to_cube(point);
            (Axis::new(place.x, None), Axis::new(place.y, None), place.z)
        } else {
            let u = Axis::new(point.x, Some(sampler.address_u));
            (u, Axis::new(point.y, Some(sampler.address_v)), point.z)
        };
        let (shape, address_w) = (self.shape, sampler.address_w);
        let request = Request { shape, u, v, w, address_w, nearest, offset };

        if let (Shape::D2, None, None) = (shape, nearest, offset) {
            // Constants give the most common request a copy with few branches, and no loop.
            let plain = Request { shape: Shape::D2, nearest: None, offset: None, ..request };
            if !lod.is_above_zero().any() {
                // As a constant, the level does not hold up the loads while it is being computed.
                return self.find_in_level(plain, F::splat(0.0), one, patches);
            }
            self.find_in_level(plain, level, one, patches);
            if has_coarse {
                self.find_in_level(plain, level + 1.0, coarse_weight, &mut patches[1..]);
            }
        } else {
            let (mut level, mut weight) = (level, one);
            let slices = if shape == Shape::D3 { 2 } else { 1 };
            for index in 0..1 + usize::from(has_coarse) {
                self.find_in_level(request, level, weight, &mut patches[index * slices..]);
                (level, weight) = (level + 1.0, coarse_weight);
            }
        }
    }

    #[inline(always)]
    fn find_in_level<F: Lanes>(
        &self,
        Request { shape, u, v, w, address_w, nearest, offset }: Request<F>,
        level: F,
        weight: F,
        patches: &mut [Option<Patch<F>>],
    ) {
        let Levels { size, start, row_bytes, slice_bytes } = self.level_lanes(shape, level);
        let (x, right_weight) = u.locate(size.x, offset.map(|by| by.x), nearest);
        let (y, bottom_weight) = v.locate(size.y, offset.map(|by| by.y), nearest);
        let top = start + (x << self.stored.bytes().ilog2()) + y * row_bytes;
        let patch = Patch { top, bottom: top + row_bytes, right_weight, bottom_weight, weight };
        match shape {
            Shape::D1 | Shape::D2 => patches[0] = Some(patch),
            Shape::Cube => patches[0] = Some(patch.moved(whole_to_int(w) * slice_bytes, weight)),
            Shape::D3 => {
                let w = Axis::new(w, Some(address_w));
                let (z, fraction) = w.locate(size.z, offset.map(|by| by.z), nearest);
                // The far slice will scale down all that is blended before it, so allow for that.
                let far = weight * fraction;
                let near = patch.moved(z * slice_bytes, (weight - far) / far.complement());
                (patches[0], patches[1]) = (Some(near), Some(near.moved(slice_bytes, far)));
            }
        }
    }

    /// Each lane's `level`. One past the last gives the last.
    #[inline(always)]
    pub fn level_lanes<F: Lanes>(&self, shape: Shape, level: F) -> Levels<F> {
        let table: &[u8] = bytemuck::cast_slice(&self.levels);
        let offset = whole_to_int(level) << size_of::<Level>().ilog2();
        // A gather stops at the end of its bytes, so end them with the last level's fields.
        let (flat, deep) = (offset_of!(Level, depth), offset_of!(Level, padding));
        let last = table.len() - size_of::<Level>();
        let [width, height, start, row_bytes] =
            F::Int::gather_coherent(&table[..last + flat], offset);
        let [depth, slice_bytes] = match shape {
            Shape::D1 | Shape::D2 => [F::splat(1.0).bits(), F::Int::splat(0)],
            _ => F::Int::gather_coherent(&table[flat..last + deep], offset),
        };
        let size = Vector3::new(F::with_bits(width), F::with_bits(height), F::with_bits(depth));
        Levels { size, start, row_bytes, slice_bytes }
    }

    /// The nearest number from 0 to the last level; NaN gives 0.
    #[inline(always)]
    pub fn clamp_level<F: Lanes>(&self, lod: F) -> F {
        lod.clamp(F::splat(0.0), F::splat((self.levels.len() as i32 - 1) as f32))
    }
}

impl<F: Lanes> Patch<F> {
    #[inline(always)]
    fn moved(self, bytes: F::Int, weight: F) -> Self {
        Self { top: self.top + bytes, bottom: self.bottom + bytes, weight, ..self }
    }
}
