//! Euler angles, in any of the 24 orders.

use core::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{EulerRot, Vec3};

use super::Quaternion;
use crate::lanes::{Builtins, Exact, Vector2};

/// Where one of the two half-angles is told from less than this, only the other is known: gimbal lock.
const LOCKED: f32 = 1e-6;

impl Quaternion {
    /// The rotation by three `angles` about the axes of `order`, as glam has it: `YXZ` is yaw, pitch and
    /// roll, each about an axis that the turns before have moved. An order that ends in `Ex` has fixed axes.
    pub fn from_euler(order: EulerRot, angles: impl Into<Vec3>) -> Self {
        let ((axes, is_extrinsic), angles) = (axes(order), angles.into());
        let [a, b, c] =
            [0, 1, 2].map(|turn| Self::from_axis_angle(Vec3::AXES[axes[turn]], angles[turn]));
        if is_extrinsic { c * b * a } else { a * b * c }
    }

    /// The inverse of [`from_euler`](Self::from_euler) (Bernardes and Viollet, 2022). It stays exact
    /// at gimbal lock, where the last angle is 0.
    ///
    /// The middle angle is within ±π/2, or from 0 to π if the other two share an axis. Those are within ±π.
    pub fn to_euler(self, order: EulerRot) -> Vec3 {
        let (axes, is_extrinsic) = axes(order);
        let [i, j, last] = if is_extrinsic { axes } else { [axes[2], axes[1], axes[0]] };
        let (q, k) = (self.to_array(), 3 - i - j);
        let (is_proper, sign) = (last == i, if (i + 1) % 3 == j { 1.0 } else { -1.0 });
        let (mut near, mut far) = (Vector2::new(self.w, q[i]), Vector2::new(q[j], q[k] * sign));
        if !is_proper {
            (near, far) = (
                Vector2::new(near.x - far.x, near.y + far.y),
                Vector2::new(far.x + near.x, far.y - near.y),
            );
        }
        let middle = 2.0 * Exact.atan2(far.length(), near.length());
        let (sum, difference) = (Exact.atan2(near.y, near.x), Exact.atan2(far.y, far.x));
        // At a lock, the free half-angle is chosen to cancel in the last angle.
        let lock = if is_extrinsic { -1.0 } else { 1.0 };
        let (sum, difference) = match (near.length() < LOCKED, far.length() < LOCKED) {
            (true, _) => (difference * lock, difference),
            (_, true) => (sum, sum * lock),
            _ => (sum, difference),
        };
        let wrap = |angle: f32| if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle };
        let (first, third) = (wrap(sum - difference), wrap(sum + difference));
        let (middle, third) =
            if is_proper { (middle, third) } else { (middle - FRAC_PI_2, third * sign) };
        if is_extrinsic { Vec3::new(first, middle, third) } else { Vec3::new(third, middle, first) }
    }
}

/// The axes of `order`, and whether they are fixed.
fn axes(order: EulerRot) -> ([usize; 3], bool) {
    macro_rules! orders {
        ($($Intrinsic:ident $Extrinsic:ident)*) => {
            match order {
                $(EulerRot::$Intrinsic => (stringify!($Intrinsic), false),
                EulerRot::$Extrinsic => (stringify!($Intrinsic), true),)*
            }
        };
    }
    let (name, is_extrinsic) = orders!(
        XYZ XYZEx XZY XZYEx YXZ YXZEx YZX YZXEx ZXY ZXYEx ZYX ZYXEx
        XYX XYXEx XZX XZXEx YXY YXYEx YZY YZYEx ZXZ ZXZEx ZYZ ZYZEx
    );
    ([0, 1, 2].map(|turn| usize::from(name.as_bytes()[turn] - b'X')), is_extrinsic)
}
