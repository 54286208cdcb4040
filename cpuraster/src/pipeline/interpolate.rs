//! Which of the fragment stage's [`Inputs`] a shader needs filled in, and the steps that takes.

use texmath::lanes::Lanes;

use super::interpolant::Planes;
use super::primitive_ids::PrimitiveIds;
use super::span::Span;
use crate::shader::inputs::{GROUP, Inputs};
use crate::{Interpolation, Needs};

/// The work that one shader's inputs take.
#[derive(Clone, Copy)]
pub struct Interpolator<'a> {
    pub needs: &'a Needs,
    /// A bit for each varying that is filled in.
    locations: u32,
    /// Those that are in perspective, and those of them that have gradients.
    in_perspective: u32,
    with_gradients: u32,
    has_affine: bool,
    has_depth: bool,
    has_sample_depths: bool,
}

impl<'a> Interpolator<'a> {
    pub fn new(needs: &'a Needs, wants_names: bool, multisample: bool) -> Self {
        let mut work = Self {
            needs,
            locations: 0,
            in_perspective: 0,
            with_gradients: 0,
            has_affine: false,
            has_depth: needs.position || needs.tests_late(),
            has_sample_depths: needs.tests_late() && multisample && !needs.extras.per_sample,
        };
        for (location, varying) in needs.varyings.iter().enumerate() {
            if wants_names || !varying.is_only_named {
                let is_perspective = varying.interpolation == Interpolation::Perspective;
                work.locations |= 1 << location;
                work.in_perspective |= u32::from(is_perspective) << location;
                work.with_gradients |=
                    u32::from(is_perspective && varying.has_gradient) << location;
                work.has_affine |= varying.interpolation == Interpolation::Affine;
            }
        }
        work
    }

    /// How many vectors to shade together, so that their inputs stay in the first-level cache.
    pub fn group(&self) -> usize {
        if self.locations.count_ones() > 2 { GROUP / 2 } else { GROUP }
    }

    /// A bit for each varying in perspective that is the same all over the primitives of some `ids`.
    #[inline(always)]
    pub fn constants<F: Lanes>(&self, ids: &impl PrimitiveIds<F>) -> u32 {
        let mut constants = 0;
        for (location, varying) in self.needs.varyings.iter().enumerate() {
            constants |= u32::from(ids.is_constant(location, varying.length)) << location;
        }
        constants & self.in_perspective
    }

    /// Finds where in its primitive each pixel of a `span` is. Its vectors have the same `ids`.
    #[inline(always)]
    pub fn locate<F: Lanes, O: PrimitiveIds<F>>(
        &self,
        inputs: &mut Inputs,
        span: &Span<F>,
        ids: &O,
    ) {
        let Needs { inverse_w, facing, .. } = *self.needs;
        // Stopping at the first that changes is quicker than finding all the `constants`.
        let (mut varying, mut has_gradients) = (self.in_perspective, false);
        while varying != 0 {
            let location = varying.trailing_zeros() as usize;
            if !ids.is_constant(location, self.needs.varyings[location].length) {
                has_gradients = self.with_gradients & varying != 0;
                break;
            }
            varying &= varying - 1;
        }
        let has_weights = varying != 0 || span.perturbation.is_some();
        if has_weights || self.has_affine || self.has_depth || inverse_w || facing {
            let points = &mut *inputs.points;
            let planes = &Planes::new(ids.interpolant(), points.lane_pixel());
            if has_weights {
                span.weights(planes, points);
            }
            if has_gradients && O::GRADIENTS_BY_QUAD {
                span.gradients_by_quad(planes, points);
            } else if has_gradients {
                span.gradients(planes, points);
            }
            if self.has_depth {
                span.depth(planes, points);
            }
            if self.has_sample_depths {
                span.sample_depths(planes, points);
            }
            if self.has_affine || inverse_w {
                span.over_w(planes, points);
            }
            if facing {
                span.facing(planes, points);
            }
        }
    }

    /// Fills in the varyings of a span that is located.
    #[inline(always)]
    pub fn blend<F: Lanes>(&self, inputs: &mut Inputs, span: &Span<F>, ids: &impl PrimitiveIds<F>) {
        let mut left = self.locations;
        while left != 0 {
            let location = left.trailing_zeros() as usize;
            let varying = self.needs.varyings[location];
            let (points, rows) = (&*inputs.points, &mut inputs.varyings[location]);
            match varying.length {
                ..=2 => span.blend::<2, _>(varying, location, ids, points, rows),
                3 => span.blend::<3, _>(varying, location, ids, points, rows),
                _ => span.blend::<4, _>(varying, location, ids, points, rows),
            }
            left &= left - 1;
        }
    }
}
