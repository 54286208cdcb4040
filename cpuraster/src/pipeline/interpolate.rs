//! Filling in the fragment stage's [`Inputs`]: perspective-correct varyings and their derivatives.

use std::ops::Range;

use texmath::lanes::{Lanes, Vector2, Vector3};

use super::inputs::{Inputs, Points, Row, set_each};
use super::interpolant::Planes;
use super::owners::Owners;
use crate::nudge::Nudge;
use crate::{Gradient, Interpolation, Needs, Varying};

/// The work that one shader's inputs take.
#[derive(Clone, Copy)]
pub struct Interpolator<'a> {
    needs: &'a Needs,
    /// A bit for each varying that is filled in.
    locations: u32,
    has_weights: bool,
    has_gradients: bool,
    has_affine: bool,
    has_depth: bool,
}

/// Some vectors whose pixels are filled in already.
pub struct Span<'a, F> {
    pub vectors: Range<usize>,
    /// Each lane's column and row in its quad.
    pub in_quad: Vector2<F>,
    pub nudge: Option<&'a Nudge<F>>,
}

impl<'a> Interpolator<'a> {
    pub fn new(needs: &'a Needs, wants_names: bool) -> Self {
        let mut work = Self {
            needs,
            locations: 0,
            has_weights: wants_names,
            has_gradients: false,
            has_affine: false,
            has_depth: needs.position || needs.tests_late(),
        };
        for (location, varying) in needs.varyings.iter().enumerate() {
            if wants_names || !varying.is_only_named {
                let is_perspective = varying.interpolation == Interpolation::Perspective;
                work.locations |= 1 << location;
                work.has_weights |= is_perspective;
                work.has_gradients |= is_perspective && varying.has_gradient;
                work.has_affine |= varying.interpolation == Interpolation::Affine;
            }
        }
        work
    }

    /// Finds where in its primitive each pixel of a `span` is. Its vectors have the same `owners`.
    #[inline(always)]
    pub fn locate<F: Lanes>(&self, inputs: &mut Inputs, span: &Span<F>, owners: &impl Owners<F>) {
        let Needs { position, facing, .. } = *self.needs;
        if self.has_weights || self.has_affine || self.has_depth || facing {
            let (planes, points) = (&Planes::new(owners.interpolant()), &mut *inputs.points);
            if self.has_gradients {
                span.weights::<true>(planes, points);
            } else if self.has_weights {
                span.weights::<false>(planes, points);
            }
            if self.has_depth {
                span.depth(planes, points);
            }
            if self.has_affine || position {
                span.over_w(planes, points, self.has_affine);
            }
            if facing {
                span.facing(planes, points);
            }
        }
    }

    /// Fills in the varyings of a span that is located.
    #[inline(always)]
    pub fn blend<F: Lanes>(&self, inputs: &mut Inputs, span: &Span<F>, owners: &impl Owners<F>) {
        let mut left = self.locations;
        while left != 0 {
            let location = left.trailing_zeros() as usize;
            let varying = self.needs.varyings[location];
            let (points, rows) = (&*inputs.points, &mut inputs.varyings[location]);
            match varying.length {
                ..=2 => span.blend::<2>(varying, owners.corners(location), points, rows),
                3 => span.blend::<3>(varying, owners.corners(location), points, rows),
                _ => span.blend::<4>(varying, owners.corners(location), points, rows),
            }
            left &= left - 1;
        }
    }
}

