//! Random compressed blocks. A family that the adapter lacks is decoded for it, which checks that upload.

use fastrand::Rng;
use texmath::glam::{UVec3, Vec4};
use texmath::{ColorSpace, D2Array, Format, Sampler, Texture, Texture2d, ViewDimension, shading};

use crate::support::*;

fn compressed() -> impl Iterator<Item = Format> {
    Format::ALL.iter().copied().filter(|format| format.is_compressed())
}

fn is_astc(format: Format) -> bool {
    format!("{format:?}").starts_with("Astc")
}

/// Any bits, but for ASTC's errors: most of its blocks are illegal, and their colour is left open.
fn random_block(rng: &mut Rng, format: Format) -> Vec<u8> {
    let size = format.block_size();
    let is_legal = |block: &Vec<u8>| {
        let alone = Texture2d::new(size.x, size.y, format, block).unwrap();
        let is_error = |index: u32| {
            alone.load([index % size.x, index / size.x].map(|at| at as i32), 0)
                == Vec4::new(1.0, 0.0, 1.0, 1.0)
        };
        !(0..size.element_product()).any(is_error)
    };
    let blocks =
        std::iter::repeat_with(|| (0..format.bytes_per_texel()).map(|_| rng.u8(..)).collect());
    blocks.into_iter().find(|block| !is_astc(format) || is_legal(block)).unwrap()
}

/// Its first level is `blocks` across and down, so the third ends in part of a block.
fn random_texture<D: Kind>(rng: &mut Rng, format: Format, blocks: u32) -> Texture<D> {
    let size = (format.block_size() * blocks).extend(D::SIZE.z);
    of_bytes(format, size, |_, extent: UVec3| {
        let count =
            format.row_count(extent) * format.row_bytes(extent.x) / format.bytes_per_texel();
        (0..count).flat_map(|_| random_block(rng, format)).collect()
    })
}

/// How far the adapter is known to stray beyond what the specifications allow.
fn known_fault(format: Format) -> Vec4 {
    match format {
        _ if !GPU.info.name.contains("SwiftShader") => Vec4::ZERO,
        // It adds the 4 of the unsigned formula, and does not take a base of −128 as −127.
        Format::EacR11Snorm | Format::EacRg11Snorm => Vec4::new(4.0, 4.0, 0.0, 0.0) / 1023.0,
        // Some of its colours are one step off. Mesa and astcenc agree with texmath in every bit.
        _ if is_astc(format) && format.color_space() == ColorSpace::Srgb => {
            Vec4::ONE.with_w(0.0) / 255.0
        }
        _ => Vec4::ZERO,
    }
}

#[test]
fn the_adapter_decodes_some_family_itself() {
    let own: Vec<_> = compressed().filter(|&format| GPU.upload_format(format) == format).collect();
    println!("{} decodes {own:?}", GPU.describe());
    assert!(
        own.contains(&Format::Bc1) || own.contains(&Format::Astc4x4),
        "WebGPU requires BC, or ETC2 and ASTC"
    );
}

#[test]
fn every_texel_is_within_the_error_of_a_decoder() {
    let (mut rng, mut failures) = (Rng::with_seed(1), Vec::new());
    for format in compressed() {
        let layers = random_texture::<D2Array>(&mut rng, format, 6);
        let points = texels(&mut rng, &layers);
        let theirs =
            on_gpu(&GPU, &layers, None, &points, "textureLoad(t, vec2i(p.xy), i32(p.z), i32(p.w))");
        // Direct3D decodes sRGB within half of a step.
        let (codes, curve): (fn(Vec4) -> Vec4, _) = match format.color_space() {
            ColorSpace::Srgb => {
                (|color| shading::linear_to_srgb(color.truncate()).extend(color.w), 0.5 / 255.0)
            }
            ColorSpace::Linear => (|color| color, 0.0),
        };
        let allowed = format.decoder_error()
            + known_fault(format)
            + Vec4::splat(curve).with_w(0.0)
            + UNFILTERED;
        let error = |(p, theirs): (&Vec4, Vec4)| {
            (codes(layers.load(p.truncate().as_ivec3(), p.w as u32)) - codes(theirs)).abs()
        };
        let errors: Vec<_> = points
            .iter()
            .zip(theirs)
            .map(error)
            .filter(|error| !error.cmple(allowed).all())
            .collect();
        if let Some(error) = errors.first() {
            failures.push(format!("{format:?}: {} texels, the first off by {error}", errors.len()));
        }
    }
    assert!(failures.is_empty(), "{}: {failures:#?}", GPU.describe());
}

fn blocks_are_filtered_as_their_texels<D: Kind>() {
    let mut rng = Rng::with_seed(2);
    for format in [
        Format::Bc1Srgb,
        Format::Bc5Snorm,
        Format::Bc7,
        Format::Etc2Rgba8,
        Format::EacR11,
        Format::Astc6x6,
    ] {
        let (texture, sampler) =
            (random_texture::<D>(&mut rng, format, 2), Sampler::TRILINEAR_REPEAT);
        // A cube's corners are left open, and these cubes are smaller than those that the points avoid them on.
        let inward = |p: Vec4| {
            p.truncate()
                .map(|it| if it.abs() < p.truncate().abs().max_element() { it / 2.0 } else { it })
                .extend(p.w)
        };
        let is_flat = matches!(D::VIEW_DIMENSION, ViewDimension::D2 | ViewDimension::D3);
        let points: Vec<_> = points::<D>(&mut rng)
            .into_iter()
            .map(|p| if is_flat { p } else { inward(p) })
            .collect();
        let theirs =
            on_gpu(&GPU, &texture, Some(&sampler), &points, "textureSampleLevel(t, s, AT, p.w)");
        let ours = |p: Vec4| texture.sample_level(&sampler, D::point(p.truncate()), p.w);
        assert_agree(&points, theirs, ours, tolerance::<D>(format, &sampler), &texture);
    }
}
for_each_dimension!(blocks_are_filtered_as_their_texels: d2 = D2, d3 = D3, cube = Cube, cube_array = CubeArray);
