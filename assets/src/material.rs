//! Materials: data for a few shaders, which each renderer has in its own language.
//! Colours are linear.

use serde::Deserialize;
use texmath::glam::{Vec2, Vec3};

use crate::file::model::one;

/// How a mesh, or the sky, is shaded.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Material {
    /// A lit surface.
    Surface(Box<Surface>),
    /// The glow of air around a planet.
    Atmosphere(Atmosphere),
    /// A picture of all directions, behind everything else.
    Panorama(Panorama),
}

/// When a material is drawn, and what it does to the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// First. It hides what is farther away.
    Opaque,
    /// At the far plane, wherever nothing opaque was drawn.
    Sky,
    /// Last, from back to front, by its alpha. It stores no depth.
    Blended,
}

/// Which sides of triangles are drawn. The front is counter-clockwise as seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Faces {
    /// The clockwise ones.
    Back,
    /// The counter-clockwise ones.
    Front,
}

impl Material {
    /// When it is drawn.
    pub fn layer(&self) -> Layer {
        match self {
            Self::Surface(surface) if surface.is_translucent() => Layer::Blended,
            Self::Surface(_) => Layer::Opaque,
            Self::Atmosphere(_) => Layer::Blended,
            Self::Panorama(_) => Layer::Sky,
        }
    }

    /// Which sides are drawn, under a transform that does or does not mirror.
    pub(crate) fn faces(&self, is_mirrored: bool) -> Faces {
        if matches!(self, Self::Atmosphere(_)) == is_mirrored { Faces::Front } else { Faces::Back }
    }

    /// The name of the light that is its sun, if it has one.
    pub fn sun(&self) -> Option<&str> {
        match self {
            Self::Surface(surface) => Some(&surface.daylight.as_ref()?.light),
            Self::Atmosphere(atmosphere) => Some(&atmosphere.light),
            Self::Panorama(_) => None,
        }
    }

    /// Its map in `slot`, if it has one.
    pub fn map(&self, slot: Slot) -> Option<&Map> {
        match (self, slot) {
            (Self::Panorama(panorama), Slot::Color) => Some(&panorama.map),
            (Self::Surface(surface), _) => match slot {
                Slot::Color => surface.color_map.as_ref(),
                Slot::Opacity => surface.opacity_map.as_ref(),
                Slot::Specular => surface.specular_map.as_ref(),
                Slot::Normal => surface.normal_map.as_ref(),
                Slot::Height => Some(&surface.displacement.as_ref()?.map),
                Slot::Night => surface.daylight.as_ref()?.night_map.as_ref(),
                Slot::Shadow => surface.daylight.as_ref()?.shadow_map.as_ref(),
            },
            _ => None,
        }
    }
}

/// What a map is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is described at its field")]
pub enum Slot {
    Color,
    Opacity,
    Specular,
    Normal,
    Height,
    Night,
    Shadow,
}

impl Slot {
    /// Every slot, in the order of their declaration.
    pub const ALL: [Self; 7] = [
        Self::Color,
        Self::Opacity,
        Self::Specular,
        Self::Normal,
        Self::Height,
        Self::Night,
        Self::Shadow,
    ];

    /// Its name in lower case.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// A texture, as one material reads it. [`Scene::bind`](crate::Scene::bind) looks up the names.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// The texture's name.
    pub texture: String,
    /// The sampler's name. Without one it is trilinear and repeats.
    pub sampler: Option<String>,
    /// What uv is multiplied by.
    #[serde(default = "unscaled")]
    pub scale: Vec2,
}

fn unscaled() -> Vec2 {
    Vec2::ONE
}

/// Phong's model, with a map for any of its terms.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Surface {
    /// The ambient and diffuse colour.
    pub color: Vec3,
    /// Multiplies the colour.
    pub color_map: Option<Map>,
    /// From 0, clear, to 1.
    pub opacity: f32,
    /// Its first channel multiplies the opacity.
    pub opacity_map: Option<Map>,
    /// The colour of highlights.
    pub specular: Vec3,
    /// Its first channel multiplies the highlight.
    pub specular_map: Option<Map>,
    /// Phong's exponent.
    pub shininess: f32,
    /// Normals in tangent space, green up.
    pub normal_map: Option<Map>,
    /// Moves vertices along their normals.
    pub displacement: Option<Displacement>,
    /// Gives it a day side and a night side.
    pub daylight: Option<Daylight>,
    /// The mesh is a sphere and the maps are equirectangular. The mip level then comes from distance
    /// along the ground, and does not rise toward the poles.
    pub spherical: bool,
}

impl Default for Surface {
    fn default() -> Self {
        Self {
            color: Vec3::ONE,
            color_map: None,
            opacity: 1.0,
            opacity_map: None,
            specular: Vec3::ZERO,
            specular_map: None,
            shininess: 32.0,
            normal_map: None,
            displacement: None,
            daylight: None,
            spherical: false,
        }
    }
}

impl Surface {
    fn is_translucent(&self) -> bool {
        self.opacity < 1.0 || self.opacity_map.is_some() || self.fades_at_night()
    }

    /// Whether the day weight multiplies its opacity.
    pub fn fades_at_night(&self) -> bool {
        self.daylight.as_ref().is_some_and(|daylight| daylight.fade_at_night)
    }

    /// Whether it has highlights at all.
    pub fn is_shiny(&self) -> bool {
        self.specular != Vec3::ZERO
    }
}

/// A height map that the vertex stage reads.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Displacement {
    /// Its first channel is the height.
    pub map: Map,
    /// How far a height of 1 moves a vertex, in object space.
    pub height_scale: f32,
    /// The mip level to read: one whose texels are about as far apart as the vertices.
    #[serde(default)]
    pub level: f32,
}

/// What the sun does to a planet.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Daylight {
    /// The name of the directional light that is the sun.
    pub light: String,
    /// The N·L at which day is full. At 0 it is night.
    pub twilight: f32,
    /// What glows at night.
    pub night_map: Option<Map>,
    /// Multiplies that glow.
    #[serde(default = "one")]
    pub night_intensity: f32,
    /// Its first channel is the cloud that shades the ground from the sun.
    pub shadow_map: Option<Map>,
    /// How much of the sunlight full cloud takes away.
    #[serde(default = "one")]
    pub shadow_strength: f32,
    /// How far toward a low sun, in u and in v, the cloud is looked for.
    #[serde(default)]
    pub shadow_offset: Vec2,
    /// The colour that sunlit air adds at the limb.
    #[serde(default)]
    pub haze: Vec3,
    /// Whether the day weight multiplies the opacity, as for clouds.
    #[serde(default)]
    pub fade_at_night: bool,
}

/// A glow on the inside of a sphere, which shows around the planet within it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Atmosphere {
    /// The name of the directional light that is the sun.
    pub light: String,
    /// The colour of the glow.
    pub color: Vec3,
    /// The depth, as a share of the sphere's radius, at which the glow is full.
    pub thickness: f32,
}

/// An equirectangular picture, looked up by each pixel's view direction.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Panorama {
    /// The picture, as seen from inside.
    pub map: Map,
    /// Multiplies it.
    #[serde(default = "one")]
    pub intensity: f32,
}
