//! texmath's textures and samplers on the GPU.

use std::borrow::Cow;

use texmath::{Dimension, Format, Sampler, Texture, ViewDimension};
use wgpu::util::DeviceExt;

use crate::suballocation::Suballocation;
use crate::{Gpu, GpuError};

impl Gpu {
    /// Uploads every level of `texture`, in its [`upload_format`](Self::upload_format).
    /// Shaders see a 1D texture as a `texture_2d` of one row.
    pub fn texture<D: Dimension>(
        &self,
        texture: &Texture<D>,
    ) -> Result<wgpu::TextureView, GpuError> {
        let limits = self.device.limits();
        let (side, limit) = match (D::VIEW_DIMENSION, texture.level_extent(0)) {
            (ViewDimension::D3, size) => (size.max_element(), limits.max_texture_dimension_3d),
            (_, size) => (size.x.max(size.y), limits.max_texture_dimension_2d),
        };
        GpuError::check_limit("a texture's side in texels", side.into(), limit.into())?;

        let texture = match self.upload_format(texture.format()) {
            format if format == texture.format() => Cow::Borrowed(texture),
            format => Cow::Owned(texture.to_format(format).map_err(GpuError::device)?),
        };
        let descriptor = texture.wgpu_descriptor().map_err(GpuError::device)?;
        let mut bytes = texture.level_bytes(0);
        bytes.extend((1..texture.level_count()).flat_map(|level| texture.level_bytes(level)));
        let order = wgpu::util::TextureDataOrder::MipMajor;
        let uploaded =
            self.device.create_texture_with_data(&self.queue, &descriptor, order, &bytes);
        let dimension = Some(D::VIEW_DIMENSION.into());
        Ok(uploaded.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() }))
    }

    /// The format that holds `format` on this device, with no loss. Without
    /// `TEXTURE_FORMAT_16BIT_NORM`, 16-bit codes become `f32`, which only a device with
    /// `FLOAT32_FILTERABLE` can filter.
    pub fn upload_format(&self, format: Format) -> Format {
        let has_unorm16 =
            self.device.features().contains(wgpu::Features::TEXTURE_FORMAT_16BIT_NORM);
        match format.for_gpu() {
            Format::R16 if !has_unorm16 => Format::R32Float,
            Format::Rg16 if !has_unorm16 => Format::Rg32Float,
            Format::Rgba16 if !has_unorm16 => Format::Rgba32Float,
            format => format,
        }
    }

    /// The hardware's sampler with these settings.
    pub fn sampler(&self, sampler: &Sampler) -> wgpu::Sampler {
        self.device.create_sampler(&(*sampler).into())
    }

    /// A buffer that starts with `contents`.
    pub fn buffer<T: bytemuck::Pod>(
        &self,
        contents: &[T],
        usage: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer, GpuError> {
        let contents: &[u8] = bytemuck::cast_slice(contents);
        let limit = self.device.limits().max_buffer_size;
        GpuError::check_limit("a buffer in bytes", contents.len() as u64, limit)?;
        // wgpu's own `create_buffer_init` panics if the device is lost or out of memory.
        let size = (contents.len() as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
        let descriptor =
            wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: size > 0 };
        let buffer = self.device.create_buffer(&descriptor);
        if size > 0 {
            let mut mapped = buffer.get_mapped_range_mut(..).map_err(GpuError::device)?;
            mapped.slice(..contents.len()).copy_from_slice(contents);
            drop(mapped);
            buffer.unmap();
        }
        Ok(buffer)
    }

    /// Part of a shared buffer that starts with `bytes`, whose length is a multiple of 4.
    pub(crate) fn suballocate(&self, bytes: &[u8]) -> Result<Suballocation, GpuError> {
        let create = |contents: &[u8], usage| self.buffer(contents, usage);
        self.suballocator.upload(&self.device, &self.queue, bytes, create)
    }

    /// Binds `resources` in order, from binding 0.
    pub fn bind_group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}
