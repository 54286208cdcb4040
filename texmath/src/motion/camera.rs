//! Cameras that turn, walk, jump and orbit.

use core::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;

use super::Transform;
use crate::Quaternion;

/// A first-person camera. Each move returns the camera after it.
///
/// It keeps two angles, not a running product of rotations, so it never picks up roll. A move whose
/// result would be NaN or infinite is dropped, so one bad input cannot spoil every later frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct FirstPerson {
    /// Where the eye is.
    pub position: Vec3,
    /// The turn to the left about the world's y axis, from −π to π. At 0 it faces −z.
    pub yaw: f32,
    /// The turn upward about its own x axis, from −π/2 to π/2.
    pub pitch: f32,
    /// Its speed upward in the air, or `None` while it stands on the ground.
    pub vertical_speed: Option<f32>,
    /// Its acceleration upward in the air.
    pub gravity: f32,
}

impl FirstPerson {
    /// A camera that stands with its eye at `position` and faces −z, under a gravity of −9.81.
    pub fn new(position: impl Into<Vec3>) -> Self {
        Self {
            position: position.into(),
            yaw: 0.0,
            pitch: 0.0,
            vertical_speed: None,
            gravity: -9.81,
        }
    }

    /// Turns to face `forward`. Straight up or down, `up` tells which way the picture's top lies.
    pub fn look_along(self, forward: impl Into<Vec3>, up: impl Into<Vec3>) -> Self {
        let (forward, up): (Vec3, Vec3) = (forward.into(), up.into());
        let level = libm::hypotf(forward.x, forward.z);
        // Below this, rounding would decide the heading.
        let heading = if level > 1e-5 * forward.y.abs() { forward } else { up * -forward.y };
        let (yaw, pitch) = (libm::atan2f(-heading.x, -heading.z), libm::atan2f(forward.y, level));
        if (yaw + pitch).is_finite() { Self { yaw, pitch, ..self } } else { self }
    }

    /// Turns by these angles. A pitch that would turn it upside down is dropped.
    pub fn turn(self, left: f32, up: f32) -> Self {
        let (yaw, pitch) = (self.yaw + left, self.pitch + up);
        Self {
            yaw: if yaw.is_finite() { libm::remainderf(yaw, TAU) } else { self.yaw },
            pitch: if pitch.abs() <= FRAC_PI_2 { pitch } else { self.pitch },
            ..self
        }
    }

    /// Moves by these distances in the x-z plane, however far it looks up or down.
    pub fn walk(self, right: f32, forward: f32) -> Self {
        let position = self.position + self.heading() * Vec3::new(right, 0.0, -forward);
        if position.is_finite() { Self { position, ..self } } else { self }
    }

    /// Leaves the ground at this `speed` upward, unless it is in the air already.
    /// A speed of 0 steps off a ledge.
    pub fn jump(self, speed: f32) -> Self {
        Self { vertical_speed: self.vertical_speed.or(speed.is_finite().then_some(speed)), ..self }
    }

    /// Lets `seconds` pass. `standing_y` is the height that the eye would have, standing here.
    ///
    /// On the ground it follows that height. In the air it follows the exact parabola, so a jump is
    /// as high at any update rate, and it lands when it falls to that height.
    pub fn fall(self, seconds: f32, standing_y: f32) -> Self {
        let before = self.vertical_speed.unwrap_or(0.0);
        let after = before + self.gravity * seconds;
        let free_y = self.position.y + 0.5 * (before + after) * seconds;
        if !free_y.is_finite() || !standing_y.is_finite() {
            return self;
        }
        let flying = self.vertical_speed.is_some() && (free_y > standing_y || after > 0.0);
        let y = if flying { free_y.max(standing_y) } else { standing_y };
        Self { position: self.position.with_y(y), vertical_speed: flying.then_some(after), ..self }
    }

    /// This at `t` = 0 and `end` at `t` = 1, turning the shorter way. It never rolls on the way, as
    /// a slerp between the two [transforms](Self::transform) would.
    pub fn interpolate(self, end: Self, t: f32) -> Self {
        let left = libm::remainderf(end.yaw - self.yaw, TAU);
        Self {
            position: self.position + (end.position - self.position) * t,
            pitch: self.pitch + (end.pitch - self.pitch) * t,
            ..self.turn(left * t, 0.0)
        }
    }

    /// Its pose in the world.
    pub fn transform(self) -> Transform {
        let pitch = Quaternion::from_axis_angle(Vec3::X, self.pitch);
        Transform::new(self.position, self.heading() * pitch)
    }

    fn heading(self) -> Quaternion {
        Quaternion::from_axis_angle(Vec3::Y, self.yaw)
    }
}

/// A camera that looks at a centre from some distance. Turning the centre swings the eye about it.
///
/// ```
/// use texmath::motion::{FirstPerson, Orbit};
///
/// let mut orbit = Orbit::ahead_of(FirstPerson::new([0.0, 0.0, 4.0]), 4.0).zoom(0.5);
/// orbit.centre = orbit.centre.turn(90f32.to_radians(), 0.0);
/// assert!(orbit.eye().position.abs_diff_eq([2.0, 0.0, 0.0].into(), 1e-6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Orbit {
    /// The point that is looked at, and the direction of that look.
    pub centre: FirstPerson,
    /// How far behind that point the eye is.
    pub distance: f32,
}

impl Orbit {
    /// The orbit that sees what `eye` sees, about the point `distance` ahead of it.
    pub fn ahead_of(eye: FirstPerson, distance: f32) -> Self {
        Self { centre: Self { centre: eye, distance: -distance }.eye(), distance }
    }

    /// Multiplies the distance by `factor`, unless that would make it zero, negative or infinite.
    pub fn zoom(self, factor: f32) -> Self {
        let distance = self.distance * factor;
        if distance > 0.0 && distance.is_finite() { Self { distance, ..self } } else { self }
    }

    /// This at `t` = 0 and `end` at `t` = 1, along the arc and not its chord.
    pub fn interpolate(self, end: Self, t: f32) -> Self {
        Self {
            centre: self.centre.interpolate(end.centre, t),
            distance: self.distance + (end.distance - self.distance) * t,
        }
    }

    /// The first-person camera that sees the same.
    pub fn eye(self) -> FirstPerson {
        let position = self.centre.transform().transform_point(Vec3::Z * self.distance);
        FirstPerson { position, ..self.centre }
    }
}
