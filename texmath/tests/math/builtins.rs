//! The approximations, held to the errors that their docs state.

use std::f32::consts::{FRAC_PI_2, PI};

use texmath::formulas::color::{pack_srgba8, to_unorm, unpack_srgba8};
use texmath::glam::Vec3;
use texmath::lanes::{Builtins, Exact, Int1};
use texmath::shading::{linear_to_srgb, srgb_to_linear};

use crate::support::*;

fn sweep(low: f64, high: f64) -> impl Iterator<Item = f32> {
    const STEPS: u32 = 1_000_003;
    (0..=STEPS).map(move |step| (low + (high - low) * f64::from(step) / f64::from(STEPS)) as f32)
}

#[test]
fn atan2_is_within_4e_7() {
    for (angle, radius) in sweep(-3.15, 3.15).zip([1.0, 3e-30, 7e30, 0.37].iter().cycle()) {
        let (y, x) = (angle.sin() * radius, angle.cos() * radius);
        assert_near(Exact.atan2(y, x), f64::from(y).atan2(x.into()), 4e-7);
    }
}

#[test]
fn atan2_is_exact_on_the_axes_and_never_nan() {
    let on_axes = [(0.0, 0.0), (0.0, 2.0), (0.0, -2.0), (-0.0, -2.0), (2.0, 0.0), (-2.0, 0.0)];
    assert_eq!(on_axes.map(|(y, x)| Exact.atan2(y, x)), [0.0, 0.0, PI, PI, FRAC_PI_2, -FRAC_PI_2]);
    for y in HARD {
        assert!(HARD.iter().all(|&x| Exact.atan2(y, x).abs() <= PI), "{y}");
    }
}

#[test]
fn sin_cos_is_within_2e_7() {
    for angle in sweep(-7.0, 7.0).chain(sweep(-10_000.0, 10_000.0)) {
        let (sin, cos) = Exact.sin_cos(angle);
        assert_near(sin, f64::from(angle).sin(), 2e-7);
        assert_near(cos, f64::from(angle).cos(), 2e-7);
    }
}

#[test]
fn log2_is_within_2e_7_plus_rounding() {
    for x in sweep(0.5, 2.0).chain(sweep(-126.0, 127.9).map(f32::exp2)) {
        let expected = f64::from(x).log2();
        assert_near(Exact.log2(x), expected, 2e-7 + expected.abs() * f64::from(f32::EPSILON) / 2.0);
    }
    assert!((-126..128).all(|power| Exact.log2(2f32.powi(power)) == power as f32));
    let outside = [0.0, -1.0, 1e-40, f32::NAN, f32::INFINITY];
    assert_eq!(outside.map(|x| Exact.log2(x)), [-126.0, -126.0, -126.0, -126.0, 128.0]);
}

#[test]
fn exp2_is_within_a_relative_3e_7() {
    for x in sweep(-1.0, 1.0).chain(sweep(-125.0, 127.0)) {
        assert_near(f64::from(Exact.exp2(x)) / f64::from(x).exp2(), 1.0, 3e-7);
    }
    let outside = [-126.0, f32::NEG_INFINITY, f32::NAN, 500.0];
    assert_eq!(outside.map(|x| Exact.exp2(x)), [0.0, 0.0, 0.0, 2f32.powi(127)]);
}

#[test]
fn pow_has_the_errors_of_its_two_steps() {
    for (base, exponent) in sweep(0.0, 1.0).zip([0.5, 1.0, 2.4, 32.0, 1000.0].into_iter().cycle()) {
        // log2's error is multiplied by the exponent, and exp2 adds its own.
        let tolerance = 2e-7 * f64::from(exponent) + 3e-7;
        assert_near(Exact.pow(base, exponent), f64::from(base).powf(exponent.into()), tolerance);
    }
    assert_eq!([0.0, -1.0, f32::NAN].map(|base| Exact.pow(base, 0.0)), [0.0; 3]);
}

#[test]
fn srgb_follows_the_standard_both_ways() {
    for value in sweep(0.0, 1.0).chain(sweep(0.0, 0.05)) {
        let c = f64::from(value);
        let encoded = if c <= 0.0031308 { 12.92 * c } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        let decoded = if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        assert_near(linear_to_srgb([value; 3]).x, encoded, 1e-5);
        assert_near(srgb_to_linear([value; 3]).x, decoded, 5e-6);
    }
    for convert in [linear_to_srgb as fn(Vec3) -> Vec3, srgb_to_linear] {
        assert_eq!(convert(Vec3::new(0.0, 1.0, f32::NAN)), Vec3::Y);
        assert_eq!(convert(Vec3::new(-1.0, f32::INFINITY, f32::NEG_INFINITY)), Vec3::Y);
    }
}

#[test]
fn every_code_survives_unpacking_and_packing() {
    for code in 0..=255 {
        let pixel = Int1(i32::from_le_bytes([code, 255 - code, code / 2, code]));
        assert_eq!(pack_srgba8(unpack_srgba8::<f32>(pixel)), pixel);
    }
    let values = [-1.0, f32::NAN, 0.499, 0.501, 2.0];
    assert_eq!(values.map(|value: f32| to_unorm(value, 255).0), [0, 0, 127, 128, 255]);
}
