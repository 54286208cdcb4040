//! What every kind of file says of its texture, and what can be wrong with that.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use glam::UVec3;

use crate::texture::storage::Storage;
use crate::texture::{Format, TextureError, ViewDimension};

/// Why a KTX2, DDS or `.basis` file could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ContainerError {
    /// It does not start as any of them does.
    #[error("it is not a KTX2, DDS or Basis file")]
    Unknown,
    /// It ends before some part does.
    #[error("it is truncated: it has {length} bytes, but its {part} would end at {end}")]
    Truncated {
        /// What is cut off.
        part: &'static str,
        /// Where that ends.
        end: u64,
        /// The file's length.
        length: usize,
    },
    /// It contradicts itself, or does not decompress.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// It has a format or a scheme that texmath lacks.
    #[error("its {field} is {value}, which texmath cannot read")]
    Unsupported {
        /// The field of the header, as its specification names it.
        field: &'static str,
        /// What that holds.
        value: u32,
    },
    /// The crate was built without the Basis transcoder.
    #[error("Basis Universal textures need texmath's feature `basis`")]
    NoTranscoder,
    /// What it holds cannot be a texture, as it is too large or has too many levels.
    #[error(transparent)]
    Texture(#[from] TextureError),
}

/// The bytes of each mip level.
pub type Levels<'a> = Vec<Cow<'a, [u8]>>;

#[derive(Debug)]
pub struct Header {
    pub dimension: ViewDimension,
    pub size: UVec3,
    pub format: Format,
    pub level_count: u32,
    pub has_color_space: bool,
}

impl Header {
    /// Itself, if it is within the limits. Its sizes cannot overflow after that.
    pub fn checked(self) -> Result<Self, ContainerError> {
        let storage = Storage::new(self.dimension, self.format, self.size)?;
        storage.check_level_count(self.size, self.level_count as usize)?;
        Ok(self)
    }

    pub fn level_sizes(&self) -> impl Iterator<Item = UVec3> + use<> {
        self.dimension.mip_sizes(self.size).take(self.level_count as usize)
    }

    /// The bytes that a level of this `size` takes.
    pub fn length(&self, size: UVec3) -> usize {
        self.format.row_bytes(size.x) * self.format.row_count(size)
    }
}

/// The `part` of a `file` that has this `start` and `length`.
pub fn part<'a>(
    file: &'a [u8],
    part: &'static str,
    start: u64,
    length: u64,
) -> Result<&'a [u8], ContainerError> {
    match start.saturating_add(length) {
        end if end <= file.len() as u64 => Ok(&file[start as usize..end as usize]),
        end => Err(ContainerError::Truncated { part, end, length: file.len() }),
    }
}

/// `N` little-endian words of a `file`, from `start`.
pub fn words<const N: usize>(
    file: &[u8],
    name: &'static str,
    start: u64,
) -> Result<[u32; N], ContainerError> {
    let bytes = part(file, name, start, 4 * N as u64)?.as_chunks().0;
    Ok(core::array::from_fn(|index| u32::from_le_bytes(bytes[index])))
}
