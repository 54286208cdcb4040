//! glTF files that must load, and what they must come out as.

use serde_json::json;
use texmath::glam::{Vec2, Vec3, Vec4, vec2};
use texmath::raster::Cull;
use texmath::{AddressMode, Filter, Format, Texture2d};
use texmath_assets::material::Slot;
use texmath_assets::{Export, Scene};

use crate::gltf_file::*;
use crate::{assert_near, assert_problem, corners, load_files, settings};

#[track_caller]
pub fn load(file: &Gltf) -> Scene {
    load_files(&[("m.glb", &file.glb())], &[]).unwrap()
}

#[test]
fn every_container_and_spelling_gives_the_same_triangle() {
    let file = Gltf::triangle();
    let text = String::from_utf8(file.embedded()).unwrap();
    let utf16: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let with_floats = file.clone().set("accessors.0.count", 3.0).set("nodes.0.extras", 7);
    let cases: [&[(&str, &[u8])]; 7] = [
        &[("M.GLB", &file.glb())],
        &[("misnamed.gltf", &file.glb())],
        &[("m.gltf", text.as_bytes())],
        &[("m.gltf", &format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes())],
        &[("m.gltf", &utf16)],
        &[("m.glb", &with_floats.glb())],
        &[
            ("m.gltf", &file.text("my%20data\\%C3%A9 100%.bin")),
            ("my data/é 100%.bin", &file.bytes),
        ],
    ];
    for files in cases {
        assert_near(&corners(&load_files(files, &[]).unwrap(), 0.0), &TRIANGLE);
    }
}

