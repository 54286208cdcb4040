//! What the fragment stage is given: perspective-correct varyings and their derivatives.

use texmath::lanes::{IntLanes, Lanes, Vector2, Vector3, Vector4, WIDTH};

use crate::pipeline::{Interpolant, LOCATION_BYTES, block};

/// A value and how it changes to the next pixel. As on most GPUs, both changes are measured from
/// the top left pixel of the 2×2 quad.
#[derive(Clone, Copy, Debug)]
pub struct Gradient<T> {
    /// The value at the pixel's centre.
    pub value: T,
    /// The change for one pixel to the right.
    pub dx: T,
    /// The change for one pixel down.
    pub dy: T,
}

impl<F: Lanes> Gradient<Vector4<F>> {
    /// The first two components.
    #[inline(always)]
    pub fn xy(self) -> Gradient<Vector2<F>> {
        Gradient { value: self.value.xy(), dx: self.dx.xy(), dy: self.dy.xy() }
    }

    /// The first three components.
    #[inline(always)]
    pub fn xyz(self) -> Gradient<Vector3<F>> {
        Gradient { value: self.value.xyz(), dx: self.dx.xyz(), dy: self.dy.xyz() }
    }
}

/// One of the ways in which another rasterizer's inputs to the fragment stage may differ.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nudge<F> {
    /// Moves the triangle under the pixel, in pixels.
    pub shift: Vector2<F>,
    /// Scales the derivatives of varyings.
    pub stretch: F,
    /// Is added to each varying, in units of its largest magnitude at a corner.
    pub rounding: f32,
    /// Takes derivatives along the pixel's own row and column.
    pub fine: bool,
}

/// One pixel of some triangle in each lane.
pub struct Fragment<'a, F: Lanes> {
    /// The pixel's centre, in pixels from the top left.
    pub position: Vector2<F>,
    /// The barycentric weights of corners 1 and 2.
    weights: Gradient<Vector2<F>>,
    corners: [F::Int; 3],
    varyings: &'a [u8],
    whole_quads: bool,
    nudge: Option<Nudge<F>>,
}

impl<'a, F: Lanes> Fragment<'a, F> {
    /// The fragment of each lane's `triangle`, an index into `interpolants`, at its `pixel`.
    #[inline(always)]
    pub(crate) fn new(
        (interpolants, varyings): (&[Interpolant], &'a [[f32; 4]]),
        triangle: F::Int,
        pixel: Vector2<F>,
        whole_quads: bool,
        nudge: Option<Nudge<F>>,
    ) -> Self {
        let (planes, corners) = Interpolant::gather::<F>(interpolants, triangle);
        let mut here = pixel - planes.origin;
        let in_quad = Vector2::new(parity(pixel.x), parity(pixel.y));
        let (mut to_row, mut to_column) = (in_quad, in_quad);
        if let Some(nudge) = nudge {
            here = here + nudge.shift;
            if nudge.fine {
                (to_row.y, to_column.x) = (F::splat(0.0), F::splat(0.0));
            }
        }

        let mut weights = Gradient {
            value: divide(planes.at(here)),
            dx: difference(planes.at(here - to_row), planes.dx),
            dy: difference(planes.at(here - to_column), planes.dy),
        };
        if let Some(nudge) = nudge {
            (weights.dx, weights.dy) = (weights.dx * nudge.stretch, weights.dy * nudge.stretch);
        }
        let position = pixel + Vector2::repeat(F::splat(0.5));
        Self {
            position,
            weights,
            corners,
            varyings: bytemuck::cast_slice(varyings),
            whole_quads,
            nudge,
        }
    }

    /// The varying that the vertex stage left at index `location`, interpolated with perspective.
    #[inline(always)]
    pub fn varying(&self, location: usize) -> Vector4<F> {
        self.varying_with_gradient(location).value
    }

    /// A varying and its derivatives. This needs no whole quads.
    #[inline(always)]
    pub fn varying_with_gradient(&self, location: usize) -> Gradient<Vector4<F>> {
        let (a, b, c) =
            (self.corner(0, location), self.corner(1, location), self.corner(2, location));
        let (to_b, to_c, Gradient { value, dx, dy }) = (b - a, c - a, self.weights);
        let mut value = a + to_b * value.x + to_c * value.y;
        if let Some(nudge) = self.nudge {
            value = value + a.abs().max(b.abs()).max(c.abs()) * F::splat(nudge.rounding);
        }
        Gradient { value, dx: to_b * dx.x + to_c * dx.y, dy: to_b * dy.x + to_c * dy.y }
    }

    /// WGSL's `dpdx` and `dpdy` of any value: its differences inside the 2×2 quad.
    ///
    /// # Panics
    /// Unless the shader [needs whole quads](crate::Shader::needs_whole_quads).
    #[inline(always)]
    pub fn derivatives(&self, value: F) -> Gradient<F> {
        assert!(self.whole_quads, "a shader that takes derivatives needs whole quads");
        let fine = self.nudge.is_some_and(|nudge| nudge.fine);
        let (mut values, mut dx, mut dy) = ([0.0; WIDTH], [0.0; WIDTH], [0.0; WIDTH]);
        value.store(&mut values);
        for lane in 0..WIDTH {
            let first = lane & !(block::RIGHT | block::BELOW);
            let (left, top) =
                if fine { (lane & !block::RIGHT, lane & !block::BELOW) } else { (first, first) };
            dx[lane] = values[left + block::RIGHT] - values[left];
            dy[lane] = values[top + block::BELOW] - values[top];
        }
        Gradient { value, dx: F::load(&dx), dy: F::load(&dy) }
    }

    #[inline(always)]
    fn corner(&self, corner: usize, location: usize) -> Vector4<F> {
        let offsets = self.corners[corner] + F::Int::splat((location * LOCATION_BYTES) as i32);
        let [x, y, z, w] = F::Int::gather_coherent(self.varyings, offsets);
        Vector4::new(F::with_bits(x), F::with_bits(y), F::with_bits(z), F::with_bits(w))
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
