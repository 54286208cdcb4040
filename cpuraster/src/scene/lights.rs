//! Summing a material's lights at a point.

use assets::material::Surface;
use texmath::formulas::lighting::{attenuation, diffuse, specular, spot_falloff};
use texmath::formulas::tbn::{Frame, to_tangent_space};
use texmath::lanes::{Lanes, Vector3, Vector4};

use super::common::Inputs;
use crate::Context;

/// Where light is gathered.
pub struct Receiver<F> {
    pub position: Vector3<F>,
    pub to_eye: Vector3<F>,
    pub normal: Vector3<F>,
    /// With this frame, the normal is in its tangent space, and the other directions are taken there.
    pub tangent_space: Option<Frame<F>>,
    /// The share of the sun's light that arrives.
    pub sunlight: F,
}

/// The light that is scattered, and the light that is reflected as highlights.
#[inline(always)]
pub fn gather_light<F: Lanes>(
    cx: &mut impl Context<F>,
    inputs: &Inputs,
    material: &Surface,
    Receiver { position, mut to_eye, normal, tangent_space, sunlight }: Receiver<F>,
) -> [Vector3<F>; 2] {
    if let Some(frame) = tangent_space {
        to_eye = to_tangent_space(frame, to_eye);
    }
    let (lighting, mut scattered, mut reflected) =
        (inputs.lighting, Vector3::zero(), Vector3::zero());
    for (index, light) in inputs.list.lights.iter().enumerate() {
        let bit = 1 << index;
        if lighting.shining & bit == 0 {
            continue;
        }
        let mut to_light = Vector4::splat(light.position).xyz();
        let mut strength = if Some(index) == lighting.sun { sunlight } else { F::splat(1.0) };
        if lighting.placed & bit != 0 {
            let offset = to_light - position;
            (to_light, strength) =
                (offset.normalize(), attenuation(offset.length(), F::splat(light.radius)));
        }
        if lighting.spots & bit != 0 {
            let (axis, cone) = (Vector4::splat(light.axis).xyz(), Vector4::splat(light.cone));
            strength = strength * spot_falloff(to_light, axis, cone.x, cone.y);
        }
        if let Some(frame) = tangent_space {
            to_light = to_tangent_space(frame, to_light);
        }
        let color = Vector3::splat(light.color) * strength;
        scattered = scattered + color * diffuse(normal, to_light);
        if material.is_shiny() {
            reflected = reflected
                + color * specular(cx, normal, to_light, to_eye, F::splat(material.shininess));
        }
    }
    [scattered, reflected]
}
