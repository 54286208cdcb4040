use std::path::Path;

use texmath::glam::UVec2;
use texmath_assets::{Scene, Setting};
use toml::Value;

use crate::{PLAIN, settings, try_plain};

#[track_caller]
fn assert_refused(more: &str, changes: &[&str], start: &str) {
    let problem = try_plain(more, changes).expect_err(start).problem;
    assert!(problem.starts_with(start), "{problem}");
}

#[test]
fn an_unknown_key_gives_its_place_and_the_valid_keys() {
    assert_refused(
        "\n[camera]\nfov = 3",
        &[],
        "line 7: camera.fov: unknown key `fov`, expected one of `position`, `target`,",
    );
    assert_refused(
        "[materials.m]\ntype = 'surface'\n\nraster.cul = 'back'",
        &[],
        "line 8: materials.m.raster.cul: unknown key `cul`, expected one of `mode`, `cull`,",
    );
    assert_refused(
        "",
        &["meshes.shape.side=2"],
        "meshes.shape.side: unknown key `side`, expected `size` or `inside`",
    );
    assert_refused("", &["lens=2"], "lens: unknown key `lens`, expected one of `version`,");
    assert_refused(
        "settings.tint = 1",
        &["settings.tnit=2"],
        r#"settings.tnit: unknown setting `tnit`, expected one of ["tint"]"#,
    );
    assert_refused(
        "settings.tint = 1",
        &["tint=2"],
        "tint: unknown key, but there is `settings.tint`",
    );
}

#[test]
fn a_wrong_type_or_word_gives_its_place_and_what_is_expected() {
    assert_refused(
        "[lights.l]\ntype = 'point'\nradius = 'big'",
        &[],
        r#"line 7: lights.l.radius: invalid type: string "big", expected a number"#,
    );
    assert_refused(
        "[lights.l]\n\ntype = 'area'",
        &[],
        "line 7: lights.l.type: unknown value `area`, expected one of `directional`, `point`, `spot`",
    );
    assert_refused(
        "lights.l = { radius = 2 }",
        &[],
        "line 5: lights.l: must be a table with a `type`",
    );
    assert_refused(
        "ambient = [\n1,\ntrue,\n1]",
        &[],
        "line 7: ambient.1: invalid type: boolean `true`, expected a number",
    );
    assert_refused(
        "",
        &["materials.paint.shading=blinn"],
        "materials.paint.shading: unknown value `blinn`, expected one of `flat`, `gouraud`, `phong`",
    );
    let shading = "materials.paint.shading: invalid type: integer `3`, expected a string";
    assert_refused("", &["materials.paint.shading=3"], shading);
    assert_refused(
        "",
        &["ambient=[1, 2, 3, 4]"],
        "ambient: it has 4 values, and must have 3: a colour is [r, g, b], so remove",
    );
    assert_refused(
        "",
        &["ambient=[1, 2]"],
        "ambient: it has 2 values, and must be a sequence of 3",
    );
    assert_refused("", &["camera.up=[1, 2, 3, 4]"], "camera.up: it has 4 values, and must have 3");
    assert_refused(
        "",
        &["camera=-1.5"],
        "camera: invalid type: floating point `-1.5`, expected a table",
    );
    assert_refused("", &["camera.near=nan"], "camera.near: must be a finite number");
    assert_refused("", &["camera.far=1e300"], "camera.far: must be a finite number");
    assert_refused("camera = {", &[], "TOML parse error at line 5");
    assert_refused("", &["version=2"], "version: this release reads version 1, not 2");
}

#[test]
fn a_bad_setting_is_named_with_the_key_that_uses_it() {
    let file = "settings.close = -1\ncamera.near = '$close'";
    assert_refused(file, &[], "line 5: settings.close (used as camera.near): must be above 0");
    assert_refused(
        file,
        &["settings.close=0"],
        "settings.close (used as camera.near): must be above 0",
    );
    assert_refused("camera.near = '$close'", &[], "line 5: camera.near: unknown setting `close`");
}

