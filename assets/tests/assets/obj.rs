//! OBJ and MTL files, as exporters write them.

use texmath::glam::{Vec3, vec2, vec3};
use texmath::raster::Blend;
use texmath::{AddressMode, Format};
use texmath_assets::material::{Material, Pbr, Slot};
use texmath_assets::{Scene, SceneError};

use crate::gltf_file::{TRIANGLE, png, row};
use crate::{assert_near, assert_problem, corners, load_files};

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn load(text: impl AsRef<[u8]>) -> Result<Scene, SceneError> {
    load_files(&[("m.obj", text.as_ref())], &[])
}

/// A textured triangle in a material with these `statements`, beside these `files`.
fn with_material(statements: &str, files: &[(&str, &[u8])]) -> Result<Scene, SceneError> {
    let obj = format!(
        "mtllib my lib.mtl\n{CORNERS}vt 0 0\nvt 1 0\nvt 0 1\nusemtl Material #25\nf 1/1 2/2 3/3"
    );
    let mtl = format!("\u{feff}newmtl Material #25\r\n{statements}");
    load_files(&[&[("m.obj", obj.as_bytes()), ("my lib.mtl", mtl.as_bytes())], files].concat(), &[])
}

fn pbr(scene: &Scene) -> &Pbr {
    let Material::Pbr(pbr) = &scene.materials()[0] else { panic!("a model's materials are pbr") };
    pbr
}

#[test]
fn every_spelling_gives_the_same_triangle() {
    let texts: [&[u8]; 13] = [
        b"\xef\xbb\xbfv 0 0 0\r\nv 1 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n",
        b"# caf\xe9 in C:\\models\\\rv 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3",
        b"v 9 9 9\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 9 9 9",
        b"  v\t0 0 0\nv +1.0e0 \\\n 0 0\nv 0. 1 .0 # top\nf 1 2 \\\r\n3 # face",
        b"v 0 0 0 1\nv 1 0 0 0.5\nv 0 1 0 0\no a\ng\nusemtl\nf 1 2 3\ng b",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5\nvt 0 0 0\nf 1/1 2/2 3/-1",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1/1/1 2/2/2 3/3/3",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn 0 0 1\nf 1/1/1 2//1 3/1",
        b"V\xc2\xa00\xc2\xa00 0\n\xef\xbb\xbfv\xa01 0 0\nv 0 1 0#top\nF 1 2 3\0",
        b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 0\nvn 1.#QNAN 1.#J -1.#INF00\nvn -nan(ind) NaN inf\nf 1//1 2//2 3//3",
        b"v 0 0 0 1 nan 1\nv 1 0 0\nv 0 1 0\nvt -1.#IND nan(snan) # slivers\nf 1/1 2/1 3/1",
        b"mtllib unused.mtl\nv 0 0 0\nv 1 0 0 1 0 0 1\nv 0 1 0\nf 1/ 2// 3",
    ];
    for text in texts {
        let scene = load(text).unwrap();
        assert_near(&corners(&scene, 0.0), &TRIANGLE);
        let (mesh, text) = (&scene.meshes()[0], text.escape_ascii());
        assert!(mesh.normals.iter().all(|&normal| normal == Vec3::Z), "{text}");
        assert_eq!(scene.warnings(), [""; 0], "{text}");
    }
}

#[test]
fn faces_keep_their_own_attributes_where_only_some_have_them() {
    let scene = load(format!(
        "{CORNERS}vt 0.25 1\nvn 1 0 0\nf 1 2 3\nf 1/1/1 2/1/1 3/1/1\nf 3 2 1\nl 1 2 3\np 1 2"
    ))
    .unwrap();
    let counts =
        scene.meshes().iter().map(|mesh| (mesh.primitives.corners(), mesh.primitives.count()));
    assert_eq!(counts.collect::<Vec<_>>(), [(1, 2), (2, 2), (3, 2), (3, 1)]);
    let last = &scene.meshes()[3];
    assert_eq!((&last.uvs[..], &last.normals[..]), (&[vec2(0.25, 0.0); 3][..], &[Vec3::X; 3][..]));
}

#[test]
fn a_concave_polygon_is_covered_once_from_any_corner_in_any_plane() {
    let comb = [
        [0, 0],
        [5, 0],
        [5, 3],
        [4, 3],
        [4, 1],
        [3, 1],
        [3, 3],
        [2, 3],
        [2, 1],
        [1, 1],
        [1, 3],
        [0, 3],
    ];
    for (right, up) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::X), (vec3(0.6, 0.0, 0.8), Vec3::Y)] {
        for start in 0..comb.len() {
            let places = comb.map(|[x, y]| right * x as f32 + up * y as f32);
            let vertices = places.map(|at| format!("v {} {} {}\n", at.x, at.y, at.z)).concat();
            let face: String =
                (0..12).map(|step| format!(" {}", (start + step) % 12 + 1)).collect();
            let corners = corners(&load(format!("{vertices}f{face}")).unwrap(), 0.0);
            let areas = corners
                .chunks(3)
                .map(|t| (t[1] - t[0]).cross(t[2] - t[0]).dot(right.cross(up)) / 2.0);
            assert!(areas.clone().all(|area| area > -1e-5));
            assert!((areas.sum::<f32>() - 11.0).abs() < 1e-4);
        }
    }
}

