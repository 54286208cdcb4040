//! Images and raw volumes as textures.

use std::io::Cursor;

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, WritableImage};
use half::f16;
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb32FImage, RgbImage};
use texmath::{Format, ViewDimension};
use texmath_assets::{BUILT_IN, Scene, SceneError, Texture};

use crate::gltf_file::{png, row};
use crate::{PLAIN, assert_problem, built_in, file, load_files};

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn load(keys: &str, files: &[(&str, &[u8])]) -> Result<Scene, SceneError> {
    let text = format!("{PLAIN}textures.t = {{ {keys} }}");
    load_files(&[&[("s.toml", text.as_bytes())], files].concat(), &[])
}

pub fn texture(keys: &str, files: &[(&str, &[u8])]) -> Texture {
    load(keys, files).unwrap().textures().next().unwrap().1.clone()
}

fn halves(texture: &Texture) -> Vec<f32> {
    texture
        .level_bytes(0)
        .as_chunks()
        .0
        .iter()
        .map(|&half| f16::from_ne_bytes(half).to_f32())
        .collect()
}

#[test]
fn an_image_keeps_its_range_and_depth_unless_a_format_is_given() {
    let bright = Rgb32FImage::from_pixel(1, 1, [64.0, 0.5, 0.0].into());
    for format in [ImageFormat::Hdr, ImageFormat::OpenExr] {
        let files = [("a", &encoded(bright.clone(), format)[..])];
        assert_eq!(halves(&texture("type = 'image', file = 'a'", &files)), [64.0, 0.5, 0.0, 1.0]);
        let coded = texture("type = 'image', file = 'a', format = 'rgb8-srgb'", &files);
        assert_eq!(coded.level_bytes(0), [255, 188, 0]);
    }
    // 8 bits would give 0.0003 or 0.0006.
    let deep = encoded(ImageBuffer::from_pixel(1, 1, Luma([385_u16])), ImageFormat::Png);
    let found = halves(&texture("type = 'image', file = 'a'", &[("a", &deep)]))[0];
    assert!((found - 385.0 / 65535.0 / 12.92).abs() < 1e-6, "{found}");

    for (name, format) in
        [("a.TGA", ImageFormat::Tga), ("a.bmp", ImageFormat::Bmp), ("a.jpg", ImageFormat::Png)]
    {
        let file = encoded(row(&[[1, 2, 3, 255]]), format);
        let texture = texture(&format!("type = 'image', file = '{name}'"), &[(name, &file)]);
        assert_eq!(
            (texture.format(), texture.level_bytes(0)),
            (Format::Rgba8Srgb, vec![1, 2, 3, 255])
        );
    }
}

/// An EXR file of one pixel, with these channels in f32.
pub fn exr(channels: &[(&str, f32)]) -> Vec<u8> {
    let channel =
        |&(name, value): &(&str, f32)| AnyChannel::new(name, FlatSamples::F32(vec![value]));
    let (channels, mut file) =
        (AnyChannels::sort(channels.iter().map(channel).collect()), Cursor::new(Vec::new()));
    exr::image::Image::from_channels((1, 1), channels).write().to_buffered(&mut file).unwrap();
    file.into_inner()
}

fn colors(file: &[u8]) -> Texture {
    texture("type = 'image', file = 'a'", &[("a", file)])
}

#[test]
fn an_exr_is_read_from_the_channels_that_it_has() {
    let cases: [(&[_], _); 6] = [
        (&[("Y", 0.25), ("A", 0.5)], [0.5, 0.5, 0.5, 0.5]),
        (&[("depth.Z", 3.0), ("id", 9.0)], [3.0, 3.0, 3.0, 1.0]),
        (&[("V", 2.0)], [2.0, 2.0, 2.0, 1.0]),
        (&[("A", 0.5)], [0.5, 0.5, 0.5, 1.0]),
        (&[("R", 1.0), ("G", 2.0), ("Z", 9.0)], [1.0, 2.0, 0.0, 1.0]),
        (
            &[
                ("V.AO.R", 9.0),
                ("V.AO.G", 9.0),
                ("V.AO.B", 9.0),
                ("V.Combined.R", 1.0),
                ("V.Combined.G", 2.0),
                ("V.Combined.B", 3.0),
            ],
            [1.0, 2.0, 3.0, 1.0],
        ),
    ];
    for (channels, expected) in cases {
        assert_eq!(halves(&colors(&exr(channels))), expected, "{channels:?}");
    }
    let unknown = exr(&[("u", 0.0), ("v", 0.0)]);
    assert_problem(
        load("type = 'image', file = 'a'", &[("a", &unknown)]),
        "its channels are [u, v], but",
    );
}

