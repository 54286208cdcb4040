//! How texels lie in memory.
//!
//! Each level has a border of one texel, which repeats the opposite edge or, on a cube, the
//! adjoining face. The four texels of a bilinear sample are then always two adjacent pairs,
//! whatever the address mode. A 1D texture is one row high; a cube's faces are its six slices.
//!
//! All levels have one stride from row to row, so a lane needs one offset for both pairs. Level 1
//! lies below level 0, and the smaller ones lie in a column beside it.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::Range;

use glam::{UVec3, Vec3};

use super::convert::{self, Converter};
use super::error::{MAX_BYTES, MAX_SIDE};
use super::format::Stored;
use super::levels::{Level, Levels};
use super::{Format, TextureError, ViewDimension};
use crate::lanes::Int1;

/// The sampler reads a pair of texels, as whole words, so it may pass the last one by this much.
const OVERRUN_BYTES: usize = 16;

#[cfg(target_has_atomic = "ptr")]
pub(super) type Shared<T> = alloc::sync::Arc<T>;
#[cfg(not(target_has_atomic = "ptr"))]
pub(super) type Shared<T> = alloc::rc::Rc<T>;

/// The levels of a texture of any dimension.
#[derive(Clone, PartialEq)]
pub(super) struct Storage {
    pub dimension: ViewDimension,
    pub format: Format,
    pub stored: Stored,
    /// Whether alpha is 1 or absent in every texel, so that a fourth channel need not be filtered.
    pub is_opaque: bool,
    pub row_bytes: u32,
    pub levels: Box<Levels>,
    pub texels: Vec<u8>,
}

impl Storage {
    /// Storage with no levels yet, if a whole mip chain from `size` is within the limits.
    pub fn new(
        dimension: ViewDimension,
        format: Format,
        size: UVec3,
    ) -> Result<Self, TextureError> {
        for (side, texels) in ["width", "height", "depth"].into_iter().zip(size.to_array()) {
            if !(1..=MAX_SIDE).contains(&texels) {
                return Err(TextureError::Size { side, texels });
            }
        }
        let (stored, widths) =
            (format.stored(), [0, 1, 2].map(|level| (size.x >> level).max(1) + 2));
        let row_bytes = widths[0].max(widths[1] + widths[2]) * stored.bytes() as u32;
        let (levels, texels) = Default::default();
        let storage =
            Self { dimension, format, stored, is_opaque: true, row_bytes, levels, texels };
        let bytes = storage.whole_length(size);
        if bytes > MAX_BYTES {
            return Err(TextureError::TooLarge { format, bytes });
        }
        Ok(storage)
    }

    /// The memory that a whole mip chain from `size` takes.
    pub fn whole_length(&self, size: UVec3) -> u64 {
        self.places(size).map(|place| place.end).max().unwrap_or_default()
    }

    /// For each level of a chain from `size`: its first byte, and the length that it needs the texels to have.
    fn places(&self, size: UVec3) -> impl Iterator<Item = Range<u64>> {
        let (row_bytes, mut next_rows, mut beside) = (u64::from(self.row_bytes), [0, 0], 0);
        self.dimension.mip_sizes(size).enumerate().map(move |(level, size)| {
            let [width, height, depth] =
                (size + 2 * self.dimension.border()).to_array().map(u64::from);
            if level == 1 {
                (next_rows[1], beside) = (next_rows[0], width * self.stored.bytes() as u64);
            }
            let (row, column) =
                if level < 2 { (&mut next_rows[0], 0) } else { (&mut next_rows[1], beside) };
            let start = *row * row_bytes + column;
            *row += height * depth;
            start..*row * row_bytes + OVERRUN_BYTES as u64
        })
    }

    /// The width, height and number of slices of a level.
    pub fn size(&self, level: u32) -> UVec3 {
        assert!(level < self.levels.count(), "the texture has no level {level}");
        Vec3::from(self.levels.get::<f32>(level).size).as_uvec3()
    }

    /// Adds a level from rows of the format's bytes, slice after slice.
    pub fn push_level<'a>(&mut self, size: UVec3, rows: impl Iterator<Item = &'a [u8]>) {
        let level = self.levels.count();
        let first_size = if level == 0 { size } else { self.size(0) };
        let place = self.places(first_size).nth(level as usize).expect("a level of the chain");
        self.levels.push(Level {
            size: size.as_vec3().into(),
            start: Int1(place.start as i32),
            slice_bytes: Int1(((size.y + 2) * self.row_bytes) as i32),
        });

        // Growing row by row writes each cache line once.
        let length = self.texels.len().max(place.end as usize);
        self.texels.reserve_exact(length - self.texels.len());
        let converter = Converter::new(self.format);
        for (index, row) in (0..).zip(rows) {
            let range = self.row_range(level, index);
            self.texels.resize(self.texels.len().max(range.end), 0);
            converter.store(row, &mut self.texels[range.clone()]);
            self.is_opaque = self.is_opaque
                && (self.format.channels() < 4 || self.stored.is_opaque(&self.texels[range]));
        }
        self.texels.resize(length, 0);

        match self.dimension {
            ViewDimension::Cube => self.join_faces(level),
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
        let (Level { start, slice_bytes, .. }, texel_bytes) =
            (self.levels.get::<f32>(level), self.stored.bytes());
        let strides = UVec3::new(texel_bytes as u32, self.row_bytes, slice_bytes.0 as u32);
        let offset = (start.0 as u32 + position.dot(strides)) as usize;
        offset..offset + texel_bytes
    }

    /// The level and the position of the texel that starts at this byte.
    pub fn locate(&self, byte: u32) -> (u32, UVec3) {
        let inside = |level| {
            let offset = byte.checked_sub(self.texel_range(level, UVec3::ZERO).start as u32)?;
            let (row, column) =
                (offset / self.row_bytes, offset % self.row_bytes / self.stored.bytes() as u32);
            let extent = self.size(level) + 2 * self.dimension.border();
            let position = UVec3::new(column, row % extent.y, row / extent.y);
            position.cmplt(extent).all().then_some((level, position))
        };
        (0..self.levels.count()).find_map(inside).expect("a texel of some level")
    }

    fn row_range(&self, level: u32, index: u32) -> Range<usize> {
        let size = self.size(level);
        let position = UVec3::new(0, index % size.y, index / size.y) + self.dimension.border();
        let first = self.texel_range(level, position);
        first.start..first.start + first.len() * size.x as usize
    }

    fn repeat_edges(&mut self, level: u32) {
        let (size, border) = (self.size(level), self.dimension.border());
        let extent = size + 2 * border;
        // Each axis in turn copies whole texels, rows or slices, with the borders that they have by then.
        for axis in (0..3).filter(|&axis| border[axis] == 1) {
            let length = if axis == 0 { 1 } else { extent.x as usize } * self.stored.bytes();
            let lines =
                (0..extent.y * extent.z).map(|row| UVec3::new(0, row % extent.y, row / extent.y));
            for mut line in lines.filter(|line| line[axis] == 0) {
                for (from, to) in [(size[axis], 0), (1, size[axis] + 1)] {
                    let [from, to] = [from, to].map(|at| {
                        line[axis] = at;
                        self.texel_range(level, line).start
                    });
                    self.texels.copy_within(from..from + length, to);
                }
            }
        }
    }
}
