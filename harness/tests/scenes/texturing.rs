use assets::Scene;
use texmath::glam::{Vec3, vec3};

use crate::support::*;

const UNLIT: &str = "materials.m={ type = 'unlit', color_map = { texture = 't', sampler = 's' } }";
const BLACK_WHITE: &str = "textures.t={ type = 'texels', rows = [[[0, 0, 0, 1], [1, 1, 1, 1]]] }";

#[test]
fn nearest_keeps_texels_and_bilinear_blends_their_light() {
    let picture = picture("filtering", &[]);
    assert_color(picture.at([-6.8, 3.2, 0.0]), [0.9, 0.03, 0.03]);
    assert_color(picture.at([-6.8, 2.2, 0.0]), [0.02, 0.1, 0.9]);
    let blend = square(&[UNLIT, BLACK_WHITE, "samplers.s.address=clamp"]);
    for x in [0, 20, 32, 40, 64] {
        let expected = ((x as f32 + 0.5) / 65.0 * 2.0 - 0.5).clamp(0.0, 1.0);
        assert_color(blend.pixel(x, 9), Vec3::splat(expected));
    }
}

#[test]
fn clamp_repeat_and_mirror_continue_a_texture() {
    for (address, expected) in [
        ("clamp", [0.0, 1.0, 1.0, 1.0]),
        ("repeat", [0.0, 1.0, 0.0, 1.0]),
        ("mirror", [0.0, 1.0, 1.0, 0.0]),
    ] {
        let sampler = format!("samplers.s={{ filter = 'nearest', address = '{address}' }}");
        let picture = square(&[UNLIT, BLACK_WHITE, &sampler, "meshes.square.uv_max=[2, 1]"]);
        assert_eq!([8, 24, 40, 56].map(|x| picture.pixel(x, 9).x), expected, "{address}");
    }
}

#[test]
fn each_format_keeps_its_own_channels() {
    let cases = [
        ("rgb8", [0.8, 0.2, 0.0]),
        ("rgba8-srgb", [0.4, 0.1, 0.5]),
        ("gray8", [0.8, 0.4, 0.8]),
        ("alpha8", [0.5, 0.25, 1.0]),
        ("rgba16-float", [0.4, 0.1, 0.5]),
    ];
    for (format, expected) in cases {
        let texture = format!(
            "textures.t={{ type = 'texels', rows = [[[0.8, 0.4, 0, 0.5]]], format = '{format}' }}"
        );
        let over_blue = [
            "samplers.s={}",
            "background=[0, 0, 1]",
            "materials.m.color=[1, 0.5, 1]",
            "materials.m.raster.blend=alpha",
        ];
        assert_color(square(&[&[UNLIT, &texture], &over_blue[..]].concat()).pixel(9, 9), expected);
    }
}

#[test]
fn the_four_ways_to_put_a_texel_on_a_lit_colour() {
    // A red fragment of alpha 0.5 and a yellow texel of alpha 0.6, over black.
    let cases = [
        ("replace", [0.6, 0.6]),
        ("modulate", [0.3, 0.0]),
        ("decal", [0.5, 0.3]),
        ("composite", [0.8, 0.6]),
    ];
    for (combine, [red, green]) in cases {
        let picture = square(&[
            "ambient=[1, 1, 1]",
            "textures.t={ type = 'texels', rows = [[[1, 1, 0, 0.6]]] }",
            &format!(
                "materials.m={{ type = 'surface', color = [1, 0, 0], opacity = 0.5, color_map.texture = 't', combine = '{combine}' }}"
            ),
        ]);
        assert_color(picture.pixel(9, 9), [red, green, 0.0]);
    }
}

#[test]
fn a_footprint_of_two_to_the_n_texels_selects_level_n() {
    for shape in ["1d", "2d"] {
        let texture = format!(
            "textures.t={{ type = 'pyramid', shape = '{shape}', levels = 7, contrast = 0 }}"
        );
        let draw = |changes: &[&str]| {
            let scene =
                square_scene(&[&[UNLIT, &texture, "samplers.s.filter=nearest"], changes].concat());
            Picture::new(&scene, [64, 64], 0.0).pixel(30, 30)
        };
        let levels: Vec<_> =
            (0..5).map(|level| draw(&[&format!("samplers.s.lod_min={level}")])).collect();
        assert_eq!(distinct(&levels), 5);
        for (level, &expected) in levels.iter().enumerate() {
            assert_eq!(
                draw(&[&format!("materials.m.color_map.scale=[{}, 1]", 1 << level)]),
                expected
            );
            assert_eq!(draw(&[&format!("materials.m.pixels={}", 64 >> level)]), expected);
        }
    }
}

