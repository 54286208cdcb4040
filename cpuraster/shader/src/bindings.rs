//! Resources by group and binding.

use std::collections::BTreeMap;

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
            Self::StorageTexture(_) => None,
        }
    }

    fn write(&mut self, ty: BindingType) -> Option<(&mut [u8], [u32; 4])> {
        match self {
            Self::StorageBuffer(bytes) if ty.allows_size(bytes.len()) => {
                let size = [bytes.len() as u32; 4];
                Some((bytes, size))
            }
            Self::StorageTexture(texture) if texture.is(ty) => {
                Some((texture.bytes, texture.extent.extend(1).into()))
            }
            _ => None,
        }
    }
}

impl StorageTexture<'_> {
    fn is(&self, ty: BindingType) -> bool {
        let BindingType::StorageTexture(dimension, format) = ty else { return false };
        let has_shape = match dimension {
            ViewDimension::D1 => self.extent.y == 1 && self.extent.z == 1,
            ViewDimension::D2 => self.extent.z == 1,
            _ => true,
        };
        let sides = self.extent.to_array().into_iter();
        let size = { sides }.try_fold(format.bytes_per_texel() as u32, u32::checked_mul);
        self.format == format
            && has_shape
            && size.is_some_and(|size| size > 0 && size as usize == self.bytes.len())
    }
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
