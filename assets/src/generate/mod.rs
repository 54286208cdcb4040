//! Textures that are computed. Each is the same bytes on every machine.

mod label;
mod landscape;
mod masonry;
mod noise;
mod normals;
mod room_light;
mod simple;
mod stars;

use rayon::prelude::*;
use texmath::glam::{UVec3, Vec3, Vec4, vec3};
use texmath::{Format, Shape, Texture2d};

pub use self::label::Label;
pub use self::landscape::Landscape;
pub use self::masonry::{Bricks, Cobbles};
pub use self::noise::{Noise, random};
pub use self::normals::Normals;
pub use self::room_light::RoomLight;
pub use self::simple::{Checker, Pyramid, Texels};
pub use self::stars::Stars;
use crate::Texture;
use crate::error::Problem;
use crate::texture::channels;

/// The longest side of a computed 2D texture.
const MAX_SIDE: u32 = 8192;

/// A table of a scene file that describes a texture.
pub trait Generator {
    fn check(&self) -> Result<(), Problem>;

    /// The texture of a checked table. Mip levels that it lacks are added later.
    fn build(&self) -> Texture;

    fn shape(&self) -> Shape {
        Shape::D2
    }
}

/// A texture with a linear `color` for the centre of each texel, from 0 to 1 on each axis.
/// The size and the format have been checked.
pub fn paint(
    shape: Shape,
    size: UVec3,
    format: Format,
    color: impl Fn(Vec3) -> Vec4 + Sync,
) -> Texture {
    let picked = channels(format).expect("the format was checked");
    let mut values = vec![0.0; size.element_product() as usize * picked.len()];
    values.par_chunks_mut(size.x as usize * picked.len()).zip(0..size.y * size.z).for_each(
        |(row, index)| {
            for (x, texel) in (0..).zip(row.chunks_exact_mut(picked.len())) {
                let color = color(
                    (UVec3::new(x, index % size.y, index / size.y).as_vec3() + 0.5)
                        / size.as_vec3(),
                );
                texel.iter_mut().zip(picked).for_each(|(value, &channel)| *value = color[channel]);
            }
        },
    );
    Texture::from_linear(shape, size, format, &values).expect("the size was checked")
}

/// A texture of packed four-byte pixels, whose size has been checked.
fn from_pixels(width: u32, format: Format, pixels: &[i32]) -> Texture {
    let height = (pixels.len() / width as usize) as u32;
    Texture2d::new(width, height, format, bytemuck::cast_slice(pixels))
        .expect("the size was checked")
        .into()
}

/// A bright linear colour, which goes from red through green and blue and back as `turn` goes to 1.
pub fn hue(turn: f32) -> Vec3 {
    let phase = (turn + vec3(0.0, 2.0, 1.0) / 3.0).fract_gl();
    let code = ((phase * 6.0 - 3.0).abs() - 1.0).clamp(Vec3::ZERO, Vec3::ONE) * 0.82 + 0.18;
    code * code
}

/// WGSL's `smoothstep`. The ends may be in either order.
fn smoothstep(start: f32, end: f32, x: f32) -> f32 {
    let t = ((x - start) / (end - start)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
