//! glTF's material and lights against known answers, and models on the adapter.

use std::f32::consts::PI;

use assets::Scene;
use gpurender::{Gpu, GpuError, Renderer};
use harness::{Cpu, Shot};
use image::RgbaImage;
use serde_json::{Value, json};
use texmath::glam::{UVec2, Vec3};

use crate::gltf_file::*;
use crate::support::{ADAPTER, Picture, assert_color, settings, square};

const BASE: &str = "materials.0.pbrMetallicRoughness";
const BASE_MAP: &str = "pbrMetallicRoughness.baseColorTexture";
/// What rough white shows of a light of 1, with both head on: 0.96 scattered, and 0.04 / 4 reflected.
const MATTE: f32 = 0.97;

fn load(file: &Gltf, changes: &[&str]) -> Scene {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.glb");
    std::fs::write(&path, file.glb()).unwrap();
    Scene::load(path.to_str().unwrap(), &settings(changes)).unwrap()
}

/// The CPU's frame, which the adapter's must pass against.
#[track_caller]
fn picture(file: &Gltf, changes: &[&str]) -> Picture {
    let scene = load(file, &[&["background=[0, 0, 0]"], changes].concat());
    let shot = Shot::new(&scene, UVec2::splat(65), 0.0).unwrap();
    let verdict = Cpu::default().judge(&shot, shot.on_gpu(&ADAPTER.0).unwrap(), &ADAPTER.1);
    assert!(verdict.passes(), "{verdict}");
    Picture::new(&scene, [65, 65], 0.0)
}

/// With a light on node 1, which is 2 in front of the square.
fn lit(file: Gltf, light: Value) -> Gltf {
    file.set("extensions.KHR_lights_punctual.lights.0", light)
        .set("nodes.1.translation", [0, 0, 2])
        .set("nodes.1.extensions.KHR_lights_punctual.light", 0)
        .set("scenes.0.nodes", [0, 1])
}

fn unlit(file: Gltf) -> Gltf {
    file.set("materials.0.extensions.KHR_materials_unlit", json!({}))
}

#[test]
fn an_unlit_material_shows_its_textures_exact_colours() {
    let image =
        RgbaImage::from_fn(16, 16, |x, y| [(y * 16 + x) as u8, 255 - x as u8, y as u8, 9].into());
    let file = unlit(Gltf::square()).map(BASE_MAP, &image).set("textures.0.sampler", 0);
    let file = file.set("samplers.0.magFilter", 9728).set("materials.0.emissiveFactor", [1, 1, 1]);
    let picture = picture(&file, &[]);
    for (x, y, texel) in image.enumerate_pixels() {
        let pixel = picture.locate([(x as f32 - 7.5) / 8.0, (7.5 - y as f32) / 8.0, 0.0]);
        assert_eq!(picture.frame.codes(pixel), [texel[0], texel[1], texel[2], 255].map(u16::from));
    }
}

#[test]
fn three_uv_sets_and_vertex_colours_all_count() {
    let halves = row(&[[255, 255, 0, 255], [0, 255, 255, 255]]);
    let file = Gltf::square()
        .attribute("TEXCOORD_1", FLOAT, &[[0.25_f32, 0.5]; 4])
        .attribute("TEXCOORD_2", FLOAT, &[[0.75_f32, 0.5]; 4])
        .attribute("COLOR_0", FLOAT, &[[0.5_f32, 0.25, 1.0]; 4])
        .map(BASE_MAP, &halves)
        .set(&format!("materials.0.{BASE_MAP}.texCoord"), 1)
        .map("occlusionTexture", &row(&[[0, 255, 255, 255]]))
        .set("materials.0.occlusionTexture.strength", 0.5)
        .map("emissiveTexture", &halves)
        .set("materials.0.emissiveTexture.texCoord", 2)
        .set("materials.0.emissiveFactor", [1.0, 0.0, 0.25])
        .set("materials.0.extensions.KHR_materials_emissive_strength.emissiveStrength", 2);
    let picture = picture(&file, &["lights={}", "ambient=[1, 1, 1]", "ground=[1, 1, 1]"]);
    let reflected = Vec3::new(0.5, 0.25, 0.0) * 0.96 + 0.04;
    assert_color(picture.at(Vec3::ZERO), reflected * 0.5 + Vec3::Z * 0.5);
}

#[test]
fn alpha_is_ignored_cut_or_blended() {
    let file = unlit(Gltf::square()).map(BASE_MAP, &row(&[[255, 255, 255, 102]]));
    let red = |mode: &str, cutoff: f32| {
        let file =
            file.clone().set("materials.0.alphaMode", mode).set("materials.0.alphaCutoff", cutoff);
        picture(&file, &[]).at(Vec3::ZERO).x
    };
    assert_eq!([red("OPAQUE", 0.5), red("MASK", 0.5), red("MASK", 0.3)], [1.0, 0.0, 1.0]);
    assert_color(Vec3::splat(red("BLEND", 0.5)), [0.4; 3]);
}

