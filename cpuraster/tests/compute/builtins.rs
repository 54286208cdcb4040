//! Built-in functions at the ends of their ranges.

use crate::support::evaluate;

#[test]
fn ldexp_reaches_from_the_largest_number_to_zero() {
    let exponents = [-200, -252, -253, -255, -270, -300, -379, -100_000, i32::MIN];
    let expected = exponents.map(|exponent| (3e38f32 as f64 * 2f64.powi(exponent)) as f32);
    assert_eq!(
        evaluate("ldexp(3e38f, bitcast<i32>(x))", bytemuck::cast_slice(&exponents)),
        expected
    );
}

#[test]
fn exp2_reaches_every_normal_number() {
    let exponents = [-126.0, -125.9, -125.1, -125.0, -124.9, 0.3, 126.9, 127.0, 127.1, 127.99];
    for (x, got) in exponents.into_iter().zip(evaluate("exp2(x)", &exponents)) {
        assert!((f64::from(got) / f64::from(x).exp2() - 1.0).abs() < 3e-7, "{x} gave {got}");
    }
}

#[test]
fn frexp_takes_a_half_apart() {
    let numbers = [0.0, 0.375, -6.0, 40_960.0];
    assert_eq!(evaluate("frexp(f16(x)).exp", &numbers), [0.0, -1.0, 3.0, 16.0]);
    assert_eq!(evaluate("frexp(vec2h(1, f16(x))).fract.y", &numbers), [0.0, 0.75, -0.75, 0.625]);
}