#[test]
fn depth_keeps_all_its_bits() {
    for depth in [0.999_9_f32, 1_000.25, 1e10] {
        for file in [exr(&[("Z", depth)]), exr(&[("R", depth), ("G", depth), ("B", depth)])] {
            assert_eq!(
                colors(&file).level_image(0).into_rgba32f().into_raw(),
                [depth, depth, depth, 1.0]
            );
            let narrow =
                texture("type = 'image', file = 'a', format = 'r32-float'", &[("a", &file)]);
            assert_eq!(narrow.level_bytes(0), depth.to_ne_bytes());
        }
    }
}

#[test]
fn premultiplied_colours_become_straight_and_data_stays_as_it_is() {
    let file = exr(&[("R", 0.5), ("G", 0.25), ("B", 0.0), ("A", 0.5)]);
    let with = |format: &str| {
        texture(&format!("type = 'image', file = 'a', format = '{format}'"), &[("a", &file)])
    };
    assert_eq!(halves(&colors(&file)), [1.0, 0.5, 0.0, 0.5]);
    assert_eq!(with("rgba8-srgb").level_bytes(0), [255, 188, 0, 128]);
    assert_eq!(halves(&with("rgba16-float")), [0.5, 0.25, 0.0, 0.5]);
}

#[test]
fn a_radiance_files_exposures_are_undone() {
    let pixel = |lines: &str| {
        let header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n{lines}\n-Y 1 +X 1\n");
        halves(&colors(&[header.as_bytes(), &[128, 128, 128, 129]].concat()))
    };
    assert_eq!(
        pixel("EXPOSURE=2\nEXPOSURE= 4.0e0\nCOLORCORR=1 0.5 1\n"),
        [0.125, 0.25, 0.125, 1.0]
    );
    assert_eq!([pixel(""), pixel("EXPOSURE=0\n")], [[1.0; 4]; 2]);
}

#[test]
fn webp_and_tiff_from_other_encoders_give_their_pixels() {
    let ramp = |at: u8| [60 + at % 16 * 4, 90 + at / 16 * 4, 120, 255 - at % 16 * 8];
    let ramp: Vec<_> = (0..=255).flat_map(ramp).collect();
    let texels = |name| colors(&file(name)).level_bytes(0);
    assert_eq!(texels("ramp_lzw.tif"), ramp);
    assert_eq!(texels("ramp_lossy.webp"), texels("ramp_lossy.png"));
    // Premultiplying rounded by half a step, and alpha is at least a half.
    assert!(texels("ramp_premultiplied.tif").iter().zip(ramp).all(|(a, b)| a.abs_diff(b) <= 1));
}

#[test]
fn a_truncated_image_is_refused_in_every_format() {
    let noise = RgbImage::from_fn(32, 32, |x, y| {
        [(x * y * 37) as u8, (x * 91) as u8, (y * y) as u8].into()
    });
    let floats = DynamicImage::from(noise.clone()).into_rgb32f();
    let files = [
        ImageFormat::Png,
        ImageFormat::Jpeg,
        ImageFormat::Bmp,
        ImageFormat::WebP,
        ImageFormat::Tiff,
    ]
    .map(|format| encoded(noise.clone(), format));
    let more =
        [ImageFormat::Hdr, ImageFormat::OpenExr].map(|format| encoded(floats.clone(), format));
    for file in files.iter().chain(&more) {
        for length in [0, 12, file.len() / 2, file.len() * 9 / 10] {
            assert_problem(
                load("type = 'image', file = 'a'", &[("a", &file[..length])]),
                "line 5: textures.t.file: a: ",
            );
        }
    }
}

#[test]
fn an_image_past_the_limit_is_refused_from_its_header() {
    let header =
        |size: &str| format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{size}\n").into_bytes();
    let load = |size| load("type = 'image', file = 'a'", &[("a", &header(size))]);
    assert_problem(
        load("-Y 2 +X 16385"),
        "it has 16385x2 pixels, but an image must have sides of at most 16384",
    );
    assert_problem(load("-Y 99999 +X 99999"), "must take under 4 GiB");
}

