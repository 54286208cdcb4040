//! The lit material.

use texmath::glam::{Vec2, Vec3};
use texmath::shading::Combine;

use super::{Map, Raster, Show, Slot};

table! {
    /// Phong's model, with a map for any of its terms.
    pub struct Surface {
        /// The colour under ambient and diffuse light.
        color: Vec3 = Vec3::ONE,
        /// Whether the mesh's colours multiply the colour and the opacity.
        vertex_colors: bool = false,
        /// Is put on the lit colour, as `combine` says.
        color_map: Option<Map> = None,
        /// How the colour map is put on.
        combine: Combine = Combine::Modulate,
        /// From 0, clear, to 1.
        opacity: f32 = 1.0,
        /// Its first channel multiplies the opacity.
        opacity_map: Option<Map> = None,
        /// Multiplies the ambient term.
        ambient: f32 = 1.0,
        /// Multiplies the diffuse term.
        diffuse: f32 = 1.0,
        /// The colour of highlights.
        specular: Vec3 = Vec3::ZERO,
        /// Its first channel multiplies the highlight.
        specular_map: Option<Map> = None,
        /// Phong's exponent.
        shininess: f32 = 32.0,
        /// Whether the highlight is added after the colour map, and so is not tinted by it.
        separate_specular: bool = true,
        /// The names of the lights that shine on it. By default all do.
        lights: Option<Vec<String>> = None,
        /// Baked light, on the mesh's second uv set. It adds to the diffuse term.
        light_map: Option<Map> = None,
        /// Where the lights are evaluated.
        shading: Shading = Shading::Phong,
        /// Normals in tangent space, green up.
        normal_map: Option<Map> = None,
        /// How the normal map meets the lights.
        frame: TangentFrame = TangentFrame::Vertex,
        /// Moves vertices along their normals.
        displacement: Option<Displacement> = None,
        /// Gives it a day side and a night side.
        daylight: Option<Daylight> = None,
        /// The mesh is a sphere and the maps are equirectangular. The mip level then comes from
        /// distance along the ground, and does not rise toward the poles.
        spherical: bool = false,
        /// What it puts in the frame.
        show: Show = Show::Color,
        /// How its primitives are drawn.
        raster: Raster = Raster::default(),
    }
}

choice! {
    /// Where lights are evaluated.
    pub enum Shading {
        /// Once for each triangle, at its centre and with its own normal.
        Flat,
        /// At each vertex, with the colours interpolated.
        Gouraud,
        /// At each fragment, with the normal interpolated.
        Phong,
    }
}

choice! {
    /// How a normal map meets the lights.
    pub enum TangentFrame {
        /// The normal goes to the world, by the mesh's tangents.
        Vertex,
        /// The normal goes to the world, by the derivatives of position and uv.
        Derivative,
        /// The light and view vectors go to tangent space, by the mesh's tangents.
        TangentSpace,
    }
}

table! {
    /// A height map that the vertex stage reads.
    pub struct Displacement {
        /// Its first channel is the height.
        map: Map = Map::default(),
        /// How far a height of 1 moves a vertex, in object space.
        height_scale: f32 = 1.0,
        /// The mip level to read: one whose texels are about as far apart as the vertices.
        level: f32 = 0.0,
    }
}

table! {
    /// What the sun does to a planet.
    pub struct Daylight {
        /// The name of the directional light that is the sun.
        light: String = String::new(),
        /// The N·L at which day is full. At 0 it is night.
        twilight: f32 = 0.2,
        /// What glows at night.
        night_map: Option<Map> = None,
        /// Multiplies that glow.
        night_intensity: f32 = 1.0,
        /// Its first channel is the cloud that shades the ground from the sun.
        shadow_map: Option<Map> = None,
        /// How much of the sunlight full cloud takes away.
        shadow_strength: f32 = 1.0,
        /// How far toward a low sun, in u and in v, the cloud is looked for.
        shadow_offset: Vec2 = Vec2::ZERO,
        /// The colour that sunlit air adds at the limb.
        haze: Vec3 = Vec3::ZERO,
        /// Whether the day weight multiplies the opacity, as for clouds.
        fade_at_night: bool = false,
    }
}

impl Surface {
    /// Whether the day weight multiplies its opacity.
    #[inline]
    pub fn fades_at_night(&self) -> bool {
        self.daylight.as_ref().is_some_and(|daylight| daylight.fade_at_night)
    }

    /// Whether it has highlights at all.
    #[inline]
    pub fn is_shiny(&self) -> bool {
        self.specular != Vec3::ZERO
    }

    pub(crate) fn map(&self, slot: Slot) -> Option<&Map> {
        match slot {
            Slot::Color => self.color_map.as_ref(),
            Slot::Opacity => self.opacity_map.as_ref(),
            Slot::Specular => self.specular_map.as_ref(),
            Slot::Normal => self.normal_map.as_ref(),
            Slot::Height => Some(&self.displacement.as_ref()?.map),
            Slot::Night => self.daylight.as_ref()?.night_map.as_ref(),
            Slot::Shadow => self.daylight.as_ref()?.shadow_map.as_ref(),
            Slot::Light => self.light_map.as_ref(),
            _ => None,
        }
    }
}
