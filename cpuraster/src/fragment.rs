//! What the fragment stage is given: varyings, their derivatives, and its place.

use texmath::lanes::{Lanes, MOST_LANES, Mask, Vector2, Vector3, Vector4};

use crate::Needs;
use crate::pipeline::block;
use crate::pipeline::inputs::{Inputs, Points, Row};

/// A value and how it changes to the next pixel. As on most GPUs, both changes are measured from
/// the top left pixel of the 2×2 quad.
#[derive(Clone, Copy, Debug, bytemuck::Zeroable)]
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

/// One pixel of some primitive in each lane.
#[derive(Clone, Copy)]
pub struct Fragment<'a, F: Lanes> {
    /// The pixel's centre, in pixels from the top left.
    pub position: Vector2<F>,
    varyings: &'a [Gradient<[Row; 4]>],
    points: &'a Points,
    index: usize,
    needs: &'a Needs,
    /// Whether derivatives are along the pixel's own row and column.
    pub(crate) is_fine: bool,
    pub(crate) discarded: F::Mask,
    pub(crate) new_depth: Option<F>,
}

impl<'a, F: Lanes> Fragment<'a, F> {
    /// The vector at `index` of some `inputs`.
    #[inline(always)]
    pub(crate) fn new(inputs: &'a Inputs, index: usize, needs: &'a Needs) -> Self {
        let (points, varyings) = (&*inputs.points, &inputs.varyings[..needs.varyings.len()]);
        let position = points.pixel(index) + Vector2::repeat(F::splat(0.5));
        let discarded = F::Mask::splat(false);
        Self {
            position,
            varyings,
            points,
            index,
            needs,
            is_fine: false,
            discarded,
            new_depth: None,
        }
    }

    /// The vector that is `count` after this one in its batch.
    #[cfg(feature = "scene")]
    #[inline(always)]
    pub(crate) fn later(&self, count: usize) -> Self {
        let index = self.index + count;
        Self { position: self.points.pixel(index) + Vector2::repeat(F::splat(0.5)), index, ..*self }
    }

    /// Whether a varying is surely the same in all vectors of the batch.
    #[cfg(feature = "scene")]
    #[inline(always)]
    pub(crate) fn is_uniform(&self, location: usize) -> bool {
        self.points.uniform >> location & 1 != 0
    }

    /// The varying that the vertex stage left at index `location`.
    #[inline(always)]
    pub fn varying(&self, location: usize) -> Vector4<F> {
        assert!(
            location < self.varyings.len(),
            "a varying is read that is not in the shader's Needs"
        );
        self.read(&self.varyings[location].value)
    }

    /// A varying and its derivatives. This needs no whole quads.
    #[inline(always)]
    pub fn varying_with_gradient(&self, location: usize) -> Gradient<Vector4<F>> {
        let has_gradient = self.needs.varyings.get(location).is_some_and(|it| it.has_gradient);
        assert!(has_gradient, "a gradient is read that is not in the shader's Needs");
        let Gradient { value, dx, dy } = &self.varyings[location];
        Gradient { value: self.read(value), dx: self.read(dx), dy: self.read(dy) }
    }

    /// A flat varying that has no gradient, as each of the three corners left it.
    #[inline(always)]
    pub fn corners(&self, location: usize) -> [Vector4<F>; 3] {
        let has_corners = self.needs.varyings.get(location).is_some_and(|it| it.keeps_corners());
        assert!(has_corners, "corners are read that are not in the shader's Needs");
        let Gradient { value, dx, dy } = &self.varyings[location];
        [self.read(value), self.read(dx), self.read(dy)]
    }

    /// The depth at the pixel's centre, from 0 to 1.
    #[inline(always)]
    pub fn depth(&self) -> F {
        assert!(self.needs.position, "a shader that reads depth must ask for its position");
        self.points.depth.value.get::<F>(self.index).saturate()
    }

    /// One over the clip position's w at the pixel's centre: the last component of WGSL's `position`.
    #[inline(always)]
    pub fn inverse_w(&self) -> F {
        assert!(self.needs.inverse_w, "a shader that reads 1/w must say so in its Needs");
        self.points.over_w[2].get(self.index)
    }

    /// WGSL's `front_facing`. Lines and points face the front.
    #[inline(always)]
    pub fn is_front(&self) -> F::Mask {
        assert!(self.needs.facing, "a shader that reads its facing must say so in its Needs");
        self.points.facing.get::<F>(self.index).less_than(F::splat(0.0))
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
        let [mut values, mut dx, mut dy] = [[0.0; MOST_LANES]; 3];
        value.store(&mut values);
        for lane in 0..F::COUNT {
            let first = lane & !(block::RIGHT | block::BELOW);
            let (left, top) = if self.is_fine {
                (lane & !block::RIGHT, lane & !block::BELOW)
            } else {
                (first, first)
            };
            dx[lane] = values[left + block::RIGHT] - values[left];
            dy[lane] = values[top + block::BELOW] - values[top];
        }
        Gradient { value, dx: F::load(&dx), dy: F::load(&dy) }
    }

    #[inline(always)]
    fn read(&self, [x, y, z, w]: &[Row; 4]) -> Vector4<F> {
        Vector4::new(x.get(self.index), y.get(self.index), z.get(self.index), w.get(self.index))
    }
}