#[test]
fn the_pyramid_is_laid_out_in_the_order_that_the_floor_recedes_in() {
    let picture =
        picture("mip-pyramid", &["textures.row.contrast=0", "textures.square.contrast=0"]);
    let upward = |x: u32, ys: std::ops::Range<u32>| {
        let mut colors: Vec<_> = ys
            .rev()
            .map(|y| picture.pixel(x, y))
            .filter(|color| color.max_element() > 0.9)
            .collect();
        colors.dedup();
        colors
    };
    let (rows, floor) = (upward(120, 25..150), upward(320, 170..360));
    assert_eq!(rows.len(), 8);
    assert_eq!(floor[..5], rows[..5]);
}

#[test]
fn affine_interpolation_is_linear_on_the_screen_and_perspective_on_the_surface() {
    // The left edge has w = 1 and the right edge w = 3, so the centre of the screen is a quarter along.
    let u_at_centre = |interpolation: &str| {
        let picture = square(&[
            "camera={ position = [0, 0, 0], target = [0, 0, -1], fov_degrees = 90 }",
            "meshes.square={ type = 'list', positions = [[-1, -1, -1], [3, -3, -3], [3, 3, -3], [-1, 1, -1]], uvs = [[0, 1], [1, 1], [1, 0], [0, 0]], triangles = [[0, 1, 2], [0, 2, 3]] }",
            &format!(
                "materials.m={{ type = 'unlit', show = 'uv', interpolation = '{interpolation}' }}"
            ),
        ]);
        picture.frame.codes([32, 32].into())[0]
    };
    assert!(u_at_centre("affine").abs_diff(128) <= 1 && u_at_centre("perspective") == 64);
}

#[test]
fn affine_differs_from_correct_only_under_a_perspective_camera() {
    let [affine, correct] = ["affine", "perspective"]
        .map(|mode| picture("perspective", &[&format!("materials.affine.interpolation={mode}")]));
    let differs = |ys: std::ops::Range<u32>| {
        difference(&affine.region(0..180, ys.clone()), &correct.region(0..180, ys))
    };
    assert!(differs(20..180) > 0.05 && differs(200..360) < ROUNDING / 10.0);
}

#[test]
fn mips_turn_the_far_checkerboard_grey() {
    let contrast = |changes: &[&str]| {
        let row = picture("checker", changes).region(300..340, 76..77);
        row.iter().map(|color| color.x).fold(0.0, f32::max)
            / row.iter().map(|color| color.x).fold(1.0, f32::min)
    };
    assert!(contrast(&[]) < 1.2 && contrast(&["settings.mips=false"]) > 5.0);
}

#[test]
fn the_checkerboards_horizon_is_level() {
    let scene = Scene::load("checker", &[]).unwrap();
    for seconds in [0.0, 8.0, 23.0] {
        let picture = Picture::new(&scene, [640, 360], seconds);
        let horizon =
            |x| (0..360).position(|y| picture.pixel(x, y) != picture.pixel(0, 0)).unwrap();
        assert!((0..640).all(|x| horizon(x) == horizon(0)), "at {seconds} s");
    }
}

#[test]
fn anisotropy_keeps_detail_across_the_line_of_sight() {
    let detail = |picture: &Picture, first: u32| {
        difference(
            &picture.region(first..first + 60, 135..160),
            &picture.region(first + 1..first + 61, 135..160),
        )
    };
    let (unequal, equal) =
        (picture("anisotropy", &[]), picture("anisotropy", &["settings.right=1"]));
    assert!(detail(&unequal, 320) > 3.0 * detail(&unequal, 259));
    assert!((detail(&equal, 320) / detail(&equal, 259) - 1.0).abs() < 0.1);
}

/// A scene with a sky whose every face has its number in red, u in green and v in blue.
fn under_marked_sky(changes: &[&str]) -> Picture {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("faces.png");
    image::RgbImage::from_fn(16, 96, |x, y| {
        [(y / 16 * 51) as u8, (x * 17) as u8, (y % 16 * 17) as u8].into()
    })
    .save(&path)
    .unwrap();
    let sky = format!(
        "textures.sky={{ type = 'image', file = {path:?}, shape = 'cube', format = 'rgb8' }}"
    );
    Picture::new(
        &Scene::load("water", &settings(&[&[&*sky], changes].concat())).unwrap(),
        [65, 65],
        0.0,
    )
}

