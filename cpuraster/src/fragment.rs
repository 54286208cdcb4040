//! What the fragment stage is given: perspective-correct varyings and their derivatives.

use texmath::lanes::{IntLanes, Lanes, Mask, Vector2, Vector3, Vector4, WIDTH};

use crate::Needs;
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
    /// Moves the varyings under the pixel, in pixels.
    pub shift: Vector2<F>,
    /// Scales their derivatives.
    pub stretch: F,
    /// Scales those in x and in y once more, each by its own factor.
    pub slant: Vector2<F>,
    /// Is added to each varying, in units of its largest magnitude at a corner.
    pub rounding: f32,
    /// Is added to each varying, in units of its own magnitude.
    pub gain: F,
    /// Is added to the depth.
    pub depth: F,
    /// Takes derivatives along the pixel's own row and column.
    pub fine: bool,
}

impl<F: Lanes> Nudge<F> {
    /// A `share` of it, from 0 to 1.
    #[inline(always)]
    pub fn times(self, share: f32) -> Self {
        let scale = F::splat(share);
        Self {
            shift: self.shift * scale,
            stretch: F::splat(1.0).mix(self.stretch.recip(), scale).recip(),
            slant: Vector2::repeat(F::splat(1.0 - share)) + self.slant * scale,
            rounding: self.rounding * share,
            gain: self.gain * scale,
            depth: self.depth * scale,
            fine: self.fine && share > 0.5,
        }
    }

    /// Both at once.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self {
            shift: self.shift + other.shift,
            stretch: self.stretch * other.stretch,
            slant: self.slant * other.slant,
            rounding: self.rounding + other.rounding,
            gain: self.gain + other.gain,
            depth: self.depth + other.depth,
            fine: self.fine || other.fine,
        }
    }
}

/// What fragments are interpolated from.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub interpolants: &'a [Interpolant],
    pub varyings: &'a [[f32; 4]],
    pub needs: Needs,
}

/// One pixel of some primitive in each lane.
pub struct Fragment<'a, F: Lanes> {
    /// The pixel's centre, in pixels from the top left.
    pub position: Vector2<F>,
    source: Source<'a>,
    primitive: F::Int,
    corners: [F::Int; 3],
    /// The rows of the corners' varyings, if every lane has the same primitive.
    shared: Option<[usize; 3]>,
    /// The weights of corners 1 and 2 over w, and 1/w.
    over_w: Gradient<Vector3<F>>,
    /// The weights of corners 1 and 2.
    weights: Gradient<Vector2<F>>,
    nudge: Option<Nudge<F>>,
    pub(crate) discarded: F::Mask,
    pub(crate) new_depth: Option<F>,
}

