//! A pose that can be interpolated, as a matrix cannot.

use core::ops::Mul;

use glam::{Mat3, Mat4, Vec3};

use crate::Quaternion;
use crate::lanes::Vector3;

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

    /// The pose of a camera at `eye` that [looks](Quaternion::look_to) at `target`.
    #[inline]
    pub fn look_at(eye: impl Into<Vec3>, target: impl Into<Vec3>, up: impl Into<Vec3>) -> Self {
        let eye = eye.into();
        Self::new(eye, Quaternion::look_to(target.into() - eye, up))
    }

    /// The parts of a model matrix. A mirror becomes a negative scale in x. Shear and perspective
    /// are lost, and the limits are those of [`Quaternion::from_mat3`].
    pub fn from_mat4(matrix: Mat4) -> Self {
        let (rotation, [x, y, z]) =
            (Quaternion::from_mat4(matrix), Vector3::columns(Mat3::from_mat4(matrix)));
        let along = |axis: Vec3, column: Vector3<f32>| column.dot((rotation * axis).into());
        let scale = Vec3::new(along(Vec3::X, x), along(Vec3::Y, y), along(Vec3::Z, z));
        Self { translation: matrix.w_axis.truncate(), rotation, scale }
    }

    /// The transform that undoes this one. An axis of scale 0 stays flat.
    ///
    /// Undoing a rotation and then an uneven scale shears, which a `Transform` cannot hold: then only
    /// [`inverse_transform_point`](Self::inverse_transform_point) and the inverse matrix are exact.
    pub fn inverse(self) -> Self {
        let (rotation, scale) = self.opposites();
        Self {
            translation: self.inverse_transform_point(Vec3::ZERO),
            rotation: self.mirror(rotation),
            scale,
        }
    }

    /// The local point that goes to `point`, at any scale. It is 0 on an axis of scale 0.
    #[inline]
    pub fn inverse_transform_point(self, point: impl Into<Vec3>) -> Vec3 {
        let (rotation, scale) = self.opposites();
        rotation * (point.into() - self.translation) * scale
    }

    #[inline]
    fn opposites(self) -> (Quaternion, Vec3) {
        (
            self.rotation.conjugate(),
            self.scale.map(|scale| if scale == 0.0 { 0.0 } else { 1.0 / scale }),
        )
    }

    /// The same rotation as seen in the mirrors of this scale.
    #[inline]
    fn mirror(self, rotation: Quaternion) -> Quaternion {
        let signs = self.scale.signum();
        let axis = Vec3::new(rotation.x, rotation.y, rotation.z) * signs * signs.element_product();
        axis.extend(rotation.w).into()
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

impl Mul for Transform {
    type Output = Self;

    /// `child`, and then this, as the product of their matrices. If this scales unevenly and `child` is
    /// turned, that product shears: the child's origin is then still exact, and the scales just multiply.
    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            translation: self.transform_point(child.translation),
            rotation: self.rotation * self.mirror(child.rotation),
            scale: self.scale * child.scale,
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}
