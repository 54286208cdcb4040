//! Making bind groups.

use std::sync::Arc;

use super::types::{
    BindGroup, BindGroupLayout, Buffer, Empty, Object, Sampler, TextureView, not_offered,
};
use super::version::bound_span;
use super::wgpu::{hal, wgt};
use crate::resource::{self, Entry, Resource};

pub type Descriptor<'a> =
    hal::BindGroupDescriptor<'a, BindGroupLayout, Buffer, Sampler, TextureView, Empty>;

pub fn bind_group(desc: &Descriptor) -> BindGroup {
    let entries =
        desc.entries.iter().map(|&hal::BindGroupEntry { binding, resource_index, .. }| {
            let layout = desc.layout.0.iter().find(|it| it.binding == binding);
            let ty = layout.expect("a group matches its layout").ty;
            let resource = resource(desc, ty, resource_index as usize);
            Entry { binding, resource, has_dynamic_offset: ty.has_dynamic_offset() }
        });
    Object(Arc::new(resource::BindGroup::new(entries.collect())))
}

/// Each kind of resource has a list of its own, which `index` is into.
fn resource(desc: &Descriptor, ty: wgt::BindingType, index: usize) -> Resource {
    use wgt::BindingType as Type;
    let span = || bound_span(&desc.buffers[index]);
    let view = || desc.textures[index].view.0.first().clone();
    match ty {
        Type::Buffer { ty: wgt::BufferBindingType::Storage { read_only: false }, .. } => {
            Resource::WritableBuffer(span())
        }
        Type::Buffer { .. } => Resource::Buffer(span()),
        Type::Texture { .. }
        | Type::StorageTexture { access: wgt::StorageTextureAccess::ReadOnly, .. } => {
            Resource::Texture(view())
        }
        Type::StorageTexture { .. } => Resource::WritableTexture(view()),
        Type::Sampler(_) => Resource::Sampler(desc.samplers[index].0),
        Type::AccelerationStructure { .. } => not_offered("ray tracing"),
        Type::ExternalTexture => not_offered("external textures"),
    }
}
