//! Seeded damage to good files. Each is drawn or refused, and nothing that loads is out of range.

use fastrand::Rng;
use serde_json::{Value, json};
use texmath_assets::{Scene, SceneError};

use crate::compressed::{RINGS, ring};
use crate::gltf::with_basis;
use crate::gltf_file::*;
use crate::{PLAIN, corners, file, images, load_files};

/// `FUZZ_CASES` asks for a longer run.
fn cases() -> u64 {
    std::env::var("FUZZ_CASES").map_or(1_500, |count| count.parse().unwrap())
}

fn fuzz(load: impl Fn(&mut Rng) -> Result<Scene, SceneError>) {
    let mut drawn = 0;
    for seed in 0..cases() {
        let attempt = || load(&mut Rng::with_seed(seed)).map(|scene| check(&scene));
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt));
        drawn += u64::from(result.unwrap_or_else(|_| panic!("seed {seed}")).is_ok());
    }
    assert!(drawn > cases() / 20 && drawn < cases() * 19 / 20, "{drawn} were drawn");
}

/// What drawing a scene relies on.
fn check(scene: &Scene) {
    corners(scene, 0.7);
    let list = scene.at(0.7, [3, 2].into());
    for draw in &list.draws {
        let (mesh, material) = (scene.mesh(&list, draw.mesh), &scene.materials()[draw.material]);
        let texmath_assets::material::Material::Pbr(pbr) = material else { continue };
        let [first, second, third] =
            [0, 1, 2].map(|set| (pbr.reads_uv_set(set), mesh.uv_sets()[set as usize].len()));
        let buffers = [
            (!pbr.unlit, mesh.normals.len()),
            (material.reads_tangents(), mesh.tangents.len()),
            (pbr.vertex_colors, mesh.colors.len()),
            first,
            second,
            third,
        ];
        assert!(
            buffers.iter().all(|&(is_read, length)| !is_read || length == mesh.positions.len())
        );
        assert!(mesh.primitives.count() > 0);
    }
}

/// A file with a little of everything.
fn everything() -> Gltf {
    let mut file = Gltf::square()
        .attribute("COLOR_0", UNSIGNED_BYTE, &[[255_u8; 4]; 4])
        .normalized()
        .primitive("mode", 4)
        .map("normalTexture", &row(&[[128, 128, 255, 255]]))
        .set("materials.0.normalTexture.extensions.KHR_texture_transform", json!({ "rotation": 1, "texCoord": 0 }))
        .set("materials.0.alphaMode", "MASK")
        .set("textures.0.sampler", 0)
        .set("samplers.0", json!({ "minFilter": 9728, "wrapS": 33071 }))
        .skinned()
        .accessor("meshes.0.primitives.0.targets.0.POSITION", FLOAT, &[[0.5_f32; 3]; 4])
        .accessor("meshes.0.primitives.0.targets.0.COLOR_0", FLOAT, &[[0.5_f32; 3]; 4])
        .accessor("meshes.0.primitives.0.targets.0.TEXCOORD_0", FLOAT, &[[0.5_f32; 2]; 4])
        .accessor("nodes.0.extensions.EXT_mesh_gpu_instancing.attributes.SCALE", FLOAT, &[[2.0_f32; 3]; 2])
        .set("materials.0.extensions.KHR_materials_pbrSpecularGlossiness", json!({ "glossinessFactor": 1, "specularGlossinessTexture": { "index": 0 } }))
        .set("meshes.0.weights", [1])
        .animate(0, "weights", &[0.0, 1.0], &[0.0_f32, 1.0])
        .animate(2, "rotation", &[0.0], &[[0.0_f32, 0.0, 0.0, 1.0]; 3])
        .set("animations.0.samplers.1.interpolation", "CUBICSPLINE")
        .set("cameras.0", json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 1, "zfar": 9, "aspectRatio": 2 } }))
        .set("extensions.KHR_lights_punctual.lights.0", json!({ "type": "spot", "range": 5, "intensity": 2, "spot": { "outerConeAngle": 1 } }))
        .set("nodes.2.camera", 0)
        .set("nodes.2.scale", [1, 1, 1])
        .set("nodes.2.extensions.KHR_lights_punctual.light", 0);
    let indices = json!({ "bufferView": file.view(&[2]), "componentType": UNSIGNED_BYTE });
    file.set(
        "accessors.0.sparse",
        json!({ "count": 1, "indices": indices, "values": { "bufferView": 1 } }),
    )
}

/// Replaces or removes some value within `value`.
fn damage_json(value: &mut Value, rng: &mut Rng) {
    let words = [
        "SCALAR",
        "VEC2",
        "VEC4",
        "MAT3",
        "weights",
        "translation",
        "STEP",
        "point",
        "orthographic",
        "",
    ];
    let numbers = [
        -1.0,
        0.5,
        1e-30,
        3e38,
        -3e38,
        5120.0,
        5123.0,
        5125.0,
        5126.0,
        65536.0,
        4294967295.0,
        1e19,
    ];
    match value {
        Value::Array(items) if !items.is_empty() && rng.u8(..20) > 0 => {
            let index = rng.usize(..items.len());
            damage_json(&mut items[index], rng);
        }
        Value::Object(object) if !object.is_empty() => {
            let key = rng.choice(object.keys()).unwrap().clone();
            match rng.u8(..12) {
                0 => _ = object.remove(&key),
                _ => damage_json(&mut object[&key], rng),
            }
        }
        Value::String(_) => *value = rng.choice(words).into(),
        Value::Number(_) if rng.bool() => *value = rng.u8(..13).into(),
        Value::Number(_) => *value = rng.choice(numbers).into(),
        _ => *value = rng.choice([json!([]), json!({}), json!(null), json!(1)]).unwrap(),
    }
}

