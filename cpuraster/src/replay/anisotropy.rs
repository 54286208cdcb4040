//! The values that anisotropic filtering may give.
//!
//! No specification bounds it, so this spans the known schemes. All of them average a finer level along
//! the footprint. They differ in the axis (the longer derivative, or the footprint ellipse's), in
//! the kernel (a box one pixel long, or a bell over two), and in the level.

use texmath::lanes::{Builtins, Exact, Lanes, Vector3};

use super::lookup::{Detail, Lookup};
use super::spread::Interval;

/// The kernel's length in pixels, and the level relative to the one that its width asks for.
const KERNELS: [(f32, f32); 7] =
    [(1.0, 0.0), (0.6, -1.0), (0.6, 0.5), (1.0, -1.0), (1.0, 0.7), (1.8, -1.0), (1.8, 0.7)];

/// A scheme between those tried can lie outside their range: by this share of it, on each side.
const BETWEEN_SCHEMES: f32 = 0.25;

/// Their range for a sample with these `steps`, and the level of detail across its footprint.
#[inline(always)]
pub fn bounds<F: Lanes>(lookup: &Lookup<F>, steps: [Vector3<F>; 2]) -> (Interval<F>, F) {
    let (dx, dy) = (lookup.in_texels(steps[0]), lookup.in_texels(steps[1]));
    // The turn of the screen that makes the two steps perpendicular in the texture.
    let angle = Exact.atan2(dx.dot(dy) * 2.0, dx.dot(dx) - dy.dot(dy)) * 0.5;
    let (sin, cos) = Exact.sin_cos(angle);
    let ellipse = [steps[0] * cos + steps[1] * sin, steps[1] * cos - steps[0] * sin];

    let mut range = Interval::empty();
    for [dx, dy] in [steps, ellipse] {
        for (length, level) in KERNELS {
            let detail = Detail::Gradients(
                [dx * F::splat(length), dy * F::splat(length)],
                F::splat(level - length.log2()),
            );
            range =
                range.hull(Interval::point((lookup.read)(lookup.sampler, lookup.point, detail)));
        }
    }
    let margin = range.width() * F::splat(BETWEEN_SCHEMES);
    let (long, short) = (dx.length().max(dy.length()), dx.length().min(dy.length()));
    let across = Exact.log2(short.max(long / f32::from(lookup.sampler.anisotropy())));
    (Interval { low: range.low - margin, high: range.high + margin }, across)
}
