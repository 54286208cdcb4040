//! Making textures, and checking what they are made from.

use alloc::vec::Vec;

use glam::UVec3;

use super::convert::convert;
use super::storage::Storage;
use super::{
    ColorSpace, Cube, CubeArray, D1, D2, D2Array, D3, Format, Texture, TextureError, ViewDimension,
};

macro_rules! constructors {
    ($D:ident, $order:literal, |$($side:ident),*| $size:expr) => {
        impl Texture<$D> {
            #[doc = concat!("A texture of one level, from tightly packed ", $order, ".")]
            pub fn new($($side: u32,)* format: Format, bytes: &[u8]) -> Result<Self, TextureError> {
                Self::from_levels($($side,)* format, &[bytes])
            }

            /// A texture of one level, from four bytes for each texel.
            pub fn from_rgba8(
                $($side: u32,)*
                bytes: &[u8],
                color_space: ColorSpace,
            ) -> Result<Self, TextureError> {
                let format = match color_space {
                    ColorSpace::Linear => Format::Rgba8,
                    ColorSpace::Srgb => Format::Rgba8Srgb,
                };
                Self::new($($side,)* format, bytes)
            }

            /// A texture of one level, from rows that start `bytes_per_row` apart, as a GPU's
            /// readback has them. The last row may lack its padding.
            pub fn from_padded_rows(
                $($side: u32,)*
                format: Format,
                bytes: &[u8],
                bytes_per_row: usize,
            ) -> Result<Self, TextureError> {
                from_padded_rows(ViewDimension::$D, format, $size, bytes, bytes_per_row)
                    .map(Self::from_storage)
            }

            /// A texture of one level, from a linear value for each channel, rounded to `format`.
            /// A finite value past the format's range becomes the nearest that it has.
            pub fn from_linear(
                $($side: u32,)*
                format: Format,
                values: &[f32],
            ) -> Result<Self, TextureError> {
                from_linear(ViewDimension::$D, format, $size, values).map(Self::from_storage)
            }

            /// A texture from the bytes of each level, largest first. Each side of a level is half
            /// of the last, rounded down, and at least 1. The chain may stop early.
            pub fn from_levels(
                $($side: u32,)*
                format: Format,
                levels: &[&[u8]],
            ) -> Result<Self, TextureError> {
                from_levels(ViewDimension::$D, format, $size, levels).map(Self::from_storage)
            }
        }
    };
}

constructors!(D1, "texels", |width| UVec3::new(width, 1, 1));
constructors!(D2, "rows, the top one first", |width, height| UVec3::new(width, height, 1));
constructors!(D3, "slices of rows", |width, height, depth| UVec3::new(width, height, depth));
constructors!(Cube, "faces: +x, −x, +y, −y, +z, −z", |side| UVec3::new(side, side, 6));
constructors!(D2Array, "layers of rows", |width, height, layers| UVec3::new(width, height, layers));
constructors!(CubeArray, "cubes of six faces", |side, layers| UVec3::new(
    side,
    side,
    layers.saturating_mul(6)
));

impl ViewDimension {
    /// Whether a texture of this dimension, `extent` and `format` could be made. Nothing is allocated.
    pub fn check_limits(self, extent: UVec3, format: Format) -> Result<(), TextureError> {
        Storage::new(self, format, extent).map(drop)
    }
}

impl Storage {
    pub fn from_levels(
        dimension: ViewDimension,
        format: Format,
        size: UVec3,
        levels: &[impl AsRef<[u8]>],
    ) -> Result<Self, TextureError> {
        let levels: Vec<_> = levels.iter().map(AsRef::as_ref).collect();
        from_levels(dimension, format, size, &levels)
    }

    /// These levels in another format.
    pub fn to_format(&self, format: Format) -> Result<Self, TextureError> {
        let mut storage = for_colors(self.dimension, format, self.size(0))?;
        for level in 0..self.levels.count() {
            let size = self.size(level);
            storage.push_level(
                size,
                &self.level_as(level, format.layout()),
                format.row_bytes(size.x),
            );
        }
        Ok(storage)
    }

    /// Fails unless a texture of `size` can have so many levels.
    pub fn check_level_count(&self, size: UVec3, count: usize) -> Result<(), TextureError> {
        let most = self.dimension.mip_sizes(size).count();
        if (1..=most).contains(&count) {
            Ok(())
        } else {
            Err(TextureError::LevelCount { most: most as u32, actual: count })
        }
    }
}

fn from_levels(
    dimension: ViewDimension,
    format: Format,
    size: UVec3,
    levels: &[&[u8]],
) -> Result<Storage, TextureError> {
    let mut storage = Storage::new(dimension, format, size)?;
    storage.check_level_count(size, levels.len())?;
    for ((level, size), bytes) in (0..).zip(dimension.mip_sizes(size)).zip(levels) {
        storage.check_rows(level, size, bytes.len(), format.row_bytes(size.x))?;
        storage.push_level(size, bytes, format.row_bytes(size.x));
    }
    Ok(storage)
}

fn from_padded_rows(
    dimension: ViewDimension,
    format: Format,
    size: UVec3,
    bytes: &[u8],
    bytes_per_row: usize,
) -> Result<Storage, TextureError> {
    let mut storage = Storage::new(dimension, format, size)?;
    storage.check_rows(0, size, bytes.len(), bytes_per_row)?;
    storage.push_level(size, bytes, bytes_per_row);
    Ok(storage)
}

fn from_linear(
    dimension: ViewDimension,
    format: Format,
    size: UVec3,
    values: &[f32],
) -> Result<Storage, TextureError> {
    let (mut storage, layout) = (for_colors(dimension, format, size)?, format.layout());
    let (expected, actual) = (size.element_product() as usize * layout.count(), values.len());
    if actual != expected {
        return Err(TextureError::Length { level: 0, expected, actual });
    }
    let bytes = convert(layout.as_floats(), bytemuck::cast_slice(values), layout);
    storage.push_level(size, &bytes, format.row_bytes(size.x));
    Ok(storage)
}

/// Storage in a format that colours can be rounded to.
fn for_colors(
    dimension: ViewDimension,
    format: Format,
    size: UVec3,
) -> Result<Storage, TextureError> {
    if format.is_compressed() {
        Err(TextureError::NoEncoder(format))
    } else {
        Storage::new(dimension, format, size)
    }
}
