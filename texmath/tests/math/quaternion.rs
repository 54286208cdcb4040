use std::f32::consts::{PI, TAU};

use proptest::prelude::*;
use texmath::Quaternion;
use texmath::glam::{DMat3, DQuat, DVec3, Mat3, Mat4, Quat, Vec3, Vec4};

use crate::support::*;

/// The bound in the docs of `slerp`.
fn slerp_error(t: f32) -> f64 {
    5e-7 * (1.0 + f64::from(t).abs())
}

/// Slerp by another route: a power of the rotation from one to the other.
fn slerp_by_power(start: Quaternion, end: Quaternion, t: f32) -> DQuat {
    let start = precise(start).normalize();
    let step = start.conjugate() * precise(end).normalize();
    let step = step * step.w.signum();
    let half_angle = step.xyz().length().atan2(step.w) * f64::from(t);
    let axis = step.xyz().normalize_or_zero();
    start * DQuat::from_vec4((axis * half_angle.sin()).extend(half_angle.cos()))
}

fn about_y(degrees: f32) -> Quaternion {
    Quaternion::from_axis_angle(Vec3::Y, degrees.to_radians())
}

/// `q`, turned a little and rounded once.
fn nudged(q: Quaternion, axis: Vec3, angle: f64) -> Quaternion {
    (precise(q) * DQuat::from_axis_angle(axis.as_dvec3(), angle)).normalize().as_quat().into()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn algebra_matches_glam(a in vec4(1.0), b in vec4(1.0), factor in -1f32..1.0) {
        let (a, b) = (Quaternion::from(a), Quaternion::from(b));
        let (wide_a, wide_b) = (precise(a), precise(b));
        assert_near(a * b, wide_a * wide_b, ROUNDING);
        assert_near(a + b, wide_a + wide_b, ROUNDING);
        assert_near(a - b, wide_a - wide_b, ROUNDING);
        assert_near(factor * a, wide_a * f64::from(factor), ROUNDING);
        assert_near(a.dot(b), wide_a.dot(wide_b), ROUNDING);
        assert_near(a.norm(), wide_a.length(), ROUNDING);
        assert_near(a.normalize(), wide_a.normalize(), ROUNDING);
        assert_near(-a.conjugate(), -wide_a.conjugate(), 0.0);
        assert_near(a * a.inverse(), DQuat::IDENTITY, ROUNDING);
    }

    #[test]
    fn rotation_matches_glam(a in rotation(), b in rotation(), vector in direction()) {
        assert_near(a * vector, precise(a) * vector.as_dvec3(), ROUNDING);
        let mut both = a;
        both *= b;
        assert_near(both * vector, a * (b * vector), 2.0 * ROUNDING);
    }

    #[test]
    fn axis_and_angle_go_both_ways(axis in direction(), length in 0.01f32..100.0, angle in 0.01f32..6.27) {
        let q = Quaternion::from_axis_angle(axis * length, angle);
        assert_near(q, DQuat::from_axis_angle(axis.as_dvec3(), angle.into()), ROUNDING);
        let (found_axis, found_angle) = q.to_axis_angle();
        assert_near(found_axis, axis, ROUNDING);
        assert_near(found_angle / TAU, angle / TAU, ROUNDING);
    }

    #[test]
    fn matrices_go_both_ways(q in rotation(), translation in vec3(9.0)) {
        let expected = DMat3::from_quat(precise(q));
        for column in 0..3 {
            assert_near(q.to_mat3().col(column), expected.col(column), ROUNDING);
        }
        assert_same_rotation(Quaternion::from_mat3(expected.as_mat3()), precise(q), ROUNDING);
        let moved = Mat4::from_translation(translation) * q.to_mat4();
        assert_same_rotation(Quaternion::from_mat4(moved), precise(q), ROUNDING);
    }

    #[test]
    fn half_turns_survive_a_matrix(axis in direction()) {
        let q = Quaternion::from(axis.extend(0.0));
        assert_same_rotation(Quaternion::from_mat3(q.to_mat3()), precise(q), ROUNDING);
    }

    #[test]
    fn slerp_is_within_its_bound_for_any_t(
        a in rotation(),
        b in rotation(),
        t in prop_oneof![0f32..1.0, -5f32..5.0, -1000f32..1000.0],
    ) {
        assert_near(a.slerp(b, t), slerp_by_power(a, b, t), slerp_error(t));
        assert_eq!(a.slerp(b, t), a.slerp(-b, t));
        assert_near(a.slerp(b, 0.0), a, ROUNDING / 8.0);
    }

    #[test]
    fn slerp_is_within_its_bound_however_near_the_ends_are(
        a in rotation(),
        axis in direction(),
        exponent in -9f64..0.0,
        t in prop_oneof![0f32..1.0, -100f32..100.0],
    ) {
        let b = nudged(a, axis, 10f64.powf(exponent));
        assert_near(a.slerp(b, t), slerp_by_power(a, b, t), slerp_error(t));
        assert_near(a.slerp(-b, t), slerp_by_power(a, b, t), slerp_error(t));
    }

    #[test]
    fn nlerp_matches_glam(a in rotation(), b in rotation(), t in 0f32..1.0) {
        assert_near(a.nlerp(b, t), precise(a).lerp(precise(b), t.into()), ROUNDING);
    }

    #[test]
    fn between_is_the_shortest_rotation(start in direction(), end in direction(), length in 0.01f32..100.0) {
        let q = Quaternion::between(start * length, end);
        assert_near(q * start, end, ROUNDING);
        assert_near(q.w * q.w, (1.0 + start.dot(end)) / 2.0, ROUNDING);
    }

    #[test]
    fn between_holds_for_nearly_opposite_directions(start in direction(), aside in direction(), exponent in -9f32..-1.0) {
        // Inside 1e-6 of opposite it takes half a turn, which misses by that much.
        const HALF_TURN_ZONE: f64 = 1e-6;
        let end = (aside * 10f32.powf(exponent) - start).normalize();
        assert_near(Quaternion::between(start, end) * start, end, HALF_TURN_ZONE + ROUNDING);
    }
}

