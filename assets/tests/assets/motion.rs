//! glTF's animations, against values worked out by hand.

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::json;
use texmath::glam::Vec3;

use crate::gltf::load;
use crate::gltf_file::*;
use crate::{assert_near, assert_problem, corners, load_files};

const STILL: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
const QUARTER_TURN: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

fn along_x(xs: &[f32]) -> Vec<[f32; 3]> {
    xs.iter().map(|&x| [x, 0.0, 0.0]).collect()
}

#[test]
fn keys_are_held_outside_their_times_and_the_animation_loops() {
    let file =
        Gltf::triangle().animate(0, "translation", &[1.0, 2.0, 4.0], &along_x(&[10.0, 20.0, 0.0]));
    let xs = |file: &Gltf| {
        let scene = load(file);
        [0.0, 1.5, 2.0, 3.5, 4.0, 5.5, 4e9 + 2.0, -1.0].map(|seconds| corners(&scene, seconds)[0].x)
    };
    assert_eq!(xs(&file), [10.0, 15.0, 20.0, 5.0, 0.0, 15.0, 20.0, 10.0]);
    let stepped = file.set("animations.0.samplers.0.interpolation", "STEP");
    assert_eq!(xs(&stepped), [10.0, 10.0, 20.0, 20.0, 0.0, 10.0, 20.0, 20.0]);
}

#[test]
fn a_cubic_spline_follows_the_cubic_that_its_keys_are_from() {
    // t³ and its slope, at 1 and at 3. The outer tangents are never used.
    let keys = along_x(&[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]);
    let file = Gltf::triangle().animate(0, "translation", &[1.0, 3.0], &keys);
    let scene = load(&file.set("animations.0.samplers.0.interpolation", "CUBICSPLINE"));
    let xs = [0.0, 1.5, 2.0, 3.0].map(|seconds| corners(&scene, seconds)[0].x);
    assert_eq!(xs, [1.0, 3.375, 8.0, 27.0]);
}

#[test]
fn rotations_are_slerped_the_short_way() {
    let keys = [STILL, QUARTER_TURN.map(|part| -part)];
    let scene = load(&Gltf::triangle().animate(0, "rotation", &[0.0, 3.0], &keys));
    assert_near(&corners(&scene, 1.0)[1..2], &[[0.75_f32.sqrt(), 0.5, 0.0]]);
}

