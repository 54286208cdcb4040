//! Tangent frames, normal maps and displacement.
//!
//! The tangent runs along +u. The bitangent runs up the image, along −v, which is where green points
//! in a glTF normal map. NaN in gives NaN out, except in [`mesh_tangents`].
//!
//! ```
//! use texmath::glam::Vec3;
//! use texmath::tbn::{self, Frame};
//!
//! // On the equator at +x, a normal map texel that leans up the image leans north.
//! let frame = Frame::on_sphere([0.5, 0.5]);
//! let normal = frame.mapped_normal([0.5, 0.8, 0.9]);
//! assert!(normal.abs_diff_eq(Vec3::new(0.8, 0.6, 0.0), 1e-6));
//!
//! // Lighting in tangent space gives the same answer.
//! let to_light = Vec3::Y;
//! let lit = tbn::decode_normal([0.5, 0.8, 0.9]).dot(frame.to_tangent_space(to_light));
//! assert!((lit - normal.dot(to_light)).abs() < 1e-6);
//! ```

mod mesh;

use glam::{Mat3, Vec2, Vec3, Vec4};

pub use mesh::{MeshError, MeshTangents, mesh_tangents};

use crate::formulas::tbn as formulas;
use crate::lanes::{Exact, Vector2, Vector3, Vector4};
use crate::spherical::uv_to_direction;

/// The axes of tangent space, in some outer space such as the world's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Frame {
    /// Tangent space's x, along +u.
    pub tangent: Vec3,
    /// Tangent space's y, along −v.
    pub bitangent: Vec3,
    /// Tangent space's z, out of the surface.
    pub normal: Vec3,
}

impl Frame {
    /// East, north and up at `uv` on a [sphere](crate::spherical). At a pole, u says where east is.
    #[inline]
    pub fn on_sphere(uv: impl Into<Vec2>) -> Self {
        let uv = uv.into();
        let east = formulas::sphere_tangent(&mut Exact, uv.x);
        Self::from_tangent(uv_to_direction(uv), east.extend(1.0))
    }

    /// The orthonormal frame of an interpolated `normal` and glTF `tangent`, whose w is −1 where uv is
    /// mirrored. Neither need have unit length. A zero vector gives zero for the axes that need it.
    #[inline]
    pub fn from_tangent(normal: impl Into<Vec3>, tangent: impl Into<Vec4>) -> Self {
        let normal = Vector3::of(normal).normalize();
        Self::from_lane(formulas::frame_from_tangent(normal, Vector4::of(tangent)))
    }

    /// The frame of a surface with no stored tangents, from how its position and uv change to the
    /// next pixel in x and in y. A triangle's two edges serve as well.
    ///
    /// It is the same on both faces: for the back of a two-sided surface, negate the final normal.
    /// Each axis has unit length, but sheared uv shears them. Where u, v or the position does not
    /// change, the tangent and bitangent are zero, so that a mapped normal falls back to `normal`.
    #[inline]
    pub fn from_derivatives(
        normal: impl Into<Vec3>,
        [position_dx, position_dy]: [impl Into<Vec3>; 2],
        [uv_dx, uv_dy]: [impl Into<Vec2>; 2],
    ) -> Self {
        Self::from_lane(formulas::frame_from_derivatives(
            Vector3::of(normal).normalize(),
            Vector3::of(position_dx),
            Vector3::of(position_dy),
            Vector2::of(uv_dx),
            Vector2::of(uv_dy),
        ))
    }

    /// Takes `vector` from tangent space to the outer space.
    #[inline]
    pub fn to_outer_space(self, vector: impl Into<Vec3>) -> Vec3 {
        formulas::from_tangent_space(self.lane(), Vector3::of(vector)).into()
    }

    /// Takes `vector` into tangent space. For an orthonormal frame, this undoes
    /// [`to_outer_space`](Self::to_outer_space).
    #[inline]
    pub fn to_tangent_space(self, vector: impl Into<Vec3>) -> Vec3 {
        formulas::to_tangent_space(self.lane(), Vector3::of(vector)).into()
    }

