//! The material with no lighting.

use texmath::glam::Vec3;
use texmath::shading::Combine;

use super::{Map, Raster, Show};

table! {
    /// A colour, times the mesh's colours, under a texture.
    pub struct Unlit {
        /// Multiplies the mesh's colours.
        color: Vec3 = Vec3::ONE,
        /// From 0, clear, to 1.
        opacity: f32 = 1.0,
        /// A 1D or 2D texture.
        color_map: Option<Map> = None,
        /// How the colour map is put on.
        combine: Combine = Combine::Modulate,
        /// How uv and the mesh's colours vary across a primitive.
        interpolation: Interpolation = Interpolation::Perspective,
        /// Whether the mesh's second u is the footprint in texels, and so chooses the mip level.
        footprint_from_mesh: bool = false,
        /// Reads the map as if the frame were this many pixels high. With 0, it has its real pixels.
        pixels: u32 = 0,
        /// What it puts in the frame.
        show: Show = Show::Color,
        /// How its primitives are drawn.
        raster: Raster = Raster::default(),
    }
}

choice! {
    /// How a value varies between vertices.
    pub enum Interpolation {
        /// Linearly on the surface.
        Perspective,
        /// Linearly on the screen.
        Affine,
        /// Not at all: a primitive has the colour of its first vertex. This leaves uv in perspective.
        Flat,
    }
}

impl Unlit {
    /// The side of one of its [`pixels`](Self::pixels) in those of a frame of this `height`.
    pub fn cell_side(&self, height: u32) -> Option<f32> {
        (self.pixels > 0).then(|| (height as f32 / self.pixels as f32).round().max(1.0))
    }
}
