//! Making textures, and checking what they are made from.

use alloc::vec;
use alloc::vec::Vec;

use glam::UVec3;

use super::storage::Storage;
use super::{ColorSpace, Cube, D1, D2, D3, Format, Texture, TextureError, ViewDimension};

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

fn from_levels(
    dimension: ViewDimension,
    format: Format,
    size: UVec3,
    levels: &[&[u8]],
) -> Result<Storage, TextureError> {
    let mut storage = Storage::new(dimension, format, size)?;
    let most = dimension.mip_sizes(size).count();
    if !(1..=most).contains(&levels.len()) {
        return Err(TextureError::LevelCount { most: most as u32, actual: levels.len() });
    }
    for ((level, size), bytes) in (0..).zip(dimension.mip_sizes(size)).zip(levels) {
        let row_bytes = size.x as usize * format.bytes_per_texel();
        check_length(level, row_count(size) * row_bytes, bytes.len())?;
        storage.push_level(size, bytes.chunks(row_bytes));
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
    let row_bytes = size.x as usize * format.bytes_per_texel();
    if bytes_per_row < row_bytes {
        return Err(TextureError::RowPitch { bytes_per_row, row_bytes });
    }
    let before_last = (row_count(size) - 1).saturating_mul(bytes_per_row);
    let last = bytes.len().saturating_sub(before_last).clamp(row_bytes, bytes_per_row);
    check_length(0, before_last.saturating_add(last), bytes.len())?;
    storage.push_level(size, bytes.chunks(bytes_per_row).map(|row| &row[..row_bytes]));
    Ok(storage)
}

fn from_linear(
    dimension: ViewDimension,
    format: Format,
    size: UVec3,
    values: &[f32],
) -> Result<Storage, TextureError> {
    let mut storage = Storage::new(dimension, format, size)?;
    check_length(0, row_count(size) * size.x as usize * format.channels(), values.len())?;
    storage.push_values(size, values);
    Ok(storage)
}

impl Storage {
    /// These levels in another format.
    pub fn to_format(&self, format: Format) -> Result<Self, TextureError> {
        let mut storage = Self::new(self.dimension, format, self.size(0))?;
        for level in 0..self.levels.count() {
            let (size, channels) = (self.size(level), self.format.channels());
            let mut row = vec![0.0; size.x as usize * channels];
            let mut values =
                Vec::with_capacity(size.element_product() as usize * format.channels());
            for index in 0..size.y * size.z {
                self.read_row(level, index, &mut row);
                for texel in row.chunks_exact(channels) {
                    let padded = core::array::from_fn(|index| texel[index.min(channels - 1)]);
                    let rgba = self.format.parts().0.to_rgba(padded, 0.0, 1.0);
                    values.extend(format.parts().0.pick(rgba));
                }
            }
            storage.push_values(size, &values);
        }
        Ok(storage)
    }
}

fn row_count(size: UVec3) -> usize {
    (size.y * size.z) as usize
}

fn check_length(level: u32, expected: usize, actual: usize) -> Result<(), TextureError> {
    if actual == expected { Ok(()) } else { Err(TextureError::Length { level, expected, actual }) }
}