#[test]
fn a_part_of_a_shared_value_can_be_changed_in_one_place() {
    let scene = try_plain(
        "settings.grey = [1, 1, 1]\nambient = '$grey'\nbackground = '$grey'",
        &["ambient.0=0"],
    )
    .unwrap();
    let list = scene.at(0.0, UVec2::ONE);
    assert_eq!((list.ambient.to_array(), list.background.to_array()), ([0.0, 1.0, 1.0], [1.0; 3]));
}

#[test]
fn names_must_refer_to_something_that_fits() {
    assert_refused(
        "",
        &["nodes.thing.mesh=ball"],
        r#"nodes.thing.mesh: "ball" was not found in [meshes]: use one of ["shape"]"#,
    );
    assert_refused(
        "",
        &[r#"nodes.thing.views=["side"]"#],
        "nodes.thing.views: \"side\" was not found in [views]: add it there",
    );
    assert_refused("", &["sky=paint"], "sky: must be a material of type \"sky\"");
    let volume = "textures.fog = { type = 'noise', size = [2, 2, 2] }";
    assert_refused(
        volume,
        &["materials.paint.color_map.texture=fog"],
        "materials.paint.color_map.texture: must be a 2d texture, not a 3d one",
    );
    assert_refused(
        "textures.n = { type = 'normals', heights = 'n' }",
        &[],
        "line 5: textures.n.heights: must be a 2d texture of another type",
    );
    assert_refused(
        "textures.t = { type = 'image', file = 'missing.png' }",
        &[],
        "line 5: textures.t.file: missing.png: ",
    );
    assert_refused(
        "",
        &["meshes.shape={ type = 'list', positions = [[0, 0, 0]], points = [1] }"],
        "meshes.shape.points: must be indices below 1",
    );
    assert_refused("", &["nodes.thing.enabled=false"], "there is nothing to draw");
}

#[test]
fn input_past_a_limit_is_refused_before_anything_is_made() {
    let fractal = |level| {
        format!(
            "nodes.thing.fractal={{ level = {level}, cells = [[0, 0, 0], [1, 0, 0], [2, 0, 0]] }}"
        )
    };
    assert_refused("", &[&fractal(24)], "nodes: must be at most 4000000");
    assert_refused(
        "",
        &[&fractal(5), "meshes.shape={ type = 'sphere', tessellation = 2048 }"],
        "nodes: must be at most 100000000 triangles",
    );
    assert_refused(
        "",
        &["meshes.shape={ type = 'sphere', tessellation = 2049 }"],
        "meshes.shape.tessellation: must be from 2 to 2048",
    );
    assert_refused(
        "",
        &["textures.t={ type = 'noise', size = [257, 1, 1] }"],
        "textures.t.size: must be from 1 to 256",
    );
    assert_refused(
        "",
        &["materials.paint.raster.depth_bits=25"],
        "materials.paint.raster.depth_bits: must be from 0 to 24",
    );
    let lights: String = (0..33).map(|index| format!("lights.l{index}.type = 'point'\n")).collect();
    assert_refused(&lights, &[], "line 5: lights: must be at most 32");
    assert!(format!("{}b=1", "a.".repeat(10_000)).parse::<Setting>().is_err());
}

#[test]
fn a_broken_model_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("junk", "there is nothing to draw: it has no faces"),
        ("v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "line 1: a position is not a finite number"),
        ("v 0 0 0\nf 1 2 3", "line 2: index 2 is out of range"),
    ];
    for (text, expected) in cases {
        std::fs::write(folder.path().join("m.obj"), text).unwrap();
        let changes = settings(&["meshes.shape={ type = 'model', file = 'm.obj' }"]);
        let problem = Scene::from_toml("test", PLAIN, folder.path(), &changes).unwrap_err().problem;
        assert!(problem.starts_with(&format!("meshes.shape.file: m.obj: {expected}")), "{problem}");
    }
}

