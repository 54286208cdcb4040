use proptest::prelude::*;
use texmath::Quaternion;
use texmath::glam::{Mat2, Mat3, Quat, Vec2, Vec3};
use texmath::spherical::uv_to_direction;
use texmath::tbn::*;

use crate::support::*;

/// The rounding of a difference, divided by a step or an area of no less than a hundredth.
const DIFFERENCES: f64 = 100.0 * ROUNDING;

#[track_caller]
fn assert_frame(frame: Frame, axes: Mat3, tolerance: f64) {
    for column in 0..3 {
        assert_near(frame.to_mat3().col(column), axes.col(column), tolerance);
    }
}

/// How the two screen axes run over a surface, with no sliver.
fn screen() -> impl Strategy<Value = Mat2> {
    (vec2(1.0), vec2(1.0))
        .prop_map(|(x, y)| Mat2::from_cols(x, y))
        .prop_filter("a sliver", |axes| axes.determinant().abs() > 0.01)
}

/// The frame of the plane z = 0 turned by `q`, with this many units of uv along its x and y.
fn plane_frame(q: Quaternion, screen: Mat2, uv_scale: Vec2) -> Frame {
    let steps = [screen.x_axis, screen.y_axis];
    Frame::from_derivatives(
        q * Vec3::Z,
        steps.map(|step| q * step.extend(0.0)),
        steps.map(|step| step * uv_scale),
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_sphere_frame_is_the_textbooks_normalized(u in 0f32..1.0, v in 0.01f32..0.99) {
        let normal = uv_to_direction([u, v]);
        let east = Vec3::Y.cross(normal).normalize();
        let frame = Frame::on_sphere([u, v]);
        assert_frame(frame, Mat3::from_cols(east, normal.cross(east), normal), ROUNDING);
        assert!(frame.tangent.dot(uv_to_direction([u + 0.01, v]) - normal) > 0.0);
        assert!(frame.bitangent.dot(uv_to_direction([u, v - 0.01]) - normal) > 0.0);
    }

    #[test]
    fn the_sphere_frame_exists_at_the_poles(u in 0f32..1.0) {
        for v in [0.0, 1.0] {
            let frame = Frame::on_sphere([u, v]);
            assert_near(frame.to_mat3().determinant(), 1.0, ROUNDING);
            assert_near(frame.tangent, Frame::on_sphere([u, 0.5]).tangent, ROUNDING);
        }
    }

    #[test]
    fn a_leaning_tangent_is_made_orthonormal(q in rotation(), lean in -1f32..1.0, length in 0.1f32..9.0) {
        let (axes, tangent) = (q.to_mat3(), q * Vec3::new(1.0, 0.0, lean) * length);
        assert_frame(Frame::from_tangent(axes.z_axis * length, tangent.extend(1.0)), axes, ROUNDING);
        let mirrored = Frame::from_tangent(axes.z_axis, tangent.extend(-1.0));
        assert_near(mirrored.bitangent, -axes.y_axis, ROUNDING);
    }

    #[test]
    fn both_directions_of_the_transform_undo_each_other(uv in vec2(1.0), vector in direction(), texel in color()) {
        let frame = Frame::on_sphere(uv);
        assert_near(frame.to_outer_space(vector), frame.to_mat3() * vector, ROUNDING);
        assert_near(frame.to_tangent_space(frame.to_outer_space(vector)), vector, ROUNDING);
        let in_tangent_space = decode_normal(texel.truncate()).dot(frame.to_tangent_space(vector));
        assert_near(in_tangent_space, frame.mapped_normal(texel.truncate()).dot(vector), ROUNDING);
    }

    /// Half of the screens have a negative determinant, as y-down and back faces do.
    #[test]
    fn the_derivative_frame_is_the_same_from_any_view(q in rotation(), screen in screen(), size in 0.01f32..9.0) {
        assert_frame(plane_frame(q, screen, Vec2::new(size, -1.0)), q.to_mat3(), DIFFERENCES);
    }

    #[test]
    fn mirrored_uvs_flip_only_their_own_axis(q in rotation(), screen in screen()) {
        for flip in [Vec2::new(-1.0, 1.0), Vec2::new(1.0, -1.0)] {
            let expected = q.to_mat3() * Mat3::from_diagonal(flip.extend(1.0));
            assert_frame(plane_frame(q, screen, flip * Vec2::new(1.0, -1.0)), expected, DIFFERENCES);
        }
    }

    #[test]
    fn degenerate_derivatives_fall_back_to_the_normal(q in rotation(), screen in screen()) {
        let no_uv = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|scale| plane_frame(q, screen, scale));
        let no_area = Frame::from_derivatives(q * Vec3::Z, [q * Vec3::X, Vec3::ZERO], Vec2::AXES);
        for frame in no_uv.into_iter().chain([no_area]) {
            assert_eq!([frame.tangent, frame.bitangent], [Vec3::ZERO; 2]);
            assert_near(frame.mapped_normal([0.9, 0.2, 0.7]), q * Vec3::Z, ROUNDING);
        }
    }

    #[test]
    fn the_derivative_frame_agrees_with_the_spheres(u in 0f32..1.0, v in 0.1f32..0.9) {
        let (uv, steps) = (Vec2::new(u, v), Vec2::AXES.map(|axis| axis * 0.01));
        let chords = steps.map(|step| uv_to_direction(uv + step) - uv_to_direction(uv - step));
        let frame = Frame::from_derivatives(uv_to_direction(uv), chords, steps);
        assert_frame(frame, Frame::on_sphere(uv).to_mat3(), DIFFERENCES);
    }

    #[test]
    fn normal_maps_go_both_ways(normal in direction()) {
        assert_near(decode_normal(encode_normal(normal)), normal, ROUNDING);
        assert_near(decode_normal(flip_green(encode_normal(normal))), normal.with_y(-normal.y), ROUNDING);
    }

    #[test]
    fn normals_from_heights_stand_on_the_slope(heights in vec3(1.0), across in 0.1f32..2.0, down in 0.1f32..2.0) {
        let [here, right, below] = heights.to_array();
        let (along_u, up_image) = (Vec3::new(across, 0.0, right - here), Vec3::new(0.0, down, here - below));
        let normal = normal_from_heights(here, right, below, [across, down]);
        assert_near(normal, along_u.cross(up_image).normalize(), ROUNDING);

        let (along_x, along_z) = (Vec3::new(across, right - here, 0.0), Vec3::new(0.0, below - here, across));
        let ground = ground_normal(here, right, below, across.recip());
        assert_near(ground, along_z.cross(along_x).normalize(), ROUNDING);
        assert!(ground.y > 0.0);
    }

    #[test]
    fn normals_move_by_the_inverse_transpose(a in rotation(), b in rotation(), scale in vec3(2.0), uv in vec2(1.0)) {
        let scale = scale + scale.signum();
        let model = Mat3::from_quat(a.into()) * Mat3::from_diagonal(scale) * Mat3::from_quat(Quat::from(b));
        let frame = Frame::on_sphere(uv);
        let normal = transform_normal(model, frame.normal);
        let expected = model.as_dmat3().inverse().transpose() * frame.normal.as_dvec3();
        assert_near(normal, expected.normalize(), ROUNDING);

        let tangent = transform_tangent(model, frame.tangent.extend(1.0));
        assert_near(tangent.truncate(), (model * frame.tangent).normalize(), ROUNDING);
        assert!(Frame::from_tangent(normal, tangent).bitangent.dot(model * frame.bitangent) > 0.0);
    }
}