#[test]
fn a_skin_follows_its_joints_and_not_its_own_node() {
    let file = Gltf::triangle()
        .attribute("NORMAL", FLOAT, &[[1.0_f32, 0.0, 0.0]; 3])
        .skinned()
        .set("nodes.0.translation", [9, 9, 9])
        .set("nodes.1.translation", [0, 0, 2]);
    assert_near(&corners(&load(&file), 0.0), &TRIANGLE.map(|[x, y, _]| [x, y, 2.0]));

    let file = file.animate(2, "rotation", &[0.0, 1.0], &[STILL, QUARTER_TURN]);
    let scene = load(&file);
    assert_near(&corners(&scene, 1.0), &[[0.0, 0.0, 2.0], [0.5, 0.5, 2.0], [0.0, 1.0, 2.0]]);
    assert_near(
        &scene.at(1.0, [4, 4].into()).posed[&0].normals[..2],
        &[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
    );

    // An equal weight in a second set takes that vertex half way back.
    let shared = file
        .attribute("JOINTS_1", UNSIGNED_SHORT, &[[0_u16; 4]; 3])
        .attribute("WEIGHTS_1", UNSIGNED_BYTE, &[[255_u8, 0, 0, 0]; 3])
        .normalized();
    assert_near(&corners(&load(&shared), 1.0)[1..2], &[[0.75, 0.25, 2.0]]);
}

#[test]
fn morph_weights_come_from_the_animation_the_node_or_the_mesh() {
    let file = Gltf::triangle()
        .accessor("meshes.0.primitives.0.targets.0.POSITION", FLOAT, &along_x(&[1.0; 3]))
        .accessor(
            "meshes.0.primitives.0.targets.1.POSITION",
            FLOAT,
            &[[0.0_f32; 3], [0.0; 3], [0.0, -1.0, 1.0]],
        )
        .set("meshes.0.weights", [0.5, 0.0])
        .set("nodes.1", json!({ "mesh": 0, "weights": [2, 0] }))
        .set("nodes.2", json!({ "mesh": 0 }))
        .set("scenes.0.nodes", [0, 1, 2])
        .animate(2, "weights", &[0.0, 2.0], &[0.0_f32, 0.0, 8.0, 2.0]);
    let scene = load(&file);
    let tops: Vec<_> = corners(&scene, 1.0).into_iter().skip(2).step_by(3).collect();
    assert_near(&tops, &[[0.5, 1.0, 0.0], [2.0, 1.0, 0.0], [4.0, 0.0, 1.0]]);
    assert_eq!(scene.at(1.0, [4, 4].into()).posed[&2].normals, [Vec3::NEG_Y; 3]);
}

#[test]
fn animations_of_different_nodes_play_together_and_one_can_be_chosen() {
    let mut file = Gltf::triangle().set("nodes.1.children", [0]).set("scenes.0.nodes", [1]);
    let mut animations = Vec::new();
    for (name, node, x) in [("walk", 0, 1.0), ("run", 0, 10.0), ("drift", 1, 20.0)] {
        file = file
            .animate(node, "translation", &[0.0], &along_x(&[x]))
            .set("animations.0.name", name);
        animations.push(file.at("animations.0").take());
    }
    let file = file.set("animations", animations).glb();
    let x =
        |changes: &[&str]| corners(&load_files(&[("m.glb", &file)], changes).unwrap(), 0.0)[0].x;
    let chosen =
        ["run", "2", "false"].map(|choice| x(&[&format!("models.model.animation={choice}")]));
    assert_eq!((x(&[]), chosen), (21.0, [10.0, 20.0, 0.0]));
    let unknown = load_files(&[("m.glb", &file)], &["models.model.animation=fly"]);
    assert_problem(unknown, r#"it has no animation "fly": choose 0 or "walk", 1 or "run","#);
}

#[test]
fn a_camera_and_a_light_move_with_their_nodes() {
    let light = json!({ "KHR_lights_punctual": { "light": 0 } });
    let file = Gltf::triangle()
        .set(
            "cameras.0",
            json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.5 } }),
        )
        .set("extensions.KHR_lights_punctual.lights.0", json!({ "type": "spot", "spot": {} }))
        .set("nodes.1", json!({ "children": [2] }))
        .set("nodes.2", json!({ "camera": 0, "extensions": light, "translation": [0, 0, 3] }))
        .set("scenes.0.nodes", [0, 1])
        .animate(1, "rotation", &[0.0, 1.0], &[STILL, [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2]]);
    let list = load(&file).at(1.0, [4, 4].into());
    let (view, light) = (list.views[0], list.lights[0]);
    let found = [
        view.eye,
        view.ray_from_device * Vec3::Z,
        light.position.truncate(),
        light.axis.truncate(),
    ];
    assert_near(&found, &along_x(&[3.0, -1.0, 3.0, -1.0]));
}

#[test]
fn the_frame_holds_the_whole_of_an_animation() {
    let scene =
        load(&Gltf::triangle().animate(0, "translation", &[0.0, 1.0], &along_x(&[0.0, 20.0])));
    for seconds in [0.0, 0.4, 1.0] {
        let camera = scene.at(seconds, [16, 9].into()).views[0].clip_from_world;
        assert!(
            corners(&scene, seconds).iter().all(|&at| camera
                .project_point3(at)
                .abs()
                .max_element()
                < 1.0)
        );
    }
}
