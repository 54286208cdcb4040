//! KTX2, DDS and Basis files, from their bytes.

#[cfg(feature = "basis")]
mod basis;
mod dds;
mod header;
mod ktx2;

use core::fmt;

use glam::UVec3;

pub use self::header::ContainerError;
use self::header::Header;
use super::{AnyTexture, ColorSpace, Dimension, Format, Texture, ViewDimension};

/// What a `.basis` file starts with: its signature, version 1.3, and the size of its header.
const BASIS_MAGIC: &[u8] = b"sB\x13\0\x4d\0";

/// A KTX2, DDS or `.basis` file whose header has been read, and is within the limits of a texture.
///
/// ```no_run
/// use texmath::{Container, TextureCube};
///
/// let bytes = std::fs::read("sky.ktx2")?;
/// let file = Container::open(&bytes)?;
/// println!("{:?} of {} texels", file.format(), file.extent());
/// let sky: TextureCube = file.decode()?.try_into()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Container<'a> {
    header: Header,
    payload: Payload<'a>,
}

enum Payload<'a> {
    Ktx2(ktx2::Payload<'a>),
    Dds(dds::Payload<'a>),
    #[cfg(feature = "basis")]
    Basis(&'a [u8]),
}

impl<'a> Container<'a> {
    /// Whether `bytes` start as one of these files does.
    pub fn is_container(bytes: &[u8]) -> bool {
        [ktx2::MAGIC, dds::MAGIC, BASIS_MAGIC].iter().any(|magic| bytes.starts_with(magic))
    }

    /// Reads the header of a whole file, and decodes no texels.
    pub fn open(bytes: &'a [u8]) -> Result<Self, ContainerError> {
        let (header, payload) = if bytes.starts_with(ktx2::MAGIC) {
            ktx2::open(bytes).map(|(header, payload)| (header, Payload::Ktx2(payload)))?
        } else if bytes.starts_with(dds::MAGIC) {
            dds::open(bytes).map(|(header, payload)| (header, Payload::Dds(payload)))?
        } else if bytes.starts_with(BASIS_MAGIC) {
            #[cfg(not(feature = "basis"))]
            return Err(ContainerError::NoTranscoder);
            #[cfg(feature = "basis")]
            (basis::open(bytes)?, Payload::Basis(bytes))
        } else {
            return Err(ContainerError::Unknown);
        };
        Ok(Self { header, payload })
    }

    /// The texture's dimension. An array of rows is one of images.
    pub fn dimension(&self) -> ViewDimension {
        self.header.dimension
    }

    /// The width, height and number of slices of level 0; each cube has six.
    pub fn extent(&self) -> UVec3 {
        self.header.size
    }

    /// The texture's format. Basis is transcoded to `Rgba8`, `Rgba8Srgb` or `Rgba16Float`.
    pub fn format(&self) -> Format {
        self.header.format
    }

    /// The number of mip levels in the file.
    pub fn level_count(&self) -> u32 {
        self.header.level_count
    }

    /// The colour space, if the file can say. A DDS file from before Direct3D 10 cannot, and gets a linear format.
    pub fn color_space(&self) -> Option<ColorSpace> {
        self.header.has_color_space.then(|| self.format().color_space())
    }

    /// The texture, with all of the file's levels, layers and faces.
    pub fn decode(&self) -> Result<AnyTexture, ContainerError> {
        let header = &self.header;
        let levels = match &self.payload {
            Payload::Ktx2(payload) => payload.levels(header)?,
            Payload::Dds(payload) => payload.levels(header),
            #[cfg(feature = "basis")]
            Payload::Basis(bytes) => basis::transcode(bytes, header)?,
        };
        Ok(AnyTexture::from_levels(header.dimension, header.size, header.format, &levels)?)
    }
}

impl fmt::Debug for Container<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.header.fmt(f)
    }
}

impl<D: Dimension> Texture<D> {
    /// The texture in a KTX2, DDS or `.basis` file. See [`Container`] for one of unknown dimension.
    /// A single image or cube is also an array of one.
    pub fn from_container(bytes: &[u8]) -> Result<Self, ContainerError> {
        let texture = Container::open(bytes)?.decode()?;
        let is_same = texture.dimension() == D::VIEW_DIMENSION;
        Ok(if is_same { texture } else { texture.view(D::VIEW_DIMENSION, .., ..)? }.try_into()?)
    }
}
