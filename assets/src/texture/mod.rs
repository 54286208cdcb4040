//! A scene's textures and samplers.

mod decode;
mod format;
mod image;
mod paint;
mod sampler;
mod volume;

use texmath::glam::UVec3;
use texmath::{Format, Shape, Texture1d, Texture2d, Texture3d, TextureCube, TextureError};

pub(crate) use self::decode::{Encoded, texels};
pub(crate) use self::format::{channels, check_format};
pub(crate) use self::image::{Heights, Image};
pub(crate) use self::paint::paint;
pub(crate) use self::sampler::SamplerEntry;
pub(crate) use self::volume::Volume;

/// A texture of any shape.
#[derive(Clone, Debug, PartialEq)]
pub enum Texture {
    /// A row.
    D1(Texture1d),
    /// An image.
    D2(Texture2d),
    /// A volume.
    D3(Texture3d),
    /// Six faces.
    Cube(TextureCube),
}

/// Evaluates `$body` with `$inner` as the texture in its own type.
macro_rules! any_shape {
    ($texture:expr, |$inner:ident| $body:expr) => {
        match $texture {
            Texture::D1($inner) => $body,
            Texture::D2($inner) => $body,
            Texture::D3($inner) => $body,
            Texture::Cube($inner) => $body,
        }
    };
}

/// Calls the constructor `$new` of the texture type for `$shape`, with the sides that it takes.
macro_rules! construct {
    ($shape:expr, $size:expr, $new:ident($($argument:expr),*)) => {
        match ($shape, $size) {
            (Shape::D1, UVec3 { x, .. }) => Texture1d::$new(x, $($argument),*).map(Texture::D1),
            (Shape::D2, UVec3 { x, y, .. }) => Texture2d::$new(x, y, $($argument),*).map(Texture::D2),
            (Shape::D3, UVec3 { x, y, z }) => Texture3d::$new(x, y, z, $($argument),*).map(Texture::D3),
            (Shape::Cube, UVec3 { x, .. }) => TextureCube::$new(x, $($argument),*).map(Texture::Cube),
        }
    };
}

macro_rules! conversions {
    ($($Shape:ident($Typed:ty)),*) => {$(
        impl From<$Typed> for Texture {
            fn from(texture: $Typed) -> Self {
                Self::$Shape(texture)
            }
        }

        impl<'a> TryFrom<&'a Texture> for &'a $Typed {
            /// The shape that it has.
            type Error = Shape;

            fn try_from(texture: &'a Texture) -> Result<Self, Shape> {
                if let Texture::$Shape(typed) = texture { Ok(typed) } else { Err(texture.shape()) }
            }
        }
    )*};
}

conversions!(D1(Texture1d), D2(Texture2d), D3(Texture3d), Cube(TextureCube));

impl Texture {
    /// One black texel, to fill a binding that is never read.
    pub fn blank(shape: Shape) -> Self {
        let slices = if shape == Shape::Cube { 6 } else { 1 };
        let texels = &[0; 6][..slices as usize];
        Self::from_levels(shape, UVec3::new(1, 1, slices), Format::R8, &[texels])
            .expect("a texel is one byte")
    }

    /// A texture from the bytes of each level. `size` is that of the first, with a cube's depth 6.
    pub fn from_levels(
        shape: Shape,
        size: UVec3,
        format: Format,
        levels: &[&[u8]],
    ) -> Result<Self, TextureError> {
        construct!(shape, size, from_levels(format, levels))
    }

    pub(crate) fn from_linear(
        shape: Shape,
        size: UVec3,
        format: Format,
        values: &[f32],
    ) -> Result<Self, TextureError> {
        construct!(shape, size, from_linear(format, values))
    }

    /// Its shape.
    pub fn shape(&self) -> Shape {
        match self {
            Self::D1(_) => Shape::D1,
            Self::D2(_) => Shape::D2,
            Self::D3(_) => Shape::D3,
            Self::Cube(_) => Shape::Cube,
        }
    }

    /// The format of its texels.
    pub fn format(&self) -> Format {
        any_shape!(self, |texture| texture.format())
    }

    /// The number of mip levels.
    pub fn level_count(&self) -> u32 {
        any_shape!(self, |texture| texture.level_count())
    }

    /// The width, height and number of slices of a level. Panics if there is no such level.
    pub fn level_extent(&self, level: u32) -> UVec3 {
        any_shape!(self, |texture| texture.level_extent(level))
    }

    /// A level as tightly packed rows, slice after slice. Panics if there is no such level.
    pub fn level_bytes(&self, level: u32) -> Vec<u8> {
        any_shape!(self, |texture| texture.level_bytes(level))
    }

    /// The address of the inner texture, which identifies it for as long as it is borrowed.
    pub fn address(&self) -> usize {
        any_shape!(self, |texture| std::ptr::from_ref(texture).addr())
    }

    /// This texture with every mip level that it lacks.
    #[must_use]
    pub fn with_mipmaps(self) -> Self {
        any_shape!(self, |texture| texture.with_mipmaps().into())
    }
}

/// A shape as a file names it.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(remote = "Shape")]
pub(crate) enum ShapeName {
    #[serde(rename = "1d")]
    D1,
    #[serde(rename = "2d")]
    D2,
    #[serde(rename = "3d")]
    D3,
    #[serde(rename = "cube")]
    Cube,
}

pub(crate) fn shape_name(shape: Shape) -> &'static str {
    match shape {
        Shape::D1 => "1d",
        Shape::D2 => "2d",
        Shape::D3 => "3d",
        Shape::Cube => "cube",
    }
}
