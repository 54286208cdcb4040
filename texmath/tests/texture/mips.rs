//! Generated mip chains.

use fastrand::Rng;
use texmath::glam::{DVec3, DVec4, IVec3, UVec2};
use texmath::{ColorSpace, Format, MipOptions, Texture2d, Texture2dArray, ViewDimension};

use crate::reference::{Level, decode};
use crate::support::*;

/// The level of `size` in which each texel is the mean of the part of `level` that it covers.
fn by_area(level: &Level, size: IVec3) -> Level {
    let scale = level.size.as_dvec3() / size.as_dvec3();
    let mean = |texel: IVec3| {
        let (low, high) = (texel.as_dvec3() * scale, (texel + 1).as_dvec3() * scale);
        let share = |source: IVec3| {
            let overlap = high.min((source + 1).as_dvec3()) - low.max(source.as_dvec3());
            level.at(source) * (overlap.max(DVec3::ZERO) / scale).element_product()
        };
        level.indices().map(share).sum::<DVec4>()
    };
    Level { size, texels: Level { size, texels: Vec::new() }.indices().map(mean).collect() }
}

fn each_level_is_the_mean_of_the_last<D: Kind>() {
    let mut rng = Rng::with_seed(1);
    for &format in PLAIN.iter().cycle().take(3 * PLAIN.len()) {
        let (noise, reference) = random_texture::<D>(&mut rng, format);
        let texture =
            D::texture(noise.level_extent(0), format, &[&noise.level_bytes(0)]).with_mipmaps();
        assert_eq!(texture.level_count() as usize, reference.levels.len());
        let mut levels = reference.levels.into_iter();
        let mut expected = levels.next().unwrap();
        for (level, Level { size, .. }) in (1..).zip(levels) {
            expected = by_area(&expected, size);
            assert_eq!(texture.level_extent(level).as_ivec3(), size);
            let tolerance = code_step(format) / 2.0 + tolerance(format, ViewDimension::D2, 0.0);
            let actual = decode(format, &texture.level_bytes(level));
            for (actual, &expected) in actual.iter().zip(&expected.texels) {
                assert_near(actual.as_vec4(), expected, tolerance, (&texture, level));
            }
        }
    }
}
for_each!(each_level_is_the_mean_of_the_last);

#[test]
fn every_texel_of_five_by_three_counts_equally() {
    for lit in 0..15 {
        let values: Vec<_> = (0..15).map(|index| if index == lit { 15.0 } else { 0.0 }).collect();
        let texture =
            Texture2d::from_linear(5, 3, Format::R32Float, &values).unwrap().with_mipmaps();
        assert_eq!(texture.level_count(), 3);
        assert_eq!([1, 2].map(|level| texture.level_size(level)), [UVec2::new(2, 1), UVec2::ONE]);
        assert!((f64::from(texture.load([0, 0], 2).x) - 1.0).abs() < ROUNDING, "texel {lit}");
    }
}

#[test]
fn srgb_stripes_average_to_188_and_alpha_to_128() {
    let expectations: [(_, &[u8]); 5] = [
        (Format::Rgba8Srgb, &[188, 188, 188, 128]),
        (Format::Rgb8Srgb, &[188, 188, 188]),
        (Format::GrayAlpha8Srgb, &[188, 128]),
        (Format::Gray8Srgb, &[188]),
        (Format::Rgba8, &[128; 4]),
    ];
    for (format, expected) in expectations {
        let stripes = [0, 255].map(|code| vec![code; expected.len()]).concat().repeat(16 * 32);
        let texture = Texture2d::new(32, 32, format, &stripes).unwrap().with_mipmaps();
        for level in 1..6 {
            assert_eq!(
                texture.level_bytes(level),
                expected.repeat(1 << (10 - 2 * level)),
                "{format:?}"
            );
        }
    }
}

#[test]
fn supplied_levels_are_kept_and_continued() {
    let texture = Texture2d::from_levels(4, 1, Format::R8, &[&[1, 2, 3, 4], &[100, 200]]).unwrap();
    let whole = texture.with_mipmaps();
    let levels = [0, 1, 2].map(|level| whole.level_bytes(level));
    assert_eq!(levels, [vec![1, 2, 3, 4], vec![100, 200], vec![150]]);
    assert_eq!(whole.clone().with_mipmaps(), whole);
    let one = Texture2d::from_rgba8(1, 1, &[9; 4], ColorSpace::Srgb).unwrap();
    assert_eq!(one.with_mipmaps().level_count(), 1);
}

#[test]
fn levels_for_upload_are_those_of_a_texture() {
    let mut rng = Rng::with_seed(2);
    for &format in PLAIN.iter() {
        let (width, height) = (rng.u32(1..700), rng.u32(1..12));
        let bytes = random_bytes(&mut rng, format, width * height);
        let options = MipOptions {
            weight_by_alpha: rng.bool(),
            keep_coverage: rng.bool().then_some(0.3),
            renormalize: rng.bool(),
        };
        let texture =
            Texture2d::new(width, height, format, &bytes).unwrap().with_mipmaps_by(options);
        let expected: Vec<_> =
            (1..texture.level_count()).map(|level| texture.level_bytes(level)).collect();
        assert!(
            options.mip_levels(width, height, format, &bytes).unwrap() == expected,
            "{format:?}"
        );
    }
}

