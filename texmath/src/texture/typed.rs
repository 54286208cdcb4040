//! A texture whose dimension is part of its type.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use core::ops::RangeBounds;

use glam::{IVec4, UVec3, UVec4, Vec4};

use super::convert::Converter;
use super::error::{MAX_BYTES, MAX_SIDE};
use super::format::Numeric;
use super::storage::{Shared, Storage};
use super::{
    AnyTexture, Cube, CubeArray, D1, D2, D2Array, D3, Dimension, Format, MipOptions, Region,
    TextureError,
};

/// A one-dimensional texture.
pub type Texture1d = Texture<D1>;
/// A two-dimensional texture.
pub type Texture2d = Texture<D2>;
/// A three-dimensional texture.
pub type Texture3d = Texture<D3>;
/// A cube map, which is filtered across its edges.
pub type TextureCube = Texture<Cube>;
/// Layers of two-dimensional textures.
pub type Texture2dArray = Texture<D2Array>;
/// Layers of cube maps.
pub type TextureCubeArray = Texture<CubeArray>;

/// A texture with its mip levels: [`Texture1d`], [`Texture2d`], [`Texture3d`], [`TextureCube`],
/// [`Texture2dArray`] or [`TextureCubeArray`].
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
/// Clones and views share their texels until one is written to.
/// Each sampling function has a `_lanes` form for CPU shaders, which gives the same bits.
/// No coordinate is an error:
///
/// | Input | Result |
/// |---|---|
/// | NaN coordinate | As 0 |
/// | Infinite or huge coordinate | The edge if clamped, the border if there is one, and otherwise as 0 |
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
    /// Alpha is averaged as any other channel. A compressed texture that lacks any is [decoded](Format::decoded).
    #[must_use]
    pub fn with_mipmaps(self) -> Self {
        self.with_mipmaps_by(MipOptions::default())
    }

    /// [`with_mipmaps`](Self::with_mipmaps) for sprites, cut-outs and normal maps.
    #[must_use]
    pub fn with_mipmaps_by(mut self, options: MipOptions) -> Self {
        Shared::make_mut(&mut self.storage).push_mipmaps(options);
        self
    }

    /// This texture in another format, level by level. Each texel is its sampled colour, rounded
    /// to `format`; grey is taken from red. `Stencil8` takes the stencil from beside a depth.
    pub fn to_format(&self, format: Format) -> Result<Self, TextureError> {
        if format == self.format() {
            return Ok(self.clone());
        }
        self.storage.to_format(format).map(Self::from_storage)
    }

    /// This texture's bytes, taken as another format whose texels or blocks are as large.
    pub fn reinterpret(&self, format: Format) -> Result<Self, TextureError> {
        self.storage.reinterpret(format).map(Self::from_storage)
    }

    /// Some `levels` and `layers` as a texture of dimension `V`, as WebGPU's `createView`. A cube is six
    /// layers, and a volume is one. It shares the texels, unless it makes or takes apart a cube.
    ///
    /// ```
    /// use texmath::{Format, Texture2d, Texture2dArray};
    ///
    /// let array = Texture2dArray::new(2, 1, 2, Format::R8, &[10, 20, 30, 50])?.with_mipmaps();
    /// let small: Texture2d = array.view(1.., 1..2)?;
    /// assert_eq!(small.level_bytes(0), [40]);
    /// # Ok::<(), texmath::TextureError>(())
    /// ```
    pub fn view<V: Dimension>(
        &self,
        levels: impl RangeBounds<u32>,
        layers: impl RangeBounds<u32>,
    ) -> Result<Texture<V>, TextureError> {
        self.storage.view(V::VIEW_DIMENSION, levels, layers).map(Texture::from_storage)
    }

    /// Replaces a `region` with rows of the format's bytes that start `bytes_per_row` apart, slice after
    /// slice, as WebGPU's `writeTexture`. Other levels, clones and views stay as they were.
    pub fn write(
        &mut self,
        region: Region,
        bytes: &[u8],
        bytes_per_row: usize,
    ) -> Result<(), TextureError> {
        Shared::make_mut(&mut self.storage).write(region, bytes, bytes_per_row)
    }

    /// Rounds a linear `color` into one texel, as WGSL's `textureStore`. `texel` is its column, row, and
    /// slice, layer or face.
    pub fn store(
        &mut self,
        texel: impl Into<UVec3>,
        level: u32,
        color: impl Into<Vec4>,
    ) -> Result<(), TextureError> {
        Shared::make_mut(&mut self.storage).store(
            texel.into(),
            level,
            Numeric::Float,
            bytemuck::cast(color.into()),
        )
    }

    /// [`store`](Self::store) for unsigned integers, which are exact. One that is too large is clamped.
    pub fn store_uint(
        &mut self,
        texel: impl Into<UVec3>,
        level: u32,
        value: impl Into<UVec4>,
    ) -> Result<(), TextureError> {
        Shared::make_mut(&mut self.storage).store(
            texel.into(),
            level,
            Numeric::Uint,
            value.into().into(),
        )
    }

    /// [`store_uint`](Self::store_uint) for signed integers.
    pub fn store_sint(
        &mut self,
        texel: impl Into<UVec3>,
        level: u32,
        value: impl Into<IVec4>,
    ) -> Result<(), TextureError> {
        Shared::make_mut(&mut self.storage).store(
            texel.into(),
            level,
            Numeric::Sint,
            bytemuck::cast(value.into()),
        )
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

    /// The width, height and number of slices of a level; each cube has six.
    /// Panics if there is no such level.
    pub fn level_extent(&self, level: u32) -> UVec3 {
        self.storage.size(level)
    }

    /// A level as tightly packed rows of [`format`](Self::format), slice after slice: the bytes
    /// that it was made from. Where two codes have one value, as in snorm and `Rgb9e5Float`, it may
    /// give the other. Panics if there is no such level.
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
        let layout = self.storage.layout;
        let mut converter = Converter::new(layout.as_stored(), layout.as_floats(), size.x);
        converter.convert(self.storage.row(level, y), bytemuck::cast_slice_mut(values));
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

impl<D: Dimension> TryFrom<AnyTexture> for Texture<D> {
    type Error = TextureError;

    fn try_from(texture: AnyTexture) -> Result<Self, TextureError> {
        match (texture.dimension(), D::VIEW_DIMENSION) {
            (from, to) if from == to => Ok(Self { storage: texture.0, dimension: PhantomData }),
            (from, to) => Err(TextureError::View { from, to }),
        }
    }
}

impl<D> fmt::Debug for Texture<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        AnyTexture::from(self).fmt(f)
    }
}
