use std::collections::HashSet;

use texmath::glam::{Mat4, Quat, UVec2, Vec3, vec3, vec4};
use texmath::raster::Cull;
use texmath_assets::{DrawList, Scene};

use crate::{built_in, plain};

/// Some hundred roundings of numbers near 1.
const CLOSE: f32 = 1e-5;

fn list(scene: &Scene, seconds: f64) -> DrawList {
    scene.at(seconds, UVec2::new(200, 100))
}

fn origins(list: &DrawList) -> impl Iterator<Item = Vec3> {
    list.instances.iter().map(|instance| instance.world_from_object.w_axis.truncate())
}

#[test]
fn koch_has_twelve_to_the_n_cubes_and_no_two_share_a_face() {
    for level in 0..=4 {
        let list = list(
            &built_in(
                "koch",
                &[&format!("settings.level={level}"), "nodes.koch.rotation.degrees=0"],
            ),
            0.0,
        );
        let cells: HashSet<_> =
            origins(&list).map(|origin| (origin * 3_f32.powi(level)).round().as_ivec3()).collect();
        assert_eq!(
            (list.instances.len(), cells.len(), list.draws.len()),
            (12_usize.pow(level as u32), list.instances.len(), 1)
        );
        let steps = [Vec3::X, Vec3::Y, Vec3::Z].map(|step| step.as_ivec3());
        assert!(cells.iter().all(|cell| steps.iter().all(|step| !cells.contains(&(cell + step)))));
    }
}

#[test]
fn a_child_is_placed_in_its_parents_space() {
    let scene = plain(&[
        "nodes.thing={ translation = [1, 0, 0], rotation = { degrees_per_second = 45 }, scale = [2, 2, 2] }",
        r#"nodes.thing.children.leaf={ mesh = "shape", material = "paint", translation = [1, 0, 0] }"#,
    ]);
    // A quarter turn about y takes +x to −z, and a million more whole turns change nothing.
    for seconds in [2.0, 8e6 + 2.0] {
        assert!(
            origins(&list(&scene, seconds))
                .next()
                .unwrap()
                .abs_diff_eq(vec3(1.0, 0.0, -2.0), CLOSE)
        );
    }
}

#[test]
fn a_pose_between_two_takes_the_short_way_round() {
    let poses = "from = { rotation.degrees = 10 }, to = { rotation.degrees = 310, translation = [5, 0, 0] }";
    let scene = plain(&[&format!("nodes.thing.between={{ {poses}, weight = 0.4 }}")]);
    let expected = Mat4::from_rotation_translation(
        Quat::from_rotation_y((-14_f32).to_radians()),
        Vec3::X * 2.0,
    );
    assert!(list(&scene, 0.0).instances[0].world_from_object.abs_diff_eq(expected, CLOSE));
}

#[test]
fn blended_draws_follow_opaque_ones_from_back_to_front() {
    let glass = |name, z| {
        format!(
            r#"nodes.{name}={{ mesh = "shape", material = "glass", translation = [0, 0, {z}] }}"#
        )
    };
    let changes = [
        r#"materials.glass={ type = "unlit", opacity = 0.5 }"#,
        &glass("a", 1),
        &glass("b", -2),
        &glass("c", -1),
    ];
    let depths = |scene| origins(&list(&scene, 0.0)).map(|origin| origin.z).collect::<Vec<_>>();
    assert_eq!(depths(plain(&changes)), [0.0, -2.0, -1.0, 1.0]);
    assert_eq!(
        depths(plain(&[&changes[..], &["nodes.thing.order=1"]].concat())),
        [-2.0, -1.0, 1.0, 0.0]
    );
}

#[test]
fn a_mirror_culls_the_other_side_and_keeps_normals_outward() {
    let list = list(&plain(&["nodes.thing.scale=[-1, 4, 1]"]), 0.0);
    assert_eq!(list.draws[0].state.cull, Cull::Front);
    let [x, y, _] = list.instances[0].normal_columns;
    assert_eq!((x.truncate(), y.truncate()), (Vec3::NEG_X, Vec3::Y / 4.0));
}

#[test]
fn a_view_is_centred_in_its_region_and_has_its_aspect() {
    let scene = plain(&["camera.fov_degrees=90", "views.right.region=[0.5, 0, 1, 0.5]"]);
    let view = list(&scene, 0.0).views[1];
    assert_eq!(view.region, Some(vec4(100.0, 0.0, 200.0, 50.0)));
    let device = |point| view.clip_from_world.project_point3(point).with_z(0.0);
    assert!(device(Vec3::ZERO).abs_diff_eq(vec3(0.5, 0.5, 0.0), CLOSE));
    assert!(device(vec3(6.0, 3.0, 0.0)).abs_diff_eq(vec3(1.0, 1.0, 0.0), CLOSE));
}

#[test]
fn a_pixel_grid_puts_whole_coordinates_on_pixel_centres() {
    let scene = plain(&[r#"camera={ projection = "pixel-grid", extent = [16, 9] }"#]);
    for size in [UVec2::new(64, 36), UVec2::new(333, 217), UVec2::ONE] {
        let device =
            scene.at(0.0, size).views[0].clip_from_world.project_point3(vec3(-3.0, 2.0, 0.0));
        let pixel = (device.truncate() + 1.0) / 2.0 * size.as_vec2();
        assert!(((pixel - pixel.floor()) - 0.5).abs().max_element() < 1e-4, "{size}: {pixel}");
    }
}

#[test]
fn pitch_raises_the_camera_and_lights_orbit() {
    let scene = plain(&[
        "camera.pitch_degrees=90",
        r#"lights.lamp={ type = "point", position = [1, 2, 0], orbit.degrees_per_second = 90 }"#,
    ]);
    let list = list(&scene, 1.0);
    assert!(list.views[0].eye.abs_diff_eq(Vec3::Y * 3.0, CLOSE));
    assert!(list.lights[0].position.abs_diff_eq(vec4(0.0, 2.0, -1.0, 1.0), CLOSE));
}

#[test]
fn depth_is_cleared_to_what_the_tests_win_against() {
    let cleared = |changes: &[&str]| list(&plain(changes), 0.0).clear_depth;
    assert_eq!(
        [
            cleared(&[]),
            cleared(&["materials.paint.raster.depth_compare=greater"]),
            cleared(&["clear_depth=0.25"])
        ],
        [1.0, 0.0, 0.25]
    );
}
