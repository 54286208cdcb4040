//! Rotations and poses, as files give them.

use texmath::Quaternion;
use texmath::glam::{Affine3A, Vec3};
use texmath::motion::Transform;

use crate::error::{LoadError, require_direction, require_within};

table! {
    /// A turn about an axis, which may go on with time.
    #[derive(Copy)]
    pub struct Rotation {
        axis: Vec3 = Vec3::Y,
        degrees: f64 = 0.0,
        degrees_per_second: f64 = 0.0,
    }
}

impl Rotation {
    pub fn check(&self, key: &str) -> Result<(), LoadError> {
        require_direction(self.axis, &format!("{key}.axis"))
    }

    /// Whole turns are removed in f64, so that a late time is as smooth as an early one.
    pub fn at(&self, seconds: f64) -> Quaternion {
        let degrees = (self.degrees + self.degrees_per_second * seconds) % 360.0;
        Quaternion::from_axis_angle(self.axis.normalize(), degrees.to_radians() as f32)
    }
}

table! {
    #[derive(Copy)]
    pub struct RigidTransform {
        translation: Vec3 = Vec3::ZERO,
        rotation: Rotation = Rotation::default(),
    }
}

table! {
    /// A pose between two others: a straight line for the place, and slerp for the rotation.
    #[derive(Copy)]
    pub struct Between {
        from: RigidTransform = RigidTransform::default(),
        to: RigidTransform = RigidTransform::default(),
        weight: f32 = 0.0,
    }
}

impl Between {
    pub fn check(&self) -> Result<(), LoadError> {
        self.from.rotation.check("between.from.rotation")?;
        self.to.rotation.check("between.to.rotation")?;
        require_within(self.weight, "between.weight", 0.0..=1.0)
    }

    pub fn at(&self, seconds: f64) -> Affine3A {
        let [from, to] = [self.from, self.to]
            .map(|pose| Transform::new(pose.translation, pose.rotation.at(seconds)));
        Affine3A::from_mat4(from.interpolate(to, self.weight).to_mat4())
    }
}
