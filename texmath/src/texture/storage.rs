//! How texels lie in memory.
//!
//! Each level has a border of one texel, which repeats the opposite edge or, on a cube, the
//! adjoining face. The four texels of a bilinear sample are then always two adjacent pairs,
//! whatever the address mode. A 1D texture is one row high; layers and faces are slices.
//!
//! All levels have one stride from row to row, so a lane needs one offset for both pairs. Level 1
//! lies below level 0, and the smaller ones lie in a column beside it.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use glam::{UVec3, Vec3};

use super::blocks::Decoder;
use super::convert::Converter;
use super::error::{MAX_BYTES, MAX_SIDE};
use super::format::{Layout, Stored};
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
#[derive(Clone)]
pub(super) struct Storage {
    pub dimension: ViewDimension,
    pub format: Format,
    /// The format's.
    pub layout: Layout,
    pub stored: Stored,
    /// Whether alpha is 1 or absent in every texel, so that a fourth channel need not be filtered.
    pub is_opaque: bool,
    /// Whether it is a row or an image of anything but integers.
    pub is_common: bool,
    pub row_bytes: u32,
    pub levels: Box<Levels>,
    pub texels: Shared<Vec<u8>>,
    /// Each level of a compressed format as it was given, since there is no encoder.
    pub blocks: Shared<Vec<Vec<u8>>>,
    /// In a view, where it starts in the texture whose texels and blocks it shares.
    pub base: Option<Base>,
}

#[derive(Clone)]
pub(super) struct Base {
    pub texture: Shared<Storage>,
    pub level: u32,
    pub layer: u32,
}

impl Storage {
    /// Storage with no levels yet, if a whole mip chain from `size` is within the limits.
    pub fn new(
        dimension: ViewDimension,
        format: Format,
        size: UVec3,
    ) -> Result<Self, TextureError> {
        let third = if dimension.is_array() { "number of layers" } else { "depth" };
        for (side, texels) in ["width", "height", third].into_iter().zip(size.to_array()) {
            if !(1..=MAX_SIDE).contains(&texels) {
                return Err(TextureError::Size { side, texels });
            }
        }
        if let Some(rule) = dimension.broken_rule(size) {
            return Err(TextureError::Shape { dimension, rule, size });
        }
        Decoder::new(format)?;
        let (layout, widths) =
            (format.layout(), [0, 1, 2].map(|level| (size.x >> level).max(1) + 2));
        let (levels, texels, blocks) = Default::default();
        let storage = Self {
            dimension,
            format,
            layout,
            stored: layout.stored(),
            is_opaque: true,
            is_common: matches!(dimension, ViewDimension::D1 | ViewDimension::D2)
                && !layout.is_integer(),
            row_bytes: widths[0].max(widths[1] + widths[2]) * layout.stored().bytes() as u32,
            levels,
            texels,
            blocks,
            base: None,
        };
        let bytes = storage.chain_bytes(size);
        if bytes > MAX_BYTES {
            return Err(TextureError::TooLarge { format, bytes });
        }
        Ok(storage)
    }

    /// The bytes of a whole mip chain from `size`.
    pub fn chain_bytes(&self, size: UVec3) -> u64 {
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

    /// Makes room for the next level, of this `size`, and gives its number. It is then to be written.
    pub fn add_level(&mut self, size: UVec3) -> u32 {
        let level = self.levels.count();
        let first_size = if level == 0 { size } else { self.size(0) };
        let place = self.places(first_size).nth(level as usize).expect("a level of the chain");
        self.levels.push(Level {
            size: size.as_vec3().into(),
            start: Int1(place.start as i32),
            slice_bytes: Int1(((size.y + 2) * self.row_bytes) as i32),
        });
        let texels = Shared::make_mut(&mut self.texels);
        if level == 0 {
            // Fresh zeros need not be written.
            *texels = vec![0; place.end as usize];
        } else if let Some(more) = (place.end as usize).checked_sub(texels.len()) {
            texels.reserve_exact(more);
            texels.resize(place.end as usize, 0);
        }
        if self.format.is_compressed() {
            let length = self.format.row_bytes(size.x) * self.format.row_count(size);
            Shared::make_mut(&mut self.blocks).push(vec![0; length]);
        }
        level
    }

    /// A level as tightly packed rows of the format's bytes.
    pub fn level_bytes(&self, level: u32) -> Vec<u8> {
        if !self.format.is_compressed() {
            return self.level_as(level, self.layout);
        }
        let (size, base) = (self.size(level), self.base.as_ref());
        let (first_level, first_layer) = base.map_or((0, 0), |base| (base.level, base.layer));
        let slice = self.format.row_bytes(size.x) * self.format.row_count(size.with_z(1));
        let blocks = &self.blocks[(first_level + level) as usize];
        blocks[first_layer as usize * slice..][..size.z as usize * slice].to_vec()
    }

    /// A level as tightly packed rows of texels in `layout`.
    pub fn level_as(&self, level: u32, layout: Layout) -> Vec<u8> {
        let size = self.size(level);
        let mut converter = Converter::new(self.layout.as_stored(), layout, size.x);
        let mut bytes = vec![0; size.element_product() as usize * layout.bytes()];
        for (index, row) in (0..).zip(bytes.chunks_exact_mut(size.x as usize * layout.bytes())) {
            converter.convert(self.row(level, index), row);
        }
        bytes
    }

    /// The stored texels of a row, which is counted through all slices.
    pub fn row(&self, level: u32, index: u32) -> &[u8] {
        let size = self.size(level);
        &self.texels[self.run(level, UVec3::new(0, index % size.y, index / size.y), size.x)]
    }

    /// The bytes of some texels side by side, from the one at `first`.
    pub fn run(&self, level: u32, first: UVec3, count: u32) -> Range<usize> {
        let first = self.texel_range(level, first + self.dimension.border());
        first.start..first.start + first.len() * count as usize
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
}

impl PartialEq for Storage {
    fn eq(&self, other: &Self) -> bool {
        let shape = |it: &Self| (it.dimension, it.format, it.size(0), it.levels.count());
        shape(self) == shape(other)
            && (0..self.levels.count())
                .all(|level| self.level_bytes(level) == other.level_bytes(level))
    }
}
