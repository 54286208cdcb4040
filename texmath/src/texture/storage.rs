//! How texels lie in memory.
//!
//! Each level has a border of one texel, which repeats the opposite edge or, on a cube, the
//! adjoining face. The four texels of a bilinear sample are then always two adjacent pairs,
//! whatever the address mode. A 1D texture is one row high; a cube's faces are its six slices.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use glam::{UVec3, Vec3};

use super::convert::{self, Converter};
use super::format::Stored;
use super::levels::{Level, Levels};
use super::{Format, Shape, Texture2d, TextureError};
use crate::lanes::Int1;

/// The sampler reads a pair of texels, as whole words, so it may pass the last one by this much.
const OVERRUN_BYTES: usize = 16;

/// The levels of a texture of any shape.
#[derive(Clone, PartialEq)]
pub(super) struct Storage {
    pub shape: Shape,
    pub format: Format,
    pub stored: Stored,
    /// Whether alpha is 1 or absent in every texel, so that a fourth channel need not be filtered.
    pub is_opaque: bool,
    pub levels: Box<Levels>,
    pub texels: Vec<u8>,
}

impl Storage {
    /// Storage with no levels yet, if a whole mip chain from `size` is within the limits.
    pub fn new(shape: Shape, format: Format, size: UVec3) -> Result<Self, TextureError> {
        for (side, texels) in ["width", "height", "depth"].into_iter().zip(size.to_array()) {
            if !(1..=Texture2d::MAX_SIDE).contains(&texels) {
                return Err(TextureError::Size { side, texels });
            }
        }
        let storage = Self {
            shape,
            format,
            stored: format.stored(),
            is_opaque: true,
            levels: Box::default(),
            texels: Vec::new(),
        };
        let bytes = shape.mip_sizes(size).map(|size| storage.level_length(size)).sum();
        if bytes > Texture2d::MAX_BYTES {
            return Err(TextureError::TooLarge { format, bytes });
        }
        Ok(storage)
    }

    /// The memory that a level of `size` takes.
    pub fn level_length(&self, size: UVec3) -> u64 {
        let [x, y, z] = (size + 2 * self.shape.border()).to_array().map(u64::from);
        x * y * z * self.stored.bytes() as u64 + OVERRUN_BYTES as u64
    }

    /// The width, height and number of slices of a level.
    pub fn size(&self, level: u32) -> UVec3 {
        assert!(level < self.levels.count(), "the texture has no level {level}");
        Vec3::from(self.levels.get::<f32>(level).size).as_uvec3()
    }

    /// Adds a level from rows of the format's bytes, slice after slice.
    pub fn push_level<'a>(&mut self, size: UVec3, rows: impl Iterator<Item = &'a [u8]>) {
        let texel_bytes = self.stored.bytes() as u32;
        let (start, row_bytes) = (self.texels.len(), (size.x + 2) * texel_bytes);
        let level = self.levels.count();
        let [start_word, row_word, slice_word] =
            [start as u32, row_bytes, (size.y + 2) * row_bytes].map(|bytes| Int1(bytes as i32));
        self.levels.push(Level {
            size: size.as_vec3().into(),
            start: start_word,
            row_bytes: row_word,
            slice_bytes: slice_word,
        });

        // Growing row by row writes each cache line once.
        let length = self.level_length(size) as usize;
        self.texels.reserve_exact(length);
        let converter = Converter::new(self.format);
        for (index, row) in (0..).zip(rows) {
            let range = self.row_range(level, index);
            self.texels.resize(range.end, 0);
            converter.store(row, &mut self.texels[range.clone()]);
            self.is_opaque = self.is_opaque
                && (self.format.channels() < 4 || self.stored.is_opaque(&self.texels[range]));
        }
        self.texels.resize(start + length, 0);

        match self.shape {
            Shape::Cube => self.join_faces(level),
            _ => self.repeat_edges(level),
        }
    }

    /// Adds a level from a linear value for each channel.
    pub fn push_values(&mut self, size: UVec3, values: &[f32]) {
        let texel_bytes = self.format.bytes_per_texel();
        let mut bytes = alloc::vec![0; values.len() / self.format.channels() * texel_bytes];
        convert::encode(self.format, values, &mut bytes);
        self.push_level(size, bytes.chunks(size.x as usize * texel_bytes));
    }

    /// A level as tightly packed rows of the format's bytes.
    pub fn level_bytes(&self, level: u32) -> Vec<u8> {
        let (size, converter) = (self.size(level), Converter::new(self.format));
        let row_bytes = size.x as usize * self.format.bytes_per_texel();
        let mut bytes = alloc::vec![0; (size.y * size.z) as usize * row_bytes];
        for (index, row) in (0..).zip(bytes.chunks_exact_mut(row_bytes)) {
            converter.restore(&self.texels[self.row_range(level, index)], row);
        }
        bytes
    }

    /// The linear values of a row, which is counted through all slices.
    pub fn read_row(&self, level: u32, index: u32, values: &mut [f32]) {
        convert::decode(self.format, &self.texels[self.row_range(level, index)], values);
    }

    /// The bytes of one texel, whose position is counted from the border.
    pub fn texel_range(&self, level: u32, position: UVec3) -> Range<usize> {
        let [start, row_bytes, slice_bytes] = self.layout(level);
        let texel_bytes = self.stored.bytes();
        let offset = start + position.dot(UVec3::new(texel_bytes as u32, row_bytes, slice_bytes));
        offset as usize..offset as usize + texel_bytes
    }

    /// The level and the position of the texel that starts at this byte.
    pub fn locate(&self, byte: u32) -> (u32, UVec3) {
        let level =
            (1..self.levels.count()).take_while(|&it| self.layout(it)[0] <= byte).count() as u32;
        let [start, row_bytes, slice_bytes] = self.layout(level);
        let (slice, rest) = ((byte - start) / slice_bytes, (byte - start) % slice_bytes);
        let column = rest % row_bytes / self.stored.bytes() as u32;
        (level, UVec3::new(column, rest / row_bytes, slice))
    }

    /// A level's first byte, and the bytes of each of its rows and slices.
    fn layout(&self, level: u32) -> [u32; 3] {
        let Level { start, row_bytes, slice_bytes, .. } = self.levels.get::<f32>(level);
        [start, row_bytes, slice_bytes].map(|word| word.0 as u32)
    }

    fn row_range(&self, level: u32, index: u32) -> Range<usize> {
        let size = self.size(level);
        let position = UVec3::new(0, index % size.y, index / size.y) + self.shape.border();
        let first = self.texel_range(level, position);
        first.start..first.start + first.len() * size.x as usize
    }

    fn repeat_edges(&mut self, level: u32) {
        let [start, row_bytes, slice_bytes] = self.layout(level);
        let bytes = &mut self.texels[start as usize..];
        let end = bytes.len() - OVERRUN_BYTES;
        let strides = [self.stored.bytes(), row_bytes as usize, slice_bytes as usize, end];
        let axes = self.shape.border().element_sum() as usize;
        for stride in strides.windows(2).take(axes) {
            let (item, line) = (stride[0], stride[1]);
            for bytes in bytes[..end].chunks_exact_mut(line) {
                bytes.copy_within(line - 2 * item..line - item, 0);
                bytes.copy_within(item..2 * item, line - item);
            }
        }
    }
}
