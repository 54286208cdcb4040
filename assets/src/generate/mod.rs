//! Textures that are computed. Each is the same bytes on every machine.

mod label;
mod landscape;
mod masonry;
mod noise;
mod normals;
mod room_light;
mod simple;
mod stars;

use texmath::{Format, Texture2d, ViewDimension};

pub use self::label::Label;
pub use self::landscape::Landscape;
pub use self::masonry::{Bricks, Cobbles};
pub use self::noise::Noise;
pub use self::normals::Normals;
pub use self::room_light::RoomLight;
pub use self::simple::{Checker, Pyramid, Texels};
pub use self::stars::Stars;
use crate::Texture;
use crate::error::LoadError;

/// The longest side of a computed 2D texture.
const MAX_SIDE: u32 = 8192;

/// A table of a scene file that describes a texture.
pub trait Generator {
    fn check(&self) -> Result<(), LoadError>;

    /// The texture of a checked table. Mip levels that it lacks are added later.
    fn build(&self) -> Texture;

    fn dimension(&self) -> ViewDimension {
        ViewDimension::D2
    }
}

/// A texture of packed four-byte pixels, whose size has been checked.
fn from_pixels(width: u32, format: Format, pixels: &[i32]) -> Texture {
    let height = (pixels.len() / width as usize) as u32;
    Texture2d::new(width, height, format, bytemuck::cast_slice(pixels))
        .expect("the size was checked")
        .into()
}

/// WGSL's `smoothstep`. The ends may be in either order.
fn smoothstep(start: f32, end: f32, x: f32) -> f32 {
    let t = ((x - start) / (end - start)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
