//! The [`Quaternion`] type.

mod euler;
mod operators;
mod slices;

use glam::{Mat3, Mat4, Vec3};

use crate::formulas::quaternion::*;
use crate::lanes::{Exact, Lanes, Vector3, Vector4};

/// A quaternion, which at unit length is a rotation.
///
/// It converts to and from [`glam::Quat`] and `[x, y, z, w]`. Its results are the same bits on every
/// platform, one at a time or in slices. NaN in gives NaN out, unless a method says otherwise.
///
/// ```
/// use std::f32::consts::FRAC_PI_2;
/// use texmath::Quaternion;
/// use texmath::glam::Vec3;
///
/// let quarter_turn = Quaternion::from_axis_angle(Vec3::Y, FRAC_PI_2);
/// assert!((quarter_turn * Vec3::X).abs_diff_eq(Vec3::NEG_Z, 1e-6));
///
/// let (axis, angle) = Quaternion::IDENTITY.slerp(quarter_turn, 0.5).to_axis_angle();
/// assert!(axis.abs_diff_eq(Vec3::Y, 1e-6) && (angle.to_degrees() - 45.0).abs() < 1e-4);
///
/// let points = vec![[1.0, 0.0, 0.0]; 1000];
/// let mut turned = vec![Vec3::ZERO; 1000];
/// quarter_turn.rotate_slice(&points, &mut turned)?;
/// assert_eq!(turned[999], quarter_turn * Vec3::X);
/// # Ok::<(), texmath::LengthMismatch>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "[f32; 4]", into = "[f32; 4]"))]
#[repr(C)]
#[must_use]
pub struct Quaternion {
    /// The coefficient of i.
    pub x: f32,
    /// The coefficient of j.
    pub y: f32,
    /// The coefficient of k.
    pub z: f32,
    /// The real part.
    pub w: f32,
}

impl Quaternion {
    /// No rotation.
    pub const IDENTITY: Self = Self::from_xyzw(0.0, 0.0, 0.0, 1.0);

    /// A quaternion of these components, as they are.
    #[inline]
    pub const fn from_xyzw(x: f32, y: f32, z: f32, w: f32) -> Self {
        Self { x, y, z, w }
    }

    /// The rotation by `angle` about `axis`, counter-clockwise as seen from its tip.
    ///
    /// The axis has any length from 1e-18 to 1e18. One that is zero or not finite gives the identity.
    /// The angle is within ±20,000 radians; the result loses its digits beyond that.
    #[inline]
    pub fn from_axis_angle(axis: impl Into<Vec3>, angle: f32) -> Self {
        let axis = Vector3::of(axis);
        if !axis.dot(axis).is_normal_positive() {
            return Self::IDENTITY;
        }
        Self::from_lane(quat_from_axis_angle(&mut Exact, axis.normalize(), angle))
    }

    /// The unit axis, and the angle from 0 to 2π. With no rotation the axis is +x.
    #[inline]
    pub fn to_axis_angle(self) -> (Vec3, f32) {
        let both = quat_to_axis_angle(&mut Exact, self.lane());
        (both.xyz().into(), both.w)
    }

    /// The shortest rotation that takes the direction `start` to the direction `end`.
    ///
    /// Each has any length from 1e-18 to 1e18. Opposite directions give half a turn about some
    /// perpendicular. A vector that is zero, or not finite, gives the identity.
    #[inline]
    pub fn between(start: impl Into<Vec3>, end: impl Into<Vec3>) -> Self {
        Self::from_lane(quat_between(Vector3::of(start).normalize(), Vector3::of(end).normalize()))
    }

    /// The rotation that turns a camera to look along `forward`, with its top as near to `up` as can be.
    ///
    /// Each has any length from 1e-18 to 1e18. If they are parallel or `up` is zero, the top goes to
    /// some perpendicular. A zero `forward` gives the identity.
    #[inline]
    pub fn look_to(forward: impl Into<Vec3>, up: impl Into<Vec3>) -> Self {
        Self::from_lane(quat_look_to(Vector3::of(forward).normalize(), Vector3::of(up).normalize()))
    }

    /// The rotation of a `matrix` that may also scale each axis by 1e-18 to 1e18, or one of them by 0.
    /// A mirror is taken to be in x. Any other matrix gives some unit quaternion.
    #[inline]
    pub fn from_mat3(matrix: Mat3) -> Self {
        Self::from_lane(quat_from_scaled_matrix(Vector3::columns(matrix)))
    }

    /// As [`from_mat3`](Self::from_mat3), ignoring the translation.
    #[inline]
    pub fn from_mat4(matrix: Mat4) -> Self {
        Self::from_mat3(Mat3::from_mat4(matrix))
    }

    /// The rotation matrix of this unit quaternion.
    #[inline]
    pub fn to_mat3(self) -> Mat3 {
        let [x, y, z] = quat_to_matrix(self.lane());
        Mat3::from_cols(x.into(), y.into(), z.into())
    }

