//! Why a texture could not be made.

use super::Format;

pub(super) const MAX_SIDE: u32 = 16_384;
pub(super) const MAX_BYTES: u64 =
    if usize::BITS > 32 { u32::MAX as u64 } else { isize::MAX as u64 };

/// Why a texture could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextureError {
    /// A side is zero or past [`MAX_SIDE`](super::Texture::MAX_SIDE).
    #[error("a texture's {side} is 1 to {} texels, not {texels}", MAX_SIDE)]
    Size {
        /// Which side: `width`, `height` or `depth`.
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
}
