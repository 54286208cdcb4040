//! Summing a material's lights at a point.

use assets::material::Surface;
use texmath::formulas::lighting::{attenuation, diffuse, specular, spot_falloff};
use texmath::formulas::pbr::range_window;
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

/// The direction toward light `index`, and the share of it that arrives at `position`.
#[inline(always)]
pub fn arriving<F: Lanes>(
    inputs: &Inputs,
    index: usize,
    position: Vector3<F>,
    sunlight: F,
) -> (Vector3<F>, F) {
    let (lighting, light, bit) = (inputs.lighting, &inputs.list.lights[index], 1 << index);
    let (mut to_light, cone) = (Vector4::splat(light.position).xyz(), Vector4::splat(light.cone));
    let mut strength = if Some(index) == lighting.sun { sunlight } else { F::splat(1.0) };
    if lighting.placed & bit != 0 {
        let offset = to_light - position;
        let distance = offset.length();
        to_light = offset.normalize();
        strength = attenuation(distance, F::splat(light.radius)) * range_window(distance, cone.z);
    }
    if lighting.spots & bit != 0 {
        let axis = Vector4::splat(light.axis).xyz();
        strength = strength * spot_falloff(to_light, axis, cone.x, cone.y);
    }
    (to_light, strength)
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
        if lighting.shining >> index & 1 == 0 {
            continue;
        }
        let (mut to_light, strength) = arriving(inputs, index, position, sunlight);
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
