//! Seeded inputs, and comparison with a tolerance.

use std::fmt::Debug;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use texmath::Quaternion;
use texmath::glam::{DQuat, DVec2, DVec3, DVec4, Quat, Vec2, Vec3, Vec4};

/// Eight roundings of a value near 1, which is as many as a short formula makes.
pub const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;

/// The floats that break formulas.
pub const HARD: [f32; 20] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -1.5,
    2.5,
    0.49999997,
    1e-45,
    -1e-38,
    1e-20,
    8_388_607.5,
    8_388_609.0,
    -3e9,
    1e20,
    f32::MAX,
    f32::MIN,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn vec2(reach: f32) -> impl Strategy<Value = Vec2> + Clone {
    prop::array::uniform2(-reach..reach).prop_map(Vec2::from)
}

pub fn vec3(reach: f32) -> impl Strategy<Value = Vec3> + Clone {
    prop::array::uniform3(-reach..reach).prop_map(Vec3::from)
}

pub fn vec4(reach: f32) -> impl Strategy<Value = Vec4> + Clone {
    prop::array::uniform4(-reach..reach).prop_map(Vec4::from)
}

pub fn color() -> impl Strategy<Value = Vec4> {
    vec4(1.0).prop_map(Vec4::abs)
}

pub fn direction() -> impl Strategy<Value = Vec3> {
    vec3(1.0).prop_map(|v| v.as_dvec3().normalize_or(DVec3::X).as_vec3())
}

pub fn rotation() -> impl Strategy<Value = Quaternion> {
    vec4(1.0).prop_map(|v| v.as_dvec4().normalize_or(DVec4::W).as_vec4().into())
}

pub fn hard() -> impl Strategy<Value = f32> {
    prop_oneof![prop::sample::select(&HARD[..]), -2f32..2.0]
}

pub fn hard_array<const N: usize>() -> impl Strategy<Value = [f32; N]> {
    prop::array::uniform(hard())
}

pub fn precise(q: Quaternion) -> DQuat {
    Quat::from(q).as_dquat()
}

/// Whether two floats have the same bits, or are both NaN, whose bits Rust leaves open.
pub fn same_bits(a: f32, b: f32) -> bool {
    a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
}

/// Anything of up to four numbers.
pub trait Numbers: Copy + Debug {
    fn numbers(self) -> DVec4;
}

macro_rules! numbers {
    ($($Type:ty: $convert:expr;)*) => {$(
        impl Numbers for $Type {
            fn numbers(self) -> DVec4 {
                let convert: fn(Self) -> DVec4 = $convert;
                convert(self)
            }
        }
    )*};
}

numbers! {
    f64: |x| DVec4::ZERO.with_x(x);
    f32: |x| f64::from(x).numbers();
    DVec2: |v| v.extend(0.0).numbers();
    Vec2: |v| v.as_dvec2().numbers();
    DVec3: |v| v.extend(0.0);
    Vec3: |v| v.as_dvec3().numbers();
    DVec4: |v| v;
    Vec4: |v| v.as_dvec4();
    DQuat: DVec4::from;
    Quaternion: |q| precise(q).numbers();
}

/// Fails unless each component is within `tolerance`, as NaN never is.
#[track_caller]
pub fn assert_near(actual: impl Numbers, expected: impl Numbers, tolerance: f64) {
    let error = (actual.numbers() - expected.numbers()).abs();
    assert!(
        error.cmple(DVec4::splat(tolerance)).all(),
        "{actual:?} is not within {tolerance:e} of {expected:?}: off by {:e}",
        error.max_element()
    );
}

/// As [`assert_near`], for either of the two quaternions of a rotation.
#[track_caller]
pub fn assert_same_rotation(actual: Quaternion, expected: DQuat, tolerance: f64) {
    assert_near(actual, expected * precise(actual).dot(expected).signum(), tolerance);
}