    /// The unit normal, in the outer space, that a normal map's `color` stands for.
    #[inline]
    pub fn mapped_normal(self, color: impl Into<Vec3>) -> Vec3 {
        Vector3::of(self.to_outer_space(decode_normal(color))).normalize().into()
    }

    /// The TBN matrix, whose columns are the three axes.
    #[inline]
    pub fn to_mat3(self) -> Mat3 {
        Mat3::from_cols(self.tangent, self.bitangent, self.normal)
    }

    #[inline]
    fn lane(self) -> formulas::Frame<f32> {
        let [tangent, bitangent, normal] = Vector3::columns(self.to_mat3());
        formulas::Frame { tangent, bitangent, normal }
    }

    #[inline]
    fn from_lane(formulas::Frame { tangent, bitangent, normal }: formulas::Frame<f32>) -> Self {
        Self { tangent: tangent.into(), bitangent: bitangent.into(), normal: normal.into() }
    }
}

/// The unit normal that a normal map's `color` stands for. Sample the map as linear, never as sRGB.
/// Mid grey gives zero.
#[inline]
pub fn decode_normal(color: impl Into<Vec3>) -> Vec3 {
    formulas::decode_normal(Vector3::of(color)).into()
}

/// [`decode_normal`] for a map of two channels, such as BC5. z is rebuilt, and is at least 0.
#[inline]
pub fn decode_normal_xy(color: impl Into<Vec2>) -> Vec3 {
    formulas::decode_normal_xy(Vector2::of(color)).into()
}

/// [`decode_normal_xy`] for a snorm map, which holds x and y as they are.
#[inline]
pub fn normal_from_xy(xy: impl Into<Vec2>) -> Vec3 {
    formulas::normal_from_xy(Vector2::of(xy)).into()
}

/// The normal-map colour of a unit `normal`.
#[inline]
pub fn encode_normal(normal: impl Into<Vec3>) -> Vec3 {
    formulas::encode_normal(Vector3::of(normal)).into()
}

/// Converts a normal map's `color` between green-up (glTF, OpenGL) and green-down (Direct3D).
#[inline]
pub fn flip_green(color: impl Into<Vec3>) -> Vec3 {
    formulas::flip_green(Vector3::of(color)).into()
}

/// The tangent-space normal of a height map, by forward differences. `right` and `below` are the
/// heights of the next texels along +u and +v, at the distances in `spacing`. Zero spacing gives NaN.
#[inline]
pub fn normal_from_heights(here: f32, right: f32, below: f32, spacing: impl Into<Vec2>) -> Vec3 {
    formulas::normal_from_heights(here, right, below, Vector2::of(spacing)).into()
}

/// The normal of y-up ground or water, by forward differences. `along_x` and `along_z` are the
/// heights one step along +x and +z, and `strength` is the height scale over that step's length.
#[inline]
pub fn ground_normal(here: f32, along_x: f32, along_z: f32, strength: f32) -> Vec3 {
    formulas::ground_normal(here, along_x, along_z, strength).into()
}

/// Moves a vertex along its `normal` by `height` × `scale`. Give the copies of a vertex at a seam or
/// a pole one height, or the mesh will crack there.
#[inline]
pub fn displace(
    position: impl Into<Vec3>,
    normal: impl Into<Vec3>,
    height: f32,
    scale: f32,
) -> Vec3 {
    formulas::displace(Vector3::of(position), Vector3::of(normal), height, scale).into()
}

/// The unit `normal` of a surface once `model` has moved it: by the inverse transpose. It is zero if
/// `model` leaves that surface no area.
#[inline]
pub fn transform_normal(model: Mat3, normal: impl Into<Vec3>) -> Vec3 {
    formulas::transform_normal(Vector3::columns(model), Vector3::of(normal)).into()
}

/// The unit glTF `tangent` of a surface once `model` has moved it. A mirror flips its w.
#[inline]
pub fn transform_tangent(model: Mat3, tangent: impl Into<Vec4>) -> Vec4 {
    formulas::transform_tangent(Vector3::columns(model), Vector4::of(tangent)).into()
}
