//! Files with the habits of real exporters, each beside a clean twin that must give the same picture.

use std::fs;
use std::path::{Path, PathBuf};

use assets::Scene;
use harness::{Cpu, Shot};
use serde_json::{Value, json};
use texmath::glam::{UVec2, Vec3};

use crate::gltf_file::*;
use crate::support::{ADAPTER, Picture, assert_color, difference, distinct};

const SIZE: [u32; 2] = [160, 90];
const COLOR_MAP: &str = "pbrMetallicRoughness.baseColorTexture";

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets/tests/files").join(name)
}

/// The CPU's frame, which the adapter's must pass against.
#[track_caller]
fn picture(path: &Path) -> Picture {
    let scene = Scene::load(path.to_str().unwrap(), &[]).unwrap();
    assert_eq!(scene.warnings(), [""; 0]);
    let shot = Shot::new(&scene, UVec2::from(SIZE), 0.5).unwrap();
    let verdict = Cpu::default().judge(&shot, shot.on_gpu(&ADAPTER.0).unwrap(), &ADAPTER.1);
    assert!(verdict.passes(), "{verdict}");
    Picture::new(&scene, SIZE, 0.5)
}

#[track_caller]
fn of_file(name: &str) -> Vec<Vec3> {
    picture(&path(name)).all()
}

/// Of a file beside the images and the MTL file that the others use.
#[track_caller]
fn of_twin(name: &str, contents: impl AsRef<[u8]>) -> Vec<Vec3> {
    let folder = tempfile::tempdir().unwrap();
    for name in ["plain.mtl", "q.png"] {
        fs::copy(path(name), folder.path().join(name)).unwrap();
    }
    fs::write(folder.path().join(name), contents).unwrap();
    picture(&folder.path().join(name)).all()
}

#[track_caller]
fn of_gltf(file: &Gltf) -> Vec<Vec3> {
    of_twin("twin.glb", file.glb())
}

/// Of one of the glTF files, with these top-level keys replaced.
#[track_caller]
fn of_edited(name: &str, keys: Value) -> Vec<Vec3> {
    let mut file: Value = serde_json::from_slice(&fs::read(path(name)).unwrap()).unwrap();
    file.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    of_twin(name, file.to_string())
}

#[track_caller]
fn assert_same(found: &[Vec3], twin: &[Vec3]) {
    assert!(distinct(twin) > 1);
    assert_eq!(found.iter().zip(twin).filter(|(a, b)| a != b).count(), 0, "pixels differ");
}

/// The share of a picture that is not its background.
fn coverage(picture: &[Vec3]) -> f32 {
    picture.iter().filter(|&&color| color != picture[0]).count() as f32 / picture.len() as f32
}

#[test]
fn tr_1_and_normals_with_no_direction_give_the_plain_quad() {
    let clean =
        fs::read_to_string(path("zero_normal.obj")).unwrap().replace("vn 0 0 0", "vn 0 0 1");
    let twin = of_twin("twin.obj", clean);
    for name in ["scan_tr1.obj", "zero_normal.obj", "msvc_nan.obj"] {
        assert_same(&of_file(name), &twin);
    }
}

#[test]
fn a_disc_in_map_coordinates_is_as_round_as_at_the_origin() {
    assert_same(&of_file("disc_utm.obj"), &of_file("disc_origin.obj"));
    let placed = |at: [f64; 3]| of_gltf(&Gltf::hills(200, 16).set("nodes.0.translation", at));
    assert_same(&placed([4_027_893.675, 307_045.906, 4_919_475.172]), &placed([0.0, 0.0, 100.0]));
}

#[test]
fn a_colour_maps_clear_texels_are_cut_out() {
    let twin = Gltf::square()
        .map(COLOR_MAP, &image::open(path("leaf.png")).unwrap().into_rgba8())
        .set("materials.0.alphaMode", "MASK")
        .set("materials.0.pbrMetallicRoughness.roughnessFactor", 0.6);
    let found = of_file("png_alpha.obj");
    assert_same(&found, &of_gltf(&twin));
    assert!(coverage(&found) < 0.9 * coverage(&of_file("scan_tr1.obj")));
}

#[test]
fn grass_covers_as_much_with_mip_levels_as_it_does_of_its_texture() {
    // Three texels in eight are blades. Filtering between levels blurs that share.
    let share = coverage(&of_file("grass_mask.gltf")) / coverage(&of_file("scan_tr1.obj"));
    assert!((0.25..0.5).contains(&share), "{share}");
}

