//! Rotations from matrices, directions and angles, their parts and splines, and products of transforms.

use std::f32::consts::{FRAC_PI_2, PI};

use proptest::prelude::*;
use texmath::Quaternion;
use texmath::formulas::quaternion::quat_from_yaw_pitch_roll;
use texmath::glam::{DQuat, EulerRot, Mat3, Mat4, Vec3, Vec4};
use texmath::lanes::Exact;
use texmath::motion::Transform;

use crate::support::*;

const ORDERS: [EulerRot; 24] = {
    use EulerRot::*;
    [
        XYZ, XZY, YXZ, YZX, ZXY, ZYX, XYZEx, XZYEx, YXZEx, YZXEx, ZXYEx, ZYXEx, // Three axes.
        XYX, XZX, YXY, YZY, ZXZ, ZYZ, XYXEx, XZXEx, YXYEx, YZYEx, ZXZEx, ZYZEx, // Two.
    ]
};

/// Three short formulas, one after another.
const CHAIN: f64 = 3.0 * ROUNDING;

fn signs() -> impl Strategy<Value = Vec3> {
    vec3(1.0).prop_map(Vec3::signum)
}

/// Its scale is of one size on every axis, and may mirror any.
fn even_transform() -> impl Strategy<Value = Transform> {
    (vec3(1.0), rotation(), 0.5_f32..1.0, signs()).prop_map(
        |(translation, rotation, size, signs)| Transform {
            translation,
            rotation,
            scale: signs * size,
        },
    )
}

#[track_caller]
fn assert_same_matrix(actual: Mat4, expected: Mat4, tolerance: f64) {
    (0..4).for_each(|column| assert_near(actual.col(column), expected.col(column), tolerance));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_matrix_may_scale_and_mirror(q in rotation(), exponents in vec3(17.0), flat in 0..3_usize) {
        let mut scale = exponents.map(|exponent| 10_f32.powf(exponent));
        let of = |scale: Vec3| Quaternion::from_mat3(q.to_mat3() * Mat3::from_diagonal(scale));
        assert_same_rotation(of(scale), precise(q), ROUNDING);
        assert_same_rotation(of(scale.with_x(-scale.x)), precise(q), ROUNDING);
        scale[flat] = 0.0;
        assert_same_rotation(of(scale), precise(q), ROUNDING);
    }

    #[test]
    fn a_look_has_its_top_toward_up(forward in direction(), up in direction(), lean in -8_f32..1.0, sign in signs()) {
        let up = forward * sign.x + up * 10_f32.powf(lean);
        let q = Quaternion::look_to(forward * 3.0, up);
        assert_near(q * Vec3::NEG_Z, forward, CHAIN);
        assert_near((q * Vec3::X).dot(up.normalize()), 0.0, CHAIN);
        prop_assert!(f64::from((q * Vec3::Y).dot(up)) > -CHAIN);
    }

    #[test]
    fn euler_angles_are_glams(angles in vec3(PI), index in 0..24_usize) {
        let (order, exact) = (ORDERS[index], angles.as_dvec3());
        let expected = DQuat::from_euler(order, exact.x, exact.y, exact.z);
        assert_same_rotation(Quaternion::from_euler(order, angles), expected, CHAIN);
        let twin = Vec4::from(quat_from_yaw_pitch_roll::<f32>(&mut Exact, angles.into()));
        assert_near(twin, Quaternion::from_euler(EulerRot::YXZ, angles), 0.0);
    }

    #[test]
    fn euler_angles_come_back(angles in vec3(3.1), index in 0..24_usize) {
        let angles = angles.with_y(angles.y * 0.4 + if index < 12 { 0.0 } else { FRAC_PI_2 });
        // The outer two are found from a cosine of at least 0.32.
        assert_near(Quaternion::from_euler(ORDERS[index], angles).to_euler(ORDERS[index]), angles, CHAIN / 0.32);
    }

    #[test]
    fn euler_angles_survive_gimbal_lock(angles in vec3(PI), index in 0..24_usize, off in -9_f32..-1.0, sign in signs()) {
        let (order, lock) = (ORDERS[index], FRAC_PI_2 * (sign.x + if index < 12 { 0.0 } else { 1.0 }));
        for off in [0.0, 10_f32.powf(off) * sign.y] {
            let q = Quaternion::from_euler(order, angles.with_y(lock + off));
            let found = q.to_euler(order);
            assert_same_rotation(Quaternion::from_euler(order, found), precise(q), CHAIN);
            prop_assert!(off != 0.0 || found.z == 0.0, "{found}");
        }
    }

    #[test]
    fn the_angle_between_keeps_its_digits(q in rotation(), axis in direction(), exponent in -6_f32..0.49) {
        let angle = 10_f32.powf(exponent);
        let turn = Quaternion::from_axis_angle(axis, angle);
        assert_near(Quaternion::IDENTITY.angle_between(-turn) / angle, 1.0, CHAIN);
        assert_near(q.angle_between(q * turn), angle, CHAIN);
    }

    #[test]
    fn swing_and_twist_come_apart(axis in direction(), other in direction(), swing in -2.5_f32..2.5, twist in -PI..PI) {
        let across = axis.cross(other).try_normalize().filter(|_| axis.dot(other).abs() < 0.9).unwrap_or(axis.any_orthonormal_vector());
        let (swing, twist) = (Quaternion::from_axis_angle(across, swing), Quaternion::from_axis_angle(axis, twist));
        let found = (swing * twist).swing_twist(axis * 7.0);
        assert_same_rotation(found.0, precise(swing), CHAIN);
        assert_same_rotation(found.1, precise(twist), CHAIN);
    }

    #[test]
    fn squad_passes_its_keys_with_no_jump_in_speed(keys in prop::array::uniform5(rotation())) {
        let [a, b, c] = [1, 2, 3].map(|key| keys[key].squad_control(keys[key - 1], keys[key + 1]));
        let (before, after) = (|t| keys[1].squad(keys[2], [a, b], t), |t| keys[2].squad(keys[3], [b, c], t));
        assert_same_rotation(before(0.0), precise(keys[1]), CHAIN);
        assert_same_rotation(before(1.0), precise(keys[2]), CHAIN);
        // A curve's acceleration is under 100 radians a key², and a slerp's speed would jump by about 3.
        let (step, key) = (1e-3, precise(keys[2]));
        let turn = |to: Quaternion| (key.conjugate() * precise(to) * key.dot(precise(to)).signum()).to_scaled_axis() / f64::from(step);
        assert_near(turn(after(step)), -turn(before(1.0 - step)), 100.0 * f64::from(step));
        for t in (0..50).map(|index| index as f32 / 50.0) {
            prop_assert!(after(t).angle_between(after(t + 0.02)) < 0.3);
        }
    }

    #[test]
    fn transforms_multiply_and_invert_as_matrices(parent in even_transform(), child in even_transform(), uneven in vec3(1.0)) {
        let child = Transform { scale: uneven, ..child };
        assert_same_matrix((parent * child).to_mat4(), parent.to_mat4() * child.to_mat4(), CHAIN);
        assert_same_matrix(parent.inverse().to_mat4() * parent.to_mat4(), Mat4::IDENTITY, 2.0 * CHAIN);
    }

    #[test]
    fn any_transform_takes_a_point_back(transform in even_transform(), stretch in vec3(0.5), point in vec3(1.0)) {
        let transform = Transform { scale: transform.scale * (stretch + 1.5), ..transform };
        assert_near(transform.inverse_transform_point(transform.transform_point(point)), point, 2.0 * CHAIN);
    }

    #[test]
    fn a_matrix_comes_apart(transform in even_transform(), scale in vec3(1.0)) {
        let matrix = Transform { scale, ..transform }.to_mat4();
        let found = Transform::from_mat4(matrix);
        assert_same_matrix(found.to_mat4(), matrix, CHAIN);
        assert_near(found.scale, scale.abs().with_x(scale.x.abs() * scale.element_product().signum()), CHAIN);
    }
}

