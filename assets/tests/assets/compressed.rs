//! Draco and meshopt files from the reference encoders, against the model that they were made from.

use serde_json::json;
use texmath::glam::{Vec3, Vec4};
use texmath_assets::material::Slot;
use texmath_assets::{Scene, SceneError};

use crate::gltf_file::*;
use crate::{assert_problem, file, load_files};

pub const RINGS: [&str; 4] =
    ["ring_draco.glb", "ring_draco_sequential.glb", "ring_meshopt_ext.glb", "ring_meshopt_khr.glb"];
const DRACO: &str = "meshes.0.primitives.0.extensions.KHR_draco_mesh_compression";
const MESHOPT: &str = "bufferViews.1.extensions.KHR_meshopt_compression";

pub fn ring(name: &str) -> Gltf {
    Gltf::from_glb(&file(name))
}

fn load(file: &Gltf) -> Result<Scene, SceneError> {
    load_files(&[("m.glb", &file.glb())], &[])
}

/// For each triangle in the middle of the animation: the sums of its positions, normals, uvs and colours, and its area.
fn triangles(scene: &Scene) -> Vec<[Vec4; 5]> {
    let list = scene.at(0.5, [4, 4].into());
    let (mesh, world) = (scene.mesh(&list, 0), list.instances[0].world_from_object);
    let rows = scene.materials()[0].map(Slot::Color).unwrap().transform.unwrap_or_default().rows();
    let summary = |corners: &[u32; 3]| {
        let corners = corners.map(|index| index as usize);
        let [a, b, c] = corners.map(|at| world.transform_point3(mesh.positions[at]));
        let normal: Vec3 = corners.iter().map(|&at| mesh.normals[at]).sum();
        let uv: Vec3 = corners.iter().map(|&at| mesh.uvs[at].extend(1.0)).sum();
        let uv = Vec3::new(rows[0].dot(uv), rows[1].dot(uv), 0.0);
        let [position, normal, uv, area] =
            [a + b + c, normal, uv, (b - a).cross(c - a)].map(|it| it.extend(0.0));
        [position, normal, uv, corners.iter().map(|&at| mesh.colors[at]).sum(), area]
    };
    mesh.primitives.indices().as_chunks().0.iter().map(summary).collect()
}

#[test]
fn each_triangle_comes_back_as_it_was() {
    let wanted = triangles(&load(&ring("ring.glb")).unwrap());
    // Three corners, each within about two steps of the encoders' 8-bit normals and colours, and
    // moved by 8-bit weights. Uvs have 12 bits.
    let bounds = [0.015, 0.05, 0.001, 0.025, 0.005];
    for name in RINGS {
        let scene = load(&ring(name)).unwrap();
        let found = triangles(&scene);
        assert_eq!((found.len(), scene.warnings()), (wanted.len(), &[][..]), "{name}");
        for wanted in &wanted {
            let is_same =
                |found: &[Vec4; 5]| (0..5).all(|at| found[at].abs_diff_eq(wanted[at], bounds[at]));
            assert!(found.iter().any(is_same), "{name} lacks {wanted:?}");
        }
    }
}

#[test]
fn draco_may_hold_more_vertices_than_its_accessors_say_and_leave_attributes_outside() {
    let good = ring("ring_draco.glb");
    let wanted = triangles(&load(&good).unwrap());
    let mut fewer = good.clone();
    for index in good.json["meshes"][0]["primitives"][0]["attributes"].as_object().unwrap().values()
    {
        fewer = fewer.set(&format!("accessors.{index}.count"), 72);
    }
    assert_eq!(triangles(&load(&fewer).unwrap()), wanted);

    let outside = good.without(&format!("{DRACO}.attributes"), "COLOR_0");
    let scene = load(&outside.attribute("COLOR_0", FLOAT, &[[0.5_f32; 4]; 91])).unwrap();
    assert_eq!(scene.meshes()[0].colors, [Vec4::splat(0.5); 91]);
}

#[test]
fn a_fallback_buffer_is_never_read() {
    load(&ring("ring_meshopt_khr.glb").set("buffers.1.uri", "gone.bin")).unwrap();
}

#[test]
fn broken_data_is_refused_by_place() {
    let (mut draco, meshopt) = (ring("ring_draco.glb"), ring("ring_meshopt_khr.glb"));
    let (view, indices) =
        (draco.at(DRACO)["bufferView"].clone(), draco.at(PRIMITIVE)["indices"].clone());
    let cases = [
        (
            &draco,
            format!("bufferViews.{view}.byteLength"),
            json!(40),
            "primitives.0: its Draco data is broken",
        ),
        (&draco, format!("accessors.{indices}.count"), json!(3), "does not match its accessors"),
        (
            &draco,
            format!("{DRACO}.attributes.NORMAL"),
            json!(77),
            "NORMAL: the Draco data has no attribute 77",
        ),
        (
            &meshopt,
            format!("{MESHOPT}.byteLength"),
            json!(9),
            "bufferViews.1: its meshopt data is broken",
        ),
        (
            &meshopt,
            format!("{MESHOPT}.mode"),
            json!("ZIP"),
            "KHR_meshopt_compression.mode: unknown variant",
        ),
        (&meshopt, format!("{MESHOPT}.buffer"), json!(1), "buffer 1 has no `uri`"),
    ];
    for (file, key, value, expected) in cases {
        assert_problem(load(&file.clone().set(&key, value)), expected);
    }
}
