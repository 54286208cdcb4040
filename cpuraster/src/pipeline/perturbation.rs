//! Interpolating as another rasterizer might.

use texmath::lanes::{Lanes, Vector2};

/// One of the ways in which another rasterizer's inputs to the fragment stage may differ.
#[derive(Clone, Copy, Debug)]
pub struct Perturbation<F> {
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

#[cfg_attr(not(feature = "wgsl"), expect(dead_code))]
impl<F: Lanes> Perturbation<F> {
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
