use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use texmath::glam::{DQuat, DVec3, Mat4, Quat, Vec3};
use texmath::motion::*;

use crate::support::*;

fn transform() -> impl Strategy<Value = Transform> {
    (vec3(1.0), rotation(), vec3(1.0)).prop_map(|(translation, rotation, scale)| Transform {
        translation,
        rotation,
        scale,
    })
}

fn milliseconds(count: u64) -> Duration {
    Duration::from_millis(count)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_transform_matches_glams_matrix(pose in transform(), point in vec3(1.0)) {
        let rotation = Quat::from(pose.rotation);
        let expected = Mat4::from_scale_rotation_translation(pose.scale, rotation, pose.translation)
            .transform_point3(point);
        assert_near(pose.transform_point(point), expected, ROUNDING);
        assert_near(pose.to_mat4().transform_point3(point), expected, ROUNDING);
        assert_near(pose.to_view_matrix().transform_point3(expected), point * pose.scale, 2.0 * ROUNDING);
    }

    #[test]
    fn transforms_interpolate_part_by_part(a in transform(), b in transform(), t in 0f32..1.0) {
        let between = a.interpolate(b, t);
        assert_near(between.translation, a.translation.lerp(b.translation, t), ROUNDING);
        assert_near(between.scale, a.scale.lerp(b.scale, t), ROUNDING);
        assert_near(between.rotation, precise(a.rotation).slerp(precise(b.rotation), t.into()), ROUNDING);
        assert_eq!(a.interpolate(a, t), a);
    }

    /// Yaw multiplies on the left, pitch on the right, and a pitch past the vertical is dropped.
    #[test]
    fn turning_matches_a_product_of_rotations(turns in vec(vec2(1.0), 1..20)) {
        let (mut camera, mut expected) = (FirstPerson::new(Vec3::ZERO), DQuat::IDENTITY);
        for turn in &turns {
            camera = camera.turn(turn.x, turn.y);
            expected = DQuat::from_rotation_y(turn.x.into()) * expected;
            let pitched = expected * DQuat::from_rotation_x(turn.y.into());
            expected = if (pitched * DVec3::Y).y >= 0.0 { pitched } else { expected };
        }
        let rotation = camera.transform().rotation;
        assert_same_rotation(rotation, expected, ROUNDING * turns.len() as f64);
        assert_near((rotation * Vec3::X).y, 0.0, ROUNDING);
    }

    #[test]
    fn walking_is_level_and_at_full_speed_whatever_the_pitch(yaw in -9f32..9.0, pitch in -1.57f32..1.57, step in vec2(1.0)) {
        let camera = FirstPerson::new(Vec3::ZERO).turn(yaw, pitch).walk(step.x, step.y);
        let expected = DQuat::from_rotation_y(yaw.into()) * DVec3::new(step.x.into(), 0.0, (-step.y).into());
        assert_near(camera.position, expected, ROUNDING);
        assert_eq!(camera.position.y, 0.0);
    }

    #[test]
    fn a_camera_looks_where_it_is_told(forward in vec3(1.0)) {
        prop_assume!(forward.length() > 0.1);
        let rotation = FirstPerson::new(Vec3::ZERO).look_along(forward, Vec3::Y).transform().rotation;
        assert_near(rotation * Vec3::NEG_Z, forward.normalize(), 2.0 * ROUNDING);
    }

    #[test]
    fn an_orbit_keeps_its_centre_ahead_and_level_between_two_poses(
        centre in vec3(1.0), first in vec2(1.0), second in vec2(1.0), t in 0f32..1.0
    ) {
        let [start, end] = [first, second]
            .map(|turn| Orbit { centre: FirstPerson::new(centre).turn(3.0 * turn.x, turn.y), distance: 1.0 });
        let eye = start.interpolate(end, t).eye();
        assert_near(eye.transform().transform_point(Vec3::NEG_Z), centre, 2.0 * ROUNDING);
        assert_near(Orbit::ahead_of(eye, 1.0).centre.position, centre, 2.0 * ROUNDING);
        assert_near((eye.transform().rotation * Vec3::X).y, 0.0, ROUNDING);
    }

    #[test]
    fn no_input_spoils_the_camera(moves in vec(hard_array::<7>(), 1..6)) {
        let mut camera = FirstPerson::new(Vec3::ZERO);
        for [a, b, c, d, e, f, g] in moves {
            camera = camera.look_along([a, b, c], [d, e, f]).turn(a, b).walk(c, d).jump(e).fall(f, g);
            assert!(camera.transform().to_mat4().is_finite(), "{camera:?}");
            assert!(camera.vertical_speed.is_none_or(f32::is_finite), "{camera:?}");
        }
    }

    #[test]
    fn updates_and_weight_add_up_to_the_time(period in 1u64..50, frames in vec(0u64..100, 1..50)) {
        let mut clock = FixedStep::new(milliseconds(period)).with_max_catch_up(u32::MAX);
        let (mut now, mut updates) = (0, 0);
        for frame in frames {
            now += frame;
            updates += u64::from(clock.advance(milliseconds(now)));
            assert_eq!(updates, now / period);
            assert_near(clock.weight(milliseconds(now)), (now % period) as f64 / period as f64, ROUNDING);
            assert_eq!(clock.until_due(milliseconds(now)), milliseconds(period - now % period));
        }
    }
}