#[test]
fn a_quarter_turn_at_a_hundredth_is_a_quarter_turn() {
    let found = Quaternion::from_mat4(
        Mat4::from_rotation_y(FRAC_PI_2) * Mat4::from_scale(Vec3::splat(0.01)),
    );
    assert_near(found.to_axis_angle().1, FRAC_PI_2, ROUNDING);
}

#[test]
fn squad_through_even_steps_is_slerp() {
    let key = |step: f32| Quaternion::from_axis_angle([1.0, 2.0, 3.0], step);
    let controls = [1.0, 2.0].map(|at| key(at).squad_control(key(at - 1.0), -key(at + 1.0)));
    assert_same_rotation(key(1.0).squad(key(2.0), controls, 0.3), precise(key(1.3)), CHAIN);
}

#[test]
fn degenerate_directions_give_rotations() {
    assert_eq!(Quaternion::look_to(Vec3::ZERO, Vec3::Y), Quaternion::IDENTITY);
    assert_eq!(Quaternion::look_to(Vec3::NEG_Z, Vec3::Y), Quaternion::IDENTITY);
    for up in [Vec3::Y, Vec3::NEG_Y, Vec3::ZERO] {
        assert_near(
            Transform::look_at([1.0, 5.0, 0.0], Vec3::X, up).rotation * Vec3::NEG_Z,
            Vec3::NEG_Y,
            ROUNDING,
        );
    }
    let half_turn = Quaternion::from([1.0, 0.0, 0.0, 0.0]);
    assert_eq!(half_turn.swing_twist(Vec3::Y), (half_turn, Quaternion::IDENTITY));
}
