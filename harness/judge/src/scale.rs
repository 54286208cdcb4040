//! Colours in steps of 8-bit sRGB, whatever a frame's format. The scale goes on past black and white.

use std::f32::consts::LN_2;
use std::sync::LazyLock;

use cpuraster::FrameFormat;
use texmath::formulas::color::{linear_to_srgb, srgb_to_linear};
use texmath::glam::{IVec4, Vec4};
use texmath::lanes::{Builtins, Exact};

/// The slope of sRGB at white, in steps. Above white, steps are even in the logarithm.
const WHITE_SLOPE: f32 = 255.0 * 1.055 / 2.4;

/// The steps of a pixel that has these `codes`.
pub fn steps(format: FrameFormat, codes: [u16; 4]) -> IVec4 {
    if format == FrameFormat::Srgb8 {
        return IVec4::from(codes.map(i32::from)).min(IVec4::splat(255));
    }
    let numbers = Vec4::from(codes.map(|code| format.number(code)));
    let size = numbers.abs().min(Vec4::splat(65_536.0));
    let within = size.map(linear_to_srgb).with_w(size.w.min(1.0)) * 255.0;
    let beyond = size.map(|it| if it > 1.0 { Exact.log2(it) * LN_2 * WHITE_SLOPE } else { 0.0 });
    ((within + beyond) * numbers.signum()).round().as_ivec4()
}

/// The linear light of some `steps`, which blurring conserves. Above white it grows only with the
/// logarithm, so that a few very bright pixels do not outweigh a region.
pub fn light(steps: IVec4) -> Vec4 {
    static DECODED: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|code| srgb_to_linear(code as f32 / 255.0)));
    let within = steps.abs().min(IVec4::splat(255));
    let decoded = Vec4::from(within.to_array().map(|code| DECODED[code as usize]));
    let beyond = (steps.abs() - within).as_vec4() / WHITE_SLOPE;
    (decoded.with_w(within.w as f32 / 255.0) + beyond) * steps.signum().as_vec4()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_formats_have_one_scale_which_goes_on_past_black_and_white() {
        let of = |format: FrameFormat, color| steps(format, format.encode(color));
        let color = Vec4::new(0.0, 0.2159, 1.0, 0.4);
        assert_eq!(of(FrameFormat::Srgb8, color), IVec4::new(0, 128, 255, 102));
        assert_eq!(of(FrameFormat::Float16, color), IVec4::new(0, 128, 255, 102));
        let far = of(FrameFormat::Float16, Vec4::new(-1.0, std::f32::consts::E, 0.2159, 0.4));
        assert_eq!(far, IVec4::new(-255, 367, 128, 102));
        assert!(light(far).abs_diff_eq(Vec4::new(-1.0, 2.0, 0.2159, 0.4), 1e-3));
    }
}
