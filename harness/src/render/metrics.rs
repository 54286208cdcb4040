//! The usual figures for how far apart two frames are. No verdict depends on them.
//!
//! Each function takes two frames of one size and format.

use cpuraster::Frame;
use flip_rs::{DEFAULT_PPD, RgbImage, ldr_flip};
use harness_judge::Verdict;
use texmath::glam::UVec2;

/// How many steps of their format apart the frames are at each pixel, in its worst channel.
pub fn distances<'a>(a: &'a Frame, b: &'a Frame) -> impl Iterator<Item = u16> + 'a {
    a.coordinates().map(|pixel| distance(a, b, pixel))
}

fn distance(a: &Frame, b: &Frame, pixel: UVec2) -> u16 {
    let (a, b) = (a.codes(pixel), b.codes(pixel));
    (0..4).map(|channel| a[channel].abs_diff(b[channel])).fold(0, u16::max)
}

/// The failing pixel to show first. Unportable ones have no range, so the worst is the furthest from the CPU's.
pub(crate) fn worst_pixel(verdict: &Verdict) -> Option<UVec2> {
    let off = |&pixel: &UVec2| distance(&verdict.reference, &verdict.judged, pixel);
    let unportable = || verdict.unportable.iter().flat_map(|line| line.pixels.iter().copied());
    let most = unportable().map(|pixel| off(&pixel)).max();
    let furthest = Vec::from_iter(unportable().filter(|pixel| Some(off(pixel)) == most));
    // The middle one of a tie is the least likely to be at the frame's edge.
    furthest.get(furthest.len() / 2).copied().or(verdict.first_suspect())
}

/// The peak signal-to-noise ratio of red, green and blue as 8-bit sRGB, in decibels. It is infinite
/// where those are equal.
pub fn psnr(reference: &Frame, judged: &Frame) -> f64 {
    let [a, b] = [reference, judged].map(rgb8);
    let squares: u64 = a.iter().zip(&b).map(|(a, &b)| u64::from(a.abs_diff(b)).pow(2)).sum();
    10.0 * (255.0 * 255.0 * a.len() as f64 / squares as f64).log10()
}

/// The mean of LDR-FLIP (Andersson et al., 2020) over the frames as 8-bit sRGB, at 67 pixels to a degree.
/// It runs from 0, where nobody would see a difference, to 1.
///
/// `None` for frames larger than 8K, for which it would take gigabytes.
pub fn mean_flip(reference: &Frame, judged: &Frame) -> Option<f64> {
    if reference.size().element_product() > 7680 * 4320 {
        return None;
    }
    if reference == judged {
        return Some(0.0);
    }
    let [reference, judged] = [reference, judged].map(|frame| {
        RgbImage::new(frame.size().x as usize, frame.size().y as usize, rgb8(frame)).ok()
    });
    let errors = ldr_flip(&reference?, &judged?, DEFAULT_PPD).ok()?.into_pixels();
    Some(errors.iter().copied().map(f64::from).sum::<f64>() / errors.len() as f64)
}

fn rgb8(frame: &Frame) -> Vec<u8> {
    let frame = frame.to_srgb8();
    let pixels = frame.bytes().as_chunks::<4>().0.iter();
    pixels.map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>().into_flattened()
}
