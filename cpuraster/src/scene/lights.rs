//! Summing a material's lights at a point.

use assets::material::Surface;
use texmath::formulas::lighting::{attenuation, diffuse, specular, spot_falloff};
use texmath::formulas::pbr::range_window;
use texmath::formulas::tbn::{Frame, to_tangent_space};
use texmath::lanes::{Lanes, Vector3, Vector4};

use super::common::DrawInputs;
use crate::Context;

/// Where light is gathered, with room for the steps of that.
#[derive(Clone, Copy)]
pub struct Receiver<F> {
    pub normal: Vector3<F>,
    /// If the normal is in tangent space, the frame that takes the other directions there.
    pub frame: Frame<F>,
    /// The share of the sun's light that arrives.
    pub sunlight: F,
    /// The light that is scattered.
    pub scattered: Vector3<F>,
    /// The light that is reflected as highlights, if the material is shiny.
    pub reflected: Vector3<F>,
    to_eye: Vector3<F>,
    to_light: Vector3<F>,
    strength: F,
}

impl<F: Lanes> Receiver<F> {
    /// In full sunlight.
    #[inline(always)]
    pub fn new(normal: Vector3<F>) -> Self {
        let (zero, one) = (Vector3::zero(), F::splat(1.0));
        Self {
            normal,
            frame: Frame { tangent: zero, bitangent: zero, normal },
            sunlight: one,
            scattered: zero,
            reflected: zero,
            to_eye: zero,
            to_light: zero,
            strength: one,
        }
    }
}

impl<F> AsMut<Self> for Receiver<F> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

/// The direction toward light `index`, and the share of it that arrives at `position`.
#[inline(always)]
pub fn arriving<F: Lanes>(
    inputs: &DrawInputs,
    index: usize,
    position: Vector3<F>,
    sunlight: F,
) -> (Vector3<F>, F) {
    let (lighting, light, bit) = (inputs.lighting, &inputs.list.lights[index], 1 << index);
    let (mut to_light, cone) = (Vector4::splat(light.position).xyz(), Vector4::splat(light.cone));
    let mut strength = if Some(index) == lighting.sun { sunlight } else { F::splat(1.0) };
    if lighting.placed & bit != 0 {
        let offset = to_light - position;
        // As `normalize` finds it, so that the two share a root.
        let distance = offset.dot(offset).max(F::splat(f32::MIN_POSITIVE)).sqrt();
        to_light = offset.normalize();
        strength = attenuation(distance, F::splat(light.radius));
        if light.cone.z != 0.0 {
            strength = strength * range_window(distance, cone.z);
        }
    }
    if lighting.spots & bit != 0 {
        let axis = Vector4::splat(light.axis).xyz();
        strength = strength * spot_falloff(to_light, axis, cone.x, cone.y);
    }
    (to_light, strength)
}

/// Sums the light of each receiver, whose `position` is given by its index.
#[inline(always)]
pub fn gather_light<F: Lanes>(
    cx: &mut impl Context<F>,
    inputs: &DrawInputs,
    material: &Surface,
    in_tangent_space: bool,
    position: impl Fn(usize) -> Vector3<F>,
    receivers: &mut [impl AsMut<Receiver<F>>],
) {
    let (is_shiny, mut left) = (material.is_shiny(), inputs.lighting.shining);
    for (index, at) in receivers.iter_mut().map(AsMut::as_mut).enumerate() {
        if left == 0 {
            (at.scattered, at.reflected) = (Vector3::zero(), Vector3::zero());
        } else if is_shiny {
            at.to_eye = inputs.toward_eye(position(index));
            if in_tangent_space {
                at.to_eye = to_tangent_space(at.frame, at.to_eye);
            }
        }
    }
    while left != 0 {
        let (light, is_first) = (left.trailing_zeros() as usize, left == inputs.lighting.shining);
        let color = Vector3::splat(inputs.list.lights[light].color);
        left &= left - 1;
        if inputs.lighting.placed >> light & 1 == 0 && !in_tangent_space && !is_shiny {
            for at in receivers.iter_mut().map(AsMut::as_mut) {
                let (to_light, strength) = arriving(inputs, light, Vector3::zero(), at.sunlight);
                add(&mut at.scattered, is_first, color * (strength * diffuse(at.normal, to_light)));
            }
            continue;
        }
        for (index, at) in receivers.iter_mut().map(AsMut::as_mut).enumerate() {
            (at.to_light, at.strength) = arriving(inputs, light, position(index), at.sunlight);
        }
        if in_tangent_space {
            for at in receivers.iter_mut().map(AsMut::as_mut) {
                at.to_light = to_tangent_space(at.frame, at.to_light);
            }
        }
        for at in receivers.iter_mut().map(AsMut::as_mut) {
            add(
                &mut at.scattered,
                is_first,
                color * (at.strength * diffuse(at.normal, at.to_light)),
            );
        }
        if is_shiny {
            for at in receivers.iter_mut().map(AsMut::as_mut) {
                let share =
                    specular(cx, at.normal, at.to_light, at.to_eye, F::splat(material.shininess));
                add(&mut at.reflected, is_first, color * (at.strength * share));
            }
        }
    }
}

/// The first term starts the sum, which saves a pass to clear it.
#[inline(always)]
fn add<F: Lanes>(sum: &mut Vector3<F>, is_first: bool, term: Vector3<F>) {
    *sum = if is_first { term } else { *sum + term };
}