#[test]
fn missing_normals_follow_the_smoothing_groups_or_else_a_crease_angle() {
    let ridge = |height: f32, smoothing: &str| {
        let text = format!(
            "v 0 {height} 0\nv 0 {height} 1\nv 1 0 0\nv -1 0 0\n{smoothing}\nf 1 2 3\nf 2 1 4"
        );
        load(text).unwrap().meshes()[0].normals[0]
    };
    let (gentle, sharp) = (vec3(0.25, 1.0, 0.0).normalize(), vec3(1.0, 1.0, 0.0).normalize());
    let found = [ridge(0.25, ""), ridge(0.25, "s off"), ridge(1.0, ""), ridge(1.0, "s 1")];
    assert_near(&found, &[Vec3::Y, gentle, sharp, Vec3::Y].map(Into::into));
}

#[test]
fn vertex_colors_are_srgb_on_either_scale() {
    for color in ["1 0.5 0", "255 127.5 0"] {
        let scene =
            load(format!("v 0 0 0 {color}\nv 1 0 0 {color}\nv 0 1 0 {color}\nf 1 2 3")).unwrap();
        assert_near(&[scene.meshes()[0].colors[0].truncate()], &[[1.0, 0.21404, 0.0]]);
        assert!(pbr(&scene).vertex_colors);
    }
}

#[test]
fn a_materials_numbers_carry_over() {
    let scene = with_material(
        "\tKd 0.5\nKa spectral x.rfl\nKE 1 2 3 # glow\nNs 30\nTr 0.25 0.25\nillum 2.0",
        &[],
    )
    .unwrap();
    let Pbr { color, emissive, roughness, opacity, .. } = *pbr(&scene);
    assert_eq!(
        (color, emissive, roughness, opacity),
        (Vec3::splat(0.5), vec3(1.0, 2.0, 3.0), 0.5, 0.75)
    );
    assert_eq!(scene.materials()[0].state().blend, Blend::Alpha);
    let scene = with_material("d 1\nTr 1\nPr 0.25\nPm 1\nmap_Ks shine.png", &[]).unwrap();
    assert_eq!(
        [pbr(&scene).opacity, pbr(&scene).roughness, pbr(&scene).metallic],
        [1.0, 0.25, 1.0]
    );
    assert_eq!(scene.warnings(), ["my lib.mtl: map_Ks is ignored"]);
}

#[test]
fn texture_paths_may_have_spaces_backslashes_options_and_another_case() {
    let image = png(&row(&[[9, 8, 7, 255]]));
    let paths = [
        "old maps/wood 1.png",
        "old maps\\wood 1.png",
        ".\\\\Old Maps\\\\WOOD 1.PNG",
        "\"old maps/wood 1.png\" # oak",
        "C:\\Users\\me\\old maps\\wood 1.png",
        "/no/such/folder/old maps/wood 1.png",
        "-blendu on -mm 0 1 -bm 0.5 old maps/wood 1.png",
    ];
    for path in paths {
        let scene =
            with_material(&format!("Kd 0 0 0\nmap_Kd {path}"), &[("old maps/wood 1.png", &image)])
                .unwrap();
        let map = scene.bind(&scene.materials()[0], Slot::Color).unwrap();
        assert_eq!(
            (map.texture.level_bytes(0), pbr(&scene).color),
            (vec![9, 8, 7, 255], Vec3::ONE),
            "{path}"
        );
    }

    let scene = with_material("map_Kd -s 2 3 1 -o -0.5 0.25 -clamp on 7.png", &[("7.png", &image)])
        .unwrap();
    // The file's (1, 0) is our (1, 1). It goes to the file's (1.5, 0.25).
    let rows = pbr(&scene).color_map.as_ref().unwrap().transform.unwrap().rows();
    assert_eq!(rows.map(|row| row.dot(Vec3::ONE)), [1.5, 0.75]);
    assert_eq!(
        scene.bind(&scene.materials()[0], Slot::Color).unwrap().sampler.address_u,
        AddressMode::Clamp
    );
}

