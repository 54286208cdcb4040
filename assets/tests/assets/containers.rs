//! KTX2, DDS and Basis files as textures, views of them, and options for mips.

use texmath::glam::UVec3;
use texmath::{AnyTexture, Format};
use texmath_assets::Texture;

use crate::gltf_file::png;
use crate::images::{load, texture};
use crate::{assert_problem, built_in};

const BC7: &[u8] = include_bytes!("../../scenes/compressed/bc7.dds");
const BC5: &[u8] = include_bytes!("../../scenes/compressed/bc5.dds");
const BASIS: &[u8] = include_bytes!("../../scenes/compressed/basis.ktx2");
const LAYERS: &[u8] = include_bytes!("../../scenes/compressed/layers.dds");

/// A DDS file of one level.
fn dds(dxgi: u32, [width, height]: [u32; 2], texels: &[u8]) -> Vec<u8> {
    let mut file = [&BC7[..148], texels].concat();
    for (at, word) in [(12, height), (16, width), (28, 1), (128, dxgi)] {
        file[at..at + 4].copy_from_slice(&word.to_le_bytes());
    }
    file
}

fn image(keys: &str, file: &[u8]) -> Texture {
    texture(&format!("type = 'image', file = 'a'{keys}"), &[("a", file)])
}

#[test]
fn a_file_keeps_its_format_and_levels_unless_it_is_told_otherwise() {
    let cases = [
        ("", BC7, Format::Bc7Srgb),
        (", color_space = 'linear'", BC7, Format::Bc7),
        (", format = 'rgba8'", BC7, Format::Rgba8),
        ("", BASIS, Format::Rgba8Srgb),
    ];
    for (keys, file, format) in cases {
        let texture = image(keys, file);
        assert_eq!(
            (texture.format(), texture.level_count(), texture.level_extent(0).x),
            (format, 7, 72)
        );
    }
    // A format takes the codes as they are.
    assert_eq!(
        image(", format = 'rgba8'", BC7).level_bytes(2),
        image("", BC7).decoded().level_bytes(2)
    );
}

#[test]
fn blocks_gain_mips_only_if_they_are_decoded() {
    let file = dds(72, [4, 4], &[0; 8]);
    assert_eq!(
        ["", ", format = 'rgba8-srgb'", ", mips.keep_coverage = 0.5"]
            .map(|keys| image(keys, &file).level_count()),
        [1, 3, 3]
    );
}

#[test]
fn what_webgpu_may_not_filter_becomes_finite_f16() {
    let floats = [f32::INFINITY, f32::NAN].map(f32::to_le_bytes).concat();
    let texture = image("", &dds(41, [2, 1], &floats));
    assert_eq!(
        (texture.format(), texture.level_bytes(0)),
        (Format::R16Float, vec![0xff, 0x7b, 0, 0])
    );
    assert_eq!(image("", &dds(91, [1, 1], &[1, 2, 3, 4])).level_bytes(0), [3, 2, 1, 4]);
}

#[test]
fn one_channel_that_f16_would_round_stays_f32() {
    let depth = 0.999_9_f32.to_le_bytes();
    let texture = image("", &dds(41, [1, 1], &depth));
    assert_eq!((texture.format(), texture.level_bytes(0)), (Format::R32Float, depth.to_vec()));
}

#[test]
fn the_picture_of_two_channels_has_no_blue() {
    let picture = image("", &dds(49, [1, 1], &[200, 100])).level_image(0);
    assert_eq!(picture.as_bytes(), [200, 100, 0, 255]);
}

#[test]
fn a_normal_map_of_two_channels_gains_its_z() {
    assert_eq!(
        image(", mips.renormalize = true", &dds(51, [1, 1], &[0, 76])).level_bytes(0),
        [128, 204, 230, 255]
    );
    assert_eq!(image(", mips.renormalize = true", BC5).format(), Format::Rgba8);
}

#[test]
fn they_serve_wherever_an_image_does() {
    let (texel, wide) = (dds(29, [1, 1], &[9, 9, 9, 255]), dds(29, [2, 1], &[51; 8]));
    let files = [("a", &texel[..]), ("b", &wide[..])];
    let cube = texture("type = 'image', face_files = ['a', 'a', 'a', 'a', 'a', 'a']", &files);
    assert_eq!(cube.level_bytes(0), [9, 9, 9, 255].repeat(6));
    assert_eq!(
        texture("type = 'image', file = 'b', shape = 'cube'", &files).level_bytes(0),
        [51; 24]
    );
    assert_eq!(
        texture("type = 'heights', file = 'b'", &files).level_bytes(1),
        half::f16::from_f32(0.2).to_ne_bytes()
    );
}

#[test]
fn an_image_takes_options_for_its_mips() {
    let file = png(&image::RgbaImage::from_raw(2, 1, vec![255, 255, 0, 255, 0, 0, 0, 0]).unwrap());
    assert_eq!(image(", mips.weight_by_alpha = true", &file).level_bytes(1), [255, 255, 0, 128]);
}

#[test]
fn a_view_shares_its_layer_and_levels() {
    let scene = built_in("compressed", &["textures.levels.levels=2"]);
    let (view, layers) =
        (AnyTexture::from(scene.texture("levels")), scene.texture("layers").into());
    assert_eq!(
        (view.extent(), view.level_count(), view.viewed()),
        (UVec3::new(18, 18, 1), 2, Some((layers, 2, 3)))
    );
}

#[test]
fn errors_say_what_to_do() {
    let (integers, cut) = (dds(62, [1, 1], &[0]), &BC7[..1000]);
    let cases = [
        ("", LAYERS, "give it `shape = \"2d-array\"`"),
        ("", cut, "a: it is truncated"),
        ("", &integers, "it holds R8Uint"),
        (", mip_files = ['a']", BC7, "leave out `mip_files`"),
        (", mips.keep_coverage = 0", BC7, "above 0 and at most 1"),
        (", format = 'r8', color_space = 'srgb'", BC7, "left out where there is a `format`"),
    ];
    for (keys, file, expected) in cases {
        assert_problem(
            load(&format!("type = 'image', file = 'a'{keys}"), &[("a", file)]),
            expected,
        );
    }
    let changed =
        |change: &str| texmath_assets::Scene::load("compressed", &[change.parse().unwrap()]);
    assert_problem(changed("settings.layer=4"), "layers 0..4, not 4..5");
    assert_problem(changed("textures.layer-1.shape=cube"), "one layer of a 2d-array texture");
    assert_problem(
        changed("materials.bc1.color_map.texture=layers"),
        "a 2d texture, not a 2d-array one",
    );
    assert_problem(changed("samplers.tiles.address=border"), "WebGPU has no border");
}