#[test]
fn a_flat_eight_bit_texel_is_nearly_flat_and_has_unit_length() {
    let normal = decode_normal(Vec3::new(128.0, 128.0, 255.0) / 255.0);
    assert_near(normal, Vec3::new(1.0, 1.0, 255.0).normalize(), ROUNDING);
    assert_eq!(decode_normal([0.5; 3]), Vec3::ZERO);
}

#[test]
fn displacement_is_along_the_normal() {
    assert_eq!(displace([1.0, 2.0, 3.0], Vec3::NEG_Z, 0.5, 4.0), Vec3::new(1.0, 2.0, 1.0));
}

#[test]
fn a_flattened_model_keeps_the_normal_of_its_plane() {
    let flatten = Mat3::from_diagonal(Vec3::new(2.0, 0.0, 3.0));
    assert_eq!(transform_normal(flatten, Vec3::Y), Vec3::Y);
    assert_eq!(transform_normal(flatten, Vec3::X), Vec3::ZERO);
}

#[test]
fn two_channels_give_a_unit_normal() {
    assert_near(texmath::tbn::decode_normal_xy([0.5, 0.2]), Vec3::new(0.0, -0.6, 0.8), ROUNDING);
    // Compression can leave x and y outside the unit circle.
    assert_near(texmath::tbn::normal_from_xy([0.9, 1.2]), Vec3::new(0.6, 0.8, 0.0), ROUNDING);
}
