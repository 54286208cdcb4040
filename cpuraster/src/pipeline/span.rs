//! The arithmetic of interpolation: perspective-correct varyings and their derivatives.

use std::ops::Range;

use texmath::lanes::{IntLanes, Lanes, TABLE, Vector2, Vector3};
use texmath::raster::SAMPLE_OFFSETS;

use super::interpolant::Planes;
use super::perturbation::Perturbation;
use super::primitive_ids::PrimitiveIds;
use crate::frame::block::{self, LANE_X, LANE_Y};
use crate::shader::inputs::{Points, Row, set_each};
use crate::{Gradient, Interpolation, Varying};

/// Some vectors whose pixels are filled in already.
pub struct Span<'a, F> {
    pub vectors: Range<usize>,
    /// Each lane's column and row in its quad.
    pub in_quad: Vector2<F>,
    /// A span that has one is a single vector.
    pub perturbation: Option<&'a Perturbation<F>>,
}

impl<F: Lanes> Span<'_, F> {
    /// Where varyings are read, from the primitive's origin.
    #[inline(always)]
    fn place(&self, planes: &Planes<F>, points: &Points, index: usize) -> Vector2<F> {
        let here = points.block_pixel(index) + planes.offset;
        if let Some(perturbation) = self.perturbation { here + perturbation.shift } else { here }
    }

    /// What derivatives in x and in y are multiplied by.
    #[inline(always)]
    fn scale(&self) -> Vector2<F> {
        match self.perturbation {
            Some(perturbation) => perturbation.slant * perturbation.stretch,
            None => Vector2::repeat(F::splat(1.0)),
        }
    }

    #[inline(always)]
    pub fn weights(&self, planes: &Planes<F>, points: &mut Points) {
        for index in self.vectors.clone() {
            let over_w = planes.at(self.place(planes, points, index));
            set_each(&mut points.weights.value, index, divide(over_w).to_array());
        }
    }

    #[inline(always)]
    pub fn gradients(&self, planes: &Planes<F>, points: &mut Points) {
        let (mut to_row, mut to_column, scale) = (self.in_quad, self.in_quad, self.scale());
        if self.perturbation.is_some_and(|perturbation| perturbation.fine) {
            (to_row.y, to_column.x) = (F::splat(0.0), F::splat(0.0));
        }
        for index in self.vectors.clone() {
            let place = self.place(planes, points, index);
            let dx = self.derivative(planes, place, to_row, planes.dx, scale.x);
            let dy = self.derivative(planes, place, to_column, planes.dy, scale.y);
            set_each(&mut points.weights.dx, index, dx.to_array());
            set_each(&mut points.weights.dy, index, dy.to_array());
        }
    }

    /// The change of the weights over one `step`, from the pixel that is `back` from `place`.
    #[inline(always)]
    fn derivative(
        &self,
        planes: &Planes<F>,
        place: Vector2<F>,
        back: Vector2<F>,
        step: Vector3<F>,
        scale: F,
    ) -> Vector2<F> {
        let scaled = difference(planes.at(place - back), step) * scale;
        if self.perturbation.is_none() {
            return scaled;
        }
        // On a thinner triangle the quad reaches further, toward the horizon, where weights change faster.
        let further = difference(planes.at(place - back * scale), step * scale);
        let is_steeper =
            (further.x.abs() + further.y.abs()).greater_than(scaled.x.abs() + scaled.y.abs());
        Vector2::new(
            F::select(is_steeper, further.x, scaled.x),
            F::select(is_steeper, further.y, scaled.y),
        )
    }

    /// The same as [`gradients`](Self::gradients), but every fourth vector has a lane for each quad of four blocks.
    #[inline(always)]
    pub fn gradients_by_quad(&self, planes: &Planes<F>, points: &mut Points) {
        let x = F::Int::load(&LANE_X);
        let quads =
            Vector2::new(F::from_int(x << 1 & F::Int::splat(2)), F::from_int(x & F::Int::splat(2)));
        let offset = planes.offset - block::lane_pixels() + quads;
        for index in self.vectors.clone().step_by(4) {
            let start = planes.at(offset + points.four_block_pixels(index));
            set_each(&mut points.weights.dx, index, difference(start, planes.dx).to_array());
            set_each(&mut points.weights.dy, index, difference(start, planes.dy).to_array());
        }
    }

    #[inline(always)]
    pub fn depth(&self, planes: &Planes<F>, points: &mut Points) {
        for index in self.vectors.clone() {
            let mut depth =
                super::depth::at(planes.depth, points.block_pixel(index) + planes.offset);
            if let Some(perturbation) = self.perturbation {
                depth = depth + perturbation.depth;
            }
            points.depth.set(index, depth);
        }
    }

    #[inline(always)]
    pub fn sample_depths(&self, planes: &Planes<F>, points: &mut Points) {
        for index in self.vectors.clone() {
            for (sample, &offset) in SAMPLE_OFFSETS.iter().enumerate() {
                let place = points.block_pixel(index) + planes.offset + Vector2::splat(offset);
                points.sample_depths[sample].set(index, super::depth::at(planes.depth, place));
            }
        }
    }

    #[inline(always)]
    pub fn over_w(&self, planes: &Planes<F>, points: &mut Points) {
        for index in self.vectors.clone() {
            let over_w = planes.at(self.place(planes, points, index));
            set_each(&mut points.over_w, index, over_w.to_array());
        }
    }

    #[inline(always)]
    pub fn facing(&self, planes: &Planes<F>, points: &mut Points) {
        for index in self.vectors.clone() {
            points.facing.set(index, planes.winding());
        }
    }

    /// Fills in one varying from its corners.
    #[inline(always)]
    pub fn blend<const LENGTH: usize, O: PrimitiveIds<F>>(
        &self,
        varying: Varying,
        location: usize,
        ids: &O,
        Points { weights, over_w, .. }: &Points,
        Gradient { value, dx, dy }: &mut Gradient<[Row; 4]>,
    ) {
        let is_flat = varying.interpolation == Interpolation::Flat;
        if varying.keeps_corners() {
            for (rows, corner) in
                [value, dx, dy].into_iter().zip(ids.corners::<LENGTH, 3>(location))
            {
                self.fill(rows, corner);
            }
            return;
        } else if is_flat
            || varying.interpolation == Interpolation::Perspective
                && ids.is_constant(location, varying.length)
        {
            self.fill(value, ids.corners::<LENGTH, 1>(location)[0]);
            if varying.has_gradient {
                self.fill(dx, [F::splat(0.0); LENGTH]);
                self.fill(dy, [F::splat(0.0); LENGTH]);
            }
            return;
        }

        let [mut first, b, c] = ids.corners::<LENGTH, 3>(location);
        let mut steps = [b, c];
        for index in 0..LENGTH {
            (steps[0][index], steps[1][index]) = (b[index] - first[index], c[index] - first[index]);
        }
        if let Some(perturbation) = self.perturbation {
            let here = combine(Some(first), steps, pair(&weights.value, self.vectors.start));
            for index in 0..LENGTH {
                let largest = first[index].abs().max(b[index].abs()).max(c[index].abs());
                first[index] = first[index]
                    + (largest * perturbation.rounding + here[index].abs() * perturbation.gain);
            }
        }
        if varying.interpolation == Interpolation::Affine {
            for index in self.vectors.clone() {
                let over_w = pair(over_w, index).extend(over_w[2].get(index));
                set_each(value, index, combine_affine(first, steps, over_w));
            }
            if varying.has_gradient {
                let (planes, scale) =
                    (Planes::new(ids.interpolant(), Vector2::zero()), self.scale());
                self.fill(dx, combine_affine(first, steps, planes.dx * scale.x));
                self.fill(dy, combine_affine(first, steps, planes.dy * scale.y));
            }
            return;
        }
        for index in self.vectors.clone() {
            set_each(value, index, combine(Some(first), steps, pair(&weights.value, index)));
        }
        if varying.has_gradient {
            for index in self.vectors.clone().step_by(if O::GRADIENTS_BY_QUAD { 4 } else { 1 }) {
                self.set_slopes::<LENGTH, O>(
                    dx,
                    index,
                    combine(None, steps, pair(&weights.dx, index)),
                );
                self.set_slopes::<LENGTH, O>(
                    dy,
                    index,
                    combine(None, steps, pair(&weights.dy, index)),
                );
            }
        }
    }

    /// Stores the slopes at `index`. Those by quad are spread over four vectors.
    #[inline(always)]
    fn set_slopes<const LENGTH: usize, O: PrimitiveIds<F>>(
        &self,
        rows: &mut [Row],
        index: usize,
        slopes: [F; LENGTH],
    ) {
        if !O::GRADIENTS_BY_QUAD {
            return set_each(rows, index, slopes);
        }
        let quads = F::Int::load(&LANE_X) >> 1 | F::Int::load(&LANE_Y) & F::Int::splat(2);
        for block in 0..4 {
            if index + block < self.vectors.end {
                for (row, slope) in rows.iter_mut().zip(slopes) {
                    let mut table = [0; TABLE];
                    slope.bits().store(&mut table);
                    row.set(
                        index + block,
                        F::with_bits(F::Int::lookup(
                            &table,
                            quads + F::Int::splat(4 * block as i32),
                        )),
                    );
                }
            }
        }
    }

    #[inline(always)]
    pub fn fill<const LENGTH: usize>(&self, rows: &mut [Row], values: [F; LENGTH]) {
        for index in self.vectors.clone() {
            set_each(rows, index, values);
        }
    }
}

