//! A 3D texture from a file of bare numbers, as scanners and simulations write them.

use std::path::PathBuf;

use texmath::glam::{UVec3, Vec2};
use texmath::{Format, ViewDimension};

use super::Texture;
use super::format::to_finite_f16;
use crate::error::{LoadError, require};
use crate::folder::Folder;

const MAX_SIDE: u32 = 2048;
const MAX_NUMBERS: u64 = 1 << 30;

choice! {
    pub enum Number {
        U8,
        U16,
        I16,
        F32,
    }
}

table! {
    /// x runs fastest, and then y.
    pub struct Volume {
        file: PathBuf = PathBuf::new(),
        size: UVec3 = UVec3::ZERO,
        numbers: Number = Number::U8,
        channels: usize = 1,
        big_endian: bool = false,
        header_bytes: usize = 0,
        range: Option<Vec2> = None,
    }
}

impl Volume {
    fn count(&self) -> u64 {
        self.size.as_i64vec3().element_product() as u64 * self.channels as u64
    }

    pub fn check(&self) -> Result<(), LoadError> {
        let fits = self.size.min_element() > 0 && self.size.max_element() <= MAX_SIDE;
        require(fits, "size", format_args!("given, and from 1 to {MAX_SIDE} on each axis"))?;
        require([1, 2, 4].contains(&self.channels), "channels", "1, 2 or 4")?;
        require(
            self.count() <= MAX_NUMBERS,
            "size",
            format_args!("of at most {MAX_NUMBERS} numbers"),
        )?;
        require(
            self.range.is_none_or(|range| range.x != range.y),
            "range",
            "two numbers that differ",
        )
    }

    pub fn build(&self, folder: Folder) -> Result<Texture, LoadError> {
        let (width, full) = match self.numbers {
            Number::U8 => (1, 255.0),
            Number::U16 => (2, 65535.0),
            Number::I16 => (2, 32767.0),
            Number::F32 => (4, 1.0),
        };
        let [bytes_format, float_format] = match self.channels {
            1 => [Format::R8, Format::R16Float],
            2 => [Format::Rg8, Format::Rg16Float],
            _ => [Format::Rgba8, Format::Rgba16Float],
        };
        folder.load(&self.file, "file", |file| {
            let bytes = file.get(self.header_bytes..).unwrap_or_default();
            let (found, wanted, size) =
                (bytes.len() as u64, self.count() * width as u64, self.size);
            if found != wanted {
                let each = width * self.channels;
                let rule = format!("a size of {size} at {each} for each texel takes {wanted}");
                return Err(format!("it has {found} bytes of texels, but {rule}").into());
            }
            if self.numbers == Number::U8 && self.range.is_none() {
                return Ok(Texture::from_levels(ViewDimension::D3, size, bytes_format, &[bytes])?);
            }
            let Vec2 { x: low, y: high } = self.range.unwrap_or(Vec2::new(0.0, full));
            let texel =
                |bytes| to_finite_f16((self.number(bytes) - low) / (high - low)).to_ne_bytes();
            let texels: Vec<_> = bytes.chunks_exact(width).map(texel).collect();
            Ok(Texture::from_levels(
                ViewDimension::D3,
                size,
                float_format,
                &[texels.as_flattened()],
            )?)
        })
    }

    fn number(&self, bytes: &[u8]) -> f32 {
        let push = |bits: u32, &byte: &u8| bits << 8 | u32::from(byte);
        let bits =
            if self.big_endian { bytes.iter().fold(0, push) } else { bytes.iter().rfold(0, push) };
        match self.numbers {
            Number::U8 | Number::U16 => bits as f32,
            Number::I16 => (bits as i16).into(),
            Number::F32 => f32::from_bits(bits),
        }
    }
}
