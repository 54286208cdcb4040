//! Lights, as files give them and as shaders read them.

use serde::{Deserialize, Serialize};
use texmath::glam::{Affine3A, Vec3, Vec4};
use texmath::lanes::{Builtins, Exact};

use crate::error::{LoadError, require, require_direction, require_within};
use crate::pose::Rotation;

/// The most lights that a scene can have.
pub const MAX_LIGHTS: usize = 32;

/// A light, laid out for a WGSL uniform buffer.
#[derive(Clone, Copy, Debug, Default, Serialize, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Light {
    /// Where it is, with w = 1; or the unit direction toward it, with w = 0.
    pub position: Vec4,
    /// Its colour times its intensity.
    pub color: Vec3,
    /// The distance at which a point or spot light is half as bright.
    pub radius: f32,
    /// The unit direction that a spot light shines along, with w = 0.
    pub axis: Vec4,
    /// In x and y, the cosines of a spot light's inner and outer angles. In z, 1 over its range, or 0. In w,
    /// the chord of a directional light's angular radius on the unit sphere.
    pub cone: Vec4,
}

impl Light {
    /// This light, after a rigid `motion`.
    pub(crate) fn moved(self, motion: Affine3A) -> Self {
        let turn = |vector: Vec4| motion.transform_vector3(vector.truncate()).normalize_or_zero();
        let position = match self.position.w == 0.0 {
            true => turn(self.position).extend(0.0),
            false => motion.transform_point3(self.position.truncate()).extend(1.0),
        };
        Self { position, axis: turn(self.axis).extend(0.0), ..self }
    }
}

/// Which of a scene's lights a material takes, and what they are. Bit `i` stands for light `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Lighting {
    /// Those that shine on it.
    pub shining: u32,
    /// Those that have a position.
    pub placed: u32,
    /// Those that have a cone as well.
    pub spots: u32,
    /// The index of its sun, if it has one.
    pub sun: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LightEntry {
    Directional(Directional),
    Point(Point),
    Spot(Spot),
}

table! {
    pub struct Directional {
        to_light: Vec3 = Vec3::Y,
        angle_degrees: f32 = 0.0,
        color: Vec3 = Vec3::ONE,
        intensity: f32 = 1.0,
        orbit: Rotation = Rotation::default(),
    }
}

table! {
    pub struct Point {
        position: Vec3 = Vec3::ZERO,
        radius: f32 = 1.0,
        range: Option<f32> = None,
        color: Vec3 = Vec3::ONE,
        intensity: f32 = 1.0,
        orbit: Rotation = Rotation::default(),
    }
}

table! {
    pub struct Spot {
        position: Vec3 = Vec3::Y,
        target: Vec3 = Vec3::ZERO,
        inner_degrees: f32 = 20.0,
        outer_degrees: f32 = 30.0,
        radius: f32 = 1.0,
        range: Option<f32> = None,
        color: Vec3 = Vec3::ONE,
        intensity: f32 = 1.0,
        orbit: Rotation = Rotation::default(),
    }
}

/// A checked light, which may circle the origin.
#[derive(Clone, Copy, Debug)]
pub struct MovingLight {
    pub light: Light,
    orbit: Rotation,
}

impl MovingLight {
    pub fn new(source: &LightEntry) -> Result<Self, LoadError> {
        let placed = |position: Vec3, radius, range: Option<f32>, color| {
            require(radius > 0.0, "radius", "above 0")?;
            require(range.is_none_or(|range| range > 0.0), "range", "above 0")?;
            let cone = Vec4::ZERO.with_z(range.map_or(0.0, f32::recip));
            Ok(Light { position: position.extend(1.0), radius, color, cone, ..Light::default() })
        };
        let (light, orbit) = match *source {
            LightEntry::Directional(Directional {
                to_light,
                angle_degrees,
                color,
                intensity,
                orbit,
            }) => {
                require_direction(to_light, "to_light")?;
                require_within(angle_degrees, "angle_degrees", 0.0..=180.0)?;
                let position = to_light.normalize().extend(0.0);
                let cone = Vec4::W * 2.0 * Exact.sin_cos(angle_degrees.to_radians() / 4.0).0;
                (Light { position, cone, color: color * intensity, ..Light::default() }, orbit)
            }
            LightEntry::Point(Point { position, radius, range, color, intensity, orbit }) => {
                (placed(position, radius, range, color * intensity)?, orbit)
            }
            LightEntry::Spot(ref spot) => {
                let axis = (spot.target - spot.position).normalize_or_zero().extend(0.0);
                require(axis != Vec4::ZERO, "target", "away from the light's position")?;
                require_within(spot.outer_degrees, "outer_degrees", 0.0..=180.0)?;
                require_within(spot.inner_degrees, "inner_degrees", 0.0..=spot.outer_degrees)?;
                let cosine = |degrees: f32| Exact.sin_cos(degrees.to_radians()).1;
                let lamp =
                    placed(spot.position, spot.radius, spot.range, spot.color * spot.intensity)?;
                let cone =
                    lamp.cone.with_x(cosine(spot.inner_degrees)).with_y(cosine(spot.outer_degrees));
                (Light { axis, cone, ..lamp }, spot.orbit)
            }
        };
        orbit.check("orbit")?;
        Ok(Self { light, orbit })
    }

    pub fn at(&self, seconds: f64) -> Light {
        let (orbit, light) = (self.orbit.at(seconds), self.light);
        let turn = |vector: Vec4| orbit.rotate(vector.truncate()).extend(vector.w);
        Light { position: turn(light.position), axis: turn(light.axis), ..light }
    }
}
