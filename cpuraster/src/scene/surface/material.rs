//! A surface's material, and the varyings that it needs.

use assets::BoundMap;
use assets::material::{Shading, Slot, Surface, TangentFrame};
use texmath::glam::Vec3;
use texmath::lanes::{Lanes, Vector2};
use texmath::shading::Combine;
use texmath::{Format, Texture2d};

use crate::scene::common::DrawInputs;
use crate::{Fragment, Gradient, Interpolation, Needs, Varying};

pub const POSITION: usize = 0;
pub const NORMAL: usize = 1;
/// If the material reads it: uv, and then the length of a unit of u there, relative to the equator's.
pub const UV: usize = 2;

/// The locations of the other varyings that only some materials have.
pub struct Locations {
    pub tangent: Option<usize>,
    pub second_uv: Option<usize>,
    pub color: Option<usize>,
    /// The light that the vertex stage gathered: scattered, and reflected.
    pub light: Option<[usize; 2]>,
}

pub struct SurfaceShader<'a> {
    pub inputs: DrawInputs<'a>,
    pub material: &'a Surface,
    pub maps: [Option<BoundMap<'a, Texture2d>>; Slot::ALL.len()],
    pub locations: Locations,
    pub has_uv: bool,
    /// Whether the colour depends on each fragment's normal.
    pub is_lit_here: bool,
    /// Whether all that a [point](super::point::Point) holds follows from its normal.
    pub is_lit_by_normal: bool,
    /// Whether its last step needs only the light and a colour map that modulates it.
    pub is_plain: bool,
    pub is_shiny: bool,
    /// Its colour in the ambient light alone, and what a unit of scattered light adds.
    pub ambient: Vec3,
    pub diffuse: Vec3,
    pub needs: Needs,
}

impl<'a> SurfaceShader<'a> {
    pub fn new(inputs: DrawInputs<'a>, material: &'a Surface) -> Self {
        let (is_phong, lighting) = (material.shading == Shading::Phong, inputs.lighting);
        let is_lit_here = material.daylight.is_some() || is_phong && lighting.shining != 0;
        let has_gradient = material.frame == TangentFrame::Derivative;
        let has_distance = lighting.shining & lighting.placed != 0 || material.is_shiny();
        let is_placed =
            is_lit_here && (has_distance || has_gradient || material.daylight.is_some());
        let mut needs = inputs.needs([
            Varying { has_gradient, is_only_named: !is_placed, ..Varying::of(3) },
            Varying { is_only_named: !is_lit_here, ..Varying::of(3) },
        ]);
        let mut take = |is_needed: bool, varying| is_needed.then(|| needs.add(varying));
        let uv = Varying::of(2 + u8::from(material.spherical)).with_gradient();
        let has_uv = take(inputs.material.reads_uv(), uv).is_some();
        let is_flat = material.shading == Shading::Flat;
        let interpolation = if is_flat { Interpolation::Flat } else { Interpolation::Perspective };
        let light = Varying { interpolation, ..Varying::of(3) };
        let locations = Locations {
            tangent: take(inputs.material.reads_tangents(), Varying::of(4)),
            second_uv: take(inputs.any_map(Slot::Light).is_some(), Varying::of(2).with_gradient()),
            color: take(material.vertex_colors, Varying::of(4)),
            light: take(!is_phong, light).zip(take(!is_phong, light)).map(Into::into),
        };
        let maps = Slot::ALL.map(|slot| inputs.map(slot));
        let is_alpha_only =
            inputs.any_map(Slot::Color).is_some_and(|map| map.texture.format() == Format::Alpha8);
        let is_plain = material.combine == Combine::Modulate
            && material.separate_specular
            && !(is_alpha_only || material.vertex_colors || needs.position || needs.discard)
            && material.daylight.is_none()
            && inputs.any_map(Slot::Opacity).is_none();
        let point_maps = [Slot::Normal, Slot::Shadow, Slot::Light, Slot::Specular, Slot::Opacity];
        let has_point_map = point_maps.into_iter().any(|slot| inputs.any_map(slot).is_some());
        Self {
            is_lit_by_normal: is_phong && !is_placed && !has_point_map,
            is_shiny: material.is_shiny(),
            ambient: material.color * inputs.list.ambient * material.ambient,
            diffuse: material.color * material.diffuse,
            inputs,
            material,
            maps,
            locations,
            has_uv,
            is_lit_here,
            is_plain,
            needs,
        }
    }

    #[inline(always)]
    pub fn map(&self, slot: Slot) -> Option<&BoundMap<'a, Texture2d>> {
        self.maps[slot as usize].as_ref()
    }

    #[inline(always)]
    pub fn uv<F: Lanes>(&self, fragment: &Fragment<F>) -> Gradient<Vector2<F>> {
        let varying = fragment.varying_with_gradient(UV);
        let mut uv = varying.xy();
        if self.material.spherical {
            (uv.dx.x, uv.dy.x) = (uv.dx.x * varying.value.z, uv.dy.x * varying.value.z);
        }
        uv
    }
}
