//! Scene files as editors save them, and folders of them.

use std::fs;

use texmath_assets::{Scene, scenes_in};

use crate::{PLAIN, assert_problem, corners, load_files, settings};

#[test]
fn the_way_that_a_file_is_saved_changes_nothing() {
    let text = PLAIN.replace("\"paint\" }", "\"paint\", scale = [2.0, 3.0, 4.0] }");
    let marked = format!("\u{feff}{text}");
    let variants = [
        marked.replace('\n', "\r\n").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [b"# caf\xe9\n", text.as_bytes()].concat(),
        text.replace(".0", "").into_bytes(),
    ];
    let drawn = |bytes: &[u8]| corners(&load_files(&[("s.toml", bytes)], &[]).unwrap(), 0.0);
    for variant in variants {
        assert_eq!(drawn(&variant), drawn(text.as_bytes()));
    }
}

#[test]
fn what_is_not_a_scene_file_is_refused_in_one_line() {
    assert_problem(
        load_files(&[("a.fbx", b"Kaydara FBX Binary\0")], &[]),
        "it is neither a scene file",
    );
    assert_problem(load_files(&[("a.stl", b"solid cube")], &[]), "it is neither a scene file");
    assert_problem(load_files(&[("a.toml", b"")], &[]), "a scene file starts with `version = 1`");
    assert_problem(
        Scene::load("koch", &settings(&["settings.level=12"])),
        "nodes: must be at most 4000000",
    );
    let deep = format!("{PLAIN}[nodes.a{}]", ".children.a".repeat(5_000));
    assert_problem(load_files(&[("a.toml", deep.as_bytes())], &[]), "line 5, column 448: ");
}

#[test]
fn a_folder_stands_for_its_models_and_scene_files() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("b/deep/M.GLB", ""),
        ("b/broken.toml", "version = "),
        ("a.obj", ""),
        ("scene.toml", PLAIN),
        ("Cargo.toml", "[package]\nversion = '1'"),
        ("a.mtl", ""),
        (".git/x.gltf", ""),
    ];
    for (name, text) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), folder.path().join("b/loop")).unwrap();
    let expected = ["a.obj", "b/broken.toml", "b/deep/M.GLB", "scene.toml"];
    assert_eq!(scenes_in(folder.path()), expected.map(|name| folder.path().join(name)));
}

#[test]
fn a_wireframe_takes_its_frame_from_tangents_and_not_from_derivatives() {
    let reads_tangents = |mode: &str| {
        let changes =
            ["settings.frame=derivative", &format!("materials.ground.raster.mode={mode}")];
        let scene = Scene::load("cobblestone", &settings(&changes)).unwrap();
        scene.materials().iter().any(|material| material.reads_tangents())
    };
    assert_eq!(["fill", "wireframe"].map(reads_tangents), [false, true]);
}
