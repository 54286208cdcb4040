//! A device, and the targets that pictures are drawn in.

use std::error::Error;

use image::RgbaImage;
use pollster::block_on;
use wgpu::*;

/// A row is a whole number of wgpu's units of copying.
pub const SIZE: [u32; 2] = [448, 320];

pub struct Gpu {
    pub instance: Instance,
    pub adapter: Adapter,
    pub device: Device,
    pub queue: Queue,
}

impl Gpu {
    /// The instance's software adapter.
    pub fn new(instance: Instance) -> Result<Self, Box<dyn Error>> {
        let options = RequestAdapterOptions { force_fallback_adapter: true, ..Default::default() };
        let adapter = block_on(instance.request_adapter(&options))?;
        let (device, queue) = block_on(adapter.request_device(&Default::default()))?;
        Ok(Self { instance, adapter, device, queue })
    }

    pub fn texture(
        &self,
        format: TextureFormat,
        sample_count: u32,
        usage: TextureUsages,
    ) -> TextureView {
        let texture = self.device.create_texture(&TextureDescriptor {
            label: None,
            size: Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// One that can be drawn in, and [read](Self::read).
    pub fn target(&self, format: TextureFormat) -> TextureView {
        self.texture(format, 1, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC)
    }

    /// Clears a `view` to dark blue, and draws in it.
    pub fn pass(
        &self,
        view: &TextureView,
        resolve_target: Option<&TextureView>,
        draw: impl FnOnce(&mut RenderPass<'static>),
    ) {
        let load = LoadOp::Clear(Color { r: 0.0, g: 0.0, b: 0.2, a: 1.0 });
        let ops = Operations { load, store: StoreOp::Store };
        let attachment = RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops };
        let descriptor =
            RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        draw(&mut encoder.begin_render_pass(&descriptor).forget_lifetime());
        self.queue.submit([encoder.finish()]);
    }

    pub fn read(&self, view: &TextureView) -> RgbaImage {
        let (texture, [width, height]) = (view.texture(), SIZE);
        let buffer = self.device.create_buffer(&BufferDescriptor {
            label: None,
            size: (4 * width * height).into(),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
        let destination = TexelCopyBufferInfo { buffer: &buffer, layout };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([encoder.finish()]);
        buffer.map_async(MapMode::Read, .., Result::unwrap);
        self.device.poll(PollType::wait_indefinitely()).unwrap();
        RgbaImage::from_raw(width, height, buffer.get_mapped_range(..).unwrap().to_vec()).unwrap()
    }
}
