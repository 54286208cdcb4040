//! Textures to draw into and read back.

use texmath::glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use crate::{Gpu, GpuError};

pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

pub(crate) struct RenderTarget {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl RenderTarget {
    pub fn new(gpu: &Gpu, size: UVec2, format: TextureFormat) -> Result<Self, GpuError> {
        Self::with_samples(gpu, size, format, 1)
    }

    /// Only a colour target of one sample can be read. On GL, any other usage of a multisampled one
    /// makes it resolve to zeros.
    pub fn with_samples(
        gpu: &Gpu,
        size: UVec2,
        format: TextureFormat,
        sample_count: u32,
    ) -> Result<Self, GpuError> {
        let limit = gpu.device.limits().max_texture_dimension_2d;
        GpuError::check_limit(
            "the frame's side in pixels",
            size.max_element().into(),
            limit.into(),
        )?;
        let readable = if format.has_depth_aspect() || sample_count > 1 {
            TextureUsages::empty()
        } else {
            TextureUsages::COPY_SRC
        };
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("target"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | readable,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        Ok(Self { view: texture.create_view(&Default::default()), texture })
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.texture.width(), self.texture.height())
    }

    /// This target as a pass's colour attachment, which starts as `clear`.
    pub fn attachment(&self, clear: wgpu::Color) -> wgpu::RenderPassColorAttachment<'_> {
        wgpu::RenderPassColorAttachment {
            view: &self.view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store },
        }
    }

    /// This target as a pass's depth attachment, which starts as `clear` and is not kept.
    pub fn depth_attachment(&self, clear: f32) -> wgpu::RenderPassDepthStencilAttachment<'_> {
        let (load, store) = (wgpu::LoadOp::Clear(clear), wgpu::StoreOp::Discard);
        wgpu::RenderPassDepthStencilAttachment {
            view: &self.view,
            depth_ops: Some(wgpu::Operations { load, store }),
            stencil_ops: None,
        }
    }

    /// The pixels as tightly packed rows, once all submitted work is done.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<u8>, GpuError> {
        let size = self.texture.size();
        let pixel_bytes = self.texture.format().block_copy_size(None).expect("a colour format");
        let row_bytes = size.width * pixel_bytes;
        let padded_row = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer_size = u64::from(padded_row) * u64::from(size.height);
        GpuError::check_limit(
            "the frame in bytes",
            buffer_size,
            gpu.device.limits().max_buffer_size,
        )?;
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(padded_row),
            rows_per_image: None,
        };
        let copy = |encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer| {
            let destination = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(self.texture.as_image_copy(), destination, size);
        };
        gpu.read_back(buffer_size, copy, |bytes| {
            let rows = bytes.chunks(padded_row as usize).map(|row| &row[..row_bytes as usize]);
            rows.collect::<Vec<_>>().concat()
        })
    }
}

/// What a frame is drawn into.
pub(crate) struct Attachments {
    /// The finished frame.
    pub color: RenderTarget,
    samples: Option<RenderTarget>,
    depth: RenderTarget,
}

impl Attachments {
    pub fn new(
        gpu: &Gpu,
        size: UVec2,
        format: wgpu::TextureFormat,
        count: u32,
    ) -> Result<Self, GpuError> {
        Ok(Self {
            color: RenderTarget::new(gpu, size, format)?,
            samples: (count > 1)
                .then(|| RenderTarget::with_samples(gpu, size, format, count))
                .transpose()?,
            depth: RenderTarget::with_samples(gpu, size, DEPTH_FORMAT, count)?,
        })
    }

    /// A pass that starts with this colour and depth.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        color: wgpu::Color,
        depth: f32,
    ) -> wgpu::RenderPass<'a> {
        let attachment = match &self.samples {
            Some(samples) => wgpu::RenderPassColorAttachment {
                resolve_target: Some(&self.color.view),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(color),
                    store: wgpu::StoreOp::Discard,
                },
                ..samples.attachment(color)
            },
            None => self.color.attachment(color),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            depth_stencil_attachment: Some(self.depth.depth_attachment(depth)),
            ..Default::default()
        })
    }
}