#[test]
fn nodes_nest_by_matrix_or_by_parts_and_only_the_scenes_are_drawn() {
    let file = Gltf::triangle()
        .set("nodes.0.scale", [2, 3, 1])
        .set(
            "nodes.1",
            json!({ "children": [0], "rotation": [0, 0, 1, 1], "translation": [0, 0, 5] }),
        )
        .set(
            "nodes.2",
            json!({ "children": [1], "matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 7, 0, 0, 1] }),
        )
        .set("nodes.3", json!({ "mesh": 0 }))
        .set("scenes", json!([{}, { "nodes": [2] }, { "nodes": [3] }]))
        .set("scene", 1);
    assert_near(&corners(&load(&file), 0.0), &[[7.0, 0.0, 5.0], [9.0, 2.0, 5.0], [4.0, 0.0, 5.0]]);
    let other = load_files(&[("m.glb", &file.glb())], &["models.model.scene=2"]).unwrap();
    assert_near(&corners(&other, 0.0), &TRIANGLE);
    assert_near(&corners(&load(&Gltf::triangle().without("", "scenes")), 0.0), &TRIANGLE);
}

#[test]
fn a_mirror_turns_the_culling_and_a_scale_of_zero_hides() {
    let file = Gltf::triangle()
        .set("nodes.0.scale", [-1, 1, 1])
        .set("nodes.1", json!({ "mesh": 0, "scale": [0, 0, 0] }))
        .set("scenes.0.nodes", [0, 1]);
    let list = load(&file).at(0.0, [4, 4].into());
    assert_eq!((list.instances.len(), list.draws[0].state.cull), (1, Cull::Front));
}

#[test]
fn nodes_nest_to_any_depth() {
    let link = |index: usize| json!({ "children": [index], "translation": [0, 0, 1] });
    let nodes: Vec<_> = [json!({ "mesh": 0 })].into_iter().chain((0..50_000).map(link)).collect();
    let file = Gltf::triangle().set("nodes", nodes).set("scenes.0.nodes", [50_000]);
    let scene = load_files(&[("m.glb", &file.glb())], &["models.model.centre=false"]).unwrap();
    assert_eq!(corners(&scene, 0.0)[0].z, 50_000.0);
}

#[test]
fn every_mode_becomes_the_specifications_list() {
    let points = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(|x: f32| [x, x * x, 0.0]);
    let expected: [&[u32]; 7] = [
        &[0, 1, 2, 3, 4, 5],
        &[0, 1, 2, 3, 4, 5],
        &[0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0],
        &[0, 1, 1, 2, 2, 3, 3, 4, 4, 5],
        &[0, 1, 2, 3, 4, 5],
        &[0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4],
        &[1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0],
    ];
    for (mode, expected) in expected.into_iter().enumerate() {
        let scene = load(&Gltf::of(&points).primitive("mode", mode));
        let found: Vec<_> = corners(&scene, 0.0).iter().map(|corner| corner.x as u32).collect();
        assert_eq!(found, expected, "mode {mode}");
        assert_eq!(scene.meshes()[0].primitives.corners(), [1, 2, 2, 2, 3, 3, 3][mode]);
    }
}

#[test]
fn accessors_may_be_interleaved_sparse_or_quantised() {
    let rows = TRIANGLE.map(|[x, y, z]| [9.0, x, y, z]);
    let interleaved = Gltf::triangle()
        .attribute("POSITION", FLOAT, &rows)
        .set("accessors.1.type", "VEC3")
        .set("accessors.1.byteOffset", 4)
        .set("bufferViews.1.byteStride", 16);
    assert_near(&corners(&load(&interleaved), 0.0), &TRIANGLE);

    let mut sparse = Gltf::triangle();
    let (places, values) = (
        sparse.view(&[1, 2]),
        sparse.view(bytemuck::cast_slice(&[0.0_f32, 0.0, 2.0, 0.0, 3.0, 0.0])),
    );
    *sparse.at("accessors.0.sparse") = json!({
        "count": 2,
        "indices": { "bufferView": places, "componentType": UNSIGNED_BYTE },
        "values": { "bufferView": values },
    });
    for file in [sparse.clone(), sparse.without("accessors.0", "bufferView")] {
        assert_near(&corners(&load(&file), 0.0), &[[0.0; 3], [0.0, 0.0, 2.0], [0.0, 3.0, 0.0]]);
    }

    let quantised = Gltf::square()
        .set("extensionsRequired", ["KHR_mesh_quantization"])
        .map("emissiveTexture", &row(&[[0; 4]]))
        .attribute("POSITION", SHORT, &[[-300_i16, 0, 0], [0, 7, 0], [0, 0, 0], [0, 0, 1]])
        .attribute("NORMAL", BYTE, &[[0_i8, -128, 0]; 4])
        .normalized()
        .attribute("TEXCOORD_0", SHORT, &[[32767_i16, -32768]; 4])
        .normalized()
        .attribute("COLOR_0", UNSIGNED_SHORT, &[[65535_u16, 0, 13107]; 4])
        .normalized();
    let scene = load(&quantised);
    let mesh = &scene.meshes()[0];
    assert_eq!(
        (mesh.positions[0].x, mesh.normals[0], mesh.uvs[0]),
        (-300.0, Vec3::NEG_Y, vec2(1.0, -1.0))
    );
    assert_eq!(mesh.colors[0], Vec4::new(1.0, 0.0, 0.2, 1.0));
}

#[test]
fn primitives_that_share_an_accessor_copy_only_what_they_use() {
    let points: Vec<_> = (0..3000).map(|at| [at as f32, (at % 2) as f32, 0.0]).collect();
    let file = Gltf::of(&points)
        .attribute("NORMAL", FLOAT, &vec![[0.0_f32, 0.0, 1.0]; 3000])
        .indices(UNSIGNED_SHORT, &[2999_u16, 4, 8]);
    let scene = load(&file);
    assert_eq!(scene.meshes()[0].positions.len(), 3);
    assert_near(&corners(&scene, 0.0), &[points[2999], points[4], points[8]]);
}

#[test]
fn normals_are_flat_and_tangents_mikktspace_unless_supplied() {
    let bent = Gltf::of(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    let scene = load(&bent.indices(UNSIGNED_BYTE, &[0_u8, 1, 2, 0, 2, 3]));
    assert_eq!(scene.meshes()[0].normals, [[Vec3::Z; 3], [Vec3::X; 3]].concat());

    let bumped = Gltf::square().map("normalTexture", &row(&[[128, 128, 255, 255]]));
    let tangent = |file: Gltf| load(&file).meshes()[0].tangents[0].to_array();
    assert_eq!(tangent(bumped.clone()), [1.0, 0.0, 0.0, 1.0]);
    let mirrored = [[1.0_f32, 0.0], [1.0, 1.0], [0.0, 0.0], [0.0, 1.0]];
    let second = bumped.clone().attribute("TEXCOORD_1", FLOAT, &mirrored);
    assert_eq!(
        tangent(second.set("materials.0.normalTexture.texCoord", 1)),
        [-1.0, 0.0, 0.0, -1.0]
    );
    let supplied = bumped.attribute("TANGENT", FLOAT, &[[0.0_f32, 1.0, 0.0, -1.0]; 4]);
    assert_eq!(tangent(supplied.clone()), [0.0, 1.0, 0.0, -1.0]);
    let flat = supplied.without("meshes.0.primitives.0.attributes", "NORMAL");
    assert_eq!(tangent(flat), [1.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_normal_or_a_tangent_with_no_direction_is_made_anew() {
    let file = Gltf::of(&[[0.0; 3], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]])
        .attribute("NORMAL", FLOAT, &[[0.0_f32; 3], [0.0, -1.0, 0.0], [f32::NAN; 3], [0.0; 3]])
        .indices(UNSIGNED_BYTE, &[0_u8, 1, 2, 0, 2, 3]);
    let scene = load(&file);
    let mesh = &scene.meshes()[0];
    let normals = mesh.primitives.indices().iter().map(|&at| mesh.normals[at as usize]);
    assert_eq!(Vec::from_iter(normals), [Vec3::X, Vec3::NEG_Y, Vec3::X, Vec3::Y, Vec3::Y, Vec3::Y]);

    let bumped = Gltf::square().map("normalTexture", &row(&[[128, 128, 255, 255]]));
    let scene = load(&bumped.attribute("TANGENT", FLOAT, &[[0.0_f32, 0.0, 0.0, 1.0]; 4]));
    assert_eq!(scene.meshes()[0].tangents, [Vec4::new(1.0, 0.0, 0.0, 1.0); 4]);
}

#[test]
fn an_instance_is_scaled_turned_and_moved_within_its_node() {
    let key = |name| format!("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.{name}");
    let file = Gltf::triangle()
        .set("nodes.0", json!({ "mesh": 0, "scale": [1, 1, 3], "children": [1] }))
        .set("nodes.1.mesh", 0)
        .accessor(&key("TRANSLATION"), FLOAT, &[[0.0_f32, 0.0, 1.0], [5.0, 0.0, 0.0]])
        .accessor(&key("SCALE"), FLOAT, &[[1.0_f32; 3], [2.0, 1.0, 1.0]])
        .accessor(&key("ROTATION"), SHORT, &[[0_i16, 0, 0, 32767], [0, 0, 23170, 23170]])
        .normalized();
    let tips: Vec<_> = corners(&load(&file), 0.0).into_iter().skip(1).step_by(3).collect();
    assert_near(&tips, &[[1.0, 0.0, 3.0], [5.0, 2.0, 0.0], [1.0, 0.0, 0.0]]);
    let with =
        |key: &str, count: u64| load_files(&[("m.glb", &file.clone().set(key, count).glb())], &[]);
    assert_problem(
        with("accessors.1.count", 1),
        "TRANSLATION: must be one for each of 2 instances, not 1",
    );
    assert_problem(
        with("accessors.3.count", 1 << 40),
        "nodes: must be at most 4000000 with a copy for each",
    );
}

#[test]
fn a_textures_webp_image_is_taken_before_its_fallback() {
    let mut file = Gltf::square().map("emissiveTexture", &row(&[[0; 4]]));
    let view = file.view(&crate::file("ramp_lossy.webp"));
    let file = file
        .set("images.1.bufferView", view)
        .set("textures.0.extensions.EXT_texture_webp.source", 1);
    for file in [file.clone(), file.without("textures.0", "source")] {
        assert_eq!(load(&file).textures().next().unwrap().1.level_extent(0).x, 16);
    }
}

/// A square whose colour map is a KTX2 file from Binomial's encoder.
pub fn with_basis(name: &str) -> Gltf {
    let path = format!("{}/../texmath/tests/texture/files/{name}", env!("CARGO_MANIFEST_DIR"));
    let mut file = Gltf::square().set("extensionsRequired", ["KHR_texture_basisu"]);
    let view = file.view(&std::fs::read(path).unwrap());
    file.set("images.0.bufferView", view)
        .set("textures.0.extensions.KHR_texture_basisu.source", 0)
        .set("materials.0.pbrMetallicRoughness.baseColorTexture.index", 0)
}

#[test]
fn a_basis_texture_keeps_its_codes_and_its_levels_whatever_it_is_used_for() {
    for name in ["etc1s.ktx2", "uastc-zstd.ktx2"] {
        let file = with_basis(name).set("materials.0.normalTexture.index", 0);
        let view = file.json["bufferViews"].as_array().unwrap().last().unwrap();
        let [start, length] =
            ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        let (wanted, scene) =
            (Texture2d::from_container(&file.bytes[start..][..length]).unwrap(), load(&file));
        for (slot, format) in [(Slot::Color, Format::Rgba8Srgb), (Slot::Normal, Format::Rgba8)] {
            let found = scene.bind(&scene.materials()[0], slot).unwrap().texture;
            assert_eq!((found.format(), found.level_bytes(2)), (format, wanted.level_bytes(2)));
        }
    }
    assert_problem(
        load_files(&[("m.glb", &with_basis("cube.ktx2").glb())], &[]),
        "must be a single 2D image",
    );
}

#[test]
fn a_cut_out_keeps_its_coverage_in_its_mip_levels() {
    let mut rng = fastrand::Rng::with_seed(1);
    let specks = image::RgbaImage::from_fn(128, 128, |_, _| [0, 200, 0, rng.u8(..)].into());
    let file = Gltf::square()
        .map("pbrMetallicRoughness.baseColorTexture", &specks)
        .set("materials.0.pbrMetallicRoughness.baseColorFactor", [1.0, 1.0, 1.0, 0.5])
        .set("materials.0.alphaMode", "MASK")
        .set("materials.0.alphaCutoff", 0.4);
    let scene = load(&file);
    for level in 0..4 {
        let texels = scene.textures().next().unwrap().1.level_bytes(level);
        let passing = texels.chunks(4).filter(|texel| texel[3] >= 204).count();
        let share = 4.0 * passing as f32 / texels.len() as f32;
        assert!((share - 0.2).abs() < 0.02, "{share} at level {level}");
    }
}

#[test]
fn each_map_has_its_own_uv_set_transform_and_sampler() {
    let transform = json!({ "offset": [0.5, 0], "scale": [2, 3], "texCoord": 7 });
    let file = Gltf::square()
        .attribute("TEXCOORD_7", FLOAT, &[[0.25_f32; 2]; 4])
        .map("pbrMetallicRoughness.baseColorTexture", &row(&[[0; 4]]))
        .map("occlusionTexture", &row(&[[0; 4]]))
        .set("materials.0.occlusionTexture.extensions.KHR_texture_transform", transform)
        .set("textures.1.sampler", 0)
        .set(
            "samplers.0",
            json!({ "wrapS": 33648, "wrapT": 33071, "magFilter": 9728, "minFilter": 9985 }),
        );
    let scene = load(&file);
    let (material, mesh) = (&scene.materials()[0], &scene.meshes()[0]);
    let map = material.map(Slot::Occlusion).unwrap();
    assert_eq!(mesh.uv_sets()[map.uv_set as usize][0], Vec2::splat(0.25));
    assert_eq!(
        map.transform.unwrap().rows().map(|row| row.to_array()),
        [[2.0, 0.0, 0.5], [0.0, 3.0, 0.0]]
    );
    let sampler = scene.bind(material, Slot::Occlusion).unwrap().sampler;
    assert_eq!([sampler.address_u, sampler.address_v], [AddressMode::Mirror, AddressMode::Clamp]);
    let filters = [sampler.mag_filter, sampler.min_filter, sampler.mip_filter];
    assert_eq!(filters, [Filter::Nearest, Filter::Linear, Filter::Nearest]);
}

#[test]
fn an_image_is_known_by_its_bytes() {
    let (image, file) = (row(&[[1, 2, 3, 4]]), Gltf::square());
    let file = file.map("emissiveTexture", &image);
    let named = file.clone().set("images.0", json!({ "uri": "T.PNG" }));
    let scenes = [
        load(&file.without("images.0", "mimeType")),
        load_files(&[("m.glb", &named.glb()), ("T.PNG", &png(&image))], &[]).unwrap(),
    ];
    for scene in scenes {
        assert_eq!(scene.textures().next().unwrap().1.level_bytes(0), [1, 2, 3, 4]);
    }
}

#[test]
fn an_optional_extension_that_is_ignored_is_named() {
    let pointer = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": "/x" } } });
    let file = Gltf::square()
        .animate(0, "scale", &[0.0], &[[1.0_f32; 3]])
        .set("animations.0.channels.0.target", pointer)
        .set("extensionsUsed", ["KHR_materials_unlit", "KHR_materials_sheen"]);
    let expected = ["KHR_animation_pointer", "KHR_materials_sheen"];
    assert_eq!(
        load(&file).warnings(),
        expected.map(|name| format!("the extension {name} is ignored"))
    );
}

#[test]
fn the_files_camera_is_used_unless_another_or_none_is_chosen() {
    let file = Gltf::square()
        .set("cameras.0", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.5 } }))
        .set("cameras.1", json!({ "type": "orthographic", "orthographic": { "xmag": 4, "ymag": 2, "znear": 0, "zfar": 9 } }))
        .set("nodes.1", json!({ "camera": 0, "translation": [0, 0, 2] }))
        .set("nodes.2", json!({ "camera": 1, "name": "plan", "translation": [1, 0, 3], "rotation": [0, 0, 1, 0] }))
        .set("scenes.0.nodes", [0, 1, 2]);
    let load = |changes: &[&str]| load_files(&[("m.glb", &file.glb())], changes);
    let view = |changes: &[&str]| load(changes).unwrap().at(0.0, [200, 100].into()).views[0];
    let seen = |changes: &[&str]| view(changes).clip_from_world.project_point3(Vec3::Y).with_z(0.0);
    assert_near(&[seen(&[])], &[[0.0, 0.5 / 0.5_f32.tan(), 0.0]]);
    assert_near(&[seen(&["models.model.camera=plan"])], &[[0.25, -0.5, 0.0]]);
    assert!(view(&["models.model.camera=false"]).eye.z > 4.0);
    assert_near(&[view(&["camera.position=[1, 2, 3]"]).eye], &[[1.0, 2.0, 3.0]]);
    assert_problem(
        load(&["models.model.camera=2"]),
        r#"no camera 2: choose 0, 1 or "plan", false"#,
    );
}

#[test]
fn a_model_with_no_camera_fills_a_frame_of_any_dimension_from_its_front() {
    let shapes =
        [[1.0, 1.0, 1.0], [1e-4, 5e-4, 1e-4], [9e5, 1e5, 2e5], [1.0, 1.0, -1.0], [0.0, 1.0, 1.0]];
    for (scale, size) in
        shapes.into_iter().flat_map(|scale| [[160, 90], [50, 200]].map(|size| (scale, size)))
    {
        let file = Gltf::of(&[[3.0, 0.0, 0.0], [4.0, 0.0, 1.0], [3.0, 1.0, 0.5]])
            .set("nodes.0.scale", scale);
        let scene = load(&file);
        let camera = scene.at(0.0, size.into()).views[0].clip_from_world;
        let seen: Vec<_> =
            corners(&scene, 0.0).iter().map(|&at| camera.project_point3(at)).collect();
        let reach = seen.iter().map(|at| at.truncate().abs().max_element()).fold(0.0, f32::max);
        assert!((0.85..0.95).contains(&reach), "{reach} for {scale:?} in {size:?}");
        assert!(seen.iter().all(|at| at.z > 0.0 && at.z < 1.0));
    }
    let placed = load_files(
        &[("m.glb", &Gltf::of(&[[0.0; 3], [1.0; 3], [1.0, 0.0, 0.0]]).glb())],
        &["camera.position=[1, 2, 3]"],
    );
    assert_near(&[placed.unwrap().at(0.0, [4, 4].into()).views[0].eye], &[[1.0, 2.0, 3.0]]);
    let backward = load(&Gltf::triangle().indices(UNSIGNED_BYTE, &[0_u8, 2, 1]));
    assert!(backward.at(0.0, [4, 4].into()).views[0].eye.z < 0.0);
}

#[test]
fn scene_files_place_models_and_export_them_with_their_files() {
    let file = Gltf::triangle();
    let text = br#"version = 1
        models.sail.file = "parts/sail.gltf"
        meshes.bare = { type = "model", file = "parts/sail.gltf" }
        materials.paint.type = "pbr"
        nodes.a = { model = "sail", translation = [0, 0, 1], children.b = { model = "sail", scale = [2, 2, 2] } }
        nodes.c = { mesh = "bare", material = "paint" }"#;
    let files: [(_, &[u8]); 3] = [
        ("s.toml", text),
        ("parts/sail.gltf", &file.text("data/sail.bin")),
        ("parts/data/sail.bin", &file.bytes),
    ];
    let scene = load_files(&files, &[]).unwrap();
    let tips: Vec<_> = corners(&scene, 0.0).into_iter().filter(|corner| corner.x > 0.0).collect();
    assert_near(&tips, &[[1.0, 0.0, 1.0], [2.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
    assert_problem(
        load_files(&files[..2], &[]),
        "line 2: models.sail.file: parts/sail.gltf: buffers.0.uri",
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sail.gltf");
    std::fs::write(&path, file.text("sail.bin")).unwrap();
    std::fs::write(folder.path().join("sail.bin"), &file.bytes).unwrap();
    let export =
        Export::new(path.to_str().unwrap(), &settings(&["nodes.model.scale=[2, 2, 2]"])).unwrap();
    let mut files: Vec<_> =
        export.files().map(|(path, bytes)| (path.to_str().unwrap(), bytes)).collect();
    files.reverse();
    assert_eq!(corners(&load_files(&files, &[]).unwrap(), 0.0)[1].x, 2.0);
}
