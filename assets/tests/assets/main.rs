//! Known answers. Every way of drawing a scene shares this data, so no comparison of frames can check it.

mod bad_input;
mod compressed;
mod containers;
mod draw_list;
mod far;
mod fuzz;
mod gltf;
mod gltf_file;
mod gltf_refused;
mod images;
mod loader;
mod meshes;
mod motion;
mod obj;
mod scene_files;
mod textures;

use std::path::Path;

use texmath::glam::Vec3;
use texmath_assets::{Scene, SceneError, Setting};

/// The least that can be drawn, on lines 1 to 4.
const PLAIN: &str = r#"version = 1
meshes.shape = { type = "cube" }
materials.paint = { type = "surface" }
nodes.thing = { mesh = "shape", material = "paint" }
"#;

fn settings(texts: &[&str]) -> Vec<Setting> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

/// [`PLAIN`], with `more` from line 5 on.
fn try_plain(more: &str, changes: &[&str]) -> Result<Scene, SceneError> {
    Scene::from_toml("test", &format!("{PLAIN}{more}"), Path::new(""), &settings(changes))
}

fn plain(changes: &[&str]) -> Scene {
    try_plain("", changes).unwrap()
}

fn built_in(name: &str, changes: &[&str]) -> Scene {
    Scene::load(name, &settings(changes)).unwrap()
}

/// Writes `files` to a new folder, and loads the first.
fn load_files(files: &[(&str, &[u8])], changes: &[&str]) -> Result<Scene, SceneError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    Scene::load(folder.path().join(files[0].0).to_str().unwrap(), &settings(changes))
}

/// The contents of one of the files in `tests/files`.
fn file(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files").join(name)).unwrap()
}

/// The corners in the world of all that is drawn at `seconds`, but for the backs of two-sided things.
fn corners(scene: &Scene, seconds: f64) -> Vec<Vec3> {
    let (list, mut corners) = (scene.at(seconds, [16, 9].into()), Vec::new());
    for draw in &list.draws {
        let mesh = scene.mesh(&list, draw.mesh);
        let instances = draw.instances.clone().map(|index| list.instances[index as usize]);
        for instance in instances.filter(|instance| instance.normal_columns[1].w > 0.0) {
            let positions = mesh.primitives.indices().iter().map(|&at| mesh.positions[at as usize]);
            corners.extend(positions.map(|at| instance.world_from_object.transform_point3(at)));
        }
    }
    corners
}

#[track_caller]
fn assert_near(found: &[Vec3], expected: &[[f32; 3]]) {
    let is_near = |(found, &expected): (&Vec3, _)| found.abs_diff_eq(Vec3::from(expected), 1e-5);
    let all_near = found.len() == expected.len() && found.iter().zip(expected).all(is_near);
    assert!(all_near, "{found:?}, not {expected:?}");
}

#[track_caller]
fn assert_problem(result: Result<Scene, SceneError>, part: &str) {
    let Err(SceneError { problem, .. }) = result else {
        panic!("it loaded, but {part:?} was expected")
    };
    assert!(problem.contains(part), "{part:?} is not in {problem:?}");
}