    /// The rotation matrix of this unit quaternion, with no translation.
    #[inline]
    pub fn to_mat4(self) -> Mat4 {
        Mat4::from_mat3(self.to_mat3())
    }

    /// The length in four dimensions.
    #[inline]
    pub fn norm(self) -> f32 {
        self.lane().length()
    }

    /// This quaternion at unit length. It is the identity if the norm is NaN, or is outside
    /// 1e-19 to 1e19.
    #[inline]
    pub fn normalize(self) -> Self {
        Self::from_lane(quat_normalize(self.lane()))
    }

    /// The vector part negated: the opposite rotation, if this has unit length.
    #[inline]
    pub fn conjugate(self) -> Self {
        Self::from_lane(quat_conjugate(self.lane()))
    }

    /// The quaternion whose product with this one is the identity. Zero stays zero.
    #[inline]
    pub fn inverse(self) -> Self {
        Self::from_lane(quat_inverse(self.lane()))
    }

    /// The dot product: for unit quaternions, the cosine of half of the angle between them.
    #[inline]
    pub fn dot(self, other: impl Into<Self>) -> f32 {
        self.lane().dot(other.into().lane())
    }

    /// Rotates `vector` by this unit quaternion, as `self * vector` does.
    #[inline]
    pub fn rotate(self, vector: impl Into<Vec3>) -> Vec3 {
        quat_rotate(self.lane(), Vector3::of(vector)).into()
    }

    /// Turns from this rotation (`t` = 0) to `end` (`t` = 1) at a steady speed, the short way round.
    ///
    /// Both have unit length. They may be equal or nearly so, where this becomes a straight line.
    /// Any finite `t` works, and each component is within 5e-7 × (1 + |`t`|).
    #[inline]
    pub fn slerp(self, end: impl Into<Self>, t: f32) -> Self {
        Self::from_lane(quat_slerp(self.lane(), end.into().lane(), t))
    }

    /// The path of [`slerp`](Self::slerp), cheaper, but faster in the middle than at the ends.
    /// The result is [normalized](Self::normalize).
    #[inline]
    pub fn nlerp(self, end: impl Into<Self>, t: f32) -> Self {
        Self::from_lane(quat_nlerp(self.lane(), end.into().lane(), t))
    }

    /// The angle, from 0 to π, of the shortest turn from this rotation to `other`. It keeps its digits
    /// however small it is.
    #[inline]
    pub fn angle_between(self, other: impl Into<Self>) -> f32 {
        quat_angle_between(&mut Exact, self.lane(), other.into().lane())
    }

    /// This rotation as `swing * twist`: a turn about `axis`, and then one about a perpendicular to it.
    /// The axis has any length from 1e-18 to 1e18.
    #[inline]
    pub fn swing_twist(self, axis: impl Into<Vec3>) -> (Self, Self) {
        let (q, axis) = (self.lane(), Vector3::of(axis).normalize());
        (Self::from_lane(quat_swing(q, axis)), Self::from_lane(quat_twist(q, axis)))
    }

    /// Turns from this key (`t` = 0) to `end` (`t` = 1) on a spline, whose speed does not jump at a key
    /// as a [slerp](Self::slerp)'s does. `controls` has the [control point](Self::squad_control) of each of the two.
    #[inline]
    pub fn squad(self, end: impl Into<Self>, controls: [Self; 2], t: f32) -> Self {
        Self::from_lane(quat_squad(
            self.lane(),
            controls[0].lane(),
            controls[1].lane(),
            end.into().lane(),
            t,
        ))
    }

    /// This key's control point for [`squad`](Self::squad), where keys are evenly spaced in time.
    /// A first or last key is its own control point.
    pub fn squad_control(self, previous: impl Into<Self>, next: impl Into<Self>) -> Self {
        let turn_to = |other: Self| {
            let (axis, angle) = (self.conjugate()
                * Self::from_lane(quat_nearest(self.lane(), other.lane())))
            .to_axis_angle();
            Vector3::of(axis) * angle
        };
        let bend = turn_to(previous.into()) + turn_to(next.into());
        self * Self::from_axis_angle(bend, -0.25 * bend.length())
    }

    /// The components as `[x, y, z, w]`.
    #[inline]
    pub const fn to_array(self) -> [f32; 4] {
        [self.x, self.y, self.z, self.w]
    }

    #[inline(always)]
    fn lane(self) -> Vector4<f32> {
        Vector4::from_array(self.to_array())
    }

    #[inline(always)]
    fn from_lane(q: Vector4<f32>) -> Self {
        Self::from_xyzw(q.x, q.y, q.z, q.w)
    }
}

impl Default for Quaternion {
    fn default() -> Self {
        Self::IDENTITY
    }
}
