//! glyphon: instanced quads from an atlas that grows.

use glyphon::*;
use image::RgbaImage;
use wgpu::TextureFormat;

use crate::gpu::{Gpu, SIZE};

pub fn paragraphs(gpu: &Gpu) -> RgbaImage {
    const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
    let Gpu { device, queue, .. } = gpu;
    let mut faces = fontdb::Database::new();
    faces.load_font_data(epaint_default_fonts::HACK_REGULAR.into());
    let mut fonts = FontSystem::new_with_locale_and_db("en".into(), faces);

    // The large one does not fit the atlas that glyphon starts with.
    let styles =
        [(14.0, 8.0, Color::rgb(255, 255, 255)), (110.0, 0.0, Color::rgba(255, 140, 40, 150))];
    let buffers = styles.map(|(size, ..)| {
        let mut buffer = Buffer::new(&mut fonts, Metrics::new(size, size * 0.9));
        buffer.set_size(Some(SIZE[0] as f32), None);
        let text = "Sphinx of black quartz, judge my vow: 0123456789. ".repeat(12);
        buffer.set_text(&text, &Attrs::new().family(Family::Name("Hack")), Shaping::Advanced, None);
        buffer.shape_until_scroll(&mut fonts, false);
        buffer
    });
    let areas =
        std::iter::zip(&buffers, styles).map(|(buffer, (_, top, default_color))| TextArea {
            buffer,
            left: 6.3,
            top,
            scale: 1.0,
            bounds: TextBounds { left: 10, top: 10, right: 420, bottom: 290 },
            default_color,
            custom_glyphs: &[],
        });

    let cache = Cache::new(device);
    let (mut viewport, mut atlas) =
        (Viewport::new(device, &cache), TextAtlas::new(device, queue, &cache, FORMAT));
    viewport.update(queue, Resolution { width: SIZE[0], height: SIZE[1] });
    let mut renderer = TextRenderer::new(&mut atlas, device, Default::default(), None);
    renderer
        .prepare(device, queue, &mut fonts, &mut atlas, &viewport, areas, &mut SwashCache::new())
        .unwrap();
    let target = gpu.target(FORMAT);
    gpu.pass(&target, None, |pass| renderer.render(&atlas, &viewport, pass).unwrap());
    gpu.read(&target)
}
