//! What becomes of a material's primitives and fragments, whatever their colour.

use texmath::raster::{Blend, Compare, Cull};

use crate::mesh::Mode;

table! {
    /// How primitives are drawn.
    #[derive(Copy)]
    pub struct Raster {
        /// Which parts of a mesh are drawn.
        mode: Mode = Mode::Fill,
        /// Which side is not drawn.
        cull: Cull = Cull::Back,
        /// When a fragment passes the depth test.
        depth_compare: Compare = Compare::Less,
        /// Whether depth is stored. By default it is, unless the material blends.
        depth_write: Option<bool> = None,
        /// By default the material blends if it has an opacity below 1 or an opacity map.
        blend: Option<Blend> = None,
        /// The shader rounds depth down to this many bits, from 1 to 24. With 0 it leaves depth alone.
        depth_bits: u32 = 0,
        /// Fragments with less alpha than this are discarded.
        alpha_cutoff: f32 = 0.0,
    }
}

impl Raster {
    /// How many depths there are, if the shader rounds them. A power of two keeps that exact.
    pub fn depth_steps(&self) -> Option<f32> {
        (self.depth_bits > 0).then(|| (1_u32 << self.depth_bits) as f32)
    }
}

/// When a material is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    /// First.
    Opaque,
    /// At the far plane, wherever nothing opaque was drawn.
    Sky,
    /// Last, from back to front.
    Blended,
}
