//! The manual's screenshot test, word for word. Every machine must draw its picture exactly.

use std::error::Error;

use image::RgbaImage;
use pollster::block_on;

/// Stands for the reader's renderer.
mod my_renderer {
    use crate::gpu;

    const SHADER: &str = "
        struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }

        @vertex fn vertex(@builtin(vertex_index) index: u32) -> Corner {
            let angle = f32(index) * 2.1 + 0.3;
            let uv = vec2f(sin(angle), cos(angle));
            return Corner(vec4f(uv * 0.9, 0, 1 + f32(index) * 0.1), uv);
        }

        @fragment fn fragment(@location(0) uv: vec2f) -> @location(0) vec4f {
            return vec4f(pow(abs(uv), vec2f(1.5)), 0.5 + 0.5 * sin(30 * length(uv)), 1);
        }";

    pub fn draw(device: &wgpu::Device, queue: &wgpu::Queue, view: &wgpu::TextureView) {
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let targets = [Some(view.texture().format().into())];
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = gpu::pass_over(&mut encoder, view);
        pass.set_pipeline(&device.create_render_pipeline(&gpu::pipeline(&module, &targets)));
        pass.draw(0..3, 0..1);
        drop(pass);
        queue.submit([encoder.finish()]);
    }
}

#[test]
fn the_picture_is_unchanged() -> Result<(), Box<dyn Error>> {
    let instance: wgpu::Instance = cpuraster_wgpu::v31::instance();
    let adapter = block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = block_on(adapter.request_device(&Default::default()))?;

    // The width is a multiple of 64, since wgpu copies rows of a multiple of 256 bytes.
    let (width, height) = (128, 96);
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None, // Leave this out for wgpu 30
    });
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * width * height).into(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });

    my_renderer::draw(&device, &queue, &texture.create_view(&Default::default()));
    let mut encoder = device.create_command_encoder(&Default::default());
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
    let rows = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), rows, size);
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let drawn = RgbaImage::from_raw(width, height, buffer.get_mapped_range(..)?.to_vec()).unwrap();

    let (stored, new) = ("tests/picture.png", "tests/picture.new.png");
    if std::env::var("BLESS").is_ok_and(|it| it == "1") {
        drawn.save(stored)?;
    }
    let old =
        image::open(stored).map_err(|error| format!("{stored}: {error}. Run with BLESS=1"))?;
    let old = old.into_rgba8();
    if old != drawn {
        drawn.save(new)?;
        let changed = old.pixels().zip(drawn.pixels()).filter(|(old, new)| old != new).count();
        panic!("{new} differs from {stored} in {changed} pixels. If it is right, run with BLESS=1");
    }
    Ok(())
}

#[test]
fn a_mistyped_variable_is_reported_by_a_test_that_passes() {
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "screenshot::the_picture_is_unchanged"])
        .envs([("CPURASTER_SIMD", "avx"), ("CPURASTER_THREADS", "0")])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && said.contains("ignoring CPURASTER_SIMD=avx"), "{said}");
    assert!(said.contains("CPURASTER_THREADS=0: expected a whole number of 1 or more"), "{said}");
}
