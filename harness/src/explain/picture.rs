//! One stage of every pixel, as a picture.

use assets::DrawList;
use gpurender::{Gpu, GpuError, Renderer};
use harness_judge::picture;
use texmath::glam::Vec4;
use texmath::lanes::SimdLevel;

use crate::render::Shot;

/// What a [`StagePicture`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// The depth that is stored, from 0 to 1.
    Depth,
    /// The mesh's uv, before any map's scale.
    Uv,
    /// The normal that is lit, in the world, after any normal map.
    Normal,
}

impl Quantity {
    /// The name that the materials give this value.
    fn name(self) -> Option<&'static str> {
        match self {
            Self::Depth => None,
            Self::Uv => Some("uv"),
            Self::Normal => Some("normal"),
        }
    }
}

/// One quantity at each pixel's centre, of the surface whose depth is stored there.
/// So skies and translucent layers are left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StagePicture {
    /// Row by row: 0 where the material has no such value, and NaN where there is no surface.
    pub values: Vec<Vec4>,
}

impl StagePicture {
    /// The values that the CPU computes.
    pub fn on_cpu(shot: &Shot, quantity: Quantity, simd: SimdLevel) -> Self {
        let list = surfaces(shot);
        let shaders = shot.shaders(&list);
        let values = picture(&shaders.pass(), shot.size(), quantity.name(), simd);
        Self { values: values.expect("a shot's shaders end, and can be recorded") }
    }

    /// The values that `gpu` computes.
    pub fn on_gpu(shot: &Shot, quantity: Quantity, gpu: &Gpu) -> Result<Self, GpuError> {
        let mut renderer = Renderer::new(gpu, shot.scene(), shot.size())?;
        let values = renderer.picture(&surfaces(shot), quantity.name())?;
        Ok(Self { values })
    }
}

fn surfaces(shot: &Shot) -> DrawList {
    let mut list = shot.draw_list();
    list.draws.retain(|draw| draw.state.depth_write);
    list
}