/// The vector at `index` of the first two `rows`.
#[inline(always)]
fn pair<F: Lanes>(rows: &[Row], index: usize) -> Vector2<F> {
    Vector2::new(rows[0].get(index), rows[1].get(index))
}

/// `start`, plus each of the two `steps` times its weight.
#[inline(always)]
fn combine<F: Lanes, const LENGTH: usize>(
    start: Option<[F; LENGTH]>,
    [first, mut sums]: [[F; LENGTH]; 2],
    weights: Vector2<F>,
) -> [F; LENGTH] {
    for index in 0..LENGTH {
        let part = first[index] * weights.x;
        sums[index] = if let Some(start) = start { start[index] + part } else { part }
            + sums[index] * weights.y;
    }
    sums
}

/// The same for a varying that was stored times w, from the weights over w and 1/w.
#[inline(always)]
fn combine_affine<F: Lanes, const LENGTH: usize>(
    mut start: [F; LENGTH],
    steps: [[F; LENGTH]; 2],
    over_w: Vector3<F>,
) -> [F; LENGTH] {
    for start in &mut start {
        *start = *start * over_w.z;
    }
    combine(Some(start), steps, Vector2::new(over_w.x, over_w.y))
}

#[inline(always)]
fn divide<F: Lanes>(over_w: Vector3<F>) -> Vector2<F> {
    Vector2::new(over_w.x, over_w.y) * over_w.z.recip()
}

/// `divide(start + step) - divide(start)`, in a form that does not cancel.
#[inline(always)]
fn difference<F: Lanes>(start: Vector3<F>, step: Vector3<F>) -> Vector2<F> {
    (Vector2::new(step.x, step.y) - divide(start) * step.z) * (start.z + step.z).recip()
}
