//! Filling in the fragment stage's [`Inputs`]: perspective-correct varyings and their derivatives.

use std::ops::Range;

use texmath::lanes::{Lanes, Vector2, Vector3};

use super::inputs::{Inputs, Place, Point, Row};
use super::interpolant::Planes;
use super::owners::Owners;
use crate::nudge::Nudge;
use crate::{Gradient, Interpolation, Needs, Varying};

/// The work that one shader's inputs take.
#[derive(Clone, Copy)]
pub struct Interpolator<'a> {
    needs: &'a Needs,
    has_gradients: bool,
    has_affine: bool,
    has_depth: bool,
}

impl<'a> Interpolator<'a> {
    pub fn new(needs: &'a Needs) -> Self {
        let any = |holds: fn(&Varying) -> bool| needs.varyings.iter().any(holds);
        Self {
            needs,
            has_gradients: any(|it| {
                it.has_gradient && it.interpolation == Interpolation::Perspective
            }),
            has_affine: any(|it| it.interpolation == Interpolation::Affine),
            has_depth: needs.position || needs.tests_late(),
        }
    }

    /// Fills in some `vectors` whose pixels are there already, and whose lanes have the same `owners`.
    #[inline(always)]
    pub fn run<F: Lanes>(
        &self,
        inputs: &mut Inputs,
        vectors: Range<usize>,
        owners: &impl Owners<F>,
        nudge: Option<&Nudge<F>>,
    ) {
        let planes = Planes::new(owners.interpolant());
        for index in vectors.clone() {
            let place = Place::of::<F>(index);
            self.locate(&mut inputs.points[place.row], place, &planes, nudge);
        }
        for (location, &varying) in self.needs.varyings.iter().enumerate() {
            let work = Blend { location, varying, vectors: vectors.clone(), nudge };
            match varying.length {
                ..=2 => work.run::<2>(inputs, owners),
                3 => work.run::<3>(inputs, owners),
                _ => work.run::<4>(inputs, owners),
            }
        }
    }

    /// Finds where in its primitive each pixel is.
    #[inline(always)]
    fn locate<F: Lanes>(
        &self,
        point: &mut Point,
        at: Place,
        planes: &Planes<F>,
        nudge: Option<&Nudge<F>>,
    ) {
        let pixel = Vector2::<F>::new(at.get(&point.pixel[0]), at.get(&point.pixel[1]));
        let (mut here, mut scale) = (pixel - planes.origin, Vector2::repeat(F::splat(1.0)));
        if self.has_depth {
            let Vector3 { x: dx, y: dy, z: first } = planes.depth;
            let depth = here.y * dy + first + here.x * dx;
            at.set(
                &mut point.depth.value,
                if let Some(nudge) = nudge { depth + nudge.depth } else { depth },
            );
            at.set(&mut point.depth.dx, dx);
            at.set(&mut point.depth.dy, dy);
        }
        if let Some(nudge) = nudge {
            (here, scale) = (here + nudge.shift, nudge.slant * nudge.stretch);
        }
        let over_w = planes.at(here);
        set(at, &mut point.weights.value, divide(over_w).to_array());
        if self.has_gradients {
            let in_quad = Vector2::new(parity(pixel.x), parity(pixel.y));
            let (mut to_row, mut to_column) = (in_quad, in_quad);
            if nudge.is_some_and(|nudge| nudge.fine) {
                (to_row.y, to_column.x) = (F::splat(0.0), F::splat(0.0));
            }
            let dx = difference(planes.at(here - to_row), planes.dx);
            let dy = difference(planes.at(here - to_column), planes.dy);
            set(at, &mut point.weights.dx, (dx * scale.x).to_array());
            set(at, &mut point.weights.dy, (dy * scale.y).to_array());
        }
        if self.has_affine {
            set(at, &mut point.over_w.value, over_w.to_array());
            set(at, &mut point.over_w.dx, (planes.dx * scale.x).to_array());
            set(at, &mut point.over_w.dy, (planes.dy * scale.y).to_array());
        } else if self.needs.position {
            at.set(&mut point.over_w.value[2], over_w.z);
        }
        if self.needs.facing {
            // The slopes of the weights, times 1/w squared.
            let (dx, dy) = (
                planes.dx * over_w.z - over_w * planes.dx.z,
                planes.dy * over_w.z - over_w * planes.dy.z,
            );
            let (dx, dy) =
                (dx * dx.x.abs().max(dx.y.abs()).recip(), dy * dy.x.abs().max(dy.y.abs()).recip());
            at.set(&mut point.facing, dx.x * dy.y - dx.y * dy.x);
        }
    }
}

