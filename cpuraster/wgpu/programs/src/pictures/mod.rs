//! The pictures, a file for each library.

mod paths;
mod text;
pub mod triangles;
mod widgets;

use image::RgbaImage;

use crate::gpu::Gpu;

pub fn named(name: &str) -> Option<fn(&Gpu) -> RgbaImage> {
    Some(match name {
        "egui" => widgets::multisampled,
        "kittest" => widgets::through_kittest,
        "glyphon" => text::paragraphs,
        "smaa" => triangles::antialiased,
        "triangles" => triangles::plain,
        "vello" => |gpu| paths::shapes(gpu, vello::AaConfig::Area),
        "vello-msaa" => |gpu| paths::shapes(gpu, vello::AaConfig::Msaa16),
        _ => return None,
    })
}
