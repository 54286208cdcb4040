//! texmath's textures and samplers on the GPU.

mod depth;

use texmath::{Dimension, Format, SampleType, Sampler, Texture, ViewDimension};
use wgpu::Features;
use wgpu::util::DeviceExt;

use crate::suballocation::Suballocation;
use crate::{Gpu, GpuError};

impl Gpu {
    /// Uploads every level of `texture`, in its [`upload_format`](Self::upload_format).
    /// Shaders see a 1D texture as a `texture_2d` of one row, and the depth of one with a stencil.
    /// GL cannot upload a stencil.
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

        if D::VIEW_DIMENSION.is_array() {
            let (layers, limit) = (texture.level_extent(0).z, limits.max_texture_array_layers);
            GpuError::check_limit("a texture's layers", layers.into(), limit.into())?;
        }

        let format = if self.takes_blocks(texture) {
            texture.format()
        } else {
            self.decoded_format(texture.format())
        };
        let texture = texture.to_format(format).map_err(GpuError::device)?;
        let descriptor = texture.wgpu_descriptor().map_err(GpuError::device)?;
        let (uploaded, aspect) = if format.sample_type() == SampleType::Depth {
            (depth::draw(self, &(&texture).into(), &descriptor)?, wgpu::TextureAspect::DepthOnly)
        } else {
            let mut bytes = texture.level_bytes(0);
            bytes.extend((1..texture.level_count()).flat_map(|level| texture.level_bytes(level)));
            let order = wgpu::util::TextureDataOrder::MipMajor;
            (
                self.device.create_texture_with_data(&self.queue, &descriptor, order, &bytes),
                wgpu::TextureAspect::All,
            )
        };
        let dimension = Some(D::VIEW_DIMENSION.into());
        Ok(uploaded.create_view(&wgpu::TextureViewDescriptor {
            dimension,
            aspect,
            ..Default::default()
        }))
    }

    /// The format that holds `format` on this device.
    ///
    /// Without `TEXTURE_FORMAT_16BIT_NORM`, 16-bit codes become `f32`, which only a device with
    /// `FLOAT32_FILTERABLE` can filter. Blocks that the device cannot decode are decoded beforehand, and
    /// so are those of a texture that is not a whole number of them.
    pub fn upload_format(&self, format: Format) -> Format {
        if self.has(format) { format } else { self.decoded_format(format) }
    }

    fn has(&self, format: Format) -> bool {
        wgpu::TextureFormat::try_from(format)
            .is_ok_and(|format| self.device.features().contains(format.required_features()))
    }

    /// Whether the device can decode this texture's blocks.
    fn takes_blocks<D: Dimension>(&self, texture: &Texture<D>) -> bool {
        let format = texture.format();
        let in_volumes = match wgpu::TextureFormat::try_from(format) {
            // wgpu offers these on GL, where such a volume then samples black.
            _ if self.info.backend == wgpu::Backend::Gl => None,
            Ok(format) if format.is_bcn() => Some(Features::TEXTURE_COMPRESSION_BC_SLICED_3D),
            Ok(format) if format.is_astc() => Some(Features::TEXTURE_COMPRESSION_ASTC_SLICED_3D),
            _ => None,
        };
        format.is_compressed()
            && self.has(format)
            && texture.level_extent(0).truncate() % format.block_size()
                == texmath::glam::UVec2::ZERO
            && (D::VIEW_DIMENSION != ViewDimension::D3
                || in_volumes.is_some_and(|it| self.device.features().contains(it)))
    }

    /// The uncompressed format that holds the texels of `format` on this device.
    fn decoded_format(&self, format: Format) -> Format {
        match (format.decoded().for_gpu(), format.channels()) {
            (decoded, _) if self.has(decoded) || format.sample_type() == SampleType::Depth => {
                decoded
            }
            // `f16` can always be filtered, and is within the error that these formats allow a decoder.
            (_, 1) if format.is_compressed() => Format::R16Float,
            _ if format.is_compressed() => Format::Rg16Float,
            (Format::R16 | Format::R16Snorm, _) => Format::R32Float,
            (Format::Rg16 | Format::Rg16Snorm, _) => Format::Rg32Float,
            _ => Format::Rgba32Float,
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