/// A small entry of every type, with the keys that its code computes with.
const EVERY_TYPE: [&str; 24] = [
    "meshes.shape={ type = 'plane', size = [1, 1], divisions = 1, uv_min = [0, 0] }",
    "meshes.shape={ type = 'cylinder', segments = 3 }",
    "meshes.shape={ type = 'fan', radius = 2, step = 1 }",
    "meshes.shape={ type = 'scatter', count = 1, largest = [1, 1] }",
    "meshes.shape={ type = 'text', height = 1, labels = [{ text = 'a', centre = [0, 0] }] }",
    "meshes.shape={ type = 'mip-levels', levels = 2, shrink = 0.5 }",
    "meshes.shape={ type = 'segments', height = 1, segments = [{ from = [0, 1], to = [1, 1] }] }",
    "meshes.shape={ type = 'midpoints', after_projection = true, corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0]] }",
    "meshes.shape={ type = 'list', positions = [[0, 0, 0], [1, 0, 0]], normals = [[0, 0, 1], [0, 1, 0]], triangles = [[0, 1, 1]] }",
    "textures.t={ type = 'texels', rows = [[[1, 1, 1, 1]]], format = 'r16-float' }",
    "textures.t={ type = 'checker', size = 2, squares = 1 }",
    "textures.t={ type = 'pyramid', levels = 2, contrast = 0.5 }",
    "textures.t={ type = 'noise', size = [2, 2], cell = 1, octaves = 8, seed = 1 }",
    "textures.t={ type = 'bricks', size = 2, columns = 1, rows = 1, seed = 1 }",
    "textures.t={ type = 'cobbles', size = 2, stones = 1, repeat = 1, seed = 1 }",
    "textures.t={ type = 'label', width = 8, title = 'a' }",
    "textures.t={ type = 'landscape', side = 2, to_sun = [0, 1, 0], seed = 1 }",
    "textures.t={ type = 'room-light', side = 2, room = [1, 1, 1], lamps = [{ radius = 1 }], balls = [{ centre = [0, 0, 0] }] }",
    "lights.l={ type = 'spot', position = [0, 1, 0], inner_degrees = 1, orbit = { axis = [0, 1, 0], degrees = 1 } }",
    "samplers.s={ lod_min = 0, lod_max = 1, anisotropy = 1 }",
    "camera={ position = [0, 0, 1], up = [0, 1, 0], near = 1, far = 2, pitch_degrees = 1, fov_degrees = 1 }",
    "views.v={ projection = 'pixel-grid', extent = [1, 1], region = [0, 0, 1, 1] }",
    "nodes.thing.between={ weight = 0.5, to = { translation = [0, 0, 0], rotation = { degrees = 1 } } }",
    "nodes.thing.fractal={ level = 1, divisions = 1, cells = [[0, 0, 0]] }",
];

/// `key`, and the key of every part of its `value`.
fn keys(key: String, value: &Value) -> Vec<String> {
    let parts: Vec<_> = match value {
        Value::Table(table) => table.iter().map(|(part, inner)| (part.clone(), inner)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(part, inner)| (part.to_string(), inner)).collect()
        }
        _ => Vec::new(),
    };
    let inner = parts.into_iter().flat_map(|(part, inner)| keys(format!("{key}.{part}"), inner));
    inner.chain([key.clone()]).collect()
}

#[test]
fn any_value_at_any_key_is_drawn_or_refused() {
    let (mut accepted, mut refused) = (0, 0);
    for entry in EVERY_TYPE {
        try_plain("", &[entry]).unwrap();
        let (key, value) = entry.split_once('=').unwrap();
        for key in keys(key.into(), &value.parse().unwrap()) {
            for value in
                ["0", "-1", "4294967295", "3e38", "-3e38", "1e-45", "[]", "{}", "''", "'é'", "true"]
            {
                match Scene::from_toml(
                    "test",
                    PLAIN,
                    Path::new(""),
                    &settings(&[entry, &format!("{key}={value}")]),
                ) {
                    Ok(scene) => accepted += scene.at(1.0, UVec2::new(3, 2)).views.len(),
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} and {refused}");
}
