//! glTF's material.

use texmath::glam::Vec3;

use super::{Map, Raster, Slot};

table! {
    /// The metallic-roughness model of glTF 2.0. With `raster.cull` at none, its back is lit too.
    pub struct Pbr {
        /// The base colour.
        color: Vec3 = Vec3::ONE,
        /// From 0, clear, to 1.
        opacity: f32 = 1.0,
        /// Whether the mesh's colours multiply those two.
        vertex_colors: bool = false,
        /// Multiplies those two.
        color_map: Option<Map> = None,
        /// Its alpha multiplies the opacity.
        opacity_map: Option<Map> = None,
        /// From 0, a dielectric, to 1.
        metallic: f32 = 0.0,
        /// From 0, a mirror, to 1.
        roughness: f32 = 0.5,
        /// Its green multiplies the roughness, and its blue the metalness.
        roughness_map: Option<Map> = None,
        /// If given, the surface is specular-glossiness: this is what it reflects head on, the base colour
        /// is its diffuse colour, and the metalness follows from the two.
        specular: Option<Vec3> = None,
        /// Its colour multiplies that, and its alpha the glossiness, which is 1 − roughness.
        specular_map: Option<Map> = None,
        /// Normals in tangent space, green up.
        normal_map: Option<Map> = None,
        /// Multiplies their x and y.
        normal_scale: f32 = 1.0,
        /// Its red is the share of ambient light that arrives.
        occlusion_map: Option<Map> = None,
        /// From 0, which ignores that map, to 1.
        occlusion_strength: f32 = 1.0,
        /// The light that it gives off.
        emissive: Vec3 = Vec3::ZERO,
        /// Multiplies that light.
        emissive_map: Option<Map> = None,
        /// If so, it shows its base colour and what it gives off, and takes no light.
        unlit: bool = false,
        /// How its primitives are drawn.
        raster: Raster = Raster::default(),
    }
}

impl Pbr {
    /// Its slots, in the order in which they are sampled.
    pub const SLOTS: [Slot; 7] = [
        Slot::Color,
        Slot::Opacity,
        Slot::Emissive,
        Slot::Roughness,
        Slot::Specular,
        Slot::Occlusion,
        Slot::Normal,
    ];

    /// Its map in `slot`, enabled or not. An unlit one has none that only lighting reads.
    pub(crate) fn map(&self, slot: Slot) -> Option<&Map> {
        match slot {
            Slot::Color => self.color_map.as_ref(),
            Slot::Opacity => self.opacity_map.as_ref(),
            Slot::Emissive => self.emissive_map.as_ref(),
            _ if self.unlit => None,
            Slot::Roughness => self.roughness_map.as_ref(),
            Slot::Specular => self.specular_map.as_ref(),
            Slot::Occlusion => self.occlusion_map.as_ref(),
            Slot::Normal => self.normal_map.as_ref(),
            _ => None,
        }
    }

    /// Whether an enabled map is read on this [uv set](Map::uv_set).
    pub fn reads_uv_set(&self, set: u32) -> bool {
        let mut maps = Self::SLOTS.into_iter().filter_map(|slot| self.map(slot));
        maps.any(|map| map.enabled && map.uv_set == set)
    }
}
