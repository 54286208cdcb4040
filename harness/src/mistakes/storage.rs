//! Mistakes between a finished frame and its file: flips, transfer functions and channels.

use std::sync::LazyLock;

use cpuraster::Frame;
use texmath::formulas::color::{linear_to_srgb, srgb_to_linear};
use texmath::glam::UVec2;

pub type Srgb8Pixel = [u8; 4];

/// One setting of a property of the picture, with the words for it if it is a mistake.
type Alternative<T> = (Option<&'static str>, T);
/// Takes a pixel, and the last one of the frame.
type Flip = fn(UVec2, UVec2) -> UVec2;
/// Takes the CPU's pixel, and the picture's.
type Reorder = fn(Srgb8Pixel, Srgb8Pixel) -> Srgb8Pixel;

const FLIPS: [Alternative<Flip>; 4] = [
    (None, |pixel, _| pixel),
    (Some("is upside down"), |pixel, last| pixel.with_y(last.y - pixel.y)),
    (Some("is mirrored"), |pixel, last| pixel.with_x(last.x - pixel.x)),
    (Some("is turned by 180°"), |pixel, last| last - pixel),
];

/// What each sRGB code becomes.
static CURVES: LazyLock<[Alternative<[u8; 256]>; 7]> = LazyLock::new(|| {
    let gamma = |gamma: f32| curve(|srgb| srgb_to_linear(srgb).powf(gamma.recip()));
    [
        (None, curve(|srgb| srgb)),
        (Some("has no sRGB encoding"), curve(srgb_to_linear)),
        (Some("is sRGB-encoded twice"), curve(linear_to_srgb)),
        (Some("has gamma 2.2 in place of the sRGB curve"), gamma(2.2)),
        (Some("has gamma 1.8 in place of the sRGB curve"), gamma(1.8)),
        (Some("has gamma 2 in place of the sRGB curve"), gamma(2.0)),
        (Some("has gamma 2.4 in place of the sRGB curve"), gamma(2.4)),
    ]
});

const CHANNELS: [Alternative<Reorder>; 3] = [
    (None, |values, _| values),
    (Some("has red and blue swapped"), |[r, g, b, a], _| [b, g, r, a]),
    (Some("has the wrong alpha"), |[r, g, b, _], [.., a]| [r, g, b, a]),
];

/// A function from 0..1 to 0..1, as a table of bytes.
pub fn curve(bend: impl Fn(f32) -> f32) -> [u8; 256] {
    std::array::from_fn(|code| (bend(code as f32 / 255.0) * 255.0).round() as u8)
}

/// One way to store a frame, right or wrong.
#[derive(Clone, Copy)]
pub struct Storage {
    flip: Alternative<Flip>,
    curve: &'static Alternative<[u8; 256]>,
    channels: Alternative<Reorder>,
}

impl Storage {
    pub fn right() -> Self {
        Self { flip: FLIPS[0], curve: &CURVES[0], channels: CHANNELS[0] }
    }

    /// The right way comes first.
    pub fn all() -> impl Iterator<Item = Self> {
        let with_flip = |flip| {
            let with_curve = move |curve| CHANNELS.map(|channels| Self { flip, curve, channels });
            CURVES.iter().flat_map(with_curve)
        };
        FLIPS.into_iter().flat_map(with_flip)
    }

    pub fn mistakes(&self) -> impl Iterator<Item = &'static str> {
        [self.flip.0, self.curve.0, self.channels.0].into_iter().flatten()
    }

    /// What is stored at `pixel` of an sRGB `frame`, where the picture has `judged`.
    pub fn stored(&self, frame: &Frame, pixel: UVec2, judged: Srgb8Pixel) -> Srgb8Pixel {
        let [r, g, b, a] = srgb8_at(frame, (self.flip.1)(pixel, frame.size() - 1));
        let [r, g, b] = [r, g, b].map(|code| self.curve.1[usize::from(code)]);
        (self.channels.1)([r, g, b, a], judged)
    }
}

pub fn srgb8_at(frame: &Frame, pixel: UVec2) -> Srgb8Pixel {
    frame.bytes().as_chunks().0[(pixel.y * frame.size().x + pixel.x) as usize]
}