#[test]
fn a_back_is_hidden_or_else_lit_as_the_reverse_of_the_front() {
    // The map leans the normal 37° toward +x. From behind, that is toward −x and −z.
    let file = Gltf::square().map("normalTexture", &row(&[[204, 128, 230, 255]]));
    let centre = |file: &Gltf, yaw: u32, to_light: &str| {
        let light = format!("lights={{ sun = {{ type = 'directional', to_light = {to_light} }} }}");
        let changes =
            [&light, &format!("camera.yaw_degrees={yaw}"), "ambient=[0, 0, 0]", "ground=[0, 0, 0]"];
        picture(file, &changes).at(Vec3::ZERO)
    };
    assert_color(centre(&file, 0, "[3, 0, 4]"), [MATTE; 3]);
    assert_color(centre(&file, 180, "[-3, 0, -4]"), [0.0; 3]);
    let file = file.set("materials.0.doubleSided", true);
    assert_color(centre(&file, 180, "[-3, 0, -4]"), [MATTE; 3]);
    assert_color(
        centre(&file.clone().set("nodes.0.scale", [-1, 1, 1]), 180, "[3, 0, -4]"),
        [MATTE; 3],
    );
    assert_color(
        centre(&file.set("materials.0.normalTexture.scale", 0), 0, "[0, 0, 1]"),
        [MATTE; 3],
    );
}

#[test]
fn the_files_lights_have_their_physical_strength_until_that_would_blind() {
    let seen = |light: Value, x: f32| {
        picture(&lit(Gltf::square(), light), &["ambient=[0, 0, 0]"]).at([x, 0.0, 0.0])
    };
    assert_color(
        seen(json!({ "type": "directional", "intensity": PI, "color": [0.5, 0.25, 0] }), 0.0),
        [MATTE / 2.0, MATTE / 4.0, 0.0],
    );
    assert_color(seen(json!({ "type": "point", "intensity": 2.0 * PI }), 0.0), [MATTE / 2.0; 3]);
    assert_color(
        seen(json!({ "type": "point", "intensity": 2.0 * PI, "range": 2.5 }), 0.0),
        [MATTE / 2.0 * 0.5904; 3],
    );
    let spot = json!({ "type": "spot", "intensity": 2.0 * PI, "spot": { "innerConeAngle": 0.1, "outerConeAngle": 0.3 } });
    assert_color(seen(spot.clone(), 0.0), [MATTE / 2.0; 3]);
    assert_color(seen(spot, 0.7), [0.0; 3]);
    assert_color(
        seen(json!({ "type": "directional", "intensity": 1e5, "color": [1, 0.5, 0] }), 0.0),
        [1.0, MATTE * 0.6, 0.0],
    );
}

#[test]
fn roughness_is_green_and_metalness_is_blue() {
    let file = Gltf::square()
        .set(BASE, json!({ "baseColorFactor": [0.4, 0.2, 0.1, 1] }))
        .map("pbrMetallicRoughness.metallicRoughnessTexture", &row(&[[0, 204, 255, 255]]));
    let picture = picture(
        &lit(file, json!({ "type": "directional", "intensity": PI })),
        &["ambient=[0, 0, 0]"],
    );
    // Head on, a metal reflects its colour over 4 α².
    assert_color(picture.at(Vec3::ZERO), Vec3::new(0.4, 0.2, 0.1) / (4.0 * 0.8_f32.powi(4)));
}

#[test]
fn metal_and_matte_are_neither_black_nor_burnt_out_by_default() {
    for (metallic, roughness) in [(1, 0), (1, 1), (0, 1)] {
        let file = Gltf::square()
            .set(BASE, json!({ "metallicFactor": metallic, "roughnessFactor": roughness }));
        let centre = picture(&file, &[]).at(Vec3::ZERO);
        assert!(centre.min_element() > 0.2 && centre.max_element() < 0.95, "{centre}");
    }
}

#[test]
fn a_scene_file_can_use_the_material() {
    let material =
        "materials.m={ type = 'pbr', color = [1, 0.5, 0], roughness = 1, emissive = [0, 0, 0.25] }";
    let picture = square(&[material, "lights.sun={ type = 'directional', to_light = [0, 0, 1] }"]);
    assert_color(picture.at(Vec3::ZERO), [MATTE, 0.49, 0.26]);
}

#[test]
fn a_panorama_makes_the_same_sky_as_an_image_or_as_a_cube() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sky.hdr");
    let color = |x: u32, y: u32| {
        [(x as f32 * PI / 64.0).sin() + 2.0, y as f32 / 16.0, (x as f32 * PI / 64.0).cos() + 2.0]
            .into()
    };
    image::Rgb32FImage::from_fn(128, 64, color).save(&path).unwrap();
    let sky = |shape: &str, map: &str| {
        let texture =
            format!("textures.t={{ type = 'image', file = {path:?}, shape = '{shape}' }}");
        let material =
            format!("materials.m={{ type = 'sky', intensity = 0.1, {map}.texture = 't' }}");
        square(&[
            &texture,
            &material,
            "nodes={}",
            "sky=m",
            "camera={ yaw_degrees = 70, fov_degrees = 90 }",
        ])
        .all()
    };
    for (flat, cube) in sky("2d", "color_map").into_iter().zip(sky("cube", "sky_map")) {
        assert_color(cube, flat);
    }
}