#[test]
fn six_faces_make_a_cube() {
    let images = [0, 1, 2, 3, 4, 5].map(|face| png(&row(&[[face * 10, 0, 0, 255]])));
    let mut files: Vec<_> =
        ["a", "b", "c", "d", "e", "f"].into_iter().zip(images.iter().map(|it| &it[..])).collect();
    let keys = "type = 'image', format = 'r8', face_files = ['a', 'b', 'c', 'd', 'e', 'f']";
    let cube = texture(keys, &files);
    assert_eq!(
        (cube.dimension(), cube.level_bytes(0)),
        (ViewDimension::Cube, vec![0, 10, 20, 30, 40, 50])
    );
    let wide = png(&row(&[[0; 4]; 2]));
    files[4].1 = &wide;
    assert_problem(
        load(keys, &files),
        "face_files.4: e: must be an image of [1, 1] pixels, not [2, 1]",
    );
    assert_problem(load("type = 'image', face_files = ['a']", &files), "or six `face_files`");
}

#[test]
fn a_raw_volume_is_read_as_it_is_described() {
    let volume = |keys: &str, bytes: &[u8]| {
        texture(&format!("type = 'volume', file = 'v', {keys}"), &[("v", bytes)])
    };
    let bytes = volume("size = [1, 2, 3]", &[1, 2, 3, 4, 5, 6]);
    assert_eq!(
        (bytes.level_extent(0).to_array(), bytes.level_bytes(0)),
        ([1, 2, 3], vec![1, 2, 3, 4, 5, 6])
    );
    let cases: [(_, &[u8], _); 4] = [
        ("numbers = 'u16'", &[0, 0, 255, 255], [0.0, 1.0]),
        (
            "numbers = 'u16', big_endian = true, range = [0, 1024], header_bytes = 1",
            &[9, 1, 0, 2, 0],
            [0.25, 0.5],
        ),
        ("numbers = 'i16', range = [-256, 256]", &[0, 255, 0, 0], [0.0, 0.5]),
        ("numbers = 'f32'", &[0, 0, 0x40, 0x40, 0, 0, 0xc0, 0x7f], [3.0, 0.0]),
    ];
    for (keys, bytes, expected) in cases {
        assert_eq!(
            halves(&volume(&format!("size = [1, 1, 2], {keys}"), bytes)),
            expected,
            "{keys}"
        );
    }
    let load =
        |keys: &str| load(&format!("type = 'volume', file = 'v', {keys}"), &[("v", &[0; 7])]);
    assert_problem(
        load("size = [2, 2, 2]"),
        "v: it has 7 bytes of texels, but a size of [2, 2, 2] at 1 for each texel takes 8",
    );
    assert_problem(
        load("size = [2048, 2048, 2048]"),
        "size: must be of at most 1073741824 numbers",
    );
}

#[test]
fn a_path_replaces_any_texture_of_a_built_in_scene() {
    let folder = tempfile::tempdir().unwrap();
    let mut swapped = 0;
    for scene in BUILT_IN {
        let table: toml::Table = scene.text.parse().unwrap();
        let Some(names) = table.get("textures").and_then(|textures| textures.as_table()) else {
            continue;
        };
        let original = built_in(scene.name, &[]);
        let setting = |(name, texture): (&str, &Texture)| {
            let height = [
                (ViewDimension::D1, 1),
                (ViewDimension::D2, 3),
                (ViewDimension::D3, 16),
                (ViewDimension::Cube, 2),
                (ViewDimension::D2Array, 16),
                (ViewDimension::CubeArray, 24),
            ];
            let height =
                height.into_iter().find(|&(shape, _)| shape == texture.dimension()).unwrap().1;
            let path = folder.path().join(format!("my map {height}.png"));
            RgbImage::from_pixel(4, height, [200; 3].into()).save(&path).unwrap();
            format!("textures.{name}{}={}", ["", ".file"][name.len() % 2], path.display())
        };
        let changes: Vec<_> = original.textures().map(setting).collect();
        let changed = built_in(scene.name, &changes.iter().map(String::as_str).collect::<Vec<_>>());
        for ((name, old), (_, new)) in original.textures().zip(changed.textures()) {
            assert!(
                new.dimension() == old.dimension() && new.level_extent(0).x <= 4,
                "{name} of {}",
                scene.name
            );
            let is_data = matches!(old.format(), Format::R8 | Format::Rgba8);
            assert!(!is_data || new.format() == old.format(), "{name} of {}", scene.name);
        }
        swapped += names.len();
    }
    assert!(swapped > 20, "{swapped}");
}
