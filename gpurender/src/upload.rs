//! texmath's textures and samplers on the GPU.

use texmath::{AddressMode, Filter, Format, Sampler, Texture2d};
use wgpu::util::DeviceExt;

use crate::{Gpu, GpuError};

impl Gpu {
    /// Uploads every level of `texture`.
    pub fn texture(&self, texture: &Texture2d) -> Result<wgpu::TextureView, GpuError> {
        let (size, limit) = (texture.size(), self.device.limits().max_texture_dimension_2d);
        GpuError::check_limit(
            "a texture's side in texels",
            size.max_element().into(),
            limit.into(),
        )?;
        let format = match texture.format() {
            Format::R8 => wgpu::TextureFormat::R8Unorm,
            Format::Rgba8 => wgpu::TextureFormat::Rgba8Unorm,
            Format::Rgba8Srgb => wgpu::TextureFormat::Rgba8UnormSrgb,
            Format::R16Float => wgpu::TextureFormat::R16Float,
            other => return Err(GpuError::device(format_args!("it has no {other:?} textures"))),
        };
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: texture.level_count(),
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let levels: Vec<_> =
            (0..texture.level_count()).map(|level| texture.level_bytes(level)).collect();
        let order = wgpu::util::TextureDataOrder::LayerMajor;
        let uploaded =
            self.device.create_texture_with_data(&self.queue, &descriptor, order, &levels.concat());
        Ok(uploaded.create_view(&Default::default()))
    }

    /// The hardware's sampler with these settings.
    pub fn sampler(&self, sampler: &Sampler) -> wgpu::Sampler {
        let address = |mode| match mode {
            AddressMode::Clamp => wgpu::AddressMode::ClampToEdge,
            AddressMode::Repeat => wgpu::AddressMode::Repeat,
            AddressMode::Mirror => wgpu::AddressMode::MirrorRepeat,
        };
        let filter = |filter| match filter {
            Filter::Nearest => wgpu::FilterMode::Nearest,
            Filter::Linear => wgpu::FilterMode::Linear,
        };
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: address(sampler.address_u),
            address_mode_v: address(sampler.address_v),
            mag_filter: filter(sampler.mag_filter),
            min_filter: filter(sampler.min_filter),
            mipmap_filter: match sampler.mip_filter {
                Filter::Nearest => wgpu::MipmapFilterMode::Nearest,
                Filter::Linear => wgpu::MipmapFilterMode::Linear,
            },
            lod_min_clamp: sampler.lod_min,
            lod_max_clamp: sampler.lod_max,
            ..Default::default()
        })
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
        Ok(self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        }))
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
