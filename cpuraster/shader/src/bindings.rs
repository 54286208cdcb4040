//! Resources by group and binding.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::{NoUninit, Pod};
use texmath::glam::UVec3;
use texmath::{AnyTexture, Format, Sampler, ViewDimension};
use texmath_wgsl::{Error, Parsed};

use crate::Resource;
use crate::resource::{BindingType, Global};

/// What a shader's variables hold, by their `@group` and `@binding`. Those that it does not use are ignored.
#[derive(Debug, Default)]
pub struct Bindings<'a>(BTreeMap<Option<[u32; 2]>, Binding<'a>>);

/// What one variable holds. A slice, a mutable slice, a texture or a sampler turns into one.
#[derive(Debug)]
#[non_exhaustive]
pub enum Binding<'a> {
    /// For any variable that is only read. That includes a storage texture with `read` access.
    Resource(Resource<'a>),
    /// For any buffer, laid out as WGSL has it. A `var<storage, read_write>` needs this.
    StorageBuffer(&'a mut [u8]),
    /// For a storage texture with `write` or `read_write` access.
    StorageTexture(StorageTexture<'a>),
    /// For a buffer or a storage texture that a fragment stage writes.
    PassStorage(PassStorage),
}

/// Part of the memory that a render pass lends to all its draws. Several may overlap.
#[derive(Clone, Debug)]
pub struct PassStorage {
    /// Which of the pass's storage it is in.
    pub index: usize,
    /// Where in that.
    pub bytes: Range<usize>,
    /// For a texture, what a [`StorageTexture`] has besides its bytes.
    pub texture: Option<(Format, UVec3)>,
}

/// One level of a texture, which a shader can write.
#[derive(Debug)]
pub struct StorageTexture<'a> {
    /// The one that the shader declares.
    pub format: Format,
    /// Its width, its height, and its depth or number of layers.
    pub extent: UVec3,
    /// Its rows, slice by slice, with no padding.
    pub bytes: &'a mut [u8],
}

/// All that a compute stage is bound to, in the order of its interface.
pub(crate) struct Bound<'a> {
    pub resources: Vec<Resource<'a>>,
    /// With the [size](crate::ir::Op::Size) of each.
    pub storage: Vec<(&'a mut [u8], [u32; 4])>,
}

impl<'a> Bindings<'a> {
    /// These, with something else at one `group` and `binding`.
    #[must_use]
    pub fn with(mut self, group: u32, binding: u32, contents: impl Into<Binding<'a>>) -> Self {
        self.0.insert(Some([group, binding]), contents.into());
        self
    }

    /// These, with the bytes of a `var<immediate>`.
    #[must_use]
    pub fn with_immediates(mut self, data: &'a [impl NoUninit]) -> Self {
        self.0.insert(None, data.into());
        self
    }

    pub(crate) fn read(&self, global: &Global) -> Option<Resource<'_>> {
        self.0.get(&global.binding)?.read()
    }

    /// What a fragment stage's variable may write, and the [size](crate::ir::Op::Size) of that.
    pub(crate) fn in_pass(&self, global: &Global) -> Option<(PassStorage, [u32; 4])> {
        let Binding::PassStorage(storage) = self.0.get(&global.binding)? else { return None };
        Some((storage.clone(), size_as(global.ty, storage.bytes.len(), storage.texture)?))
    }

    pub(crate) fn lend(
        &mut self,
        file: &Parsed,
        resources: &[Global],
        storage: &[Global],
    ) -> Result<Bound<'_>, Error> {
        // No two variables of one stage share a binding.
        let mut left: BTreeMap<_, _> = self.0.iter_mut().collect();
        let resources = resources.iter().map(|global| {
            let found = left.remove(&global.binding).and_then(|it| Binding::read(it));
            found.filter(|it| it.is(global.ty)).ok_or_else(|| global.unbound(file))
        });
        let resources = resources.collect::<Result<_, _>>()?;
        let storage = storage.iter().map(|global| {
            let found = left.remove(&global.binding).and_then(|it| it.write(global.ty));
            found.ok_or_else(|| global.unbound(file))
        });
        Ok(Bound { resources, storage: storage.collect::<Result<_, _>>()? })
    }
}

impl Binding<'_> {
    fn read(&self) -> Option<Resource<'_>> {
        match self {
            Self::Resource(Resource::Buffer(bytes)) => Some(Resource::Buffer(bytes[..].into())),
            Self::Resource(other) => Some(other.clone()),
            Self::StorageBuffer(bytes) => Some(Resource::Buffer(bytes[..].into())),
            Self::StorageTexture(_) | Self::PassStorage(_) => None,
        }
    }

    fn write(&mut self, ty: BindingType) -> Option<(&mut [u8], [u32; 4])> {
        let (bytes, texture) = match self {
            Self::StorageBuffer(bytes) => (bytes, None),
            Self::StorageTexture(it) => (&mut it.bytes, Some((it.format, it.extent))),
            _ => return None,
        };
        let size = size_as(ty, bytes.len(), texture)?;
        Some((bytes, size))
    }
}

/// The [size](crate::ir::Op::Size) of a buffer or a `texture` of some `length` in bytes, if it fits a type.
fn size_as(ty: BindingType, length: usize, texture: Option<(Format, UVec3)>) -> Option<[u32; 4]> {
    let Some((format, extent)) = texture else {
        return ty.allows_size(length).then_some([length as u32; 4]);
    };
    let BindingType::StorageTexture(dimension, declared) = ty else { return None };
    let has_shape = match dimension {
        ViewDimension::D1 => extent.y == 1 && extent.z == 1,
        ViewDimension::D2 => extent.z == 1,
        _ => true,
    };
    let mut sides = extent.to_array().into_iter();
    let size = sides.try_fold(format.bytes_per_texel() as u32, u32::checked_mul)?;
    let fits = format == declared && has_shape && size > 0 && size as usize == length;
    fits.then_some(extent.extend(1).into())
}

/// The buffer that follows a stage's resources: the number of `workgroups`, and the `sizes` of its storage.
pub(crate) fn constants(workgroups: [u32; 3], sizes: Vec<[u32; 4]>) -> Resource<'static> {
    let words = workgroups.into_iter().chain([0]).chain(sizes.into_iter().flatten());
    Resource::Buffer(words.flat_map(u32::to_le_bytes).collect())
}

impl<'a> From<Resource<'a>> for Binding<'a> {
    fn from(resource: Resource<'a>) -> Self {
        Self::Resource(resource)
    }
}

impl<'a, T: NoUninit> From<&'a [T]> for Binding<'a> {
    fn from(data: &'a [T]) -> Self {
        Resource::Buffer(bytemuck::cast_slice(data).into()).into()
    }
}

impl<'a, T: Pod> From<&'a mut [T]> for Binding<'a> {
    fn from(data: &'a mut [T]) -> Self {
        Self::StorageBuffer(bytemuck::cast_slice_mut(data))
    }
}

impl From<AnyTexture> for Binding<'_> {
    fn from(texture: AnyTexture) -> Self {
        Resource::Texture(texture).into()
    }
}

impl From<Sampler> for Binding<'_> {
    fn from(sampler: Sampler) -> Self {
        Resource::Sampler(sampler).into()
    }
}

impl<'a> From<StorageTexture<'a>> for Binding<'a> {
    fn from(texture: StorageTexture<'a>) -> Self {
        Self::StorageTexture(texture)
    }
}

impl From<PassStorage> for Binding<'_> {
    fn from(storage: PassStorage) -> Self {
        Self::PassStorage(storage)
    }
}
