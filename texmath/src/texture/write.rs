//! Writing texels into a level, and keeping its border true.

use alloc::vec;
use core::ops::Range;

use glam::{UVec3, Vec4};

use super::blocks::Decoder;
use super::convert::Converter;
use super::format::{Channels, Layout, Numeric};
use super::storage::{Shared, Storage};
use super::{TextureError, ViewDimension};

/// A box of texels in one mip level. Its third axis counts slices, layers or faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The mip level.
    pub level: u32,
    /// The first texel.
    pub origin: UVec3,
    /// The width, height and depth.
    pub size: UVec3,
}

impl Storage {
    /// Adds a level from rows of the format's bytes that start `pitch` apart.
    pub fn push_level(&mut self, size: UVec3, bytes: &[u8], pitch: usize) {
        let level = self.add_level(size);
        self.write_rows(Region { level, origin: UVec3::ZERO, size }, bytes, pitch);
    }

    /// Checks what a user asks to write, and writes it.
    pub fn write(
        &mut self,
        region: Region,
        bytes: &[u8],
        pitch: usize,
    ) -> Result<(), TextureError> {
        self.check_region(region)?;
        if region.size.min_element() > 0 {
            self.check_rows(region.level, region.size, bytes.len(), pitch)?;
            self.detach();
            self.write_rows(region, bytes, pitch);
        }
        Ok(())
    }

    /// Writes one texel from four numbers of one kind.
    pub fn store(
        &mut self,
        texel: UVec3,
        level: u32,
        numeric: Numeric,
        words: [u32; 4],
    ) -> Result<(), TextureError> {
        if self.format.is_compressed() {
            return Err(TextureError::NoEncoder(self.format));
        }
        let (mut bytes, length) = ([0; size_of::<Vec4>()], self.layout.bytes());
        let color = Layout::new(Channels::Rgba, numeric, &[32]);
        Converter::new(color, self.layout, 1)
            .convert(bytemuck::bytes_of(&words), &mut bytes[..length]);
        self.write(Region { level, origin: texel, size: UVec3::ONE }, &bytes[..length], length)
    }

    fn check_region(&self, region: Region) -> Result<(), TextureError> {
        let Region { level, origin, size } = region;
        if level >= self.levels.count() {
            return Err(TextureError::NoLevel { level, count: self.levels.count() });
        }
        let (extent, end) = (self.size(level), origin.saturating_add(size));
        let block = self.format.block_size().extend(1);
        let ends_on_blocks = (end % block).cmpeq(UVec3::ZERO) | end.cmpeq(extent);
        if end.cmpgt(extent).any() {
            Err(TextureError::Outside { origin, size, extent })
        } else if origin % block != UVec3::ZERO || !ends_on_blocks.all() {
            Err(TextureError::Unaligned { origin, size, block: block.truncate() })
        } else {
            Ok(())
        }
    }

    /// Whether `length` bytes hold the rows of a box of `size`. The last row may lack its padding.
    pub fn check_rows(
        &self,
        level: u32,
        size: UVec3,
        length: usize,
        pitch: usize,
    ) -> Result<(), TextureError> {
        let row_bytes = self.format.row_bytes(size.x);
        if pitch < row_bytes {
            return Err(TextureError::RowPitch { bytes_per_row: pitch, row_bytes });
        }
        let before_last = (self.format.row_count(size) - 1).saturating_mul(pitch);
        let expected =
            before_last.saturating_add(length.saturating_sub(before_last).clamp(row_bytes, pitch));
        if length == expected {
            Ok(())
        } else {
            Err(TextureError::Length { level, expected, actual: length })
        }
    }

    fn write_rows(&mut self, region: Region, bytes: &[u8], pitch: usize) {
        self.write_texels(region, bytes, pitch);
        let Region { level, origin, size } = region;
        let is_on_edge = origin.cmpeq(UVec3::ZERO) | (origin + size).cmpeq(self.size(level));
        if (is_on_edge & self.dimension.border().cmpeq(UVec3::ONE)).any() {
            self.fill_border(level, origin.z..origin.z + size.z);
        }
    }

    /// Leaves the border as it was.
    pub fn write_texels(&mut self, region: Region, bytes: &[u8], pitch: usize) {
        let (Region { level, origin, size }, format) = (region, self.format);
        let (block, extent) = (format.block_size(), self.size(level));
        let decoder = Decoder::new(format).expect("it was found when the texture was made");
        let texel_row = size.x as usize * self.layout.bytes();
        let mut decoded = vec![0; decoder.map_or(0, |_| texel_row * block.y as usize)];
        let mut converter = Converter::new(self.layout, self.layout.as_stored(), size.x);

        let rows_in_slice = size.y.div_ceil(block.y);
        for (index, row) in (0..).zip(bytes.chunks(pitch)) {
            let first =
                origin + UVec3::new(0, index % rows_in_slice * block.y, index / rows_in_slice);
            let mut texels = &row[..format.row_bytes(size.x)];
            if let Some(decoder) = decoder {
                let rows_before =
                    format.row_count(extent.with_z(first.z)) + (first.y / block.y) as usize;
                let start = rows_before * format.row_bytes(extent.x) + format.row_bytes(first.x);
                Shared::make_mut(&mut self.blocks)[level as usize][start..][..texels.len()]
                    .copy_from_slice(texels);
                decoder.decode_row(texels, &mut decoded, texel_row);
                texels = &decoded;
            }
            for (y, texels) in (first.y..origin.y + size.y).zip(texels.chunks(texel_row)) {
                let range = self.run(level, first.with_y(y), size.x);
                let stored = &mut Shared::make_mut(&mut self.texels)[range];
                converter.convert(texels, stored);
                self.is_opaque =
                    self.is_opaque && (self.layout.count() < 4 || self.stored.is_opaque(stored));
            }
        }
    }

    /// Fills the border wherever it repeats one of these `slices`.
    pub fn fill_border(&mut self, level: u32, slices: Range<u32>) {
        if self.dimension.is_cube() {
            return (slices.start / 6..slices.end.div_ceil(6))
                .for_each(|cube| self.join_faces(level, cube));
        }
        let (size, border) = (self.size(level), self.dimension.border());
        let start = self.texel_range(level, UVec3::ZERO).start;
        let (texel, row) = (self.stored.bytes(), self.row_bytes as usize);
        let (width, slice) = ((size.x as usize + 2) * texel, (size.y as usize + 2) * row);
        let texels = Shared::make_mut(&mut self.texels);
        // Of `count` things `stride` apart after the one at `first`, the last goes before them and the first after.
        let mut wrap = |first: usize, stride: usize, count: u32, length: usize| {
            let last = first + count as usize * stride;
            texels.copy_within(last..last + length, first);
            texels.copy_within(first + stride..first + stride + length, last + stride);
        };
        for z in slices.clone() {
            let start = start + (z + border.z) as usize * slice;
            (1..=size.y as usize).for_each(|y| wrap(start + y * row, texel, size.x, texel));
            wrap(start, row, size.y, width);
        }
        if self.dimension == ViewDimension::D3 && (slices.start == 0 || slices.end == size.z) {
            (0..size.y as usize + 2).for_each(|y| wrap(start + y * row, slice, size.z, width));
        }
    }
}
