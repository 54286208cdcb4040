//! The values that anisotropic filtering may give. No specification bounds it, so this spans the
//! known [schemes](Anisotropy).

use cpuraster::wgsl::run::LevelOfDetail;
use texmath::lanes::{Builtins, Exact, Lanes, Mask, Vector2, Vector3, Vector4, outlined};
use texmath::{Filter, Sampler, ViewDimension};

use super::SampleCall;
use crate::Anisotropy;
use crate::interval::Interval;
use crate::margins::{
    ANISOTROPIC_ROWS, BETWEEN_SCHEMES, ELLIPSE_RIMS, F32_ERROR, LENGTH_TIE, MAX_ELLIPSE_TEXELS,
};

/// How far the level may be off, in levels, because a slim footprint's area cancels in `f32`.
#[inline(always)]
pub fn cancellation<F: Lanes>(call: &SampleCall<F>, steps: [Vector3<F>; 2]) -> F {
    let (dx, dy) = (call.in_texels(steps[0]), call.in_texels(steps[1]));
    let slimness =
        (dx.dot(dx) + dy.dot(dy)) / dx.cross(dy).length().max(F::splat(f32::MIN_POSITIVE));
    (slimness * slimness * F32_ERROR).min(F::splat(32.0))
}

/// Their range for a sample with these `steps`, and the level of detail across its footprint.
/// That level may be lower and higher by `lod_error`.
#[inline(always)]
pub fn bounds<F: Lanes>(
    call: &SampleCall<F>,
    steps: [Vector3<F>; 2],
    scheme: Anisotropy,
    lod_error: [F; 2],
) -> (Interval<F>, F) {
    outlined!(over_schemes(call, steps, scheme, lod_error))
}

#[inline(always)]
fn over_schemes<F: Lanes>(
    call: &SampleCall<F>,
    steps: [Vector3<F>; 2],
    scheme: Anisotropy,
    lod_error: [F; 2],
) -> (Interval<F>, F) {
    let (dx, dy) = (call.in_texels(steps[0]), call.in_texels(steps[1]));
    let (long, short) = (dx.length().max(dy.length()), dx.length().min(dy.length()));
    let (mut range, is_flat) =
        (Interval::point(call.value()), call.texture.dimension() == ViewDimension::D2);

    if scheme != Anisotropy::Ellipse || !is_flat {
        // The turn of the screen that makes the two steps perpendicular in the texture.
        let angle = Exact.atan2(dx.dot(dy) * 2.0, dx.dot(dx) - dy.dot(dy)) * 0.5;
        let (sin, cos) = Exact.sin_cos(angle);
        for [dx, dy] in [steps, [steps[0] * cos + steps[1] * sin, steps[1] * cos - steps[0] * sin]]
        {
            for (length, level) in ANISOTROPIC_ROWS {
                let detail = LevelOfDetail::Gradients(
                    [dx * F::splat(length), dy * F::splat(length)],
                    F::splat(level - Exact.log2(length)),
                );
                range = range.hull(Interval::point(call.read(call.sampler, call.point, detail)));
            }
        }
    }
    if scheme != Anisotropy::Ellipse && is_flat {
        range = range.hull(outlined!(by_area(call, steps, lod_error)));
    }
    if matches!(scheme, Anisotropy::Downward | Anisotropy::Either) && is_flat {
        range = range.hull(outlined!(downward(call, steps, lod_error)));
    }
    if matches!(scheme, Anisotropy::Ellipse | Anisotropy::Either) && is_flat {
        let top = F::splat(call.sampler.lod_max.min((call.texture.level_count() - 1) as f32));
        let lowest =
            (Exact.log2(short) - lod_error[0]).clamp(F::splat(call.sampler.lod_min), top).floor();
        let highest =
            (Exact.log2(short) + lod_error[1]).clamp(F::splat(call.sampler.lod_min), top).floor();
        for &level in &[lowest, highest][..1 + usize::from(lowest.less_than(highest).any())] {
            range = range.hull(outlined!(elliptical_average(call, [dx, dy], level)));
        }
    }
    let margin = range.width() * F::splat(BETWEEN_SCHEMES);
    let across = Exact.log2(short.max(long / f32::from(call.sampler.anisotropy())));
    (Interval { low: range.low - margin, high: range.high + margin }, across)
}

/// SwiftShader's row: as many taps as the footprint is longer than its area makes it wide, even where
/// that is under a texel, each at the level of that width.
#[inline(always)]
fn by_area<F: Lanes>(
    call: &SampleCall<F>,
    steps: [Vector3<F>; 2],
    lod_error: [F; 2],
) -> Interval<F> {
    let (dx, dy) = (call.in_texels(steps[0]), call.in_texels(steps[1]));
    let (length_squared, one) = (dx.dot(dx).max(dy.dot(dy)), F::splat(1.0));
    let ratio = (length_squared / dx.cross(dy).length())
        .clamp(one, F::splat(call.sampler.anisotropy().into()));
    let level = Exact.log2(length_squared.sqrt() / ratio);

    let (mut range, lead) = (Interval::empty(), dx.dot(dx) / dy.dot(dy));
    for x_leads in [lead.at_least(F::splat(1.0 / LENGTH_TIE)), lead.at_least(F::splat(LENGTH_TIE))]
    {
        let major = Vector3::select(x_leads, steps[0], steps[1]);
        for (count, error) in [(ratio.floor(), -lod_error[0]), (-(-ratio).floor(), lod_error[1])] {
            range = range.hull(row(call, major, count, level + error));
        }
        if !(lead.at_least(F::splat(1.0 / LENGTH_TIE)) & lead.less_than(F::splat(LENGTH_TIE))).any()
        {
            break;
        }
    }
    range
}

