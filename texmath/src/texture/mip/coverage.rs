//! Keeping the share of a cut-out's texels that pass the alpha test (Castaño, 2010).

use alloc::borrow::Cow;
use alloc::vec::Vec;

use crate::texture::convert::Planes;
use crate::texture::format::{Layout, Numeric};

/// The texels that are rewritten at a time.
const RUN: usize = 512;

/// The share of `alphas` that reach `cutoff`.
pub fn coverage(alphas: &[f32], cutoff: f32) -> f64 {
    alphas.iter().filter(|&&alpha| alpha >= cutoff).count() as f64 / alphas.len() as f64
}

/// Scales the alpha of each layer in `bytes`, from its unrounded `alphas`, so that it has its one of `shares`.
pub fn keep_coverage(
    layout: Layout,
    bytes: &mut [u8],
    alphas: &[f32],
    cutoff: f32,
    shares: &[f64],
) {
    let channel = layout.alpha().expect("a cut-out has alpha");
    // A value this far from the cutoff is not rounded across it.
    let margin = match layout.numeric {
        Numeric::Float => cutoff / 1024.0,
        Numeric::Snorm => 0.501 / ((1_u64 << (layout.bits[channel] - 1)) - 1) as f32,
        _ => 0.501 / ((1_u64 << layout.bits[channel]) - 1) as f32,
    };
    let (texels, mut planes) = (alphas.len() / shares.len(), Planes::new(RUN));
    let layers = bytes.chunks_mut(texels * layout.bytes()).zip(alphas.chunks(texels));
    for ((bytes, alphas), &share) in layers.zip(shares) {
        let mut alphas = Cow::Borrowed(alphas);
        let mut least = threshold(&alphas, share, cutoff);
        // A regular pattern, such as a fence, averages to one alpha, and its texels would all fail together.
        if coverage(&alphas, least) < share / 2.0 {
            alphas = (0..).zip(&*alphas).map(|(index, &alpha)| dithered(alpha, index)).collect();
            least = threshold(&alphas, share, cutoff);
        }
        for (bytes, alphas) in bytes.chunks_mut(RUN * layout.bytes()).zip(alphas.chunks(RUN)) {
            planes.unpack(layout, bytes);
            for (kept, &alpha) in planes.get_mut()[channel].iter_mut().zip(alphas) {
                let scaled = alpha * (cutoff / least);
                *kept = match alpha >= least {
                    true => scaled.max(cutoff + margin).min(1.0),
                    false => scaled.min(cutoff - margin).max(0.0),
                };
            }
            planes.pack(layout, bytes);
        }
    }
}

/// `alpha`, raised by up to 1/1024 of itself, as a hash of its `index` decides.
fn dithered(alpha: f32, index: u32) -> f32 {
    let mix = |bits: u32| (bits ^ bits >> 16).wrapping_mul(0x9e37_79b1);
    alpha * (1.0 + (mix(mix(index)) >> 19) as f32 * f32::EPSILON)
}

/// A value above 0 that as nearly as can be this `share` of `alphas` reach: `cutoff`, if it is one.
fn threshold(alphas: &[f32], share: f64, cutoff: f32) -> f32 {
    let wanted = share * alphas.len() as f64;
    let mut ranked: Vec<_> = alphas.into();
    let rank = (wanted as usize).min(alphas.len() - 1);
    let pivot = *ranked.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1;

    // Texels of one alpha pass or fail together.
    let (above, below) =
        (alphas.iter().filter(|&&it| it > pivot), alphas.iter().filter(|&&it| it < pivot));
    let (without, with) = (above.clone().count(), alphas.len() - below.clone().count());
    let (failing, passing) = if pivot > 0.0 && with as f64 - wanted <= wanted - without as f64 {
        (below.copied().fold(0.0, f32::max), pivot)
    } else {
        (pivot.max(0.0), above.copied().fold(f32::INFINITY, f32::min))
    };
    if failing < cutoff && cutoff <= passing {
        cutoff
    } else {
        failing.midpoint(passing.min(2.0 * failing.max(1.0))).max(failing.next_up())
    }
}
