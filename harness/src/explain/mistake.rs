//! Likely mistakes between a correct renderer and its picture, such as writing it upside down.

use std::fmt;

use cpuraster::Frame;
use texmath::formulas::color::{linear_to_srgb, srgb_to_linear};
use texmath::glam::{UVec2, Vec2};

use crate::Verdict;
use crate::render::{Cpu, Shot, projection};

/// The pixels that are compared, at most.
const MAX_PIXELS: u64 = 1 << 14;
/// The difference in 8-bit steps that correct renderers have anyway.
const NOISE: u8 = 2;
/// A mistake fits if it leaves no more than this share of the difference.
const MAX_REMAINDER: f64 = 0.25;

type Srgb8Pixel = [u8; 4];

/// One setting of a property of the picture, with the words for it if it is a mistake.
type Alternative<T> = (Option<&'static str>, T);

/// No shift, and then half a pixel and a whole one in each direction.
macro_rules! shifts {
    ($($way:literal: $x:literal, $y:literal;)*) => {
        &[
            (None, [0.0, 0.0]),
            $((Some(concat!("is half a pixel off, ", $way)), [$x / 2.0, $y / 2.0]),)*
            $((Some(concat!("is one pixel off, ", $way)), [$x, $y]),)*
        ]
    };
}

const SHIFTS: &[Alternative<[f32; 2]>] = shifts! {
    "to the right and down": 1.0, 1.0;
    "to the left and up": -1.0, -1.0;
    "to the right and up": 1.0, -1.0;
    "to the left and down": -1.0, 1.0;
    "to the right": 1.0, 0.0;
    "to the left": -1.0, 0.0;
    "downward": 0.0, 1.0;
    "upward": 0.0, -1.0;
};

/// Takes a pixel, and the last one of the frame.
type Flip = fn(UVec2, UVec2) -> UVec2;
type TransferFunction = fn(f32) -> f32;
/// Takes the CPU's pixel, and the picture's.
type Reorder = fn(Srgb8Pixel, Srgb8Pixel) -> Srgb8Pixel;

const FLIPS: [Alternative<Flip>; 3] = [
    (None, |pixel, _| pixel),
    (Some("is upside down"), |pixel, last| pixel.with_y(last.y - pixel.y)),
    (Some("is mirrored"), |pixel, last| pixel.with_x(last.x - pixel.x)),
];

const CURVES: [Alternative<TransferFunction>; 3] = [
    (None, |value| value),
    (Some("has no sRGB encoding"), srgb_to_linear),
    (Some("is sRGB-encoded twice"), linear_to_srgb),
];

const CHANNELS: [Alternative<Reorder>; 3] = [
    (None, |values, _| values),
    (Some("has red and blue swapped"), |[r, g, b, a], _| [b, g, r, a]),
    (Some("has the wrong alpha"), |[r, g, b, _], [.., a]| [r, g, b, a]),
];

/// One likely mistake, or several together, that makes the CPU's frame look like a failed one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LikelyMistake {
    /// Each mistake, worded to follow "the picture", such as `is upside down`.
    pub parts: Vec<&'static str>,
    /// The share of the difference that they account for.
    pub accounts_for: f64,
}

impl fmt::Display for LikelyMistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (parts, share) = (self.parts.join(" and "), (self.accounts_for * 100.0).floor());
        write!(
            f,
            "It looks as if the picture {parts}: that accounts for {share}% of the difference."
        )
    }
}

impl Cpu {
    /// The mistake that fits the frame which `verdict` judged, if one does.
    pub(crate) fn likely_mistake(
        &mut self,
        shot: &Shot,
        verdict: &Verdict,
    ) -> Option<LikelyMistake> {
        let (pixels, last) = (spread_over(shot.size()), shot.size() - 1);
        let judged = srgb8_at(&verdict.judged, pixels.iter().copied());
        let mut fits = Vec::new();
        for &(shift, by) in SHIFTS {
            let (mut list, mut frame) = (shot.draw_list(), shot.blank_frame());
            projection::shift(&mut list, Vec2::from(by));
            self.draw(shot.scene(), &list, &mut frame).ok()?;
            for (flip, place) in FLIPS {
                let drawn = srgb8_at(&frame, pixels.iter().map(|&pixel| place(pixel, last)));
                for (curve, channels, left) in recolorings(&drawn, &judged) {
                    fits.push((
                        [flip, shift, curve, channels].into_iter().flatten().collect(),
                        left,
                    ));
                }
            }
        }

        let (_, whole): (Vec<_>, f64) = fits[0];
        // A further mistake must halve what is left. On a tie the first, with the fewest, is taken.
        let score = |(parts, left): &(Vec<_>, f64)| (left + 1.0) * f64::from(1 << parts.len());
        let (parts, left) = fits.into_iter().min_by(|a, b| score(a).total_cmp(&score(b)))?;
        // A blank picture is near a dark frame too, so a fit must account for the picture's contrast.
        let fits = !parts.is_empty() && left <= MAX_REMAINDER * whole.min(contrast(&judged));
        fits.then(|| LikelyMistake { parts, accounts_for: 1.0 - left / whole })
    }
}

/// Each curve with each order of channels, and the difference that they leave.
fn recolorings(
    drawn: &[Srgb8Pixel],
    judged: &[Srgb8Pixel],
) -> impl Iterator<Item = (Option<&'static str>, Option<&'static str>, f64)> {
    CURVES.into_iter().flat_map(move |(curve, bend)| {
        let table: [u8; 256] =
            std::array::from_fn(|value| (bend(value as f32 / 255.0) * 255.0).round() as u8);
        CHANNELS.map(|(channels, reorder)| {
            let pairs = drawn.iter().zip(judged).map(|(&[r, g, b, a], &judged)| {
                let [r, g, b] = [r, g, b].map(|value| table[usize::from(value)]);
                [reorder([r, g, b, a], judged), judged]
            });
            (curve, channels, difference(pairs))
        })
    })
}

fn difference(pairs: impl Iterator<Item = [Srgb8Pixel; 2]>) -> f64 {
    let beyond_noise = |[a, b]: [Srgb8Pixel; 2]| {
        (0..4).map(|channel| a[channel].abs_diff(b[channel])).fold(0, u8::max).saturating_sub(NOISE)
    };
    pairs.map(|pair| u32::from(beyond_noise(pair))).sum::<u32>().into()
}

/// How much scattered pixels of one picture differ from each other.
fn contrast(values: &[Srgb8Pixel]) -> f64 {
    difference(values.windows(2).map(|pair| [pair[0], pair[1]]))
}

/// Pixels from all over a frame. The step is a prime, so none comes twice.
fn spread_over(size: UVec2) -> Vec<UVec2> {
    let count = u64::from(size.element_product());
    let indices = (0..count.min(MAX_PIXELS)).map(|index| (index * 2_654_435_761 % count) as u32);
    indices.map(|index| UVec2::new(index % size.x, index / size.x)).collect()
}

/// As 8-bit sRGB, whatever the frame's format.
fn srgb8_at(frame: &Frame, pixels: impl Iterator<Item = UVec2>) -> Vec<Srgb8Pixel> {
    let mut rounded = Frame::new(1, 1).expect("one pixel is a frame");
    let values = |pixel| {
        rounded.set_color(UVec2::ZERO, frame.color(pixel));
        rounded.codes(UVec2::ZERO).map(|value| value as u8)
    };
    pixels.map(values).collect()
}
