//! The label of a can.

use texmath::glam::{UVec3, Vec2, Vec3, Vec4, vec2, vec3};
use texmath::{Format, ViewDimension};

use super::{Generator, MAX_SIDE, smoothstep};
use crate::error::{LoadError, require_within};
use crate::texture::paint;
use crate::{Texture, font};

/// The label's width over its height.
const ASPECT: f32 = 2.0;
const PAPER: Vec3 = vec3(0.9, 0.87, 0.78);
const GOLD: Vec3 = vec3(0.8, 0.5, 0.08);

table! {
    /// A coloured band with a title above a pale one with a subtitle, and a seal between them.
    /// It is clear at the top and the bottom, and in a window that runs round it.
    pub struct Label {
        width: u32 = 1024,
        title: String = "TEXEL".into(),
        subtitle: String = "SOUP".into(),
        color: Vec3 = vec3(0.6, 0.02, 0.02),
    }
}

/// How much of `point` is inked by `text`, which is centred on the origin. Blending the font's dots
/// before the threshold rounds their corners.
fn ink(text: &str, point: Vec2, height: f32) -> f32 {
    let side = font::SIDE as f32;
    let at = point * (side / height) + vec2(text.len() as f32, 1.0) * (side / 2.0) - 0.5;
    let (corner, t) = (at.floor().as_ivec2(), at - at.floor());
    let dot = |x, y| f32::from(font::is_inked(text, corner.x + x, corner.y + y));
    let rows = vec2(dot(0, 0), dot(0, 1)).lerp(vec2(dot(1, 0), dot(1, 1)), t.x);
    smoothstep(0.36, 0.5, rows.dot(vec2(1.0 - t.y, t.y)))
}

impl Label {
    /// `point` is from the label's centre, in heights of the label, with y down.
    fn color_at(&self, point: Vec2) -> Vec4 {
        let edge = 2.0 * ASPECT / self.width as f32;
        let within = |distance: f32, limit: f32| {
            smoothstep(limit + edge / 2.0, limit - edge / 2.0, distance)
        };
        let fitted = |text: &str| (0.55 / text.len() as f32).min(0.12);

        let upper =
            self.color.lerp(PAPER, ink(&self.title, point + Vec2::Y * 0.27, fitted(&self.title)));
        let lower = PAPER
            .lerp(self.color, ink(&self.subtitle, point - Vec2::Y * 0.27, fitted(&self.subtitle)));
        let bands = lower
            .lerp(upper, within(point.y, 0.0))
            .lerp(GOLD, within((point.y.abs() - 0.4).abs(), 0.008));
        let (radius, seal) = (point.length(), within(point.length(), 0.13));
        let rings = GOLD.lerp(
            self.color * 0.4,
            within((radius - 0.1).abs(), 0.006).max(within(point.abs().element_sum(), 0.06)),
        );
        let paper = within(point.y.abs(), 0.44) * (1.0 - within(point.y.abs(), 0.07));
        bands.lerp(rings, seal).extend(paper.max(seal))
    }
}

impl Generator for Label {
    fn check(&self) -> Result<(), LoadError> {
        font::check(&self.title, "title")?;
        font::check(&self.subtitle, "subtitle")?;
        require_within(self.width, "width", 2..=MAX_SIDE)
    }

    fn build(&self) -> Texture {
        paint(
            ViewDimension::D2,
            UVec3::new(self.width, self.width / 2, 1),
            Format::Rgba8Srgb,
            |point| self.color_at((point.truncate() - 0.5) * vec2(ASPECT, 1.0)),
        )
    }
}
