//! The fixed stages of the pipeline: projection, clipping, the viewport, and interpolation.
//!
//! Clip depth runs from 0 to w, as in WebGPU. [`glam::camera::rh::proj::directx`] makes such
//! matrices, and [`from_opengl_depth`] converts the other kind.
//!
//! ```
//! use texmath::glam::camera::rh::proj::directx::perspective;
//! use texmath::interpolation::*;
//!
//! let projection = perspective(90f32.to_radians(), 1.0, 0.5, 10.0);
//! let corners = [[0.0, 0.0, -1.0], [0.0, 2.0, -3.0], [-2.0, -1.0, -3.0]];
//! let clip = corners.map(|corner| project(projection, corner));
//! let pixels = clip.map(|corner| Viewport::new(600, 600).to_framebuffer(corner).truncate().truncate());
//!
//! // Halfway along the first edge on the screen is only a quarter of the way along it in space.
//! let on_screen = barycentrics(pixels, pixels[0].midpoint(pixels[1]));
//! let on_surface = perspective_weights(on_screen, clip.map(|corner| corner.w));
//! assert!((interpolate([0.0f32, 1.0, 0.0], on_surface) - 0.25).abs() < 1e-6);
//! ```

mod clip;

use core::ops::{Add, Mul};

use glam::{Mat4, Vec2, Vec3, Vec4};

pub use clip::{ClippedPolygon, ClippedVertex, clip_segment, clip_triangle};

use crate::formulas::interpolation as formulas;
use crate::lanes::{Vector2, Vector3, Vector4};

/// The weights of the `corners` that give `point`. They sum to 1, and none is negative inside the
/// triangle, whichever way it winds. A triangle with no area, or no finite one, gives (1, 0, 0).
///
/// On the screen these are the affine weights, which are right for depth.
#[inline]
pub fn barycentrics(corners: [impl Into<Vec2>; 3], point: impl Into<Vec2>) -> Vec3 {
    let [a, b, c] = corners.map(Vector2::of);
    formulas::barycentrics(a, b, c, Vector2::of(point)).into()
}

/// Turns `weights` on the screen into weights on the surface, given each corner's clip `w`.
/// Where there is no such point, as on the horizon or with a `w` of 0, it returns `weights`.
#[inline]
pub fn perspective_weights(weights: impl Into<Vec3>, w: impl Into<Vec3>) -> Vec3 {
    formulas::perspective_weights(Vector3::of(weights), Vector3::of(w)).into()
}

/// The weighted sum of the `values` at a triangle's corners: floats, vectors or colours.
#[inline]
pub fn interpolate<T>(values: [T; 3], weights: impl Into<Vec3>) -> T
where
    T: Add<Output = T> + Mul<f32, Output = T>,
{
    let ([a, b, c], weights) = (values, weights.into());
    a * weights.x + b * weights.y + c * weights.z
}

/// The clip position of `point`.
#[inline]
pub fn project(matrix: Mat4, point: impl Into<Vec3>) -> Vec4 {
    formulas::project(matrix.to_cols_array_2d().map(Vector4::from_array), Vector3::of(point)).into()
}

/// Normalized device coordinates, and in w the reciprocal of `clip`'s. Clip first: a w of 0 gives
/// infinities or NaN, and a negative one mirrors the point.
#[inline]
pub fn perspective_divide(clip: impl Into<Vec4>) -> Vec4 {
    formulas::perspective_divide(Vector4::of(clip)).into()
}

/// Converts a `projection` with OpenGL's depths, from −1 to 1, into one with depths from 0 to 1.
pub fn from_opengl_depth(projection: Mat4) -> Mat4 {
    let columns = projection.to_cols_array_2d().map(|[x, y, z, w]| [x, y, (z + w) * 0.5, w]);
    Mat4::from_cols_array_2d(&columns)
}

/// The part of a framebuffer, and of the range of depths, that is drawn to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Viewport {
    /// The top left corner, in pixels.
    pub origin: Vec2,
    /// The width and height, in pixels.
    pub size: Vec2,
    /// The depth of the near plane.
    pub min_depth: f32,
    /// The depth of the far plane.
    pub max_depth: f32,
}

impl Viewport {
    /// The whole of a framebuffer, with depths from 0 to 1.
    pub const fn new(width: u32, height: u32) -> Self {
        let size = Vec2::new(width as f32, height as f32);
        Self { origin: Vec2::ZERO, size, min_depth: 0.0, max_depth: 1.0 }
    }

    /// What a fragment shader gets as its `position`: x and y in pixels from the top left, the depth,
    /// and 1/w. This includes the [`perspective_divide`].
    #[inline]
    pub fn to_framebuffer(self, clip: impl Into<Vec4>) -> Vec4 {
        let ndc = Vector4::of(perspective_divide(clip));
        let origin = Vector3::of(self.origin.extend(self.min_depth));
        let extent = Vector3::of(self.size.extend(self.max_depth - self.min_depth));
        formulas::to_framebuffer(ndc.xyz(), origin, extent).extend(ndc.w).into()
    }
}
