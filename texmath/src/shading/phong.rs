//! Lights, and the material that they light.

use glam::Vec3;

use super::{diffuse, specular};
use crate::formulas::lighting::{attenuation, spot_falloff};
use crate::lanes::{Builtins, Exact, Vector3};

/// A source of light. Its direction need not have unit length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Light {
    /// Light from everywhere, which only the material's ambient colour reflects.
    Ambient {
        /// Its colour times its intensity.
        color: Vec3,
    },
    /// Parallel rays, as from the sun.
    Directional {
        /// The way that the rays travel.
        direction: Vec3,
        /// Its colour times its intensity.
        color: Vec3,
    },
    /// A bulb, which fades as 1 / (1 + (distance / radius)²).
    Point {
        /// Where it is.
        position: Vec3,
        /// Its colour times its intensity, close up.
        color: Vec3,
        /// The distance at which half is left. It is at most 1e19.
        radius: f32,
    },
    /// A bulb that shines in a cone, whose edge fades by a smoothstep of the angle's cosine.
    Spot {
        /// Where it is.
        position: Vec3,
        /// The axis of the cone.
        direction: Vec3,
        /// Its colour times its intensity, close up.
        color: Vec3,
        /// The distance at which half is left. It is at most 1e19.
        radius: f32,
        /// The angle from the axis at which it starts to fade.
        inner_angle: f32,
        /// The angle from the axis at which none is left.
        outer_angle: f32,
    },
}

/// The light that reaches a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Incident {
    /// The unit direction to the source. It is zero for ambient light, and at the source itself.
    pub to_light: Vec3,
    /// The colour, once distance and the cone have had their share.
    pub color: Vec3,
}

impl Light {
    /// This light as it reaches `point`.
    #[inline]
    pub fn at(&self, point: impl Into<Vec3>) -> Incident {
        match *self {
            Self::Ambient { color } => Incident { to_light: Vec3::ZERO, color },
            Self::Directional { direction, color } => {
                Incident { to_light: Vector3::of(-direction).normalize().into(), color }
            }
            Self::Point { position, color, radius } => bulb(position - point.into(), color, radius),
            Self::Spot { position, direction, color, radius, inner_angle, outer_angle } => {
                let Incident { to_light, color } = bulb(position - point.into(), color, radius);
                let (inner, outer) = (Exact.sin_cos(inner_angle).1, Exact.sin_cos(outer_angle).1);
                let axis = Vector3::of(direction).normalize();
                Incident {
                    to_light,
                    color: color * spot_falloff(to_light.into(), axis, inner, outer),
                }
            }
        }
    }
}

#[inline]
fn bulb(offset: Vec3, color: Vec3, radius: f32) -> Incident {
    let offset = Vector3::of(offset);
    Incident {
        to_light: offset.normalize().into(),
        color: color * attenuation(offset.length(), radius),
    }
}

/// A material in Phong's model: ka + kd·max(N·L, 0) + ks·max(R·V, 0)ⁿ.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Phong {
    /// ka, the share of ambient light that it reflects.
    pub ambient: Vec3,
    /// kd, the share of other light that it scatters.
    pub diffuse: Vec3,
    /// ks, the highlight's colour. A gloss or water map scales this, never the shininess.
    pub specular: Vec3,
    /// n. The larger it is, the smaller the highlight.
    pub shininess: f32,
}

/// Matte white.
impl Default for Phong {
    fn default() -> Self {
        Self { ambient: Vec3::ONE, diffuse: Vec3::ONE, specular: Vec3::ZERO, shininess: 32.0 }
    }
}

/// The light that leaves a surface, in two parts, so that a texture can go between them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lit {
    /// The ambient and diffuse terms.
    pub diffuse: Vec3,
    /// The highlights.
    pub specular: Vec3,
}

impl Lit {
    /// The sum of both parts.
    #[inline]
    pub fn total(self) -> Vec3 {
        self.diffuse + self.specular
    }
}

impl Phong {
    /// The light that leaves `point` along `to_eye`. Neither direction need have unit length.
    /// A zero `normal` leaves only the ambient term.
    pub fn shade(
        &self,
        point: impl Into<Vec3>,
        normal: impl Into<Vec3>,
        to_eye: impl Into<Vec3>,
        lights: &[Light],
    ) -> Lit {
        let (normal, to_eye) = (Vector3::of(normal).normalize(), Vector3::of(to_eye).normalize());
        let (point, mut lit) = (point.into(), Lit::default());
        for light in lights {
            let Incident { to_light, color } = light.at(point);
            if let Light::Ambient { .. } = light {
                lit.diffuse += self.ambient * color;
            } else {
                lit.diffuse += self.diffuse * color * diffuse(normal, to_light);
                lit.specular +=
                    self.specular * color * specular(normal, to_light, to_eye, self.shininess);
            }
        }
        lit
    }
}
