//! Wrapping a texture around a sphere or a cylinder.
//!
//! The map is equirectangular, with the north row first and east to the right as seen from outside.
//! +x is at the centre of the image, and the seam is at −x. Repeat in u and clamp in v.
//!
//! ```
//! use texmath::glam::{Vec2, Vec3};
//! use texmath::spherical;
//!
//! assert_eq!(spherical::direction_to_uv(Vec3::X), Vec2::new(0.5, 0.5));
//! assert!(spherical::uv_to_direction([0.75, 0.5]).abs_diff_eq(Vec3::NEG_Z, 1e-6));
//!
//! // Two pixels on either side of the seam: u jumps by nearly 1, but the gradient does not.
//! let (here, next) = (Vec3::new(-1.0, 0.0, -0.001), Vec3::new(-1.0, 0.0, 0.001));
//! let jump = spherical::direction_to_uv(next) - spherical::direction_to_uv(here);
//! assert!(jump.x < -0.99);
//! assert!(spherical::uv_gradient(here, next - here).length() < 0.001);
//! assert!(spherical::wrapped_gradient(jump).length() < 0.001);
//! ```

use glam::{Vec2, Vec3};

use crate::formulas::{octahedral, spherical as formulas};
use crate::lanes::{Exact, Lanes, Vector2, Vector3};
use crate::slices::{Block, Formula, compile_here, rows, rows_mut};
use crate::{LengthMismatch, Packed};

/// The uv of `direction` on an octahedral map: a square with +z at its centre and −z at its corners.
/// It may have any length, and the zero vector gives the centre.
#[inline]
pub fn direction_to_octahedral(direction: impl Into<Vec3>) -> Vec2 {
    octahedral::direction_to_octahedral(Vector3::of(direction)).into()
}

/// The unit direction at `uv` on an octahedral map.
#[inline]
pub fn octahedral_to_direction(uv: impl Into<Vec2>) -> Vec3 {
    octahedral::octahedral_to_direction(Vector2::of(uv)).into()
}

/// A point in spherical coordinates, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Spherical {
    /// The distance from the origin.
    pub radius: f32,
    /// Θ, the angle from +x toward +z, from −π to π.
    pub theta: f32,
    /// Φ, the angle from +y, from 0 to π.
    pub phi: f32,
}

impl Spherical {
    /// The coordinates of `point`. Θ is 0 on the y axis, and both angles are 0 at the origin.
    #[inline]
    pub fn from_cartesian(point: impl Into<Vec3>) -> Self {
        let point = Vector3::of(point);
        Self::from_angles(point.length(), formulas::direction_to_angles(&mut Exact, point))
    }

    /// The point with these coordinates.
    #[inline]
    pub fn to_cartesian(self) -> Vec3 {
        (formulas::angles_to_direction(&mut Exact, self.angles()) * self.radius).into()
    }

    /// The point at `uv` on the unit sphere.
    #[inline]
    pub fn from_uv(uv: impl Into<Vec2>) -> Self {
        Self::from_angles(1.0, formulas::uv_to_angles(Vector2::of(uv)))
    }

    /// (0.5 − Θ/2π, Φ/π).
    #[inline]
    pub fn to_uv(self) -> Vec2 {
        formulas::angles_to_uv(self.angles()).into()
    }

    #[inline]
    fn from_angles(radius: f32, angles: Vector2<f32>) -> Self {
        Self { radius, theta: angles.x, phi: angles.y }
    }

    #[inline]
    fn angles(self) -> Vector2<f32> {
        Vector2::new(self.theta, self.phi)
    }
}

/// The uv of `direction`, within 2e-7 for any length from 1e-18 to 1e18.
///
/// u is 0.5 at the poles, and the zero vector counts as the north pole. Whatever the input, NaN and
/// infinity included, the result is within [0, 1].
#[inline]
pub fn direction_to_uv(direction: impl Into<Vec3>) -> Vec2 {
    formulas::direction_to_uv(&mut Exact, Vector3::of(direction)).into()
}

/// The unit direction at `uv`, which repeats in u. Beyond ±1,000 the result loses its digits, and
/// then becomes infinite or NaN.
#[inline]
pub fn uv_to_direction(uv: impl Into<Vec2>) -> Vec3 {
    formulas::uv_to_direction(&mut Exact, Vector2::of(uv)).into()
}

/// The uv gradient to sample a panorama with, where `direction` changes by `step` to the next pixel.
///
/// It has no seam, since the direction has none. Its u is measured along the ground, as at the
/// equator, so that no blurred wedge forms at a pole. A zero direction gives a huge gradient, which
/// selects the coarsest level.
#[inline]
pub fn uv_gradient(direction: impl Into<Vec3>, step: impl Into<Vec3>) -> Vec2 {
    formulas::uv_gradient(Vector3::of(direction), Vector3::of(step)).into()
}

/// The `step` in uv from one pixel to the next, less the jump of 1 where a repeating uv wraps.
#[inline]
pub fn wrapped_gradient(step: impl Into<Vec2>) -> Vec2 {
    formulas::wrapped_gradient(Vector2::of(step)).into()
}

/// The uv of `position` on a cylinder about the y axis, centred on the origin.
///
/// u is as on the sphere, and 0.5 on the axis. v runs from 0 at the top to 1 at the bottom, and is
/// infinite or NaN for a `height` of 0.
#[inline]
pub fn cylinder_to_uv(position: impl Into<Vec3>, height: f32) -> Vec2 {
    formulas::cylinder_to_uv(&mut Exact, Vector3::of(position), height).into()
}

/// The point at `uv` on the cylinder of [`cylinder_to_uv`].
#[inline]
pub fn uv_to_cylinder(uv: impl Into<Vec2>, radius: f32, height: f32) -> Vec3 {
    formulas::uv_to_cylinder(&mut Exact, Vector2::of(uv), radius, height).into()
}

/// [`direction_to_uv`] of each item, on SIMD and with the same bits.
pub fn direction_to_uv_slice(
    directions: &[impl Packed<3>],
    uvs: &mut [impl Packed<2>],
) -> Result<(), LengthMismatch> {
    let directions = rows(directions, uvs)?;
    to_uvs(rows_mut(uvs), ToUv(directions));
    Ok(())
}

/// [`uv_to_direction`] of each item, on SIMD and with the same bits.
pub fn uv_to_direction_slice(
    uvs: &[impl Packed<2>],
    directions: &mut [impl Packed<3>],
) -> Result<(), LengthMismatch> {
    let uvs = rows(uvs, directions)?;
    to_directions(rows_mut(directions), ToDirection(uvs));
    Ok(())
}

compile_here!(to_uvs: ToUv, 2; to_directions: ToDirection, 3);

struct ToUv<'a>(&'a [[f32; 3]]);

impl Formula<2> for ToUv<'_> {
    #[inline(always)]
    fn at<F: Lanes>(&self, block: Block) -> [F; 2] {
        formulas::direction_to_uv(&mut Exact, Vector3::from_array(block.load(self.0))).to_array()
    }
}

struct ToDirection<'a>(&'a [[f32; 2]]);

impl Formula<3> for ToDirection<'_> {
    #[inline(always)]
    fn at<F: Lanes>(&self, block: Block) -> [F; 3] {
        formulas::uv_to_direction(&mut Exact, Vector2::from_array(block.load(self.0))).to_array()
    }
}