#[test]
fn slerp_stays_on_the_short_path() {
    let a = Quaternion::from([0.76, 0.39, 0.51, 0.19]).normalize();
    let b = Quaternion::from([-0.72, -0.45, -0.49, -0.17]).normalize();
    for step in 0..=20 {
        let q = a.slerp(b, step as f32 / 20.0);
        assert!(q.dot(a).min(q.dot(-b)) >= a.dot(-b) - ROUNDING as f32, "{q:?}");
    }
    assert_same_rotation(about_y(10.0).slerp(about_y(350.0), 0.5), DQuat::IDENTITY, ROUNDING);
    assert_same_rotation(about_y(10.0).nlerp(about_y(350.0), 0.5), DQuat::IDENTITY, ROUNDING);
}

#[test]
fn slerp_between_one_rotation_and_itself_stays_there() {
    let q = about_y(77.0);
    for t in [0.0, 0.3, 1.0, -40.0, 1e6] {
        assert_near(q.slerp(q, t), q, ROUNDING);
        assert_near(q.slerp(-q, t), q, ROUNDING);
    }
}

#[test]
fn slerp_has_unit_length_for_huge_t() {
    for t in [1e6, 1e9, f32::MAX, f32::MIN] {
        assert_near(about_y(10.0).slerp(about_y(100.0), t).norm(), 1.0, ROUNDING);
    }
}

#[test]
fn hamiltons_rules_hold_and_turns_are_counter_clockwise() {
    let [i, j, k, one] = Vec4::AXES.map(Quaternion::from);
    assert_eq!([i * j, j * k, k * i, i * i, i * j * k], [k, i, j, -one, -one]);
    assert_near(Quaternion::from_axis_angle(Vec3::Z, PI / 2.0) * Vec3::X, Vec3::Y, ROUNDING);
}

#[test]
fn a_tiny_angle_keeps_its_digits() {
    let (axis, angle) = Quaternion::from_axis_angle(Vec3::Z, 1e-6).to_axis_angle();
    assert_near(axis.extend(angle * 1e6), DVec3::Z.extend(1.0), ROUNDING);
}

#[test]
fn degenerate_inputs_give_what_the_docs_say() {
    let (zero, identity) = (Quaternion::from([0.0; 4]), Quaternion::IDENTITY);
    for bad in [0.0, f32::NAN, f32::INFINITY] {
        assert_eq!(Quaternion::from([bad; 4]).normalize(), identity);
        assert_eq!(Quaternion::from_axis_angle([bad; 3], 1.0), identity);
        assert_eq!(Quaternion::between([bad; 3], Vec3::X), identity);
        assert_eq!(Quaternion::between(Vec3::X, [bad; 3]), identity);
        assert_eq!(Quaternion::between([bad; 3], [bad; 3]), identity);
    }
    for axis in Vec3::AXES {
        assert_eq!(Quaternion::between(axis, -axis) * axis, -axis);
        assert_eq!(Quaternion::between(axis, axis), identity);
    }
    assert_eq!(zero.inverse(), zero);
    assert_eq!(identity.to_axis_angle(), (Vec3::X, 0.0));
    assert_near(Quaternion::from_mat3(Mat3::ZERO).norm(), 1.0, ROUNDING);
}

#[test]
fn conversions_keep_the_order_of_components() {
    let q = Quaternion::from(Quat::from_xyzw(1.0, 2.0, 3.0, 4.0));
    assert_eq!([q.x, q.y, q.z, q.w], <[f32; 4]>::from(q));
    assert_eq!(Quat::from(q).to_array(), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(Quaternion::default(), Quat::IDENTITY.into());
}
