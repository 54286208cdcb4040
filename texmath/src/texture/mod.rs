//! Textures, and how they lie in memory.
//!
//! Each level has a border of one texel that repeats the opposite edge. The four texels of a
//! bilinear sample are then always two adjacent pairs, whatever the address mode.

mod filter;
mod format;
mod mip;
mod sampler;

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;

use glam::UVec2;

pub use format::{ColorSpace, Format};
pub use sampler::{AddressMode, Filter, Sampler};

/// Why a texture could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextureError {
    /// A side is zero or past [`Texture2d::MAX_SIDE`].
    #[error("a texture is 1 to {} texels a side, not {width}x{height}", Texture2d::MAX_SIDE)]
    Size {
        /// The width that was asked for.
        width: u32,
        /// The height that was asked for.
        height: u32,
    },
    /// The buffer does not match the size and format.
    #[error("the texture's buffer has length {actual}, but its size and format need {expected}")]
    Length {
        /// The length that the size and format need.
        expected: usize,
        /// The buffer's length.
        actual: usize,
    },
}

/// A two-dimensional texture with its mip levels.
#[derive(Clone, PartialEq)]
pub struct Texture2d {
    format: Format,
    levels: Vec<Level>,
    texels: Vec<u8>,
}

/// Where one mip level lies. Laid out for the sampler to fetch as four words.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Level {
    width: f32,
    height: f32,
    /// The byte offset of the border's top left corner.
    start: u32,
    row_bytes: u32,
}

impl Texture2d {
    /// The largest width or height.
    pub const MAX_SIDE: u32 = 16_384;

    /// A texture of one level, from tightly packed rows with the top one first.
    pub fn new(
        width: u32,
        height: u32,
        format: Format,
        bytes: &[u8],
    ) -> Result<Self, TextureError> {
        check_size(width, height, format.bytes_per_texel(), bytes.len())?;
        let mut texture = Self { format, levels: Vec::new(), texels: Vec::new() };
        texture.push_level(UVec2::new(width, height), bytes);
        Ok(texture)
    }

    /// A texture of one level, from four bytes for each texel.
    pub fn from_rgba8(
        width: u32,
        height: u32,
        bytes: &[u8],
        color_space: ColorSpace,
    ) -> Result<Self, TextureError> {
        let format =
            if color_space == ColorSpace::Srgb { Format::Rgba8Srgb } else { Format::Rgba8 };
        Self::new(width, height, format, bytes)
    }

    /// A texture of one level, from a linear value for each channel, rounded to `format`.
    pub fn from_linear(
        width: u32,
        height: u32,
        format: Format,
        values: &[f32],
    ) -> Result<Self, TextureError> {
        check_size(width, height, format.channels(), values.len())?;
        let mut bytes = vec![0; values.len() / format.channels() * format.bytes_per_texel()];
        format.encode_row(values, &mut bytes);
        Self::new(width, height, format, &bytes)
    }

    /// A texture from the bytes of each level, largest first. Each is half of the last, rounded down.
    pub fn from_levels(
        width: u32,
        height: u32,
        format: Format,
        levels: &[&[u8]],
    ) -> Result<Self, TextureError> {
        let mut texture = Self::new(width, height, format, levels.first().copied().unwrap_or(&[]))?;
        let mut size = UVec2::new(width, height);
        for bytes in levels.iter().skip(1) {
            size = mip::next_size(size).unwrap_or(UVec2::ZERO);
            check_size(size.x, size.y, format.bytes_per_texel(), bytes.len())?;
            texture.push_level(size, bytes);
        }
        Ok(texture)
    }

    /// The format of the texels.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The width and height of level 0.
    pub fn size(&self) -> UVec2 {
        self.level_size(0)
    }

    /// The number of mip levels, at least 1.
    pub fn level_count(&self) -> u32 {
        self.levels.len() as u32
    }

    /// The width and height of a level. Panics if there is no such level.
    pub fn level_size(&self, level: u32) -> UVec2 {
        let level = self.levels[level as usize];
        UVec2::new(level.width as u32, level.height as u32)
    }

    /// A level as tightly packed rows of [`format`](Self::format), to upload to a GPU.
    /// Panics if there is no such level.
    pub fn level_bytes(&self, level: u32) -> Vec<u8> {
        let size = self.level_size(level).to_array().map(|side| side as usize);
        let mut values = vec![0.0; size[0] * self.format.channels()];
        let mut bytes = vec![0; size[0] * size[1] * self.format.bytes_per_texel()];
        for (y, row) in bytes.chunks_exact_mut(size[0] * self.format.bytes_per_texel()).enumerate()
        {
            self.read_row(level, y as u32, &mut values);
            self.format.encode_row(&values, row);
        }
        bytes
    }

    /// Writes the linear values of one row to `values`, one for each channel of each texel.
    /// Panics if there is no such level or row, or if `values` has another length.
    pub fn read_row(&self, level: u32, y: u32, values: &mut [f32]) {
        let size = self.level_size(level);
        assert!(y < size.y && values.len() == size.x as usize * self.format.channels());
        let Level { start, row_bytes, .. } = self.levels[level as usize];
        let texel_bytes = self.format.stored_bytes_per_texel();
        let row = start as usize + (y as usize + 1) * row_bytes as usize + texel_bytes;
        self.format.decode_stored_row(&self.texels[row..][..size.x as usize * texel_bytes], values);
    }

    fn push_level(&mut self, size: UVec2, bytes: &[u8]) {
        let (width, height) = (size.x as usize, size.y as usize);
        let texel_bytes = self.format.stored_bytes_per_texel();
        let (start, row_bytes) = (self.texels.len(), (width + 2) * texel_bytes);
        // The sampler reads whole words, so it may pass the last texel by two bytes.
        self.texels.resize(start + (height + 2) * row_bytes + 2, 0);

        let level = &mut self.texels[start..];
        let srgb = format::srgb_table();
        let rows = bytes.chunks_exact(width * self.format.bytes_per_texel());
        for (row, stored) in rows.zip(level[row_bytes..].chunks_exact_mut(row_bytes)) {
            self.format.store_row(row, &mut stored[texel_bytes..][..width * texel_bytes], &srgb);
            repeat_ends(stored, width, texel_bytes);
        }
        repeat_ends(level, height, row_bytes);

        let (start, row_bytes) = (start as u32, row_bytes as u32);
        self.levels.push(Level { width: size.x as f32, height: size.y as f32, start, row_bytes });
    }
}

impl fmt::Debug for Texture2d {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, levels) = (self.size(), self.level_count());
        write!(f, "Texture2d({}x{} {:?}, {levels} levels)", size.x, size.y, self.format)
    }
}

/// Fills the borders on both sides of `count` items with the item from the other end.
fn repeat_ends(bytes: &mut [u8], count: usize, item_bytes: usize) {
    bytes.copy_within(count * item_bytes..(count + 1) * item_bytes, 0);
    bytes.copy_within(item_bytes..2 * item_bytes, (count + 1) * item_bytes);
}

fn check_size(
    width: u32,
    height: u32,
    per_texel: usize,
    actual: usize,
) -> Result<(), TextureError> {
    if ![width, height].iter().all(|side| (1..=Texture2d::MAX_SIDE).contains(side)) {
        return Err(TextureError::Size { width, height });
    }
    let expected = width as usize * height as usize * per_texel;
    if actual == expected { Ok(()) } else { Err(TextureError::Length { expected, actual }) }
}
