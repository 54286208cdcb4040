//! Causes as colours.

use cpuraster::Frame;
use harness_judge::ErrorSource;

use crate::{Cause, Verdict};

/// A picture of each pixel's [`cause_color`].
pub fn cause_map(verdict: &Verdict) -> Frame {
    let mut map = verdict.reference.to_srgb8().into_owned();
    for (pixel, &cause) in map.bytes_mut().as_chunks_mut().0.iter_mut().zip(&verdict.causes) {
        *pixel = (cause_color(cause) << 8 | 0xff).to_be_bytes();
    }
    map
}

/// As `0xRRGGBB`, from Okabe and Ito's palette, whose colours stay apart with any kind of colour blindness.
/// Its two oranges are kept for failures, so indigo, grey and brown are added.
pub fn cause_color(cause: Cause) -> u32 {
    match cause {
        Cause::Identical => 0x000000,
        Cause::Allowed(ErrorSource::Rounding) => 0x484848,
        Cause::Allowed(ErrorSource::Edge) => 0x56b4e9,
        Cause::Allowed(ErrorSource::Depth) => 0xcc79a7,
        Cause::Allowed(ErrorSource::Texel) => 0x009e73,
        Cause::Allowed(ErrorSource::Lod) => 0x0072b2,
        Cause::Allowed(ErrorSource::Math) => 0xf0e442,
        Cause::Allowed(ErrorSource::Anisotropy) => 0x4b32b4,
        Cause::Allowed(ErrorSource::Line) => 0xffffff,
        Cause::Allowed(ErrorSource::Cap) => 0x999999,
        Cause::Accepted => 0x7a5c1e,
        Cause::Unportable => 0xe69f00,
        _ => 0xd55e00,
    }
}
