//! Materials: the parameters of a few shaders, whose formulas are in `docs/scene-files.md`.
//! Colours are linear.

mod check;
mod declared;
mod environment;
mod map;
mod pbr;
mod raster;
mod show;
mod surface;
mod unlit;
pub mod wgsl;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use texmath::raster::{Blend, Compare, Cull, State};

pub(crate) use self::declared::Declared;
pub use self::environment::{Atmosphere, Sky, Water};
pub use self::map::{Map, Slot, UvTransform};
pub use self::pbr::Pbr;
pub use self::raster::{Layer, Raster};
pub use self::show::Show;
pub use self::surface::{Daylight, Displacement, Shading, Surface, TangentFrame};
pub use self::unlit::{Interpolation, Unlit};
use self::wgsl::Wgsl;
use crate::mesh::MeshVariant;
pub use crate::mesh::Mode;

/// How a mesh, or the sky, is shaded.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Material {
    /// A lit surface.
    Surface(Box<Surface>),
    /// glTF's metallic-roughness surface.
    Pbr(Box<Pbr>),
    /// Colours and a texture, with no lighting.
    Unlit(Unlit),
    /// A rippling mirror of the sky.
    Water(Water),
    /// The glow of air around a planet.
    Atmosphere(Atmosphere),
    /// A picture of all directions, behind everything else.
    Sky(Sky),
    /// The user's own shader.
    Wgsl(Box<Wgsl>),
}

impl Material {
    /// How its primitives are drawn.
    pub fn raster(&self) -> Raster {
        match self {
            Self::Surface(surface) => surface.raster,
            Self::Pbr(pbr) => pbr.raster,
            Self::Unlit(unlit) => unlit.raster,
            Self::Water(water) => water.raster,
            Self::Wgsl(wgsl) => wgsl.raster(),
            Self::Atmosphere(_) => Raster { cull: Cull::Front, ..Raster::default() },
            Self::Sky(_) => Raster {
                depth_compare: Compare::LessEqual,
                depth_write: Some(false),
                ..Raster::default()
            },
        }
    }

    /// Its fixed-function state, with defaults for what the file leaves out.
    pub fn state(&self) -> State {
        let Raster { cull, depth_compare, depth_write, blend, .. } = self.raster();
        let is_translucent = match self {
            Self::Surface(surface) => {
                surface.opacity < 1.0
                    || self.map(Slot::Opacity).is_some()
                    || surface.fades_at_night()
            }
            Self::Pbr(pbr) => pbr.opacity < 1.0 || self.map(Slot::Opacity).is_some(),
            Self::Unlit(unlit) => unlit.opacity < 1.0,
            Self::Atmosphere(_) => true,
            Self::Water(_) | Self::Sky(_) | Self::Wgsl(_) => false,
        };
        let blend = blend.unwrap_or(if is_translucent { Blend::Alpha } else { Blend::Replace });
        State {
            cull,
            depth_compare,
            depth_write: depth_write.unwrap_or(blend == Blend::Replace),
            blend,
        }
    }

    /// When it is drawn.
    pub fn layer(&self) -> Layer {
        match (self, self.state().blend) {
            (Self::Sky(_), _) => Layer::Sky,
            (Self::Wgsl(wgsl), _) if wgsl.whole_frame => Layer::Sky,
            (_, Blend::Replace) => Layer::Opaque,
            (_, Blend::Alpha) => Layer::Blended,
        }
    }

    /// What it puts in the frame.
    pub fn show(&self) -> Show {
        match self {
            Self::Surface(surface) => surface.show,
            Self::Pbr(_) => Show::Color,
            Self::Unlit(unlit) => unlit.show,
            Self::Water(water) => water.show,
            Self::Atmosphere(_) | Self::Sky(_) | Self::Wgsl(_) => Show::Color,
        }
    }

    /// Its WGSL file, if it is one. Panics unless it is a material of a loaded scene.
    pub fn module(&self) -> Option<&Arc<wgsl::Module>> {
        let Self::Wgsl(wgsl) = self else { return None };
        Some(wgsl.loaded.as_ref().expect("a scene loads its shaders"))
    }

    /// Its map in `slot`, if it has one that is enabled.
    pub fn map(&self, slot: Slot) -> Option<&Map> {
        self.declared_map(slot).filter(|map| map.enabled)
    }

    /// This material, with vertex tangents in place of a derivative frame if it draws lines or points.
    /// Along a line the two derivatives are parallel, and a frame from them would be rounding noise.
    pub(crate) fn with_usable_tangents(mut self) -> Self {
        if let Self::Surface(surface) = &mut self
            && surface.raster.mode != Mode::Fill
            && surface.frame == TangentFrame::Derivative
        {
            surface.frame = TangentFrame::Vertex;
        }
        self
    }

    /// Whether its fragments need uv.
    pub fn reads_uv(&self) -> bool {
        let slots = [
            Slot::Color,
            Slot::Opacity,
            Slot::Specular,
            Slot::Normal,
            Slot::Night,
            Slot::Shadow,
            Slot::Noise,
        ];
        self.show() == Show::Uv || slots.into_iter().any(|slot| self.map(slot).is_some())
    }

    /// Whether its fragments need the mesh's tangents.
    pub fn reads_tangents(&self) -> bool {
        match self {
            Self::Surface(surface) if surface.frame != TangentFrame::Derivative => {
                self.map(Slot::Normal).or(self.map(Slot::Shadow)).is_some()
            }
            Self::Pbr(_) => self.map(Slot::Normal).is_some(),
            _ => matches!(self, Self::Water(_)),
        }
    }

    fn declared_map(&self, slot: Slot) -> Option<&Map> {
        match (self, slot) {
            (Self::Surface(surface), _) => surface.map(slot),
            (Self::Pbr(pbr), _) => pbr.map(slot),
            (Self::Unlit(unlit), Slot::Color) => unlit.color_map.as_ref(),
            (Self::Water(water), Slot::Noise) => water.noise_map.as_ref(),
            (Self::Water(water), Slot::Sky) => water.sky_map.as_ref(),
            (Self::Sky(sky), Slot::Color) => sky.color_map.as_ref(),
            (Self::Sky(sky), Slot::Sky) => sky.sky_map.as_ref(),
            _ => None,
        }
    }

    /// The name of the light that is its sun, if it has one.
    pub(crate) fn sun(&self) -> Option<&str> {
        match self {
            Self::Surface(surface) => Some(&surface.daylight.as_ref()?.light),
            Self::Atmosphere(atmosphere) => Some(&atmosphere.light),
            _ => None,
        }
    }

    pub(crate) fn takes_light(&self, name: &str) -> bool {
        let Self::Surface(surface) = self else { return matches!(self, Self::Pbr(_)) };
        surface.lights.as_ref().is_none_or(|names| names.iter().any(|listed| listed == name))
    }

    /// The variant of a mesh that it needs.
    pub(crate) fn mesh_variant(&self) -> MeshVariant {
        let is_faceted = match self {
            Self::Surface(surface) => surface.shading == Shading::Flat,
            Self::Unlit(unlit) => unlit.interpolation == Interpolation::Flat,
            _ => false,
        };
        MeshVariant { is_faceted, mode: self.raster().mode }
    }
}
