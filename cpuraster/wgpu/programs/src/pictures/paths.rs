//! vello: a chain of compute stages, with prefix sums, atomics and indirect dispatches.

use image::RgbaImage;
use vello::kurbo::{Affine, BezPath, Circle, Join, Point, Rect, Stroke};
use vello::peniko::color::palette::css;
use vello::peniko::{Fill, Gradient, ImageAlphaType, ImageBrush, ImageData, ImageFormat, Mix};
use vello::{AaConfig, RenderParams, Renderer, RendererOptions, Scene};
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::{Gpu, SIZE};

pub fn shapes(gpu: &Gpu, antialiasing_method: AaConfig) -> RgbaImage {
    let antialiasing_support = [antialiasing_method].into_iter().collect();
    let options = RendererOptions { antialiasing_support, ..Default::default() };
    let usage = TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC;
    let (target, [width, height]) = (gpu.texture(TextureFormat::Rgba8Unorm, 1, usage), SIZE);
    let parameters = RenderParams { base_color: css::IVORY, width, height, antialiasing_method };
    let mut renderer = Renderer::new(&gpu.device, options).unwrap();
    renderer.render_to_texture(&gpu.device, &gpu.queue, &scene(), &target, &parameters).unwrap();
    gpu.read(&target)
}

fn scene() -> Scene {
    let (mut scene, same) = (Scene::new(), Affine::IDENTITY);
    let sunset =
        Gradient::new_linear((0.0, 0.0), (400.0, 90.0)).with_stops([css::NAVY, css::ORANGE]);
    scene.fill(
        Fill::NonZero,
        same,
        &sunset,
        None,
        &Rect::new(10.5, 10.5, 430.2, 90.7).to_rounded_rect(18.0),
    );
    scene.draw_blurred_rounded_rect(
        same,
        Rect::new(300.0, 210.0, 420.0, 290.0),
        css::BLACK,
        12.0,
        6.0,
    );

    let mut star = BezPath::new();
    star.move_to((70.0, 0.0));
    (1..7).for_each(|corner| {
        star.line_to(Affine::rotate(2.6928 * f64::from(corner)) * Point::new(70.0, 0.0))
    });
    star.close_path();
    scene.fill(Fill::EvenOdd, Affine::translate((85.0, 175.0)), css::TEAL, None, &star);

    let mut wave = BezPath::new();
    wave.move_to((20.0, 290.0));
    wave.curve_to((150.0, 120.0), (220.0, 420.0), (430.0, 130.0));
    let dashed = Stroke::new(7.0).with_join(Join::Round).with_dashes(0.0, [24.0, 13.0]);
    scene.stroke(&dashed, same, css::CRIMSON, None, &wave);

    scene.push_layer(Fill::NonZero, Mix::Multiply, 0.8, same, &Circle::new((240.0, 130.0), 75.0));
    let glow = Gradient::new_radial((240.0, 130.0), 80.0).with_stops([css::YELLOW, css::PURPLE]);
    for dot in 0..400 {
        let centre = (160.0 + 8.3 * f64::from(dot % 20), 50.0 + 8.3 * f64::from(dot / 20));
        scene.fill(Fill::NonZero, same, &glow, None, &Circle::new(centre, 3.7));
    }
    scene.pop_layer();

    let texels: Vec<u8> = (0..64).flat_map(|at| [at % 8 * 32, at / 8 * 32, 128, 255]).collect();
    let (format, alpha_type) = (ImageFormat::Rgba8, ImageAlphaType::Alpha);
    let image = ImageData { data: texels.into(), format, alpha_type, width: 8, height: 8 };
    scene.draw_image(
        &ImageBrush::new(image),
        Affine::scale(9.0).then_rotate(0.3).then_translate((335.0, 195.0).into()),
    );
    scene
}
