//! egui, by itself and through its test harness.

use egui::{Color32, Rect, Stroke, Ui, pos2, vec2};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor, WgpuSetup, WgpuSetupExisting};
use image::RgbaImage;
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::{Gpu, SIZE};

fn form(ui: &mut Ui) {
    ui.heading("Export");
    ui.horizontal(|ui| {
        let label = ui.label("Name");
        ui.text_edit_singleline(&mut "teapot.glb".to_owned()).labelled_by(label.id);
    });
    ui.checkbox(&mut true, "Bake the lights");
    ui.radio_value(&mut 1, 1, "Binary");
    ui.add(egui::Slider::new(&mut 0.4, 0.0..=1.0).text("Quality"));
    ui.add(egui::ProgressBar::new(0.7).show_percentage());
    egui::ScrollArea::vertical().max_height(45.0).show(ui, |ui| {
        (1..9).for_each(|level| _ = ui.monospace(format!("level {level}")));
    });
    let (painter, outline) = (ui.painter(), Stroke::new(2.5, Color32::GOLD));
    painter.circle(
        pos2(300.0, 230.0),
        50.0,
        Color32::from_rgba_unmultiplied(40, 120, 255, 140),
        outline,
    );
    painter.line_segment([pos2(20.0, 300.0), pos2(430.0, 210.0)], outline);
    egui::Window::new("Preview")
        .fixed_pos(pos2(60.0, 200.0))
        .show(ui.ctx(), |ui| ui.button("Open"));
}

pub fn through_kittest(gpu: &Gpu) -> RgbaImage {
    let setup = WgpuSetupExisting {
        instance: gpu.instance.clone(),
        adapter: gpu.adapter.clone(),
        device: gpu.device.clone(),
        queue: gpu.queue.clone(),
    };
    let builder = egui_kittest::Harness::builder().with_size(SIZE.map(|side| side as f32));
    builder.wgpu_setup(WgpuSetup::Existing(setup)).build_ui(form).render().unwrap()
}

/// With the sampler's own filtering, which the test harness avoids, and four samples.
pub fn multisampled(gpu: &Gpu) -> RgbaImage {
    const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
    let Gpu { device, queue, .. } = gpu;
    let options = RendererOptions { msaa_samples: 4, dithering: false, ..Default::default() };
    let (mut renderer, context) =
        (Renderer::new(device, FORMAT, options), egui::Context::default());
    let screen_rect =
        Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(SIZE[0] as f32, SIZE[1] as f32)));
    // A window is measured in its first frame, and then fades in.
    let mut shapes = Vec::new();
    for time in [0.0, 1.0, 2.0] {
        let mut output = context
            .run_ui(egui::RawInput { screen_rect, time: Some(time), ..Default::default() }, form);
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| renderer.update_texture(device, queue, id, change));
        }
        shapes = output.shapes;
    }

    let (meshes, screen) = (
        context.tessellate(shapes, 1.0),
        ScreenDescriptor { size_in_pixels: SIZE, pixels_per_point: 1.0 },
    );
    let mut encoder = device.create_command_encoder(&Default::default());
    renderer.update_buffers(device, queue, &mut encoder, &meshes, &screen);
    queue.submit([encoder.finish()]);
    let (samples, target) =
        (gpu.texture(FORMAT, 4, TextureUsages::RENDER_ATTACHMENT), gpu.target(FORMAT));
    gpu.pass(&samples, Some(&target), |pass| renderer.render(pass, &meshes, &screen));
    gpu.read(&target)
}