#[test]
fn a_bump_map_may_hold_normals_or_heights() {
    let texel = |pixels: &[[u8; 4]]| {
        let scene =
            with_material("map_Bump -bm 0.5 b.png\nmap_d b.png", &[("b.png", &png(&row(pixels)))])
                .unwrap();
        let texture = |slot| scene.bind(&scene.materials()[0], slot).unwrap().texture;
        assert_eq!(
            (pbr(&scene).normal_scale, texture(Slot::Opacity).format()),
            (0.5, Format::Alpha8)
        );
        texture(Slot::Normal).level_bytes(0)[..3].to_vec()
    };
    assert_eq!(texel(&[[100, 128, 250, 255]]), [100, 128, 250]);
    // The ground rises along u, so its normal leans the other way.
    assert_eq!(texel(&[[0, 0, 0, 255], [255; 4]]), [125, 128, 255]);
}

#[test]
fn a_broken_file_is_refused_by_line() {
    let cases = [
        ("f 1 2 4", "line 4: index 4 is out of range: 3 positions come before it: `f 1 2 4`"),
        ("f 1 2 -4", "line 4: index -4 is out of range"),
        ("f 0 1 2", "line 4: index 0 is out of range"),
        (
            "vn 0 0 1\nf 1//6148914691236517206 2//1 3//1",
            "line 5: index 6148914691236517206 is out of range: 1 normals",
        ),
        ("f 1 2 x", "line 4: \"x\" is not an index"),
        ("f 1 2 3\nf 1 2", "line 5: it must have 3 to 100000 corners"),
        ("f 1 2 3\nv 1 2", "line 5: a position has three numbers"),
        ("v 0,5 0 0", "line 4: a number cannot be read"),
        ("v 0 NaN 0", "line 4: a position is not a finite number"),
        ("v 1e99 0 0\nf 1 2 4", "line 5: a face from here on has a position that is not finite"),
        ("", "there is nothing to draw: it has no faces"),
        ("v 0 0 -1.#IND00", "line 4: a position is not a finite number"),
        ("f 1 1 2", "there is nothing to draw"),
    ];
    for (text, expected) in cases {
        assert_problem(load(format!("{CORNERS}{text}")), expected);
    }
    assert_problem(
        with_material("Kd 1 red 0", &[]),
        "my lib.mtl: line 2: a colour is one or three finite numbers",
    );
    assert_problem(
        with_material("map_Kd gone.png", &[]),
        "my lib.mtl: material \"Material #25\": gone.png: no such file",
    );
    assert_problem(
        with_material("map_Kd a.png", &[("a.png", b"\x89PNG\r\n\x1a\n")]),
        "#25\": a.png: ",
    );
}

#[test]
fn it_is_drawn_grey_without_materials_that_are_missing() {
    let text = format!("mtllib gone.mtl\n{CORNERS}usemtl a\nf 1 2 3");
    let (scene, plain) = (load(&text).unwrap(), load(format!("{CORNERS}f 1 2 3")).unwrap());
    assert_eq!(pbr(&scene).color, pbr(&plain).color);
    assert_eq!(
        scene.warnings(),
        ["mtllib gone.mtl: no such file beside the model, so its materials are plain grey"]
    );
    let unasked = load_files(&[("m.obj", text.as_bytes())], &["models.model.materials=false"]);
    assert_eq!(unasked.unwrap().warnings(), [""; 0]);
    let undefined = load(format!("{CORNERS}usemtl None\nf 1 2 3")).unwrap();
    assert_eq!(undefined.warnings(), ["the material \"None\" is not defined, so it is plain grey"]);
}

#[test]
fn a_keyword_may_have_any_case_and_any_space_after_it() {
    for gap in [&b" "[..], b"\t", b"\xc2\xa0", b"\xa0", b"\xe3\x80\x80"] {
        let spaced = |text: &str| text.split('~').map(str::as_bytes).collect::<Vec<_>>().join(gap);
        let obj = spaced(&format!("MTLLIB~m.mtl\n{CORNERS}USEMTL~red\nf 1 2 3"));
        let scene = load_files(&[("m.obj", &obj), ("m.mtl", &spaced("NewMtl~red\nKD~1 0 0"))], &[]);
        assert_eq!(pbr(&scene.unwrap()).color, Vec3::X);
    }
}

