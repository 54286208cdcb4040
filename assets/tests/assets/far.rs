//! Models in map or Earth-centred coordinates, where a step of f32 is up to half a metre.

use serde_json::json;
use texmath::glam::{DQuat, DVec3, Vec3};

use crate::gltf::load;
use crate::gltf_file::*;
use crate::{assert_near, corners, load_files};

const FAR: DVec3 = DVec3::new(4_027_893.675, 307_045.906, 4_919_475.172);
/// [`TRIANGLE`], about the centre of its bounds.
const CENTRED: [[f32; 3]; 3] = [[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [-0.5, 0.5, 0.0]];

fn obj() -> String {
    let places = TRIANGLE.map(|corner| FAR + Vec3::from(corner).as_dvec3());
    places.map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).concat() + "f 1 2 3"
}

#[test]
fn a_model_by_itself_is_centred_however_it_got_there() {
    assert_near(&corners(&load_files(&[("m.obj", obj().as_bytes())], &[]).unwrap(), 0.0), &CENTRED);
    let (far, turn) = (FAR.to_array(), DQuat::from_rotation_x(0.7));
    let files = [
        Gltf::triangle().set("nodes.0.translation", far),
        Gltf::triangle().set(
            "nodes.0.matrix",
            json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, far[0], far[1], far[2], 1]),
        ),
        Gltf::triangle().skinned().set("nodes.1.translation", far),
        Gltf::of(&TRIANGLE.map(|[x, y, z]| [x + 4e6, y - 5e6, z + 3e6]))
            .set("nodes.0.rotation", turn.inverse().to_array())
            .set(
                "nodes.1",
                json!({ "children": [0], "rotation": turn.to_array(), "scale": [1, 1, 1] }),
            )
            .set("scenes.0.nodes", [1]),
    ];
    for file in files {
        assert_near(&corners(&load(&file), 0.0), &CENTRED);
    }
}

#[test]
fn far_parts_keep_their_distances_and_so_does_the_camera() {
    let at = |x: f64, z: f64| (FAR + DVec3::new(x, 0.0, z)).to_array();
    let file = Gltf::triangle()
        .set("nodes.0.translation", at(0.0, 0.0))
        .set("nodes.1", json!({ "mesh": 0, "translation": at(0.1, 0.0) }))
        .set("nodes.2", json!({ "camera": 0, "translation": at(0.0, 2.1) }))
        .set(
            "cameras.0",
            json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }),
        )
        .set("scenes.0.nodes", [0, 1, 2]);
    let scene = load(&file);
    let (corners, eye) = (corners(&scene, 0.0), scene.at(0.0, [4, 4].into()).views[0].eye);
    assert_near(&[corners[3] - corners[0], eye - corners[0]], &[[0.1, 0.0, 0.0], [0.0, 0.0, 2.1]]);
}

#[test]
fn a_far_animation_moves_smoothly() {
    let file =
        Gltf::triangle().animate(0, "translation", &[0.0, 1.0], &[[5e6_f32; 3], [5e6 + 1.0; 3]]);
    let scene = load(&file);
    assert_near(&[corners(&scene, 0.1)[0] - corners(&scene, 0.0)[0]], &[[0.1; 3]]);
}

#[test]
fn a_scene_file_keeps_the_coordinates_unless_it_asks_and_loses_nothing_in_moving_them() {
    let first = |lines: &str| {
        let text = format!("version = 1\nmaterials.grey.type = 'pbr'\n{lines}");
        corners(
            &load_files(&[("s.toml", text.as_bytes()), ("m.obj", obj().as_bytes())], &[]).unwrap(),
            0.0,
        )[0]
    };
    let found = [
        first(
            "models.m.file = 'm.obj'\nnodes.n = { model = 'm', translation = [-4027893, -307045, -4919475] }",
        ),
        first("models.m = { file = 'm.obj', centre = true }\nnodes.n.model = 'm'"),
        first(
            "meshes.m = { type = 'model', file = 'm.obj', centre = true }\nnodes.n = { mesh = 'm', material = 'grey' }",
        ),
    ];
    assert_near(&found, &[[0.675, 0.906, 0.172], CENTRED[0], CENTRED[0]]);
}