/// Mesa 26's row. Its number of taps and its level are those of the footprint's true ellipse, but unless
/// the steps are perpendicular or parallel, it runs along the step in y.
#[inline(always)]
fn downward<F: Lanes>(
    call: &SampleCall<F>,
    steps: [Vector3<F>; 2],
    lod_error: [F; 2],
) -> Interval<F> {
    let (dx, dy) = (call.in_texels(steps[0]), call.in_texels(steps[1]));
    let (sum, area) = (dx.dot(dx) + dy.dot(dy), dx.cross(dy).length());
    let length_squared = (sum + (sum * sum - area * area * 4.0).max(F::splat(0.0)).sqrt()) * 0.5;
    let most = F::splat(call.sampler.anisotropy().into());
    let ratio = (length_squared / area).clamp(F::splat(1.0), most);
    let level = Exact.log2(length_squared.sqrt() / ratio);

    let mut range = Interval::empty();
    for (ratio, error) in [(ratio / LENGTH_TIE, -lod_error[0]), (ratio * LENGTH_TIE, lod_error[1])]
    {
        let count = (-(-ratio).floor()).min(most);
        range = range.hull(row(call, steps[1] * (count / (count + 1.0)), count, level + error));
    }
    range
}

/// The mean of `count` taps, at the centres of equal parts of a `span`.
#[inline(always)]
fn row<F: Lanes>(call: &SampleCall<F>, span: Vector3<F>, count: F, level: F) -> Interval<F> {
    let (mut sum, mut tap) = (Vector4::zero(), F::splat(0.5));
    while tap.less_than(count).any() {
        let color = call.read_chart(call.sampler, call.point + span * (tap / count - 0.5), level);
        (sum, tap) = (Vector4::select(tap.less_than(count), sum + color, sum), tap + 1.0);
    }
    Interval::point(sum * count.recip())
}

/// Heckbert's filter: the texels in the footprint's ellipse, widened by a texel, each weighted by
/// exp(−2r²). The steps are in texels of level 0.
#[inline(always)]
fn elliptical_average<F: Lanes>(
    call: &SampleCall<F>,
    [dx, dy]: [Vector3<F>; 2],
    level: F,
) -> Interval<F> {
    let (size, scale, zero) = (call.level_size(level), Exact.exp2(-level), F::splat(0.0));
    let (u, v) = (Vector2::new(dx.x, dy.x) * scale, Vector2::new(dx.y, dy.y) * scale);
    // r² = (x − slope·y)² / width² + y² / height².
    let height_squared = v.dot(v) + 1.0;
    let slope = u.dot(v) / height_squared;
    let width_squared = (u.dot(u) + 1.0 - u.dot(v) * slope).max(F::splat(1.0));
    let (width, height) =
        ((width_squared * ELLIPSE_RIMS[1]).sqrt(), (height_squared * ELLIPSE_RIMS[1]).sqrt());
    let columns = (width * 2.0).floor() + 1.0;
    let count = columns * ((height * 2.0).floor() + 1.0);
    let is_followed = count.at_most(F::splat(MAX_ELLIPSE_TEXELS));

    let nearest = Filter::Nearest;
    let sampler = Sampler {
        mag_filter: nearest,
        min_filter: nearest,
        mip_filter: nearest,
        lod_min: 0.0,
        ..*call.sampler
    };
    // A side that is down to one texel goes on halving in Mesa's grid.
    let grid = size.min(Vector3::splat(call.size()) * scale);
    let centre = call.point * grid - Vector3::repeat(F::splat(0.5));
    let (mut sum, mut total, mut index) = (Vector4::zero(), zero, zero);
    // Each texel on the rim may count or not, so what they add above and below a pivot is kept apart.
    let (pivot, mut rim, mut rim_total) = (call.value(), Interval::point(Vector4::zero()), zero);
    while (is_followed & index.less_than(count)).any() {
        let rows_done = ((index + 0.5) / columns).floor();
        let row = (centre.y - height).floor() + 1.0 + rows_done;
        let middle = centre.x + slope * (row - centre.y);
        let column = (middle - width).floor() + 1.0 + (index - rows_done * columns);
        let (x, y) = (column - middle, row - centre.y);
        let r_squared = x * x / width_squared + y * y / height_squared;
        let place = Vector3::new((column + 0.5) / size.x, (row + 0.5) / size.y, zero);
        let texel = call.read_chart(&sampler, place, level);
        let weight = Exact
            .exp2(r_squared * (-2.0 / core::f32::consts::LN_2))
            .or_zero(r_squared.less_than(F::splat(ELLIPSE_RIMS[1])));
        let inside = weight.or_zero(r_squared.less_than(F::splat(ELLIPSE_RIMS[0])));
        let pull = (texel - pivot) * (weight - inside);
        (sum, total, rim_total) =
            (sum + texel * inside, total + inside, rim_total + (weight - inside));
        rim = Interval {
            low: rim.low + pull.min(Vector4::zero()),
            high: rim.high + pull.max(Vector4::zero()),
        };
        index = index + 1.0;
    }
    let mean = sum * total.recip();
    let offset = (pivot - mean).abs() * rim_total;
    let average = Interval {
        low: mean + (rim.low - offset) * total.recip(),
        high: mean + (rim.high + offset) * total.recip(),
    };
    Interval::select(is_followed & total.is_above_zero(), average, Interval::any_color())
}
