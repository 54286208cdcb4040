//! A scene's textures and samplers.

mod decode;
mod exr;
mod format;
mod image;
mod paint;
mod sampler;
mod volume;

use texmath::glam::UVec3;
use texmath::{Format, Texture1d, Texture2d, Texture3d, TextureCube, TextureError, ViewDimension};

pub(crate) use self::decode::{Encoded, texels};
pub(crate) use self::format::{channels, check_format};
pub(crate) use self::image::{Heights, Image};
pub(crate) use self::paint::paint;
pub(crate) use self::sampler::SamplerEntry;
pub(crate) use self::volume::Volume;

/// A texture of any dimension.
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
macro_rules! any_dimension {
    ($texture:expr, |$inner:ident| $body:expr) => {
        match $texture {
            Texture::D1($inner) => $body,
            Texture::D2($inner) => $body,
            Texture::D3($inner) => $body,
            Texture::Cube($inner) => $body,
        }
    };
}

/// Calls the constructor `$new` of the texture type for `$dimension`, with the sides that it takes.
macro_rules! construct {
    ($dimension:expr, $size:expr, $new:ident($($argument:expr),*)) => {
        match ($dimension, $size) {
            (ViewDimension::D1, UVec3 { x, .. }) => Texture1d::$new(x, $($argument),*).map(Texture::D1),
            (ViewDimension::D2, UVec3 { x, y, .. }) => Texture2d::$new(x, y, $($argument),*).map(Texture::D2),
            (ViewDimension::D3, UVec3 { x, y, z }) => Texture3d::$new(x, y, z, $($argument),*).map(Texture::D3),
            (ViewDimension::Cube, UVec3 { x, .. }) => TextureCube::$new(x, $($argument),*).map(Texture::Cube),
        }
    };
}

macro_rules! conversions {
    ($($Variant:ident($Typed:ty)),*) => {$(
        impl From<$Typed> for Texture {
            fn from(texture: $Typed) -> Self {
                Self::$Variant(texture)
            }
        }

        impl<'a> TryFrom<&'a Texture> for &'a $Typed {
            /// The dimension that it has.
            type Error = ViewDimension;

            fn try_from(texture: &'a Texture) -> Result<Self, ViewDimension> {
                if let Texture::$Variant(typed) = texture { Ok(typed) } else { Err(texture.dimension()) }
            }
        }
    )*};
}

conversions!(D1(Texture1d), D2(Texture2d), D3(Texture3d), Cube(TextureCube));

impl Texture {
    /// One black texel, to fill a binding that is never read.
    pub fn blank(dimension: ViewDimension) -> Self {
        let slices = if dimension == ViewDimension::Cube { 6 } else { 1 };
        let texels = &[0; 6][..slices as usize];
        Self::from_levels(dimension, UVec3::new(1, 1, slices), Format::R8, &[texels])
            .expect("a texel is one byte")
    }

    /// A texture from the bytes of each level. `size` is that of the first, with a cube's depth 6.
    pub fn from_levels(
        dimension: ViewDimension,
        size: UVec3,
        format: Format,
        levels: &[&[u8]],
    ) -> Result<Self, TextureError> {
        construct!(dimension, size, from_levels(format, levels))
    }

    pub(crate) fn from_linear(
        dimension: ViewDimension,
        size: UVec3,
        format: Format,
        values: &[f32],
    ) -> Result<Self, TextureError> {
        construct!(dimension, size, from_linear(format, values))
    }

    /// Its dimension.
    pub fn dimension(&self) -> ViewDimension {
        match self {
            Self::D1(_) => ViewDimension::D1,
            Self::D2(_) => ViewDimension::D2,
            Self::D3(_) => ViewDimension::D3,
            Self::Cube(_) => ViewDimension::Cube,
        }
    }

    /// The format of its texels.
    pub fn format(&self) -> Format {
        any_dimension!(self, |texture| texture.format())
    }

    /// The number of mip levels.
    pub fn level_count(&self) -> u32 {
        any_dimension!(self, |texture| texture.level_count())
    }

    /// The width, height and number of slices of a level. Panics if there is no such level.
    pub fn level_extent(&self, level: u32) -> UVec3 {
        any_dimension!(self, |texture| texture.level_extent(level))
    }

    /// A level as tightly packed rows, slice after slice. Panics if there is no such level.
    pub fn level_bytes(&self, level: u32) -> Vec<u8> {
        any_dimension!(self, |texture| texture.level_bytes(level))
    }

    /// The address of the inner texture, which identifies it for as long as it is borrowed.
    pub fn address(&self) -> usize {
        any_dimension!(self, |texture| std::ptr::from_ref(texture).addr())
    }

    /// This texture with every mip level that it lacks.
    #[must_use]
    pub fn with_mipmaps(self) -> Self {
        any_dimension!(self, |texture| texture.with_mipmaps().into())
    }
}

/// A dimension as a file names it.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(remote = "ViewDimension")]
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

pub(crate) fn dimension_name(dimension: ViewDimension) -> &'static str {
    match dimension {
        ViewDimension::D1 => "1d",
        ViewDimension::D2 => "2d",
        ViewDimension::D3 => "3d",
        ViewDimension::Cube => "cube",
    }
}

impl From<&Texture> for texmath::AnyTexture {
    fn from(texture: &Texture) -> Self {
        any_dimension!(texture, |texture| texture.into())
    }
}
