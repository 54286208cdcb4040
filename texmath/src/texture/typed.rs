//! A texture whose dimension is part of its type.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use glam::UVec3;

use super::error::{MAX_BYTES, MAX_SIDE};
use super::storage::{Shared, Storage};
use super::{AnyTexture, Cube, D1, D2, D3, Dimension, Format, TextureError};

/// A one-dimensional texture.
pub type Texture1d = Texture<D1>;
/// A two-dimensional texture.
pub type Texture2d = Texture<D2>;
/// A three-dimensional texture.
pub type Texture3d = Texture<D3>;
/// A cube map, which is filtered across its edges.
pub type TextureCube = Texture<Cube>;

/// A texture with its mip levels: [`Texture1d`], [`Texture2d`], [`Texture3d`] or [`TextureCube`].
///
/// ```
/// use texmath::{ColorSpace, Sampler, Texture2d};
///
/// let black_and_white = [0, 0, 0, 255, 255, 255, 255, 255];
/// let texture = Texture2d::from_rgba8(2, 1, &black_and_white, ColorSpace::Srgb)?.with_mipmaps();
///
/// // Filtering averages light, not stored values.
/// assert_eq!(texture.sample_level(&Sampler::TRILINEAR_CLAMP, [0.5, 0.5], 0.0).x, 0.5);
/// assert_eq!(texture.level_bytes(1), [188, 188, 188, 255]);
/// # Ok::<(), texmath::TextureError>(())
/// ```
///
/// Clones share their texels. Each sampling function has a `_lanes` form for CPU shaders, which gives the same bits.
/// No coordinate is an error:
///
/// | Input | Result |
/// |---|---|
/// | NaN coordinate | As 0 |
/// | Infinite or huge coordinate | The edge if clamped, and otherwise as 0 |
/// | Zero direction | The centre of the +z face |
/// | NaN or infinite direction | Some place on the cube |
/// | NaN level | As the sampler's `lod_min` |
/// | NaN bias | As 0 |
/// | Zero or NaN gradients | The finest level that the sampler allows |
/// | Infinite gradients | The coarsest |
#[derive(Clone, PartialEq)]
pub struct Texture<D> {
    pub(super) storage: Shared<Storage>,
    dimension: PhantomData<D>,
}

impl<D: Dimension> Texture<D> {
    /// The largest width, height or depth.
    pub const MAX_SIDE: u32 = MAX_SIDE;
    /// The most memory that a texture may take with all of its mip levels, since the sampler's
    /// offsets have 32 bits. It is 4 GiB, or 2 GiB on a 32-bit machine.
    pub const MAX_BYTES: u64 = MAX_BYTES;

    /// This texture with every level down to one texel that it lacks. Each texel is the mean of
    /// the area that it covers, so every texel of an odd size counts, and sRGB is averaged as light.
    /// Alpha is averaged as any other channel.
    #[must_use]
    pub fn with_mipmaps(mut self) -> Self {
        Shared::make_mut(&mut self.storage).push_mipmaps();
        self
    }

    /// This texture in another format, level by level. Each texel is its sampled colour, rounded
    /// to `format`; grey is taken from red.
    pub fn to_format(&self, format: Format) -> Result<Self, TextureError> {
        self.storage.to_format(format).map(Self::from_storage)
    }

    /// The format of the texels.
    pub fn format(&self) -> Format {
        self.storage.format
    }

    /// The size of level 0.
    pub fn size(&self) -> D::Size {
        self.level_size(0)
    }

    /// The number of mip levels, at least 1.
    pub fn level_count(&self) -> u32 {
        self.storage.levels.count()
    }

    /// The size of a level. Panics if there is no such level.
    pub fn level_size(&self, level: u32) -> D::Size {
        D::size(self.level_extent(level))
    }

    /// The width, height and number of slices of a level; a cube has six.
    /// Panics if there is no such level.
    pub fn level_extent(&self, level: u32) -> UVec3 {
        self.storage.size(level)
    }

    /// A level as tightly packed rows of [`format`](Self::format), slice after slice: exactly the
    /// bytes that it was made from. Panics if there is no such level.
    pub fn level_bytes(&self, level: u32) -> Vec<u8> {
        self.storage.level_bytes(level)
    }

    /// Writes the linear values of one row to `values`, one for each channel of each texel. Rows are
    /// counted through all slices. Panics if there is no such level or row, or if `values` has
    /// another length.
    pub fn read_row(&self, level: u32, y: u32, values: &mut [f32]) {
        let size = self.level_extent(level);
        assert!(y < size.y * size.z, "level {level} has no row {y}");
        assert_eq!(values.len(), size.x as usize * self.format().channels(), "the row's length");
        self.storage.read_row(level, y, values);
    }

    pub(super) fn from_storage(storage: Storage) -> Self {
        Self { storage: Shared::new(storage), dimension: PhantomData }
    }
}

impl<D> From<&Texture<D>> for AnyTexture {
    fn from(texture: &Texture<D>) -> Self {
        Self(texture.storage.clone())
    }
}

impl<D> fmt::Debug for Texture<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        AnyTexture::from(self).fmt(f)
    }
}
