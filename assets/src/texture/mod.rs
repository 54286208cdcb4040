//! A scene's textures and samplers.

mod container;
mod decode;
mod exr;
mod format;
mod image;
mod paint;
mod sampler;
mod view;
mod volume;

use texmath::glam::UVec3;
use texmath::{
    AnyTexture, Format, MipOptions, Texture1d, Texture2d, Texture2dArray, Texture3d, TextureCube,
    TextureCubeArray, TextureError, ViewDimension,
};

use self::format::filterable;

pub(crate) use self::container::Reading;
pub(crate) use self::decode::{Encoded, texels};
pub(crate) use self::format::{channels, check_format};
pub(crate) use self::image::{Heights, Image};
pub(crate) use self::paint::paint;
pub(crate) use self::sampler::SamplerEntry;
pub(crate) use self::view::View;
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
    /// Layers of images.
    D2Array(Texture2dArray),
    /// Layers of cubes.
    CubeArray(TextureCubeArray),
}

/// Evaluates `$body` with `$inner` as the texture in its own type.
macro_rules! any_dimension {
    ($texture:expr, |$inner:ident| $body:expr) => {
        match $texture {
            Texture::D1($inner) => $body,
            Texture::D2($inner) => $body,
            Texture::D3($inner) => $body,
            Texture::Cube($inner) => $body,
            Texture::D2Array($inner) => $body,
            Texture::CubeArray($inner) => $body,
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
            (ViewDimension::D2Array, UVec3 { x, y, z }) => Texture2dArray::$new(x, y, z, $($argument),*).map(Texture::D2Array),
            (ViewDimension::CubeArray, UVec3 { x, z, .. }) => TextureCubeArray::$new(x, z / 6, $($argument),*).map(Texture::CubeArray),
        }
    };
}

macro_rules! conversions {
    ($($Variant:ident($Typed:ty)),*) => {
        impl From<AnyTexture> for Texture {
            fn from(texture: AnyTexture) -> Self {
                match texture.dimension() {
                    $(ViewDimension::$Variant => Self::$Variant(texture.try_into().expect("it is of this dimension")),)*
                }
            }
        }

        $(conversions!(@typed $Variant($Typed));)*
    };
    (@typed $Variant:ident($Typed:ty)) => {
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
    };
}

conversions!(
    D1(Texture1d),
    D2(Texture2d),
    D3(Texture3d),
    Cube(TextureCube),
    D2Array(Texture2dArray),
    CubeArray(TextureCubeArray)
);

impl Texture {
    /// One black texel, to fill a binding that is never read.
    pub fn blank(dimension: ViewDimension) -> Self {
        let slices = if dimension.is_cube() { 6 } else { 1 };
        let zeros = &[0; 6][..slices as usize];
        Self::from_levels(dimension, UVec3::new(1, 1, slices), Format::R8, &[zeros])
            .expect("a texel is one byte")
    }

    /// A texture from the bytes of each level. `size` is that of the first, where each cube has six slices.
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
            Self::D2Array(_) => ViewDimension::D2Array,
            Self::CubeArray(_) => ViewDimension::CubeArray,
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

    /// This texture with every mip level that it lacks. A compressed one stays as it is.
    #[must_use]
    pub fn with_mipmaps(self) -> Self {
        self.with_mipmaps_by(MipOptions::default())
    }

    /// [`with_mipmaps`](Self::with_mipmaps) with `options`. Any but the default decode a compressed
    /// texture that lacks levels.
    #[must_use]
    pub fn with_mipmaps_by(self, options: MipOptions) -> Self {
        let size = self.level_extent(self.level_count() - 1);
        let is_whole =
            size.x.max(size.y) == 1 && (size.z == 1 || self.dimension() != ViewDimension::D3);
        if self.format().is_compressed() && (is_whole || options == MipOptions::default()) {
            return self;
        }
        let texture = if self.format().is_compressed() { self.decoded() } else { self };
        any_dimension!(texture, |texture| texture.with_mipmaps_by(options).into())
    }

    /// This texture, or if it is compressed, its texels in a format that WebGPU can always filter.
    #[must_use]
    pub fn decoded(&self) -> Self {
        match self.format() {
            format if format.is_compressed() => {
                self.to_format(filterable(format)).expect("scenes take only textures that fit so")
            }
            _ => self.clone(),
        }
    }

    /// The same colours in another format.
    pub fn to_format(&self, format: Format) -> Result<Self, TextureError> {
        any_dimension!(self, |texture| texture.to_format(format).map(Self::from))
    }

    fn reinterpret(&self, format: Format) -> Result<Self, TextureError> {
        any_dimension!(self, |texture| texture.reinterpret(format).map(Self::from))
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
    #[serde(rename = "2d-array")]
    D2Array,
    #[serde(rename = "cube-array")]
    CubeArray,
}

pub(crate) fn dimension_name(dimension: ViewDimension) -> &'static str {
    match dimension {
        ViewDimension::D1 => "1d",
        ViewDimension::D2 => "2d",
        ViewDimension::D3 => "3d",
        ViewDimension::Cube => "cube",
        ViewDimension::D2Array => "2d-array",
        ViewDimension::CubeArray => "cube-array",
    }
}

impl From<&Texture> for AnyTexture {
    fn from(texture: &Texture) -> Self {
        any_dimension!(texture, |texture| texture.into())
    }
}
