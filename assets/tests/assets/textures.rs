use std::path::Path;

use texmath::glam::{UVec3, Vec3};
use texmath::{Format, Sampler, ViewDimension};
use texmath_assets::{BUILT_IN, Scene, Texture};

use crate::{built_in, plain, try_plain};

fn only_texture(scene: &Scene) -> Texture {
    scene.textures().next().unwrap().1.clone()
}

fn texture(table: &str) -> Texture {
    only_texture(&plain(&[&format!("textures.only={table}")]))
}

/// Saves every level in `folder`, and loads them again.
fn through_files(texture: &Texture, folder: &Path) -> Texture {
    let is_float = texture.format().bytes_per_texel() > texture.format().channels();
    let paths: Vec<_> = (0..texture.level_count())
        .map(|level| {
            let path = folder.join(format!("{level}.{}", if is_float { "exr" } else { "png" }));
            texture.level_image(level).save(&path).unwrap();
            path
        })
        .collect();
    let shape = match texture.dimension() {
        ViewDimension::D1 => r#""1d""#.to_owned(),
        ViewDimension::D2 => r#""2d""#.to_owned(),
        ViewDimension::D3 => format!(r#""3d", slices = {}"#, texture.level_extent(0).z),
        ViewDimension::Cube => r#""cube""#.to_owned(),
        ViewDimension::D2Array => format!(r#""2d-array", slices = {}"#, texture.level_extent(0).z),
        ViewDimension::CubeArray => r#""cube-array""#.to_owned(),
    };
    let format = toml::Value::try_from(texture.format()).unwrap();
    self::texture(&format!(
        r#"{{ type = "image", file = {:?}, mip_files = {:?}, format = {format}, shape = {shape} }}"#,
        paths[0],
        &paths[1..]
    ))
}

#[test]
fn every_shape_and_format_loads_from_images_to_the_same_bytes() {
    let formats = "r8 rg8 rgb8 rgba8 gray8 gray-alpha8 alpha8 rgb8-srgb rgba8-srgb gray8-srgb gray-alpha8-srgb r16-float rg16-float rgba16-float";
    let rows = "[[[0.1, 0.5, 0.9, 0.3], [7, -2, 0.001, 0], [0.6, 0.2, 0, 1]], [[0, 1, 0, 0.7], [1, 1, 1, 1], [0.3, 0.3, 0.8, 0.5]]]";
    let flat = formats
        .split(' ')
        .map(|format| format!(r#"{{ type = "texels", rows = {rows}, format = "{format}" }}"#));
    let others = [
        concat!(
            r#"{ type = "image", format = "rg8", shape = "2d-array", file = '"#,
            env!("CARGO_MANIFEST_DIR"),
            "/scenes/compressed/layers.dds' }"
        ),
        concat!(
            r#"{ type = "image", format = "r16-float", shape = "cube-array", file = '"#,
            env!("CARGO_MANIFEST_DIR"),
            "/scenes/compressed/cubes.dds' }"
        ),
        r#"{ type = "pyramid", shape = "1d", levels = 4 }"#,
        r#"{ type = "pyramid", levels = 4 }"#,
        r#"{ type = "noise", size = [6, 5, 9], cell = 2 }"#,
        r#"{ type = "landscape", side = 6 }"#,
    ];
    let folder = tempfile::tempdir().unwrap();
    for table in flat.chain(others.map(String::from)) {
        let original = texture(&table);
        let loaded = through_files(&original, folder.path());
        let levels = |texture: &Texture| {
            (0..texture.level_count())
                .map(|level| (texture.level_extent(level), texture.level_bytes(level)))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            (loaded.dimension(), loaded.format(), levels(&loaded)),
            (original.dimension(), original.format(), levels(&original)),
            "{table}"
        );
    }
}

#[test]
fn images_of_the_wrong_size_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("4x6.png");
    image::GrayImage::new(4, 6).save(&path).unwrap();
    let cases = [
        (r#"shape = "1d""#.to_owned(), "4x6.png: must be an image of one row, not of 4x6"),
        (r#"shape = "cube""#.to_owned(), "six squares"),
        (r#"shape = "3d", slices = 4"#.to_owned(), "as many rows for each slice"),
        (format!("mip_files = [{path:?}]"), "4x6.png: must be an image of [2, 3] pixels"),
    ];
    for (keys, expected) in cases {
        let error = try_plain(
            &format!(r#"textures.t = {{ type = "image", file = {path:?}, {keys} }}"#),
            &[],
        )
        .unwrap_err();
        assert!(error.problem.contains(expected), "{error}");
    }
}

#[test]
fn textures_do_not_depend_on_the_number_of_threads() {
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    for table in [
        "bricks\", size = 64",
        "cobbles\", size = 64",
        "label\", width = 64",
        "stars\", width = 64",
        "landscape\", side = 16",
    ] {
        let [one, three] = [1, 3]
            .map(|threads| on(threads).install(|| texture(&format!("{{ type = \"{table} }}"))));
        assert_eq!(one.level_bytes(0), three.level_bytes(0), "{table}");
    }
}

#[test]
fn patterns_that_tile_have_no_seam() {
    for table in [
        r#"{ type = "noise", size = [128, 128] }"#,
        r#"{ type = "cobbles", size = 128, heights = true }"#,
    ] {
        let Texture::D2(texture) = texture(table) else { panic!("{table}") };
        let step = |x: i32| -> f32 {
            (0..128)
                .map(|y| (texture.load([x, y], 0) - texture.load([(x + 1) % 128, y], 0)).x.abs())
                .sum()
        };
        assert!(step(127) <= (0..127).map(step).fold(0.0, f32::max), "{table}");
    }
}

#[test]
fn a_normal_map_leans_downhill_with_green_up() {
    // Heights that rise to the right, and toward the top row.
    let row = |base: f32| format!("[[{base}, 0, 0, 1], [{}, 0, 0, 1], [1, 0, 0, 1]]", base + 0.25);
    let heights = format!(
        r#"textures.slope={{ type = "texels", format = "r16-float", rows = [{}, {}] }}"#,
        row(0.5),
        row(0.25)
    );
    let scene = plain(&[
        &heights,
        r#"textures.normals={ type = "normals", heights = "slope", height_scale = 1.3333334 }"#,
    ]);
    let Texture::D2(normals) = only_texture(&scene) else { panic!("not 2D") };
    let normal = normals.load([0, 0], 0).truncate() * 2.0 - 1.0;
    assert!(normal.abs_diff_eq(Vec3::new(-1.0, -1.0, 1.0).normalize(), 1.0 / 255.0), "{normal}");
}

#[test]
fn the_landscape_has_its_sun_where_the_world_has_it() {
    let Texture::Cube(sky) =
        texture(r#"{ type = "landscape", side = 128, to_sun = [1, 1, -1], cloud_cover = 0 }"#)
    else {
        panic!("not a cube")
    };
    let red = |direction| sky.sample_level(&Sampler::TRILINEAR_CLAMP, direction, 0.0).x;
    // The world's −z is the cube's +z.
    assert!(red(Vec3::ONE) == 1.0 && red(Vec3::new(1.0, 1.0, -1.0)) < 0.5);
}

#[test]
fn the_water_has_a_small_volume_of_one_channel() {
    let scene = built_in("water", &["textures.sky.side=1"]);
    let noise = only_texture(&scene);
    assert_eq!((noise.level_extent(0), noise.format()), (UVec3::splat(32), Format::R8));
}

#[test]
fn every_built_in_scene_has_a_description() {
    assert!(BUILT_IN.iter().all(|scene| !scene.description().is_empty()));
}
