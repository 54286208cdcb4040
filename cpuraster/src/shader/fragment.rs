//! What the fragment stage is given: varyings, their derivatives, and its place.

use texmath::lanes::{Lanes, Mask, Vector2, Vector4};

use super::inputs::{Inputs, Points, Row};
use crate::{Gradient, Needs};

/// One pixel of some primitive in each lane.
#[derive(Clone, Copy)]
pub struct Fragment<'a, F: Lanes> {
    /// The pixel's centre, in pixels from the top left.
    pub position: Vector2<F>,
    /// One of these, as `F` computes or records.
    rows: Option<Rows<'a>>,
    given: Option<&'a Given<F>>,
    needs: &'a Needs,
    pub(crate) discarded: F::Mask,
    pub(crate) new_depth: Option<F>,
}

/// The vector at `index` of what the pipeline has interpolated.
#[derive(Clone, Copy)]
struct Rows<'a> {
    varyings: &'a [Gradient<[Row; 4]>],
    points: &'a Points,
    index: usize,
}

/// The inputs of a fragment that is being recorded.
pub(crate) struct Given<F: Lanes> {
    /// With the second and third corner in place of the gradient, where those are kept.
    pub varyings: Vec<Gradient<Vector4<F>>>,
    pub depth: F,
    pub inverse_w: F,
    pub is_front: F::Mask,
}

impl<'a, F: Lanes> Fragment<'a, F> {
    /// The vector at `index` of some `inputs`.
    #[inline(always)]
    pub(crate) fn new(inputs: &'a Inputs, index: usize, needs: &'a Needs) -> Self {
        let (points, varyings) = (&*inputs.points, &inputs.varyings[..needs.varyings.len()]);
        let position = points.pixel(index) + Vector2::repeat(F::splat(0.5));
        Self { rows: Some(Rows { varyings, points, index }), ..Self::at(position, needs) }
    }

    #[cfg(feature = "wgsl")]
    pub(crate) fn recorded(position: Vector2<F>, given: &'a Given<F>, needs: &'a Needs) -> Self {
        Self { given: Some(given), ..Self::at(position, needs) }
    }

    #[inline(always)]
    fn at(position: Vector2<F>, needs: &'a Needs) -> Self {
        let discarded = F::Mask::splat(false);
        Self { position, rows: None, given: None, needs, discarded, new_depth: None }
    }

