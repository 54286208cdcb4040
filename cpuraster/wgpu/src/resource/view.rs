//! Some levels and layers of a texture.

use std::ops::Range;
use std::sync::Arc;

use texmath::glam::UVec3;
use texmath::{AnyTexture, Format, Region, ViewDimension};

use super::cache::{Cache, Selection};
use super::heap::OutOfMemory;
use super::memory::Span;
use super::texture::Texture;

/// Some levels and layers of a texture, in its format or in that of the other colour space.
#[derive(Clone, Debug)]
pub struct View {
    texture: Arc<Texture>,
    cache: Arc<Cache>,
}

impl View {
    pub fn new(
        texture: &Arc<Texture>,
        format: Format,
        dimension: ViewDimension,
        levels: Range<u32>,
        layers: Range<u32>,
    ) -> Self {
        let extent = texture.extent;
        // Shaders read the samples as layers.
        let dimension = if extent.samples > 1 { ViewDimension::D2Array } else { dimension };
        let slices = if extent.is_3d {
            0..extent.of_level(levels.start).z
        } else {
            layers.start * extent.samples..layers.end * extent.samples
        };
        let cache = texture.caches.get(Selection { format, dimension, levels, slices });
        Self { texture: texture.clone(), cache }
    }

    /// One slice of a 3D view, to draw in.
    pub fn depth_slice(&self, z: u32) -> Self {
        let slices = z..z + 1;
        let selection =
            Selection { dimension: ViewDimension::D2, slices, ..self.cache.selection.clone() };
        Self { texture: self.texture.clone(), cache: self.texture.caches.get(selection) }
    }

    pub fn format(&self) -> Format {
        self.cache.selection.format
    }

    /// What a shader reads. A handle that is kept makes the next update copy every texel.
    pub fn sampled(&self) -> Result<AnyTexture, OutOfMemory> {
        self.texture.sampled(&self.cache)
    }

    /// The size of its first level, which is the only one of a view that is written.
    pub fn size(&self) -> UVec3 {
        self.first_level().size
    }

    /// The bytes of that level.
    pub fn span(&self) -> Span {
        self.texture.span(self.first_level())
    }

    /// Must follow each write to those bytes.
    pub fn mark_written(&self) {
        self.texture.mark_written(self.first_level());
    }

    fn first_level(&self) -> Region {
        self.texture.selected(&self.cache.selection, self.cache.selection.levels.start)
    }
}