#[test]
fn one_renderer_follows_skins_and_morphs_from_frame_to_frame() {
    let file = Gltf::square()
        .map("normalTexture", &row(&[[170, 128, 240, 255]]))
        .skinned()
        .accessor(
            "meshes.0.primitives.0.targets.0.POSITION",
            FLOAT,
            &[[0.0_f32, 0.0, 1.0], [0.0; 3], [1.0; 3], [0.0; 3]],
        )
        .animate(0, "weights", &[0.0, 1.0], &[0.0_f32, 1.0])
        .animate(2, "rotation", &[0.0, 1.0], &[[0.0_f32, 0.0, 0.0, 1.0], [0.0, 0.3, 0.1, 0.9]]);
    let (scene, size) = (load(&file, &[]), UVec2::new(96, 64));
    let (mut renderer, mut frames) = (Renderer::new(&ADAPTER.0, &scene, size).unwrap(), Vec::new());
    for seconds in [0.0, 0.4, 1.0] {
        let shot = Shot::new(&scene, size, seconds).unwrap();
        let verdict =
            Cpu::default().judge(&shot, shot.on_renderer(&mut renderer).unwrap(), &ADAPTER.1);
        assert!(verdict.passes(), "at {seconds}: {verdict}");
        assert!(!frames.contains(&verdict.reference));
        frames.push(verdict.reference);
    }
}

#[test]
fn thousands_of_materials_each_keep_their_own_values() {
    let mut file = unlit(Gltf::square()).without("", "scenes");
    let mesh = file.json["meshes"][0].clone();
    for index in 0..2500 {
        let (x, y) = (index % 50, index / 50);
        let mut material = file.json["materials"][0].clone();
        material["pbrMetallicRoughness"]["baseColorFactor"] =
            json!([x as f32 / 50.0, y as f32 / 50.0, 0, 1]);
        file = file
            .set(&format!("materials.{index}"), material)
            .set(&format!("meshes.{index}"), mesh.clone())
            .set(&format!("meshes.{index}.primitives.0.material"), index)
            .set(
                &format!("nodes.{index}"),
                json!({ "mesh": index, "translation": [2 * x, 2 * y, 0] }),
            );
    }
    let found = picture(&file, &[]).at([20.0, 80.0, 0.0]);
    assert!(found.abs_diff_eq(Vec3::new(0.2, 0.8, 0.0), 0.03), "{found}");
}

#[test]
fn a_lost_device_is_an_error_at_every_step() {
    let (gpu, scene, size) =
        (Gpu::open(None).unwrap(), load(&Gltf::square(), &[]), UVec2::splat(8));
    let mut renderer = Renderer::new(&gpu, &scene, size).unwrap();
    gpu.device.destroy();
    let errors = [
        renderer.render(&scene.at(0.0, size)).err(),
        renderer.read().err(),
        Renderer::new(&gpu, &scene, size).err(),
    ];
    for error in errors {
        assert_eq!(error.unwrap().to_string(), "the GPU device was lost: Destroyed");
    }
}

#[test]
fn a_size_past_the_adapters_limits_is_named() {
    let (gpu, limits) = (&ADAPTER.0, ADAPTER.0.device.limits());
    let (scene, side) = (load(&Gltf::square(), &[]), limits.max_texture_dimension_2d);
    let error = Renderer::new(gpu, &scene, UVec2::new(side + 1, 1)).err().unwrap();
    let expected =
        format!("the frame's side in pixels is {}, past the adapter's limit of {side}", side + 1);
    assert_eq!(error.to_string(), expected);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tall.png");
    image::GrayImage::new(1, 16_384).save(&path).unwrap();
    let scene =
        Scene::load("water", &settings(&[&format!("textures.noise={}", path.display())])).unwrap();
    let error = Renderer::new(gpu, &scene, UVec2::ONE).err();
    assert_eq!(error.is_some(), limits.max_texture_dimension_3d < 16_384);
    assert!(error.is_none_or(|error| {
        error.to_string().starts_with("textures.noise: a texture's side in texels is 16384")
    }));
}

#[test]
fn what_wgpu_refuses_is_one_line() {
    let gpu = &ADAPTER.0;
    let error =
        gpu.checked(|| gpu.buffer(&[0_u32], gpurender::wgpu::BufferUsages::empty())).unwrap_err();
    assert!(
        matches!(&error, GpuError::Device(text) if text.contains("usage") && !text.contains('\n')),
        "{error}"
    );
}