#[test]
fn a_jump_is_the_same_at_every_update_rate_and_lands_exactly() {
    const EYE: f32 = 1.7;
    for rate in [10.0, 30.0, 60.0, 120.0f32] {
        let mut camera = FirstPerson::new([0.0, EYE, 0.0]).jump(5.0);
        let (mut peak, mut steps) = (0f32, 0.0);
        while camera.vertical_speed.is_some() {
            // A second jump in the air does nothing.
            camera = camera.jump(5.0).fall(1.0 / rate, EYE);
            (peak, steps) = (peak.max(camera.position.y - EYE), steps + 1.0);
        }
        // The true arc is 1.274 m high and lasts 1.019 s. Both are known to the last digit given.
        assert_near(peak, 1.274, 5e-4);
        assert_eq!((steps, camera.position.y), ((1.019 * rate).ceil(), EYE));
    }
}

#[test]
fn straight_down_the_top_of_the_picture_sets_the_heading() {
    let camera = FirstPerson::new(Vec3::ZERO).look_along(Vec3::NEG_Y, Vec3::X);
    assert_near(camera.transform().rotation * Vec3::Y, Vec3::X, ROUNDING);
}

#[test]
fn interpolation_turns_the_shorter_way_and_a_bad_zoom_is_dropped() {
    let facing = |yaw| FirstPerson::new(Vec3::ZERO).turn(yaw, 0.0);
    assert_near(facing(3.0).interpolate(facing(-3.0), 0.25).yaw, 3.0707963, ROUNDING);
    let orbit = Orbit { centre: facing(0.0), distance: 2.0 };
    assert_eq!([0.0, -1.0, f32::NAN, f32::MAX].map(|factor| orbit.zoom(factor)), [orbit; 4]);
}

#[test]
fn the_camera_follows_the_ground_and_can_jump_uphill() {
    let camera = FirstPerson::new(Vec3::ZERO);
    assert_eq!(camera.fall(0.1, -3.0), FirstPerson::new([0.0, -3.0, 0.0]));
    let rising = camera.jump(5.0).fall(0.1, 2.0);
    assert!(rising.position.y == 2.0 && rising.vertical_speed > Some(0.0));
    assert_near(camera.jump(0.0).fall(0.1, -3.0).position.y, -0.04905, ROUNDING);
}

#[test]
fn a_long_stall_is_not_caught_up_and_the_weight_never_extrapolates() {
    let mut clock = FixedStep::new(milliseconds(10));
    assert_eq!(clock.weight(milliseconds(60_003)), 1.0);
    assert_eq!([60_003, 60_004, 60_010].map(|now| clock.advance(milliseconds(now))), [8, 0, 1]);
    assert_eq!((clock.advance(Duration::ZERO), clock.weight(Duration::ZERO)), (0, 0.0));
}

#[test]
fn extreme_clocks_do_not_overflow() {
    for (period, updates) in [(Duration::ZERO, 8), (Duration::MAX, 1)] {
        let mut clock = FixedStep::new(period);
        assert_eq!([clock.advance(Duration::MAX), clock.advance(Duration::MAX)], [updates, 0]);
        assert_eq!(clock.until_due(Duration::ZERO), Duration::MAX);
        assert_eq!(clock.weight(Duration::MAX), 0.0);
    }
    assert_eq!(FixedStep::new(milliseconds(1)).with_max_catch_up(0).advance(milliseconds(9)), 1);
}

#[test]
fn an_animation_keeps_its_digits_after_a_year() {
    let year = Duration::from_secs(365 * 86_400);
    assert_near(animation_coordinate(year + milliseconds(15_016), 0.1), 1.5016, ROUNDING);
    assert_near(animation_coordinate(milliseconds(5_000), -0.1), 1.5, ROUNDING);
    assert_eq!([f64::NAN, f64::INFINITY].map(|rate| animation_coordinate(year, rate)), [0.0; 2]);
}
