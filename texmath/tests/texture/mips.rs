//! Generated mip chains.

use fastrand::Rng;
use texmath::glam::{DVec3, DVec4, IVec3, UVec2};
use texmath::{ColorSpace, Format, Texture2d, ViewDimension};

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
    for &format in Format::ALL.iter().cycle().take(3 * Format::ALL.len()) {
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
