//! Which texels a sample reads, and their weights. Neither depends on the format.

use glam::Vec3;

use super::address::{Axis, split};
use super::levels::Level;
use super::storage::Storage;
use super::{Filter, Sampler, ViewDimension};
use crate::formulas::cube::direction_to_cube;
use crate::lanes::{IntLanes, Lanes, Mask, Vector4};

/// Two by two texels in one slice of one level.
#[derive(Clone, Copy)]
pub(super) struct Patch<F: Lanes> {
    /// The byte offset of the top left texel.
    pub top: F::Int,
    pub right_weight: F,
    pub bottom_weight: F,
    /// Whether both of those are 0 in every lane, so that only the top left texel counts.
    pub is_texel: bool,
    /// How far this patch moves the blend of those before it toward its own colour. The first has none.
    pub weight: Option<F>,
}

impl<F: Lanes> Patch<F> {
    /// The texel at this byte offset, alone.
    #[inline(always)]
    pub fn of_texel(top: F::Int) -> Self {
        let (right_weight, bottom_weight) = (F::splat(0.0), F::splat(0.0));
        Self { top, right_weight, bottom_weight, is_texel: true, weight: None }
    }
}

impl Storage {
    /// Visits a patch for each level that counts, or two in a volume. An array's layer is the last
    /// component of its point.
    ///
    /// If the sampler `has_border`, it gives the share of the sample that those patches make up.
    #[inline(always)]
    pub fn visit_patches<F: Lanes>(
        &self,
        dimension: ViewDimension,
        sampler: &Sampler,
        has_border: bool,
        (point, lod, offset): (Vector4<F>, F, Option<Vec3>),
        mut visit: impl FnMut(Patch<F>),
    ) -> Option<F> {
        let nearest = nearest_lanes(sampler, lod);
        let is_texel = nearest.is_some_and(Mask::all);
        let (u, v, w) = if dimension.is_cube() {
            let place = direction_to_cube(point.xyz());
            (Axis::new(place.x, None, sampler), Axis::new(place.y, None, sampler), place.z)
        } else {
            let u = Axis::new(point.x, Some(sampler.address_u), sampler);
            (u, Axis::new(point.y, Some(sampler.address_v), sampler), point.z)
        };
        let slice = match dimension {
            ViewDimension::D1 | ViewDimension::D2 | ViewDimension::D3 => None,
            ViewDimension::D2Array => Some(self.nearest_layer(point.z, 1.0)),
            ViewDimension::Cube => Some(w),
            ViewDimension::CubeArray => Some(self.nearest_layer(point.w, 6.0) + w),
        };
        let mut inside = None::<F>;

        let ((mut level, mut coarser), mut weight) = (self.choose_levels(sampler, lod), None::<F>);
        loop {
            let Level { size, start, slice_bytes } = level;
            let (x, right_weight) = u.locate(size.x, offset.map(|by| by.x), nearest);
            let (y, bottom_weight) = v.locate(size.y, offset.map(|by| by.y), nearest);
            let mut top = start
                + (x << self.stored.bytes().ilog2())
                + y * F::Int::splat(self.row_bytes as i32);
            if has_border {
                let mut own = u.inside(size.x, offset.map(|by| by.x), nearest);
                if dimension != ViewDimension::D1 {
                    own = own * v.inside(size.y, offset.map(|by| by.y), nearest);
                }
                if dimension == ViewDimension::D3 {
                    let w = Axis::new(w, Some(sampler.address_w), sampler);
                    own = own * w.inside(size.z, offset.map(|by| by.z), nearest);
                }
                // Each level counts for as much of it as is inside.
                if let (Some(finer), Some(share)) = (inside, weight) {
                    let part = own * share;
                    own = finer.mix(own, share);
                    weight = Some((part / own).saturate());
                }
                inside = Some(own);
            }
            let mut far_weight = None;
            if let Some(slice) = slice {
                top = top + slice.to_int_in_range() * slice_bytes;
            } else if dimension == ViewDimension::D3 {
                let w = Axis::new(w, Some(sampler.address_w), sampler);
                let (z, fraction) = w.locate(size.z, offset.map(|by| by.z), nearest);
                (top, far_weight) = (top + z * slice_bytes, Some(fraction));
                if let Some(whole) = weight {
                    // The far slice will scale down all that is blended before it, so allow for that.
                    let far = whole * fraction;
                    (weight, far_weight) = (Some((whole - far) / far.complement()), Some(far));
                }
            }
            loop {
                visit(Patch { top, right_weight, bottom_weight, is_texel, weight });
                let Some(far) = far_weight.take() else { break };
                (top, weight) = (top + slice_bytes, Some(far));
            }
            let Some((index, share)) = coarser.take() else { break };
            (level, weight) = (self.levels.look_up(index), Some(share));
        }
        inside
    }

    /// The first slice of the nearest layer that there is, where each has so many `slices`.
    #[inline(always)]
    fn nearest_layer<F: Lanes>(&self, layer: F, slices: f32) -> F {
        let last = self.levels.get::<f32>(0).size.z - slices;
        (layer.round_even() * slices).clamp(F::splat(0.0), F::splat(last))
    }

    /// The first level to read, and the index and weight of a second if it counts.
    #[inline(always)]
    fn choose_levels<F: Lanes>(
        &self,
        sampler: &Sampler,
        lod: F,
    ) -> (Level<F>, Option<(F::Int, F)>) {
        // Every load waits for the level, so clamp the limits and not the lanes a second time.
        let (low, high) = (self.levels.clamp(sampler.lod_min), self.levels.clamp(sampler.lod_max));
        let lod = lod.clamp(F::splat(low), F::splat(high));
        if !lod.is_above_zero().any() {
            // This branch is predicted, so the loads start before the level is known.
            return (self.levels.get(0), None);
        } else if sampler.mip_filter == Filter::Nearest {
            return (self.levels.look_up((lod + 0.5).to_int_in_range()), None);
        }
        let (index, weight) = split(lod);
        let coarser = weight.is_above_zero().any().then_some((index + F::Int::splat(1), weight));
        (self.levels.look_up(index), coarser)
    }
}

/// The lanes that take the nearest texel, if any may.
#[inline(always)]
fn nearest_lanes<F: Lanes>(sampler: &Sampler, lod: F) -> Option<F::Mask> {
    match (sampler.mag_filter, sampler.min_filter) {
        (Filter::Linear, Filter::Linear) => None,
        (Filter::Nearest, Filter::Nearest) => Some(F::Mask::splat(true)),
        (mag_filter, _) => {
            let lod = lod.clamp(F::splat(sampler.lod_min), F::splat(sampler.lod_max));
            Some(lod.is_above_zero() ^ F::Mask::splat(mag_filter == Filter::Nearest))
        }
    }
}