/// The blending of one varying's corners.
struct Blend<'a, F> {
    location: usize,
    varying: Varying,
    vectors: Range<usize>,
    nudge: Option<&'a Nudge<F>>,
}

impl<F: Lanes> Blend<'_, F> {
    /// For the first `LENGTH` components.
    #[inline(always)]
    fn run<const LENGTH: usize>(self, inputs: &mut Inputs, owners: &impl Owners<F>) {
        let ([a, b, c], outputs) =
            (owners.corners(self.location), &mut inputs.varyings[self.location]);
        let (mut first, mut steps) = (a, [b, c]);
        for index in 0..LENGTH {
            (steps[0][index], steps[1][index]) = (b[index] - a[index], c[index] - a[index]);
        }
        for index in self.vectors {
            let (at, zero) = (Place::of::<F>(index), F::splat(0.0));
            let (Point { weights, over_w, .. }, Gradient { value, dx, dy }) =
                (&inputs.points[at.row], &mut outputs[at.row]);
            if let Some(nudge) = self.nudge {
                let here = combine::<F, LENGTH>(Some(a), steps, at, &weights.value);
                for index in 0..LENGTH {
                    let largest = a[index].abs().max(b[index].abs()).max(c[index].abs());
                    first[index] =
                        a[index] + (largest * nudge.rounding + here[index].abs() * nudge.gain);
                }
            }
            match self.varying.interpolation {
                Interpolation::Perspective => {
                    set(at, value, combine::<F, LENGTH>(Some(first), steps, at, &weights.value));
                    if self.varying.has_gradient {
                        set(at, dx, combine::<F, LENGTH>(None, steps, at, &weights.dx));
                        set(at, dy, combine::<F, LENGTH>(None, steps, at, &weights.dy));
                    }
                }
                // It was stored times w.
                Interpolation::Affine => {
                    for (output, weights) in
                        [(value, &over_w.value), (dx, &over_w.dx), (dy, &over_w.dy)]
                    {
                        let mut start = first;
                        for start in &mut start[..LENGTH] {
                            *start = *start * at.get::<F>(&weights[2]);
                        }
                        set(at, output, combine::<F, LENGTH>(Some(start), steps, at, weights));
                    }
                }
                Interpolation::Flat => {
                    // Without a gradient, its rows are free to hold the other corners.
                    let [b, c] = if self.varying.has_gradient { [[zero; 4]; 2] } else { [b, c] };
                    for index in 0..LENGTH {
                        at.set(&mut value[index], a[index]);
                        at.set(&mut dx[index], b[index]);
                        at.set(&mut dy[index], c[index]);
                    }
                }
            }
        }
    }
}

/// `start`, plus each of the two `steps` times its weight.
#[inline(always)]
fn combine<F: Lanes, const LENGTH: usize>(
    start: Option<[F; 4]>,
    steps: [[F; 4]; 2],
    at: Place,
    weights: &[Row],
) -> [F; LENGTH] {
    let (second, third): (F, F) = (at.get(&weights[0]), at.get(&weights[1]));
    let mut sums = [second; LENGTH];
    for index in 0..LENGTH {
        let part = steps[0][index] * second;
        sums[index] = if let Some(start) = start { start[index] + part } else { part }
            + steps[1][index] * third;
    }
    sums
}

#[inline(always)]
fn set<F: Lanes, const LENGTH: usize>(at: Place, rows: &mut [Row], values: [F; LENGTH]) {
    for index in 0..LENGTH {
        at.set(&mut rows[index], values[index]);
    }
}

/// 1 for an odd whole number, and 0 for an even one.
#[inline(always)]
fn parity<F: Lanes>(whole: F) -> F {
    whole - (whole * 0.5).floor() * 2.0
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