fn damage_bytes(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..rng.u8(1..4) {
        let (at, any) = (rng.usize(..bytes.len()), rng.u8(..));
        bytes[at] = rng.choice([0, 0x7f, 0x80, 0xff, any]).unwrap();
    }
}

/// Swaps, repeats and replaces a few of the words of `text`.
fn damage_text(text: &str, rng: &mut Rng) -> Vec<u8> {
    let odd = [
        "", "0 ", "-1 ", "9 ", "nan ", "1e38 ", "-3e38 ", "1e-40 ", "\\\n", "\n", "/", "1/1 ",
        "# ", "é ", "-s ", "\u{a0}", "\u{b}", "1.#IND ",
    ];
    let mut words: Vec<_> = text.split_inclusive([' ', '\n']).collect();
    for _ in 0..rng.u8(1..4) {
        let (at, other) = (rng.usize(..words.len()), words[rng.usize(..words.len())]);
        match rng.u8(..3) {
            0 => words[at] = other,
            1 => words.insert(at, rng.choice(odd).unwrap()),
            _ => words[at] = rng.choice(odd).unwrap(),
        }
    }
    words.concat().into_bytes()
}

#[test]
fn gltf_with_damaged_json() {
    let good = everything();
    fuzz(|rng| {
        let mut file = good.clone();
        (0..rng.u8(1..4)).for_each(|_| damage_json(&mut file.json, rng));
        load_files(&[("m.glb", &file.glb())], &[])
    });
}

#[test]
fn gltf_with_damaged_bytes() {
    let good = everything();
    fuzz(|rng| {
        let (mut file, start) = (good.glb(), good.glb().len() - good.bytes.len());
        damage_bytes(&mut file[rng.choice([0, start, start, start]).unwrap()..], rng);
        load_files(&[("m.glb", &file)], &[])
    });
}

#[test]
fn draco_meshopt_and_basis_with_damaged_json_or_bytes() {
    let good = [&RINGS.map(ring)[..], &["etc1s.ktx2", "uastc-zstd.ktx2"].map(with_basis)].concat();
    fuzz(|rng| {
        let mut file = rng.choice(&good).unwrap().clone();
        match rng.u8(..3) {
            0 => damage_json(&mut file.json, rng),
            _ => damage_bytes(&mut file.bytes, rng),
        }
        load_files(&[("m.glb", &file.glb())], &[])
    });
}

#[test]
fn images_with_damaged_bytes() {
    let names = [
        "ramp_lossy.webp",
        "ramp_lzw.tif",
        "ramp_premultiplied.tif",
        "luminance.exr",
        "premultiplied.exr",
    ];
    let mut good = names.map(file).to_vec();
    good.push(images::encoded(row(&[[1, 2, 3, 4], [9; 4], [200; 4]]), image::ImageFormat::WebP));
    good.push(images::exr(&[("a.Z", 0.1), ("b.Y", 2.0)]));
    fuzz(|rng| {
        let mut file = rng.choice(&good).unwrap().clone();
        damage_bytes(&mut file, rng);
        images::load("type = 'image', file = 'a'", &[("a", &file)])
    });
}

#[test]
fn obj_and_mtl_with_damaged_words() {
    let obj = "mtllib m.mtl\nv 0 0 0 1 1 1\nv 2 0 0\nv 1 0.5 0\nv 1 2 0\nvt 0 0\nvt 1 1\nvn 0 0 1\nusemtl a\ns 1\n\
               f 1/1 2/2 3/1 4/2\ns off\nf -1//1 -2//1 -3//1\nf 1 2 4\nl 1/1 2/2 3/1\np 4\n";
    let mtl = "newmtl a\nKd 1 0 0\nKs 0.5\nNs 9\nd 0.5\nmap_Kd -s 2 2 -clamp on t.png\nbump -bm 2 t.png\nmap_d -imfchan g -mm 0 1 t.png\nKe xyz 1 1 1\nTr 1\n";
    let image = png(&row(&[[9; 4]; 2]));
    fuzz(|rng| {
        let mut texts = [obj, mtl].map(|text| text.as_bytes().to_vec());
        let which = usize::from(rng.u8(..3) == 0);
        texts[which] = damage_text([obj, mtl][which], rng);
        load_files(&[("m.obj", &texts[0]), ("m.mtl", &texts[1]), ("t.png", &image)], &[])
    });
}

#[test]
fn scene_files_with_damaged_words() {
    let text = format!(
        "{PLAIN}models.m = {{ file = \"m.glb\" , scene = 0 , animation = 0 , camera_node = 2 , light_nodes.l = 1 }}\n\
         lights.l = {{ type = \"point\" , range = 2 }}\nnodes.m = {{ model = \"m\" , order = 1 , scale = [ 1 , 2 , 3 ] }}\n\
         textures.v = {{ type = \"volume\" , file = \"v\" , size = [ 1 , 2 , 1 ] , header_bytes = 2 , range = [ 0 , 9 ] }}\n"
    );
    let model = everything().glb();
    fuzz(|rng| {
        // Most damage to TOML only breaks its syntax, so most cases change a number.
        let number = rng.choice(["0", "1", "3", "-1", "1e38", "1e-40", "4294967295"]).unwrap();
        let (at, _) = rng.choice(text.match_indices(char::is_numeric).collect::<Vec<_>>()).unwrap();
        let changed = format!("{}{number}{}", &text[..at], &text[at + 1..]);
        let damaged =
            if rng.u8(..4) == 0 { damage_text(&changed, rng) } else { changed.into_bytes() };
        load_files(&[("s.toml", &damaged), ("m.glb", &model), ("v", &[1; 4])], &[])
    });
}
