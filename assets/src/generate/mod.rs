//! Textures that are computed. Each is the same bytes on every machine, and has one level.

mod noise;
mod normals;
mod stars;

use texmath::formulas::color::pack_srgba8;
use texmath::glam::Vec3;
use texmath::{Format, Texture2d};

pub use self::normals::normals;
pub use self::stars::stars;

/// A board of `squares` squares a side, with the first of the linear `colors` at the top left.
pub fn checker(size: u32, squares: u32, colors: [Vec3; 2]) -> Texture2d {
    let pixels = colors.map(|color| pack_srgba8::<f32>(color.extend(1.0).into()).0);
    let square = |texel: u32| texel * squares / size;
    let texels = (0..size * size)
        .map(|index| pixels[(square(index % size) + square(index / size)) as usize % 2]);
    from_pixels(size, Format::Rgba8Srgb, &texels.collect::<Vec<_>>())
}

/// A texture of packed four-byte pixels, whose size has been checked.
fn from_pixels(width: u32, format: Format, pixels: &[i32]) -> Texture2d {
    let height = (pixels.len() / width as usize) as u32;
    Texture2d::new(width, height, format, bytemuck::cast_slice(pixels))
        .expect("the size is in range")
}
