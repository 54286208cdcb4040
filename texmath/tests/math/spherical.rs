use std::f64::consts::{PI, TAU};

use proptest::prelude::*;
use texmath::glam::{DVec2, DVec3, Vec2, Vec3};
use texmath::spherical::*;

use crate::support::*;

/// The bound in the docs of `direction_to_uv`.
const UV_ERROR: f64 = 2e-7;
/// An error in u is 2π times as large as an angle.
const ROUND_TRIP: f64 = UV_ERROR * TAU + ROUNDING;

fn precise_uv(direction: DVec3) -> DVec2 {
    let phi = direction.x.hypot(direction.z).atan2(direction.y);
    DVec2::new(0.5 - direction.z.atan2(direction.x) / TAU, phi / PI)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn uv_matches_f64_at_any_length(direction in direction(), exponent in -18f32..18.0) {
        let scaled = direction * 10f32.powf(exponent);
        assert_near(direction_to_uv(scaled), precise_uv(scaled.as_dvec3()), UV_ERROR);
        assert_near(uv_to_direction(direction_to_uv(scaled)), direction, ROUND_TRIP);
    }

    #[test]
    fn latitude_keeps_its_digits_at_the_pole(aside in vec2(1e-5)) {
        // y is just above 1, where acos gives NaN.
        let direction = Vec3::new(aside.x, 1f32.next_up(), aside.y);
        let expected = precise_uv(direction.as_dvec3()).y;
        assert_near(direction_to_uv(direction).y, expected, expected * ROUNDING);
    }

    #[test]
    fn coordinates_go_both_ways(direction in direction(), radius in 0.01f32..100.0) {
        let point = Spherical::from_cartesian(direction * radius);
        assert_near(point.radius / radius, 1.0, ROUNDING);
        assert_near(point.theta, f64::from(direction.z).atan2(direction.x.into()), ROUNDING);
        assert_near(point.to_cartesian() / radius, direction, ROUND_TRIP);
        assert_eq!(point.to_uv(), direction_to_uv(direction * radius));
        assert_eq!(Spherical::from_uv(point.to_uv()).to_cartesian(), uv_to_direction(point.to_uv()));
    }

    #[test]
    fn the_gradient_is_the_derivative_with_u_measured_along_the_ground(
        direction in direction(),
        length in 0.5f32..10.0,
        step in vec3(1.0),
    ) {
        const SMALL: f64 = 1e-7;
        let (here, nudge) = ((direction * length).as_dvec3(), step.as_dvec3() * SMALL);
        let slope = (precise_uv(here + nudge) - precise_uv(here - nudge)) / (2.0 * SMALL);
        let ground = DVec2::new(direction.x.hypot(direction.z).into(), 1.0);
        assert_near(uv_gradient(direction * length, step), slope * ground, ROUNDING);
    }

    #[test]
    fn the_gradient_has_no_wedge_at_a_pole(aside in vec2(1.0), exponent in -30f32..-1.0, step in vec3(1.0)) {
        for aside in [aside * 10f32.powf(exponent), Vec2::ZERO] {
            let direction = Vec3::new(aside.x, 1.0, aside.y).normalize();
            let on_ground = uv_gradient(direction, step).as_dvec2() * DVec2::new(TAU, PI);
            assert_near(on_ground.length(), step.reject_from(direction).length(), ROUNDING);
        }
    }

    #[test]
    fn a_wrap_leaves_no_trace_in_the_gradient(uv in vec2(4.0), step in vec2(0.45)) {
        let jump = (uv + step).fract_gl() - uv.fract_gl();
        assert_near(wrapped_gradient(jump), step, ROUNDING);
    }

    #[test]
    fn the_cylinder_goes_both_ways(u in 0.001f32..0.999, v in 0f32..1.0, radius in 0.1f32..9.0, height in 0.1f32..9.0) {
        let point = uv_to_cylinder([u, v], radius, height);
        assert_near(point.x.hypot(point.z) / radius, 1.0, ROUNDING);
        assert_near(cylinder_to_uv(point, height), Vec2::new(u, v), ROUNDING);
        assert_near(u, precise_uv(point.as_dvec3()).x, ROUNDING);
    }
}

#[test]
fn north_is_the_first_row_and_east_is_to_the_right() {
    let known = [
        (Vec3::X, [0.5, 0.5]),
        // Seen from +x with y up, −z is to the right.
        (Vec3::NEG_Z, [0.75, 0.5]),
        (Vec3::Z, [0.25, 0.5]),
        (Vec3::NEG_X, [0.0, 0.5]),
        (Vec3::Y, [0.5, 0.0]),
        (Vec3::NEG_Y, [0.5, 1.0]),
        (Vec3::ZERO, [0.5, 0.0]),
    ];
    for (direction, uv) in known {
        assert_near(direction_to_uv(direction), Vec2::from(uv), UV_ERROR);
    }
    assert_eq!(cylinder_to_uv([0.0, 2.0, 0.0], 4.0), Vec2::new(0.5, 0.0));
    assert_eq!(cylinder_to_uv([3.0, -2.0, 0.0], 4.0), Vec2::new(0.5, 1.0));
}

#[test]
fn the_mip_level_does_not_jump_at_the_seam() {
    const PIXELS: u32 = 512;
    let level = |gradient: Vec2| (gradient * Vec2::new(2048.0, 1024.0)).length().log2();
    let around = |pixel: u32| uv_to_direction([(pixel as f32 + 0.5) / PIXELS as f32, 0.5]);
    let mut worst_naive = 0f32;
    for pixel in 0..PIXELS {
        let (here, next) = (around(pixel), around(pixel + 1));
        let jump = direction_to_uv(next) - direction_to_uv(here);
        worst_naive = worst_naive.max(level(jump));
        // A pixel is four texels wide. The step is a difference of two rounded values.
        let tolerance = ROUNDING * f64::from(PIXELS);
        assert_near(level(uv_gradient(here, next - here)), 2.0, tolerance);
        assert_near(level(wrapped_gradient(jump)), 2.0, tolerance);
    }
    assert_eq!(worst_naive.round(), 11.0);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_octahedral_map_goes_both_ways(direction in direction()) {
        let uv = texmath::spherical::direction_to_octahedral(direction * 3.0);
        prop_assert_eq!(uv, uv.clamp(Vec2::ZERO, Vec2::ONE));
        assert_near(texmath::spherical::octahedral_to_direction(uv), direction, ROUNDING);
    }
}

#[test]
fn an_octahedral_map_has_z_at_its_centre() {
    let uvs = [Vec3::Z, Vec3::ZERO, Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z]
        .map(texmath::spherical::direction_to_octahedral);
    assert_eq!(
        uvs.map(<[f32; 2]>::from),
        [[0.5, 0.5], [0.5, 0.5], [1.0, 0.5], [0.5, 0.0], [1.0, 1.0]]
    );
}