#[test]
fn alpha_weights_the_colour() {
    let options = MipOptions { weight_by_alpha: true, ..MipOptions::default() };
    let last = |format, bytes: &[u8]| options.mip_levels(2, 1, format, bytes).unwrap().concat();
    assert_eq!(last(Format::Rgba8Srgb, &[255, 255, 0, 255, 0, 0, 0, 0]), [255, 255, 0, 128]);
    assert_eq!(last(Format::GrayAlpha8, &[200, 30, 100, 10]), [175, 20]);
    // Clear texels keep the colour that was spread into them, which a bilinear filter will show.
    assert_eq!(last(Format::Bgra8, &[10, 20, 30, 0, 30, 40, 50, 0]), [20, 30, 40, 0]);
    assert_eq!(last(Format::Rg8, &[10, 0, 30, 100]), [20, 50]);
}

#[test]
fn a_cut_out_keeps_its_coverage_in_each_layer() {
    let mut rng = Rng::with_seed(3);
    for (format, cutoff) in [
        (Format::Rgba8Srgb, 0.5),
        (Format::Alpha8, 0.33),
        (Format::Rgba16Float, 0.9),
        (Format::Rgba8, 1.0),
    ] {
        // Sparse specks vanish in plain mips, and dense ones close up or vanish too.
        let values = [0.3_f32, 0.7].map(|share| {
            let mut alpha = || (cutoff + (share - rng.f32()) * 2.0).clamp(0.0, 1.0);
            Vec::from_iter((0..128 * 128).flat_map(|_| vec![alpha(); format.channels()]))
        });
        let array = Texture2dArray::from_linear(128, 128, 2, format, &values.concat()).unwrap();
        let (plain, kept) =
            (array.clone().with_mipmaps(), array.with_mipmaps_by(MipOptions::cut_out(cutoff)));
        for layer in 0..2 {
            let coverage = |texture: &Texture2dArray, level: u32| {
                let side = 128 >> level;
                let passes = |index: &i32| {
                    texture.load([index % side, index / side, layer], level).w >= cutoff
                };
                (0..side * side).filter(passes).count() as f32 / (side * side) as f32
            };
            assert!((coverage(&plain, 3) - coverage(&plain, 0)).abs() > 0.15);
            for level in 2..6 {
                // Half a texel, and those that tie with the last to pass.
                let (error, texel) = (
                    coverage(&kept, level) - coverage(&kept, 0),
                    1.0 / (128_i32 >> level).pow(2) as f32,
                );
                assert!(error.abs() <= 0.5 * texel + 0.01, "{format:?}, level {level}: {error}");
            }
        }
    }
}

#[test]
fn coverage_that_is_right_is_left_alone() {
    for alphas in [[255; 4], [0; 4], [255, 205, 20, 0]] {
        let texture = Texture2d::new(4, 1, Format::Alpha8, &alphas).unwrap();
        assert_eq!(
            texture.clone().with_mipmaps_by(MipOptions::cut_out(0.5)).level_bytes(1),
            texture.with_mipmaps().level_bytes(1)
        );
    }
}

#[test]
fn normals_keep_their_length() {
    let options = MipOptions { renormalize: true, ..MipOptions::default() };
    let last = |format, values: &[f32]| {
        Texture2d::from_linear(2, 1, format, values)
            .unwrap()
            .with_mipmaps_by(options)
            .load([0, 0], 1)
    };
    // +x and +z, whose mean is 45° from each.
    let (part, tolerance) = (0.5_f64.sqrt(), 1.0 / 65535.0 + 1.0 / 32767.0);
    let color = DVec4::new(0.5 + part / 2.0, 0.5, 0.5 + part / 2.0, 1.0);
    assert_near(
        last(Format::Rgb16, &[1.0, 0.5, 0.5, 0.5, 0.5, 1.0]),
        color,
        tolerance,
        "three channels",
    );
    assert_near(
        last(Format::Rg32Float, &[1.0, 0.5, 0.5, 0.5]),
        color.with_z(0.0),
        tolerance,
        "two",
    );
    assert_near(
        last(Format::Rg16Snorm, &[1.0, 0.0, 0.0, 0.0]),
        DVec4::new(part, 0.0, 0.0, 1.0),
        tolerance,
        "signed",
    );
    assert_near(
        last(Format::Rgb32Float, &[1.0, 0.5, 0.5, 0.0, 0.5, 0.5]),
        DVec4::new(0.5, 0.5, 1.0, 1.0),
        0.0,
        "opposite",
    );
}
