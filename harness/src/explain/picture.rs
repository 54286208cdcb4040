//! One stage of every pixel, as a picture.

use assets::DrawList;
use cpuraster::replay::{Precision, Replay};
use gpurender::{Gpu, GpuError, Renderer};
use texmath::glam::{UVec2, Vec3, Vec4};
use texmath::lanes::SimdLevel;

use crate::Shot;
use crate::picture::{Encoding, PictureError};

/// What a [`StagePicture`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// The depth that is stored, from 0 to 1.
    Depth,
    /// The mesh's uv, before any map's scale.
    Uv,
    /// The normal that is lit, in the world, after any normal map.
    Normal,
}

impl Quantity {
    /// What the materials call it.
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
pub struct StagePicture {
    quantity: Quantity,
    size: UVec2,
    /// Row by row: 0 where the material has no such value, and NaN where there is no surface.
    pub values: Vec<Vec4>,
}

impl StagePicture {
    /// As the CPU has it.
    pub fn on_cpu(shot: &Shot, quantity: Quantity, simd: SimdLevel) -> Self {
        let list = surfaces(shot);
        let shaders = shot.shaders(&list);
        let replay = Replay { pass: &shaders.pass(), precision: &Precision::default(), simd };
        Self { quantity, size: shot.size(), values: replay.picture(shot.size(), quantity.name()) }
    }

    /// As `gpu` has it.
    pub fn on_gpu(shot: &Shot, quantity: Quantity, gpu: &Gpu) -> Result<Self, GpuError> {
        let mut renderer = Renderer::new(gpu, shot.scene(), shot.size())?;
        let values = renderer.picture(&surfaces(shot), quantity.name())?;
        Ok(Self { quantity, size: shot.size(), values })
    }

    /// The bytes of a file. An EXR has the values themselves, and an alpha of 0 where there is no
    /// surface. A PNG is for the eye, and is black there.
    pub fn encode(&self, encoding: Encoding) -> Result<Vec<u8>, PictureError> {
        let depths = self.values.iter().map(|value| value.x);
        let nearest = depths.clone().fold(f32::INFINITY, f32::min);
        let range = (depths.fold(0.0, f32::max) - nearest).max(f32::MIN_POSITIVE);
        let color = |value: &Vec4| match (self.quantity, encoding) {
            _ if value.is_nan() => None,
            (Quantity::Depth, Encoding::Exr) => Some(Vec3::splat(value.x)),
            (_, Encoding::Exr) => Some(value.truncate()),
            // The farthest is still brighter than nothing.
            (Quantity::Depth, _) => Some(Vec3::splat(1.0 - 0.875 * (value.x - nearest) / range)),
            (Quantity::Uv, _) => Some(value.truncate().fract_gl()),
            (Quantity::Normal, _) => Some(value.truncate() * 0.5 + 0.5),
        };
        let colors = self.values.iter().map(color);
        match encoding {
            Encoding::Exr => {
                let floats =
                    colors.map(|color| color.map_or(Vec4::ZERO, |color| color.extend(1.0)));
                encoding.encode_bytes(self.size, bytemuck::cast_slice(&floats.collect::<Vec<_>>()))
            }
            Encoding::Png => {
                let codes = colors.flat_map(|color| {
                    color
                        .unwrap_or_default()
                        .extend(1.0)
                        .to_array()
                        .map(|part| (part * 255.0).round() as u8)
                });
                encoding.encode_bytes(self.size, &codes.collect::<Vec<_>>())
            }
        }
    }
}

fn surfaces(shot: &Shot) -> DrawList {
    let mut list = shot.draw_list();
    list.draws.retain(|draw| draw.state.depth_write);
    list
}
