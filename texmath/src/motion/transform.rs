//! A pose that can be interpolated, as a matrix cannot.

use glam::{Mat4, Vec3};

use crate::Quaternion;

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[must_use]
pub struct Transform {
    /// Where the local origin goes.
    pub translation: Vec3,
    /// The rotation, of unit length.
    pub rotation: Quaternion,
    /// The scale along each local axis.
    pub scale: Vec3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quaternion::IDENTITY, scale: Vec3::ONE };

    /// A rotation and then a translation, with no scale.
    #[inline]
    pub fn new(translation: impl Into<Vec3>, rotation: impl Into<Quaternion>) -> Self {
        Self { translation: translation.into(), rotation: rotation.into(), scale: Vec3::ONE }
    }

    /// This at `t` = 0 and `end` at `t` = 1: translation and scale by lerp, and rotation by
    /// [slerp](Quaternion::slerp). Other values of `t` carry on past the ends.
    #[inline]
    pub fn interpolate(self, end: Self, t: f32) -> Self {
        // This form leaves a part that does not change exactly as it is, so it cannot jitter.
        let lerp = |start: Vec3, end: Vec3| start + (end - start) * t;
        Self {
            translation: lerp(self.translation, end.translation),
            rotation: self.rotation.slerp(end.rotation, t),
            scale: lerp(self.scale, end.scale),
        }
    }

    /// Where a local `point` goes.
    #[inline]
    pub fn transform_point(self, point: impl Into<Vec3>) -> Vec3 {
        self.rotation * (point.into() * self.scale) + self.translation
    }

    /// The model matrix.
    #[inline]
    pub fn to_mat4(self) -> Mat4 {
        let rotation = self.rotation.to_mat4();
        Mat4::from_cols(
            rotation.x_axis * self.scale.x,
            rotation.y_axis * self.scale.y,
            rotation.z_axis * self.scale.z,
            self.translation.extend(1.0),
        )
    }

    /// The view matrix of a camera with this pose. It ignores the scale.
    #[inline]
    pub fn to_view_matrix(self) -> Mat4 {
        let back = self.rotation.conjugate();
        Self::new(back * -self.translation, back).to_mat4()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
