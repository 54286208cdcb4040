//! Why a texture could not be made.

use glam::{UVec2, UVec3};

use super::{Format, ViewDimension};

pub(super) const MAX_SIDE: u32 = 16_384;
pub(super) const MAX_BYTES: u64 =
    if usize::BITS > 32 { u32::MAX as u64 } else { isize::MAX as u64 };

/// Why a texture could not be made, viewed or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextureError {
    /// A side is zero or past [`MAX_SIDE`](super::Texture::MAX_SIDE).
    #[error("a texture's {side} is 1 to {} texels, not {texels}", MAX_SIDE)]
    Size {
        /// Which side: `width`, `height`, `depth` or `number of layers`.
        side: &'static str,
        /// The size that was asked for.
        texels: u32,
    },
    /// The texture and its mip levels would pass [`MAX_BYTES`](super::Texture::MAX_BYTES).
    #[error(
        "a {format:?} texture of this size takes {bytes} bytes with its mip levels, \
         past the limit of {}",
        MAX_BYTES
    )]
    TooLarge {
        /// The format that was asked for.
        format: Format,
        /// The memory that it would take.
        bytes: u64,
    },
    /// A buffer does not match the size and format.
    #[error(
        "the buffer of level {level} has length {actual}, but its size and format need {expected}"
    )]
    Length {
        /// The mip level.
        level: u32,
        /// The length that the size and format need.
        expected: usize,
        /// The buffer's length.
        actual: usize,
    },
    /// Rows would overlap.
    #[error("rows are {bytes_per_row} bytes apart, but each holds {row_bytes}")]
    RowPitch {
        /// The distance between rows that was given.
        bytes_per_row: usize,
        /// The size of a row's texels.
        row_bytes: usize,
    },
    /// There are no levels, or more than it takes to reach one texel.
    #[error("a texture of this size has 1 to {most} mip levels, not {actual}")]
    LevelCount {
        /// The length of a whole mip chain.
        most: u32,
        /// The number of levels that was given.
        actual: usize,
    },
    /// The size does not fit the dimension.
    #[error("a {dimension:?} texture has {rule}, not a size of {size}")]
    Shape {
        /// The dimension that was asked for.
        dimension: ViewDimension,
        /// What it must have.
        rule: &'static str,
        /// The width, height and number of slices.
        size: UVec3,
    },
    /// The crate was built without the format's decoder.
    #[error("{format:?} textures need texmath's feature `{feature}`")]
    NoDecoder {
        /// The compressed format.
        format: Format,
        /// The Cargo feature that adds it.
        feature: &'static str,
    },
    /// Colours would have to be compressed.
    #[error("texmath does not compress to {0:?}: give whole blocks, or use {decoded:?}", decoded = .0.decoded())]
    NoEncoder(Format),
    /// There is no such level to write to.
    #[error("the texture has {count} mip levels, so no level {level}")]
    NoLevel {
        /// The level that was asked for.
        level: u32,
        /// The number that there are.
        count: u32,
    },
    /// A region to write is not inside its level.
    #[error("{size} texels from {origin} are not inside a level of {extent}")]
    Outside {
        /// The region's first texel.
        origin: UVec3,
        /// The region's size.
        size: UVec3,
        /// The level's size.
        extent: UVec3,
    },
    /// A region to write cuts through compressed blocks.
    #[error("{size} texels from {origin} are not whole blocks of {block}")]
    Unaligned {
        /// The region's first texel.
        origin: UVec3,
        /// The region's size.
        size: UVec3,
        /// The size of a block.
        block: UVec2,
    },
    /// A view's range is empty, or passes the end.
    #[error("a view needs some of the texture's {what} 0..{count}, not {start}..{end}")]
    Range {
        /// `levels` or `layers`.
        what: &'static str,
        /// The first that was asked for.
        start: u32,
        /// The one after the last.
        end: u32,
        /// The number that there are.
        count: u32,
    },
    /// A texture was to be taken as a dimension that it cannot be.
    #[error("a {from:?} texture cannot be taken as a {to:?} one")]
    View {
        /// The texture's dimension.
        from: ViewDimension,
        /// The one that was asked for.
        to: ViewDimension,
    },
    /// Two formats differ in the size of a texel or a block.
    #[error(
        "the bytes of {from:?} cannot be taken as {to:?}, whose texels or blocks have another size"
    )]
    Reinterpret {
        /// The texture's format.
        from: Format,
        /// The one that was asked for.
        to: Format,
    },
}