#[test]
fn specular_glossiness_gives_the_same_surface_as_metallic_roughness() {
    let matte =
        json!({ "baseColorTexture": { "index": 0 }, "metallicFactor": 0, "roughnessFactor": 0.8 });
    let twin = of_edited(
        "specgloss_optional.gltf",
        json!({ "materials": [{ "pbrMetallicRoughness": matte }] }),
    );
    assert_same(&of_file("specgloss_optional.gltf"), &twin);

    let own = "extensions.KHR_materials_pbrSpecularGlossiness";
    let gold = Gltf::hills(200, 2)
        .set("extensionsRequired", ["KHR_materials_pbrSpecularGlossiness"])
        .set(&format!("materials.0.{own}.diffuseFactor"), [0, 0, 0, 1])
        .map(&format!("{own}.specularGlossinessTexture"), &row(&[[255, 200, 90, 153]]));
    let twin = Gltf::hills(200, 2)
        .set("materials.0.pbrMetallicRoughness", json!({ "roughnessFactor": 0.4 }))
        .map(COLOR_MAP, &row(&[[255, 200, 90, 255]]));
    of_gltf(&gold)
        .into_iter()
        .zip(of_gltf(&twin))
        .for_each(|(found, twin)| assert_color(found, twin));
}

#[test]
fn instances_are_drawn_as_nodes_would_be() {
    let nodes = [[-3.0, 0.0, 0.0], [0.0, 0.0, 0.0], [3.0, 0.0, 0.0]]
        .map(|at| json!({ "mesh": 0, "translation": at }));
    let twin =
        of_edited("instancing.gltf", json!({ "nodes": nodes, "scenes": [{ "nodes": [0, 1, 2] }] }));
    assert_same(&of_file("instancing.gltf"), &twin);
}

#[test]
fn colours_and_uvs_morph() {
    let twin = Gltf::of(&[[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]]).attribute(
        "COLOR_0",
        FLOAT,
        &[[0.0_f32, 1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 1.0, 0.0]],
    );
    assert_same(&of_file("color_morph.gltf"), &of_gltf(&twin));

    // Half way through an animation, so that the adapter must be given the posed mesh.
    let square = Gltf::square().map(COLOR_MAP, &image::open(path("q.png")).unwrap().into_rgba8());
    let animated = (square.clone().attribute("COLOR_0", FLOAT, &[[1.0_f32; 3]; 4]))
        .accessor("meshes.0.primitives.0.targets.0.TEXCOORD_0", FLOAT, &[[0.5_f32, 0.0]; 4])
        .accessor("meshes.0.primitives.0.targets.0.COLOR_0", FLOAT, &[[-1.0_f32, 0.0, 1.0]; 4])
        .animate(0, "weights", &[0.0, 1.0], &[0.0_f32, 1.0]);
    let twin = square
        .attribute("TEXCOORD_0", FLOAT, &[[0.25_f32, 0.0], [0.25, 1.0], [1.25, 0.0], [1.25, 1.0]])
        .attribute("COLOR_0", FLOAT, &[[0.5_f32, 1.0, 1.0]; 4]);
    assert_same(&of_gltf(&animated), &of_gltf(&twin));
}

#[test]
fn exr_is_premultiplied_and_may_be_grey() {
    assert_eq!(
        picture(&path("premultiplied.toml")).frame.codes([80, 45].into()),
        [188, 188, 188, 255]
    );
    let text = fs::read_to_string(path("premultiplied.toml")).unwrap();
    let grey = text.replace("\"premultiplied.exr\"", &format!("{:?}", path("luminance.exr")));
    assert_eq!(of_twin("grey.toml", grey), of_file("premultiplied.toml"));
}

#[test]
fn a_compressed_model_looks_like_its_source() {
    let twin = of_file("ring.glb");
    for name in ["draco", "draco_sequential", "meshopt_ext", "meshopt_khr"] {
        // Quantising moves a few edges, and normals by under a degree.
        let error = difference(&of_file(&format!("ring_{name}.glb")), &twin);
        assert!(error < 0.001, "{name}: {error}");
    }
}

#[test]
fn polished_steel_stands_out_from_the_background_and_shows_the_softboxes() {
    let steel = json!({ "baseColorFactor": [0.56, 0.57, 0.58, 1], "roughnessFactor": 0.1 });
    let ring = Gltf::from_glb(&fs::read(path("ring.glb")).unwrap())
        .without("meshes.0.primitives.0.attributes", "COLOR_0")
        .set("materials.0.pbrMetallicRoughness", steel);
    let picture = of_gltf(&ring);
    let mut greens = Vec::from_iter(picture.iter().filter(|&&it| it != picture[0]).map(|it| it.y));
    greens.sort_by(f32::total_cmp);
    assert!(greens[0] > 1.5 * picture[0].y, "{}", greens[0]);
    assert!(greens[greens.len() * 9 / 10] > 0.5);
}