impl<F: Lanes> Span<'_, F> {
    /// Where varyings are read, from the primitive's origin.
    #[inline(always)]
    fn place(&self, planes: &Planes<F>, points: &Points, index: usize) -> Vector2<F> {
        let here = points.pixel(index) - planes.origin;
        if let Some(nudge) = self.nudge { here + nudge.shift } else { here }
    }

    /// What derivatives in x and in y are multiplied by.
    #[inline(always)]
    fn scale(&self) -> Vector2<F> {
        match self.nudge {
            Some(nudge) => nudge.slant * nudge.stretch,
            None => Vector2::repeat(F::splat(1.0)),
        }
    }

    #[inline(always)]
    fn weights<const WITH_GRADIENT: bool>(&self, planes: &Planes<F>, points: &mut Points) {
        let (mut to_row, mut to_column, scale) = (self.in_quad, self.in_quad, self.scale());
        if self.nudge.is_some_and(|nudge| nudge.fine) {
            (to_row.y, to_column.x) = (F::splat(0.0), F::splat(0.0));
        }
        for index in self.vectors.clone() {
            let (here, Gradient { value, dx, dy }) =
                (self.place(planes, points, index), &mut points.weights);
            set_each(value, index, divide(planes.at(here)).to_array());
            if WITH_GRADIENT {
                let across = difference(planes.at(here - to_row), planes.dx) * scale.x;
                let down = difference(planes.at(here - to_column), planes.dy) * scale.y;
                set_each(dx, index, across.to_array());
                set_each(dy, index, down.to_array());
            }
        }
    }

    #[inline(always)]
    fn depth(&self, planes: &Planes<F>, points: &mut Points) {
        for index in self.vectors.clone() {
            let mut depth = super::depth::at(planes.depth, points.pixel(index) - planes.origin);
            if let Some(nudge) = self.nudge {
                depth = depth + nudge.depth;
            }
            points.depth.value.set(index, depth);
            points.depth.dx.set(index, planes.depth.x);
            points.depth.dy.set(index, planes.depth.y);
        }
    }

    /// 1/w, and the `rest` if it is wanted.
    #[inline(always)]
    fn over_w(&self, planes: &Planes<F>, points: &mut Points, rest: bool) {
        for index in self.vectors.clone() {
            let (over_w, scale) = (planes.at(self.place(planes, points, index)), self.scale());
            points.over_w.value[2].set(index, over_w.z);
            if rest {
                set_each(&mut points.over_w.value, index, [over_w.x, over_w.y]);
                set_each(&mut points.over_w.dx, index, (planes.dx * scale.x).to_array());
                set_each(&mut points.over_w.dy, index, (planes.dy * scale.y).to_array());
            }
        }
    }

    #[inline(always)]
    fn facing(&self, planes: &Planes<F>, points: &mut Points) {
        for index in self.vectors.clone() {
            let over_w = planes.at(self.place(planes, points, index));
            // The slopes of the weights, times 1/w squared.
            let (dx, dy) = (
                planes.dx * over_w.z - over_w * planes.dx.z,
                planes.dy * over_w.z - over_w * planes.dy.z,
            );
            let (dx, dy) =
                (dx * dx.x.abs().max(dx.y.abs()).recip(), dy * dy.x.abs().max(dy.y.abs()).recip());
            points.facing.set(index, dx.x * dy.y - dx.y * dy.x);
        }
    }

    /// Fills in one varying from its corners.
    #[inline(always)]
    fn blend<const LENGTH: usize>(
        &self,
        varying: Varying,
        corners @ [a, b, c]: [[F; LENGTH]; 3],
        Points { weights, over_w, .. }: &Points,
        Gradient { value, dx, dy }: &mut Gradient<[Row; 4]>,
    ) {
        let mut steps = [b, c];
        for index in 0..LENGTH {
            (steps[0][index], steps[1][index]) = (b[index] - a[index], c[index] - a[index]);
        }
        match varying.interpolation {
            Interpolation::Perspective => {
                for index in self.vectors.clone() {
                    let first = self.first_corner(corners, steps, &weights.value, index);
                    set_each(value, index, combine(Some(first), steps, &weights.value, index));
                }
                if varying.has_gradient {
                    for index in self.vectors.clone() {
                        set_each(dx, index, combine(None, steps, &weights.dx, index));
                        set_each(dy, index, combine(None, steps, &weights.dy, index));
                    }
                }
            }
            // It was stored times w.
            Interpolation::Affine => {
                let outputs = [(value, &over_w.value), (dx, &over_w.dx), (dy, &over_w.dy)];
                for (output, over_w) in
                    outputs.into_iter().take(if varying.has_gradient { 3 } else { 1 })
                {
                    for index in self.vectors.clone() {
                        let mut start = self.first_corner(corners, steps, &weights.value, index);
                        for start in &mut start {
                            *start = *start * over_w[2].get::<F>(index);
                        }
                        set_each(output, index, combine(Some(start), steps, over_w, index));
                    }
                }
            }
            Interpolation::Flat => {
                // Without a gradient, its rows are free to hold the other corners.
                let [b, c] =
                    if varying.has_gradient { [[F::splat(0.0); LENGTH]; 2] } else { [b, c] };
                for index in self.vectors.clone() {
                    set_each(value, index, a);
                    set_each(dx, index, b);
                    set_each(dy, index, c);
                }
            }
        }
    }

    /// The first of the corners, with the nudge's errors added.
    #[inline(always)]
    fn first_corner<const LENGTH: usize>(
        &self,
        [mut a, b, c]: [[F; LENGTH]; 3],
        steps: [[F; LENGTH]; 2],
        weights: &[Row],
        index: usize,
    ) -> [F; LENGTH] {
        if let Some(nudge) = self.nudge {
            let here = combine(Some(a), steps, weights, index);
            for index in 0..LENGTH {
                let largest = a[index].abs().max(b[index].abs()).max(c[index].abs());
                a[index] = a[index] + (largest * nudge.rounding + here[index].abs() * nudge.gain);
            }
        }
        a
    }
}

/// `start`, plus each of the two `steps` times its weight in the vector at `index`.
#[inline(always)]
fn combine<F: Lanes, const LENGTH: usize>(
    start: Option<[F; LENGTH]>,
    [first, mut sums]: [[F; LENGTH]; 2],
    weights: &[Row],
    index: usize,
) -> [F; LENGTH] {
    let weights: [F; 2] = [weights[0].get(index), weights[1].get(index)];
    for index in 0..LENGTH {
        let part = match start {
            Some(start) => start[index] + first[index] * weights[0],
            None => first[index] * weights[0],
        };
        sums[index] = part + sums[index] * weights[1];
    }
    sums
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