impl<'a, F: Lanes> Fragment<'a, F> {
    /// The fragment of each lane's `primitive`, an index of an interpolant, at its `pixel`.
    #[inline(always)]
    pub(crate) fn new(
        source: Source<'a>,
        primitive: F::Int,
        pixel: Vector2<F>,
        nudge: Option<Nudge<F>>,
    ) -> Self {
        let first = primitive.lane(0);
        let only = primitive
            .equals(F::Int::splat(first))
            .all()
            .then(|| &source.interpolants[first as usize]);
        let (planes, corners) = match only {
            Some(only) => (only.splat(), [primitive; 3]),
            None => Interpolant::gather::<F>(source.interpolants, primitive),
        };
        let shared = only.map(Interpolant::corner_rows);
        let in_quad = Vector2::new(parity(pixel.x), parity(pixel.y));
        let (mut here, mut to_row, mut to_column) = (pixel - planes.origin, in_quad, in_quad);
        if let Some(nudge) = nudge {
            here = here + nudge.shift;
            if nudge.fine {
                (to_row.y, to_column.x) = (F::splat(0.0), F::splat(0.0));
            }
        }

        let mut over_w = Gradient { value: planes.at(here), dx: planes.dx, dy: planes.dy };
        let mut weights = Gradient {
            value: divide(over_w.value),
            dx: difference(planes.at(here - to_row), planes.dx),
            dy: difference(planes.at(here - to_column), planes.dy),
        };
        if let Some(Nudge { stretch, slant, .. }) = nudge {
            let scale = slant * stretch;
            (weights.dx, weights.dy) = (weights.dx * scale.x, weights.dy * scale.y);
            (over_w.dx, over_w.dy) = (over_w.dx * scale.x, over_w.dy * scale.y);
        }
        let (position, discarded) = (pixel + Vector2::repeat(F::splat(0.5)), F::Mask::splat(false));
        Self {
            position,
            source,
            primitive,
            corners,
            shared,
            over_w,
            weights,
            nudge,
            discarded,
            new_depth: None,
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
        let ([first, to_second, to_third], Gradient { value, dx, dy }) =
            (self.basis(location, false), self.weights);
        Gradient {
            value: first + to_second * value.x + to_third * value.y,
            dx: to_second * dx.x + to_third * dx.y,
            dy: to_second * dy.x + to_third * dy.y,
        }
    }

    /// A varying that is interpolated on the screen, with no perspective: WGSL's `linear`.
    #[inline(always)]
    pub fn affine_varying(&self, location: usize) -> Gradient<Vector4<F>> {
        // It was stored times w.
        let ([first, to_second, to_third], Gradient { value, dx, dy }) =
            (self.basis(location, true), self.over_w);
        Gradient {
            value: first * value.z + to_second * value.x + to_third * value.y,
            dx: first * dx.z + to_second * dx.x + to_third * dx.y,
            dy: first * dy.z + to_second * dy.x + to_third * dy.y,
        }
    }

    /// A varying as the primitive's first vertex left it: WGSL's `flat`.
    #[inline(always)]
    pub fn flat_varying(&self, location: usize) -> Vector4<F> {
        self.check(location, false);
        self.corners(location)[0]
    }

    /// The depth at the pixel's centre, from 0 to 1.
    #[inline(always)]
    pub fn depth(&self) -> F {
        let pixel = self.position - Vector2::repeat(F::splat(0.5));
        let depth = Interpolant::depth(self.source.interpolants, self.primitive, pixel);
        if let Some(nudge) = self.nudge { depth + nudge.depth } else { depth }.saturate()
    }

    /// One over the clip position's w at the pixel's centre: the last component of WGSL's `position`.
    #[inline(always)]
    pub fn inverse_w(&self) -> F {
        self.over_w.value.z
    }

    /// WGSL's `front_facing`. Lines and points face the front.
    #[inline(always)]
    pub fn is_front(&self) -> F::Mask {
        let Gradient { value, dx, dy } = self.over_w;
        // The slopes of the weights, times 1/w squared.
        let (dx, dy) = (dx * value.z - value * dx.z, dy * value.z - value * dy.z);
        let (dx, dy) =
            (dx * dx.x.abs().max(dx.y.abs()).recip(), dy * dy.x.abs().max(dy.y.abs()).recip());
        (dx.x * dy.y).less_than(dx.y * dy.x)
    }

    /// Replaces the depth that is tested and stored. It is clamped to [0, 1].
    #[inline(always)]
    pub fn set_depth(&mut self, depth: F) {
        assert!(self.source.needs.depth, "a shader that sets depth must say so in its Needs");
        self.new_depth = Some(depth.saturate());
    }

    /// Drops the lanes in `mask`. They still serve their neighbours' derivatives.
    #[inline(always)]
    pub fn discard(&mut self, mask: F::Mask) {
        assert!(self.source.needs.discard, "a shader that discards must say so in its Needs");
        self.discarded = self.discarded | mask;
    }

    /// WGSL's `dpdx` and `dpdy` of any value: its differences inside the 2×2 quad.
    #[inline(always)]
    pub fn derivatives(&self, value: F) -> Gradient<F> {
        assert!(self.source.needs.whole_quads, "a shader that takes derivatives needs whole quads");
        let fine = self.nudge.is_some_and(|nudge| nudge.fine);
        let [mut values, mut dx, mut dy] = [[0.0; 2 * WIDTH]; 3];
        value.store(&mut values);
        for lane in 0..F::COUNT {
            let first = lane & !(block::RIGHT | block::BELOW);
            let (left, top) =
                if fine { (lane & !block::RIGHT, lane & !block::BELOW) } else { (first, first) };
            dx[lane] = values[left + block::RIGHT] - values[left];
            dy[lane] = values[top + block::BELOW] - values[top];
        }
        Gradient { value, dx: F::load(&dx), dy: F::load(&dy) }
    }

    /// A varying at the first corner, and the steps from there to the other two.
    #[inline(always)]
    fn basis(&self, location: usize, is_affine: bool) -> [Vector4<F>; 3] {
        self.check(location, is_affine);
        let [a, b, c] = self.corners(location);
        match self.nudge {
            Some(nudge) => {
                let here = a + (b - a) * self.weights.value.x + (c - a) * self.weights.value.y;
                let error = a.abs().max(b.abs()).max(c.abs()) * F::splat(nudge.rounding)
                    + here.abs() * nudge.gain;
                [a + error, b - a, c - a]
            }
            None => [a, b - a, c - a],
        }
    }

    #[inline(always)]
    fn check(&self, location: usize, is_affine: bool) {
        let Needs { varyings, affine, .. } = self.source.needs;
        let is_declared = location < varyings && (affine >> location & 1 != 0) == is_affine;
        assert!(
            is_declared,
            "a varying is read that is not in the shader's Needs, or not as it is there"
        );
    }

    #[inline(always)]
    pub(crate) fn corners(&self, location: usize) -> [Vector4<F>; 3] {
        // No loop: an index that is not a constant would keep the whole fragment in memory.
        let (varyings, [a, b, c]) = (self.source.varyings, self.corners);
        match self.shared {
            Some([a, b, c]) => {
                let row = |first: usize| varyings[first + location * WIDTH].into();
                [Vector4::splat(row(a)), Vector4::splat(row(b)), Vector4::splat(row(c))]
            }
            None => [
                gather(varyings, a, location),
                gather(varyings, b, location),
                gather(varyings, c, location),
            ],
        }
    }
}

/// A varying of each lane's corner, whose first is at that byte offset.
#[inline(always)]
fn gather<F: Lanes>(varyings: &[[f32; 4]], corner: F::Int, location: usize) -> Vector4<F> {
    let offsets = corner + F::Int::splat((location * LOCATION_BYTES) as i32);
    let [x, y, z, w] = F::Int::gather_coherent(bytemuck::cast_slice(varyings), offsets);
    Vector4::new(F::with_bits(x), F::with_bits(y), F::with_bits(z), F::with_bits(w))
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