    #[inline(always)]
    fn rows(&self) -> Rows<'a> {
        self.rows.expect("it is interpolated")
    }

    #[inline(always)]
    fn given(&self) -> &'a Given<F> {
        self.given.expect("it is recorded")
    }

    /// The vector that is `count` after this one in its batch, with nothing yet done to it.
    #[cfg(feature = "scene")]
    #[inline(always)]
    pub(crate) fn later(&self, count: usize) -> Self {
        if const { F::RECORDS } {
            return *self;
        }
        let rows = Rows { index: self.rows().index + count, ..self.rows() };
        let position = rows.points.pixel(rows.index) + Vector2::repeat(F::splat(0.5));
        Self { rows: Some(rows), ..Self::at(position, self.needs) }
    }

    /// Whether a varying is surely the same in all vectors of the batch.
    #[cfg(feature = "scene")]
    #[inline(always)]
    pub(crate) fn is_uniform(&self, location: usize) -> bool {
        self.rows.is_some_and(|rows| rows.points.uniform >> location & 1 != 0)
    }

    /// The varying that the vertex stage left at index `location`.
    #[inline(always)]
    pub fn varying(&self, location: usize) -> Vector4<F> {
        let is_there = location < self.needs.varyings.len();
        assert!(is_there, "a varying is read that is not in the shader's Needs");
        if const { F::RECORDS } {
            return self.given().varyings[location].value;
        }
        read(&self.rows().varyings[location].value, self.rows().index)
    }

    /// A varying and its derivatives. This needs no whole quads.
    #[inline(always)]
    pub fn varying_with_gradient(&self, location: usize) -> Gradient<Vector4<F>> {
        let has_gradient = self.needs.varyings.get(location).is_some_and(|it| it.has_gradient);
        assert!(has_gradient, "a gradient is read that is not in the shader's Needs");
        self.all_of(location)
    }

    /// A flat varying that has no gradient, as each of the three corners left it.
    #[inline(always)]
    pub fn corners(&self, location: usize) -> [Vector4<F>; 3] {
        let has_corners = self.needs.varyings.get(location).is_some_and(|it| it.keeps_corners());
        assert!(has_corners, "corners are read that are not in the shader's Needs");
        let Gradient { value, dx, dy } = self.all_of(location);
        [value, dx, dy]
    }

    /// The depth at the pixel's centre, from 0 to 1.
    #[inline(always)]
    pub fn depth(&self) -> F {
        assert!(self.needs.position, "a shader that reads depth must ask for its position");
        if const { F::RECORDS } {
            return self.given().depth;
        }
        self.rows().points.depth.get::<F>(self.rows().index).saturate()
    }

    /// One over the clip position's w at the pixel's centre: the last component of WGSL's `position`.
    #[inline(always)]
    pub fn inverse_w(&self) -> F {
        assert!(self.needs.inverse_w, "a shader that reads 1/w must say so in its Needs");
        if const { F::RECORDS } {
            return self.given().inverse_w;
        }
        self.rows().points.over_w[2].get(self.rows().index)
    }

    /// WGSL's `front_facing`. Lines and points face the front.
    #[inline(always)]
    pub fn is_front(&self) -> F::Mask {
        assert!(self.needs.facing, "a shader that reads its facing must say so in its Needs");
        if const { F::RECORDS } {
            return self.given().is_front;
        }
        self.rows().points.is_front::<F>(self.rows().index)
    }

    /// Replaces the depth that is tested and stored. It is clamped to [0, 1].
    #[inline(always)]
    pub fn set_depth(&mut self, depth: F) {
        assert!(self.needs.depth, "a shader that sets depth must say so in its Needs");
        self.new_depth = Some(depth.saturate());
    }

    /// Drops the lanes in `mask`. They still serve their neighbours' derivatives.
    #[inline(always)]
    pub fn discard(&mut self, mask: F::Mask) {
        assert!(self.needs.discard, "a shader that discards must say so in its Needs");
        self.discarded = self.discarded | mask;
    }

    /// WGSL's `dpdx` and `dpdy` of any value: its differences inside the 2×2 quad.
    #[inline(always)]
    pub fn derivatives(&self, value: F) -> Gradient<F> {
        assert!(self.needs.whole_quads, "a shader that takes derivatives needs whole quads");
        Gradient { value, dx: value.derivative(false, false), dy: value.derivative(true, false) }
    }

    /// One component of a varying's value, or of the first or second `part` that goes with that.
    #[cfg(feature = "wgsl")]
    #[inline(always)]
    pub(crate) fn row(&self, location: usize, part: usize, component: usize) -> F {
        let Rows { varyings, index, .. } = self.rows();
        let Gradient { value, dx, dy } = &varyings[location];
        [value, dx, dy][part][component].get(index)
    }

    /// The bits of its coverage, of its sample's index and of its primitive's.
    #[cfg(feature = "wgsl")]
    #[inline(always)]
    pub(crate) fn numbers(&self) -> [F; 3] {
        let Rows { points, index, .. } = self.rows();
        let sample = F::splat(f32::from_bits(points.sample_index));
        [points.coverage.get(index), sample, points.primitive_index.get(index)]
    }

    #[inline(always)]
    fn all_of(&self, location: usize) -> Gradient<Vector4<F>> {
        if const { F::RECORDS } {
            return self.given().varyings[location];
        }
        let Rows { varyings, index, .. } = self.rows();
        let Gradient { value, dx, dy } = &varyings[location];
        Gradient { value: read(value, index), dx: read(dx, index), dy: read(dy, index) }
    }
}

#[inline(always)]
fn read<F: Lanes>([x, y, z, w]: &[Row; 4], index: usize) -> Vector4<F> {
    Vector4::new(x.get(index), y.get(index), z.get(index), w.get(index))
}