#[test]
fn the_sky_is_not_mirrored_and_stays_centred_on_the_camera() {
    // Along −z lies the +z face, and turning to the right brings +x.
    for (heading, face) in [(0, 4.0), (-90, 0.0), (180, 5.0), (90, 1.0)] {
        let sky =
            under_marked_sky(&[&format!("settings.heading={heading}"), "nodes.lake.enabled=false"]);
        assert!((sky.pixel(32, 32).x - face / 5.0).abs() < ROUNDING, "{heading}");
        assert!(
            sky.pixel(60, 32).y > sky.pixel(4, 32).y && sky.pixel(32, 60).z > sky.pixel(32, 4).z
        );
    }
    let from = |x: u32| {
        under_marked_sky(&[
            "nodes.lake.enabled=false",
            &format!("camera={{ position = [{x}, 0, 1], target = [{x}, 0, 0] }}"),
        ])
    };
    assert_eq!(from(0).all(), from(500).all());
}

#[test]
fn still_water_mirrors_the_sky_in_the_horizon() {
    let lake = under_marked_sky(&[
        "settings.strength=0",
        "materials.lake.reflectance=1",
        "camera.target=[0, 1.6, 0]",
    ]);
    for (x, y) in [(5, 2), (32, 10), (50, 25)] {
        assert_color(lake.pixel(x, 64 - y), lake.pixel(x, y));
    }
}

#[test]
fn a_ripple_that_rises_along_x_reflects_the_sky_toward_minus_x() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ramp.png");
    // Heights that rise by 0.2 a texel, along u and then along v. From above, +x is right and +z down.
    for (along_v, expected) in [(false, [0.4, 0.5 - 0.208, 0.5]), (true, [0.4, 0.5, 0.5 + 0.208])] {
        image::GrayImage::from_fn(5, 5, |x, y| [51 * if along_v { y } else { x } as u8].into())
            .save(&path)
            .unwrap();
        let lake = under_marked_sky(&[
            &format!(
                "textures.noise={{ type = 'image', file = {path:?}, shape = '3d', format = 'r8' }}"
            ),
            "camera={ position = [0, 1, 0], up = [0, 0, -1] }",
            "nodes.lake.rotation.degrees=0",
            "materials.lake={ type = 'water', sky_map.texture = 'sky', noise_map.texture = 'noise', calm_distance = 1e9 }",
        ]);
        // A slope of 0.2 turns the ray by a slope of 0.4 / 0.96, which is half of that in uv. The marks span 15 texels of 16.
        assert_color(
            lake.pixel(32, 32),
            (Vec3::from(expected) - 0.5) * vec3(1.0, 16.0 / 15.0, 16.0 / 15.0) + 0.5,
        );
    }
}

#[test]
fn ripples_move_there_and_back_in_twenty_seconds() {
    let scene = Scene::load("water", &settings(&["textures.sky.side=64"])).unwrap();
    let [early, later, mirrored, next_period] =
        [2.5, 5.0, 17.5, 22.5].map(|seconds| Picture::new(&scene, [160, 90], seconds).all());
    assert!(difference(&early, &later) > ROUNDING);
    assert!(difference(&early, &mirrored) < ROUNDING / 100.0 && early == next_period);
}

#[test]
fn uv_shows_as_black_red_green_and_yellow() {
    let from_above = "camera={ projection = 'orthographic', position = [0, 9, 0], up = [0, 0, -1], extent = [400, 400] }";
    let lake = under_marked_sky(&["settings.show=uv", from_above, "nodes.lake.rotation.degrees=0"]);
    let corners = [[0, 0], [64, 0], [0, 64], [64, 64]].map(|pixel| lake.frame.codes(pixel.into()));
    assert_eq!(corners, [[2, 2, 0, 255], [253, 2, 0, 255], [2, 253, 0, 255], [253, 253, 0, 255]]);
}

#[test]
fn a_panorama_is_not_mirrored() {
    let ramp = "textures.t={ type = 'texels', rows = [[[0, 0, 0, 1], [1, 0, 0, 1]], [[0, 1, 0, 1], [1, 1, 0, 1]]] }";
    let sky = square(&[
        ramp,
        "materials.m={ type = 'sky', color_map.texture = 't' }",
        "sky=m",
        "nodes={}",
        "camera.position=[-1, 0, 0]",
    ]);
    assert!(sky.pixel(60, 32).x > sky.pixel(4, 32).x && sky.pixel(32, 60).y > sky.pixel(32, 4).y);
}
