//! Broken glTF files. Each message has the place and the cause.

use serde_json::{Value, json};

use crate::gltf_file::*;
use crate::{assert_problem, load_files};

#[track_caller]
fn assert_refused(file: &Gltf, part: &str) {
    assert_problem(load_files(&[("m.glb", &file.glb())], &[]), part);
}

fn textured() -> Gltf {
    Gltf::square().map("normalTexture", &row(&[[128, 128, 255, 255]]))
}

#[test]
fn a_truncated_file_is_refused_wherever_it_is_cut() {
    let file = textured();
    for (name, bytes) in [("m.glb", file.glb()), ("m.gltf", file.embedded())] {
        for length in (4..bytes.len()).step_by(7) {
            assert_problem(load_files(&[(name, &bytes[..length])], &[]), "it is truncated");
        }
    }
    let files = [("m.gltf", &file.text("m.bin")[..]), ("m.bin", &file.bytes[..10])];
    assert_problem(load_files(&files, &[]), "buffers.0: m.bin is truncated: it has 10 bytes of");
    assert_refused(&file.set("bufferViews.4.byteLength", 50), "images.0: ");
}

#[test]
fn other_files_are_not_taken_for_gltf() {
    let load = |bytes: &[u8]| load_files(&[("m.gltf", bytes)], &[]);
    assert_problem(load(b"{\n\"a\": NaN}"), "not valid JSON: expected value at line 2");
    assert_problem(load(b"[]"), "this is not a glTF file");
    assert_problem(load(&b"[".repeat(100_000)), "recursion limit exceeded");
    assert_problem(
        load(br#"{"asset": {"version": "1.0"}}"#),
        "asset.version: must be 2.0, not 1.0",
    );
    assert_problem(load(b"glTF\x02\0\0\0\x05\0\0\0"), "length: must be at least 12");
    assert_problem(load(b"version https://git-lfs.github.com/spec/v1\n"), "Git LFS pointer");
}

#[test]
fn every_reference_is_checked() {
    let file = textured()
        .skinned()
        .animate(2, "scale", &[0.0], &[[1.0_f32; 3]])
        .set("textures.0.sampler", 0);
    let file = file.set("samplers.0", json!({}));
    let keys = [
        "scene",
        "scenes.0.nodes.0",
        "nodes.0.mesh",
        "nodes.0.skin",
        "nodes.0.camera",
        "nodes.0.extensions.KHR_lights_punctual.light",
        "nodes.1.children.0",
        "meshes.0.primitives.0.attributes.POSITION",
        "meshes.0.primitives.0.attributes.NORMAL",
        "meshes.0.primitives.0.indices",
        "meshes.0.primitives.0.material",
        "meshes.0.primitives.0.targets.0.POSITION",
        "accessors.0.bufferView",
        "bufferViews.0.buffer",
        "materials.0.normalTexture.index",
        "textures.0.source",
        "textures.0.sampler",
        "images.0.bufferView",
        "skins.0.joints.1",
        "skins.0.inverseBindMatrices",
        "animations.0.channels.0.sampler",
        "animations.0.channels.0.target.node",
        "animations.0.samplers.0.output",
    ];
    for key in keys {
        let place = key.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        assert_refused(
            &file.clone().set(key, 99),
            &format!("{place}: index 99 is out of range: there are"),
        );
    }
}

#[test]
fn wrong_values_are_refused_by_place() {
    let cases: [(&str, Value, &str); 13] = [
        (
            "accessors.0.count",
            5.into(),
            "POSITION: accessors.0: it ends at byte 60, past the 48 of its view",
        ),
        ("accessors.0.byteOffset", u64::MAX.into(), "accessors.0: it ends at byte"),
        ("accessors.0.type", "VEC2".into(), "POSITION: must be an accessor of Vec3"),
        (
            "accessors.0.componentType",
            1.into(),
            "accessors.0.componentType: not a value that glTF 2.0 has",
        ),
        ("accessors.1.count", 3.into(), "NORMAL: must be one for each of 4 positions, not 3"),
        (
            "accessors.3.count",
            5.into(),
            "primitives.0: must be a list of a multiple of 3 vertices, not of 5",
        ),
        ("bufferViews.0.byteStride", 4.into(), "byteStride is from 12 to 252, not 4"),
        (
            "bufferViews.4.byteLength",
            9999.into(),
            "images.0.bufferView: bufferViews.4: it ends at byte",
        ),
        ("images.0", json!({}), "images.0: it has neither a `uri` nor a `bufferView`"),
        ("textures.0", json!({}), "textures.0.source: must be given"),
        ("nodes.0.translation", json!([1, "2", 3]), "nodes.0.translation.1: invalid type: string"),
        (
            "nodes.0.scale",
            json!([1, 1e39, 1]),
            "nodes.0.scale.1: must be within the range of 32-bit floats",
        ),
        ("nodes.0.scale", json!([1, 1e30, 1]), "a vertex is placed more than 1e15 from the origin"),
    ];
    for (key, value, expected) in cases {
        assert_refused(&textured().set(key, value), expected);
    }
}

#[test]
fn wrong_data_is_refused_by_element() {
    let triangle = Gltf::triangle;
    let stray = triangle().indices(UNSIGNED_SHORT, &[0_u16, 1, 3]);
    assert_refused(
        &stray,
        "primitives.0.indices: index 3 (element 2 of accessor 1) is out of range: there are 3",
    );
    assert_refused(
        &triangle().indices(FLOAT, &[0.0_f32, 1.0, 2.0]),
        "indices: must be unsigned integers",
    );
    let nan = Gltf::of(&[[0.0; 3], [1.0, f32::NAN, 0.0], [0.0, 1.0, 0.0]]);
    assert_refused(&nan, "attributes.POSITION: element 1 of accessor 0 is NaN");
    let jointless = triangle().skinned().set("skins.0.joints", [1]);
    assert_refused(&jointless, "JOINTS_0: joint 1 is out of range: there are 1");
    let backward = triangle().animate(0, "scale", &[1.0, 0.0], &[[1.0_f32; 3]; 2]);
    assert_refused(&backward, "animations.0.samplers.0.input: must be times in rising order");
    let short = triangle().animate(0, "scale", &[0.0, 1.0], &[[1.0_f32; 3]]);
    assert_refused(&short, "output: must be 3 numbers for each of 2 times, not 3 in all");
    let part = json!({ "bufferView": 1, "componentType": UNSIGNED_SHORT });
    let sparse = stray.set(
        "accessors.0.sparse",
        json!({ "count": 3, "indices": part, "values": { "bufferView": 0 } }),
    );
    assert_refused(&sparse, "sparse.indices: must be rising, and below the accessor's count of 3");
}

#[test]
fn cycles_are_refused() {
    assert_refused(
        &Gltf::triangle().set("nodes.0.children", [0]),
        "nodes.0: it is its own descendant: a cycle",
    );
    let ring = Gltf::triangle().set("nodes.1.children", [2]).set("nodes.2.children", [0, 1]);
    assert_refused(&ring, "it is its own descendant");
    let below_root = Gltf::triangle().set("nodes.0.children", [1]).set("nodes.1.children", [1]);
    assert_refused(&below_root, "nodes.1.children: node 1 is a child of node 0 already");
}

#[test]
fn a_file_that_is_missing_or_not_local_is_named() {
    let with_uri =
        |uri: &str| load_files(&[("m.gltf", &Gltf::triangle().text(uri)), ("in/x", b"")], &[]);
    assert_problem(with_uri("gone.bin"), "buffers.0.uri: gone.bin: No such file");
    assert_problem(with_uri("caf%E9.bin"), "buffers.0.uri: caf%E9.bin: No such file");
    assert_problem(with_uri("in"), "buffers.0.uri: in: not a regular file");
    assert_problem(with_uri("https://example.invalid/m.bin"), "only local files are read");
    assert_problem(with_uri("data:application/octet-stream;base64,!!"), "its base64 is broken");
    let unpictured = textured().set("images.0", json!({ "uri": "gone.png" }));
    assert_refused(
        &unpictured,
        "materials.0.normalTexture: textures.0: images.0.uri: gone.png: No such file",
    );
    assert_refused(&textured().set("images.0.bufferView", 0), "images.0: it is not a PNG, JPEG");
}

#[test]
fn a_required_extension_is_refused_by_name() {
    let file =
        Gltf::triangle().set("extensionsRequired", ["EXT_texture_avif", "KHR_materials_unlit"]);
    assert_refused(
        &file.without("accessors.0", "count"),
        "extensionsRequired: the model cannot be drawn without EXT_texture_avif, which",
    );
}

#[test]
fn a_files_own_words_cannot_steer_the_terminal() {
    let file = Gltf::triangle().set("extensionsUsed", ["a\n\u{1b}[2J"]);
    assert_eq!(crate::gltf::load(&file).warnings(), [r"the extension a\n\u{1b}[2J is ignored"]);
    assert_refused(&file.set("extensionsRequired", ["a\nb"]), r"without a\nb, which");
}

#[test]
fn a_file_with_nothing_to_draw_is_refused() {
    let files = [
        Gltf::triangle().set("scenes.0", json!({})),
        Gltf::triangle().without("nodes.0", "mesh"),
        Gltf::triangle().primitive("attributes", json!({})),
        Gltf::triangle().set("accessors.0.count", 0),
        Gltf::triangle().accessor(
            "nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.SCALE",
            FLOAT,
            &[[0.0_f32; 3]; 0],
        ),
        Gltf::triangle().set("nodes.0.scale", [0, 0, 0]),
        Gltf::of(&[[0.0; 3], [1.0; 3], [2.0; 3]]),
    ];
    files.iter().for_each(|file| assert_refused(file, "there is nothing to draw"));
}

#[test]
fn limits_are_checked_before_anything_is_read() {
    let zeros = |count: u64| {
        Gltf::triangle().without("accessors.0", "bufferView").set("accessors.0.count", count)
    };
    assert_refused(&zeros(3 << 40), "accessors.0.count: must be at most 300000000");
    assert_refused(
        &zeros(150_000_000),
        "meshes: must be at most 100000000 vertices, not 150000000",
    );
    let copies =
        zeros(3_000_000).without("", "scenes").set("nodes", vec![json!({ "mesh": 0 }); 101]);
    assert_refused(
        &copies,
        "meshes: must be at most 100000000 triangles, lines and points, not 101000000",
    );
    let keys = Gltf::triangle().animate(0, "rotation", &[0.0], &[[0.0_f32; 4]]);
    let keys = keys.without("accessors.2", "bufferView").set("accessors.2.count", 200_000_000);
    assert_refused(&keys, "output: must be within 500000000 numbers");
    assert_refused(
        &textured().map("emissiveTexture", &row(&vec![[0; 4]; 16_385])),
        "sides of at most 16384",
    );

    let rim = (0..6000).map(|at| (at as f32 / 1000.0).sin_cos()).map(|(y, x)| [x, y, 0.0]);
    let fan = Gltf::of(&[[0.0; 3]].into_iter().chain(rim).collect::<Vec<_>>()).primitive("mode", 6);
    let fan = fan.primitive("material", 0).map("normalTexture", &row(&[[0; 4]]));
    assert_refused(&fan, "5999 triangles meet at a point");
}