#[test]
fn what_is_not_drawn_is_named() {
    let image = [("a.png", &png(&row(&[[9; 4]]))[..])];
    let cases = [
        ("Tf 1 0 0", "Tf"),
        ("refl -type sphere a.png", "refl"),
        ("decal a.png", "decal"),
        ("Ps 0.5", "Ps"),
        ("Ns -1.#IND00", "Ns -1.#IND00"),
        ("Kd spectral ident.rfl", "Kd spectral ident.rfl"),
        ("map_Kd -t 1 1 1 a.png", "the option -t"),
        ("map_Kd -imfchan r a.png", "the option -imfchan of a colour map"),
    ];
    for (statement, named) in cases {
        let scene = with_material(statement, &image).unwrap();
        assert_eq!(scene.warnings(), [format!("my lib.mtl: {named} is ignored")]);
    }
    let usual =
        "Ka 1 1 1\nNi 1.45\nTf 1.0 1.0 1.0\nillum 2\nPs 0.000\nPcr 0.03\nmap_Kd -t 0 0 0 a.png";
    assert_eq!(with_material(usual, &image).unwrap().warnings(), [""; 0]);
    let scene = load(format!("{CORNERS}usemap a\nf 1 2 3")).unwrap();
    assert!(
        scene.warnings()[0].starts_with("line 4: this is the first statement that is not known")
    );
}

#[test]
fn xyz_colours_illum_0_and_the_options_of_maps_are_followed() {
    // The red primary of sRGB.
    let scene = with_material("Kd xyz 0.4124 0.2126 0.0193\nillum 0", &[]).unwrap();
    assert!(pbr(&scene).color.abs_diff_eq(Vec3::X, 1e-3) && pbr(&scene).unlit);

    let texels = |statement, slot| {
        let scene =
            with_material(statement, &[("a.png", &png(&row(&[[10, 100, 200, 255]])))]).unwrap();
        scene.bind(&scene.materials()[0], slot).unwrap().texture.level_bytes(0)
    };
    assert_eq!(texels("map_Kd -mm 0.2 0.5 a.png", Slot::Color), [56, 101, 151, 255]);
    assert_eq!(texels("map_d a.png", Slot::Opacity), [10]);
    assert_eq!(texels("map_d -imfchan g a.png", Slot::Opacity), [100]);
    assert_eq!(texels("map_d -imfchan b -mm 1 -1 a.png", Slot::Opacity), [55]);
    assert_eq!(texels("map_Kd a.png\nmap_d -mm 1 -1 a.png", Slot::Opacity), [245]);
    assert_eq!(texels("bump -imfchan r a.png", Slot::Normal)[..3], [128, 128, 255]);
    for both in ["norm a.png\nbump -imfchan r a.png", "bump -imfchan r a.png\nnorm a.png"] {
        assert_eq!(texels(both, Slot::Normal), texels("norm a.png", Slot::Normal));
    }
}

#[test]
fn a_material_is_never_invisible_by_an_exporters_habit() {
    let opacity = |statements| pbr(&with_material(statements, &[]).unwrap()).opacity;
    assert_eq!(["Tr 1", "Tr 0", "d 0", "d 0\nTr 1"].map(opacity), [1.0; 4]);
    // No face has the second material.
    assert_eq!(["Tr 0.25\nnewmtl b\nTr 1", "Tr 0.25\nnewmtl b\nTr 0"].map(opacity), [0.75; 2]);

    let obj = format!("mtllib m.mtl\n{CORNERS}usemtl a\nf 1 2 3\nusemtl b\nf 3 2 1");
    let mtl = b"newmtl a\nTr 0.25\nnewmtl b\nTr 1";
    let scene = load_files(&[("m.obj", obj.as_bytes()), ("m.mtl", mtl)], &[]).unwrap();
    assert_eq!(pbr(&scene).opacity, 0.25);
    assert!(scene.warnings()[0].contains(r#"the `Tr` of "a" is taken as its opacity"#));
}

#[test]
fn a_textures_alpha_is_cut_or_blended_as_suits_it() {
    let drawn = |statements, alphas: &[u8]| {
        let image = png(&row(&Vec::from_iter(alphas.iter().map(|&alpha| [9, 9, 9, alpha]))));
        let scene = with_material(statements, &[("a.png", &image)]).unwrap();
        let (material, state) = (&scene.materials()[0], scene.materials()[0].state());
        assert!(material.map(Slot::Color).is_none() || material.map(Slot::Opacity).is_none());
        (state.blend, state.depth_write, material.raster().alpha_cutoff)
    };
    for statements in ["map_Kd a.png", "map_d a.png", "d 0\nmap_Kd a.png\nmap_d a.png"] {
        assert_eq!(drawn(statements, &[0, 0, 99, 255, 255]), (Blend::Replace, true, 0.5));
        assert_eq!(drawn(statements, &[0, 99, 99, 255]), (Blend::Alpha, false, 0.0));
        assert_eq!(drawn(statements, &[99, 255, 255]), (Blend::Alpha, true, 1.0 / 255.0));
    }
    for alphas in [[255, 254], [0, 0]] {
        assert_eq!(drawn("map_Kd a.png", &alphas), (Blend::Replace, true, 0.0));
    }
}
