//! What a shader's variables and attributes are bound to.

use std::borrow::Cow;
use std::fmt;

use texmath::{AnyTexture, Format, SampleType, Sampler, ViewDimension};
use texmath_wgsl::{Error, Parsed};

/// What a variable holds that a shader only reads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Resource<'a> {
    /// A uniform buffer, a read-only storage buffer or the immediates, laid out as WGSL has it.
    Buffer(Cow<'a, [u8]>),
    /// A texture. A row may stand for a `texture_2d`. A multisampled one is an array, with a layer for each sample.
    Texture(AnyTexture),
    /// A sampler.
    Sampler(Sampler),
}

/// A variable that has to be bound.
pub(crate) struct Global {
    pub name: String,
    /// Its group and its binding, unless it is the immediates.
    pub binding: Option<[u32; 2]>,
    pub ty: BindingType,
    pub line: u32,
}

/// What a variable has to be bound to. A buffer has at least so many bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BindingType {
    Buffer(usize),
    Texture(TextureType),
    Sampler { compares: bool },
    StorageBuffer(usize),
    StorageTexture(ViewDimension, Format),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TextureType {
    pub dimension: ViewDimension,
    pub sample_type: SampleType,
}

impl Global {
    /// The error for when it is given nothing, or something else.
    pub fn unbound(&self, file: &Parsed) -> Error {
        let Self { name, ty, .. } = self;
        let place = match self.binding {
            Some([group, binding]) => format!("at group {group}, binding {binding}"),
            None => "as the immediates".to_owned(),
        };
        file.error(
            self.line,
            format_args!("nothing that fits is bound to `{name}`: it needs {ty} {place}"),
        )
    }
}

impl BindingType {
    /// Whether replay can bound what a GPU reads from it.
    pub fn is_replayable(self) -> bool {
        use ViewDimension::{Cube, D2, D3};
        matches!(
            self,
            Self::Buffer(_)
                | Self::Sampler { compares: false }
                | Self::Texture(TextureType {
                    dimension: D2 | D3 | Cube,
                    sample_type: SampleType::Float
                })
        )
    }

    /// Whether it is a buffer that may have this `size`. Offsets have 32 bits.
    pub fn allows_size(self, size: usize) -> bool {
        let (Self::Buffer(least) | Self::StorageBuffer(least)) = self else { return false };
        size >= least && u32::try_from(size).is_ok()
    }
}

impl fmt::Display for BindingType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Buffer(least) => write!(f, "a buffer of at least {least} bytes and under 4 GiB"),
            Self::StorageBuffer(least) => {
                write!(f, "a mutable buffer of at least {least} bytes and under 4 GiB")
            }
            Self::Texture(TextureType { dimension, sample_type }) => {
                write!(f, "a {dimension:?} texture of sample type {sample_type:?}")
            }
            Self::StorageTexture(dimension, format) => {
                write!(
                    f,
                    "a {dimension:?} storage texture of {format:?}, with the bytes of just its texels,"
                )
            }
            Self::Sampler { .. } => f.write_str("a sampler"),
        }
    }
}

impl TextureType {
    pub fn is_integer(self) -> bool {
        matches!(self.sample_type, SampleType::Uint | SampleType::Sint)
    }

    /// Any format can be read as floats.
    fn allows(self, texture: &AnyTexture) -> bool {
        let is_row_for_image =
            (texture.dimension(), self.dimension) == (ViewDimension::D1, ViewDimension::D2);
        (texture.dimension() == self.dimension || is_row_for_image)
            && (!self.is_integer() || texture.format().sample_type() == self.sample_type)
    }
}

impl Resource<'_> {
    pub(crate) fn is(&self, ty: BindingType) -> bool {
        match (self, ty) {
            (Self::Buffer(bytes), BindingType::Buffer(_)) => ty.allows_size(bytes.len()),
            (Self::Texture(texture), BindingType::Texture(ty)) => ty.allows(texture),
            (Self::Sampler(_), BindingType::Sampler { .. }) => true,
            _ => false,
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        if let Self::Buffer(bytes) = self { bytes } else { &[] }
    }

    /// See [`Op::Size`](crate::ir::Op::Size).
    pub(crate) fn size(&self, axis: u8) -> u32 {
        let Self::Texture(texture) = self else { return self.bytes().len() as u32 };
        texture.extent().extend(texture.level_count())[axis.into()]
    }
}
