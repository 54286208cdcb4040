//! What an MTL file leaves to be seen in an image's texels, and what it does to them.

use image::{DynamicImage, GrayImage};

/// `-imfchan` and `-mm`: the channel that a mask or a bump map is taken from, and `base + gain × value`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Remap {
    pub channel: Option<Channel>,
    pub base: f32,
    pub gain: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
    Luminance,
}

impl Remap {
    pub const NONE: Self = Self { channel: None, base: 0.0, gain: 1.0 };

    /// Applies the base and the gain to `codes`.
    pub fn apply<'a>(&self, codes: impl Iterator<Item = &'a mut u8>) {
        if (self.base, self.gain) != (0.0, 1.0) {
            let remapped = |code: u8| (self.base * 255.0 + self.gain * f32::from(code)).round();
            codes.for_each(|code| *code = remapped(*code) as u8);
        }
    }
}

impl Channel {
    /// Where a mask is: in the alpha, unless that is opaque throughout.
    pub fn of_mask(image: &DynamicImage) -> Self {
        let has_alpha =
            image.has_alpha() && image.to_rgba8().pixels().any(|pixel| pixel[3] < u8::MAX);
        if has_alpha { Self::Alpha } else { Self::Red }
    }

    pub fn pick(self, image: DynamicImage) -> GrayImage {
        if self == Self::Luminance {
            return image.into_luma8();
        }
        let image = image.into_rgba8();
        GrayImage::from_fn(image.width(), image.height(), |x, y| {
            [image[(x, y)][self as usize]].into()
        })
    }
}

/// How a texture's alpha is best drawn. A later one also serves for an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Transparency {
    /// Also if it is clear throughout, as in a BMP or TGA file whose fourth byte is only padding.
    Opaque,
    /// Solid or clear, but for its edges.
    Cutout,
    /// Mostly solid, with translucent areas.
    Windowed,
    Translucent,
}

impl Transparency {
    /// glTF's default.
    pub const CUTOFF: f32 = 0.5;

    pub fn of<'a>(alphas: impl Iterator<Item = &'a u8>) -> Self {
        // Lossy compression leaves clear and solid texels a few steps off.
        let mut counts = [0_usize; 3];
        alphas.for_each(|&alpha| counts[usize::from(alpha >= 8) + usize::from(alpha >= 248)] += 1);
        match counts {
            [0, 0, _] | [_, 0, 0] => Self::Opaque,
            [_, partial, solid] if partial > solid => Self::Translucent,
            [clear, partial, _] if partial > clear => Self::Windowed,
            _ => Self::Cutout,
        }
    }
}

/// Normal maps are mostly blue. JPEG leaves a little colour in grey.
pub fn is_grey(image: &DynamicImage) -> bool {
    let [red, _, blue] = image.thumbnail_exact(1, 1).into_rgb8()[(0, 0)].0;
    blue.abs_diff(red) < 32
}
