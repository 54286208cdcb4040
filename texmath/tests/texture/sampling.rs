//! Every sampling function against the reference.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use texmath::glam::{DVec4, IVec3, Vec2, Vec3, Vec4};
use texmath::{
    BorderColor, Cube, D2, Filter, Format, Sampler, Tap, Texture2d, ViewDimension, spherical,
};

use crate::support::*;

/// The most that a bilinear sample takes from the texel past a cube's corner.
const CORNER_WEIGHT: f64 = 0.25;
/// On a cube a coordinate of 1 is taken as the float below it, so that the nearest texel is on the
/// face. That is 1e-6 of a texel, on two axes, and the contrast is up to 2.
const CUBE_EDGE: f64 = 4e-6;
/// Coordinates of up to 64 texels are rounded a few times by 4e-6, and the contrast is up to 2.
const INEXACT_COORDINATES: f64 = 5e-5;

fn explicit_level<D: Kind>() {
    let mut rng = Rng::with_seed(1);
    let edge = if D::VIEW_DIMENSION == ViewDimension::Cube { CUBE_EDGE } else { 0.0 };
    for &format in PLAIN.iter().cycle().take(4 * PLAIN.len()) {
        let (texture, reference) = random_texture::<D>(&mut rng, format);
        for _ in 0..300 {
            let (sampler, point) = (random_sampler(&mut rng), exact_point::<D>(&mut rng));
            let lod = rng.i32(-8..32) as f32 / 8.0;
            assert_near(
                texture.sample_level(&sampler, D::point(point), lod),
                reference.sample(&sampler, point.into(), lod.into(), IVec3::ZERO),
                tolerance(format, D::VIEW_DIMENSION, CORNER_WEIGHT) + edge,
                (&texture, sampler, point, lod),
            );
        }
    }
}
for_each!(explicit_level);

fn taps_add_up_to_the_sample<D: Kind>() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..40 {
        let (texture, _) = random_texture::<D>(&mut rng, Format::Rgba8);
        for _ in 0..50 {
            let (sampler, point) = (random_sampler(&mut rng), exact_point::<D>(&mut rng));
            let lod = rng.i32(-8..32) as f32 / 8.0;
            let taps = texture.taps(&sampler, point, lod, Vec3::ZERO);
            let sum: Vec4 = taps.iter().map(|tap| tap.color * tap.weight).sum();
            let sample = texture.sample_level(&sampler, D::point(point), lod);
            assert_near(sum, sample.as_dvec4(), ROUNDING, &taps);

            for Tap { level, texel, color, .. } in taps {
                let size = texture.level_extent(level);
                let is_corner = |at: u32| at == 0 || at == size.x - 1;
                let start = 4 * ((texel.z * size.y + texel.y) * size.x + texel.x) as usize;
                let is_stored =
                    (color.x * 255.0).round() as u8 == texture.level_bytes(level)[start];
                assert!(
                    is_stored
                        || D::VIEW_DIMENSION == ViewDimension::Cube
                            && is_corner(texel.x)
                            && is_corner(texel.y)
                );
            }
        }
    }
}
for_each!(taps_add_up_to_the_sample);

fn random_offset<D: Kind>(rng: &mut Rng) -> IVec3 {
    D::mask(Vec3::from([(); 3].map(|()| rng.i8(-8..=7).into()))).as_ivec3()
}

fn texel_offsets<D: GridKind>() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..60 {
        let (texture, reference) = random_texture::<D>(&mut rng, Format::Rgba8);
        for _ in 0..300 {
            let (sampler, point) = (random_sampler(&mut rng), exact_point::<D>(&mut rng));
            let (lod, offset) = (rng.i32(-4..24) as f32 / 8.0, random_offset::<D>(&mut rng));
            assert_near(
                texture.sample_level_offset(&sampler, D::point(point), lod, D::texel(offset)),
                reference.sample(&sampler, point.into(), lod.into(), offset),
                ROUNDING,
                (&texture, sampler, point, lod, offset),
            );
        }
    }
}
for_each!(grid texel_offsets);

fn border_colours<D: GridKind>() {
    let mut rng = Rng::with_seed(10);
    for _ in 0..60 {
        let (texture, reference) = random_texture::<D>(&mut rng, Format::Rgba8);
        for _ in 0..300 {
            let (sampler, point) = (
                random_border_sampler(&mut rng),
                exact_point::<D>(&mut rng) / 4.0 + D::mask(Vec3::splat(0.5)),
            );
            let (lod, offset) = (rng.i32(-4..24) as f32 / 8.0, random_offset::<D>(&mut rng) / 6);
            assert_near(
                texture.sample_level_offset(&sampler, D::point(point), lod, D::texel(offset)),
                reference.sample(&sampler, point.into(), lod.into(), offset),
                ROUNDING,
                (&texture, sampler, point, lod, offset),
            );
        }
    }
}
for_each!(grid border_colours);

/// Comparing and then filtering is filtering a texture of the results.
fn comparison_filters_the_results<D: GridKind>() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..600 {
        let (texture, mut results) = random_texture::<D>(&mut rng, Format::R8);
        let (mut sampler, depth) =
            (random_border_sampler(&mut rng), texture.load(D::texel(IVec3::ZERO), 0).x);
        let outcomes = sampler.compare.unwrap().outcomes();
        let test = |texel: f32| {
            f64::from(u8::from(outcomes[(depth.total_cmp(&texel) as i8 + 1) as usize]))
        };
        for texel in results.levels.iter_mut().flat_map(|level| &mut level.texels) {
            texel.x = test((texel.x * 255.0).round() as f32 * (1.0 / 255.0));
        }
        let (point, lod) = (exact_point::<D>(&mut rng) / 4.0, rng.i32(-4..24) as f32 / 8.0);
        let actual =
            texture.sample_compare_lanes::<f32>(&sampler, D::points(point.into()), lod, depth);
        let passes_border =
            test(f32::from(sampler.border_color == BorderColor::OpaqueWhite)) == 1.0;
        sampler.border_color =
            if passes_border { BorderColor::OpaqueWhite } else { BorderColor::OpaqueBlack };
        let expected = results.sample(&sampler, point.into(), lod.into(), IVec3::ZERO).x;
        assert_near(
            Vec4::splat(actual),
            DVec4::splat(expected),
            ROUNDING,
            (&texture, sampler, point, lod),
        );
    }
}
for_each!(grid comparison_filters_the_results);

fn load_clamps<D: GridKind>() {
    let mut rng = Rng::with_seed(3);
    for &format in PLAIN.iter() {
        let (texture, reference) = random_texture::<D>(&mut rng, format);
        for _ in 0..200 {
            let (texel, level) = (random_offset::<D>(&mut rng) + 4, rng.usize(..5));
            let expected = &reference.levels[level.min(reference.levels.len() - 1)];
            assert_near(
                texture.load(D::texel(texel), level as u32),
                expected.at(texel.clamp(IVec3::ZERO, expected.size - 1)),
                tolerance(format, D::VIEW_DIMENSION, 0.0),
                (&texture, texel, level),
            );
        }
    }
}
for_each!(grid load_clamps);

#[test]
fn load_reaches_every_texel_of_the_widest_textures() {
    for width in [Texture2d::MAX_SIDE, Texture2d::MAX_SIDE - 1, 12_345] {
        let values: Vec<_> = (0..width).map(|x| x as f32).collect();
        let texture = Texture2d::from_linear(width, 1, Format::R32Float, &values).unwrap();
        assert!(values.iter().all(|&x| texture.load([x as i32, 0], 0).x == x));
    }
}

fn gradients_bias_and_anisotropy<D: Kind>() {
    let mut rng = Rng::with_seed(4);
    let mut most_taps = 0.0_f64;
    for _ in 0..20 {
        let (texture, reference) = random_texture::<D>(&mut rng, Format::Rgba32Float);
        for _ in 0..200 {
            let Sampler { address_u, address_v, address_w, .. } = random_sampler(&mut rng);
            let max_anisotropy = [1, 2, 5, 16][rng.usize(..4)];
            let sampler = Sampler {
                address_u,
                address_v,
                address_w,
                max_anisotropy,
                ..Sampler::TRILINEAR_CLAMP
            };
            let (point, bias) = (random_vector::<D>(&mut rng, 2.0), rng.f32() * 2.0 - 1.0);
            let steps = [(); 2].map(|()| {
                let reach = 2.0_f32.powi(rng.i32(-5..3));
                random_vector::<D>(&mut rng, reach)
            });
            let (wide, wide_steps) = (point.as_dvec3(), steps.map(Vec3::as_dvec3));
            most_taps = most_taps.max(reference.footprint(&sampler, wide, wide_steps).1);
            assert_near(
                texture.sample_bias(&sampler, D::point(point), steps.map(D::point), bias),
                reference.sample_grad(&sampler, wide, wide_steps, bias.into(), IVec3::ZERO),
                INEXACT_COORDINATES,
                (&texture, sampler, point, steps, bias),
            );
        }
    }
    assert_eq!(most_taps, 16.0);
}
for_each!(gradients_bias_and_anisotropy);

fn gradients_with_offsets<D: GridKind>() {
    let mut rng = Rng::with_seed(5);
    let sampler = Sampler { max_anisotropy: 4, ..Sampler::TRILINEAR_REPEAT };
    for _ in 0..300 {
        let (texture, reference) = random_texture::<D>(&mut rng, Format::Rg16Float);
        let [point, dx, dy] = [1.0, 0.5, 0.2].map(|reach| random_vector::<D>(&mut rng, reach));
        let (offset, steps) = (random_offset::<D>(&mut rng), [dx, dy].map(D::point));
        assert_near(
            texture.sample_bias_offset(&sampler, D::point(point), steps, 0.5, D::texel(offset)),
            reference.sample_grad(&sampler, point.into(), [dx.into(), dy.into()], 0.5, offset),
            INEXACT_COORDINATES,
            (&texture, point, dx, dy, offset),
        );
        let (rho, ..) = reference.footprint(&sampler, point.into(), [dx.into(), dy.into()]);
        assert!((f64::from(texture.lod(steps[0], steps[1])) - rho.log2()).abs() < ROUNDING);
    }
}
for_each!(grid gradients_with_offsets);

#[test]
fn gather_has_wgsls_order() {
    let mut rng = Rng::with_seed(6);
    for &format in PLAIN.iter() {
        let (flat, flat_reference) = random_texture::<D2>(&mut rng, format);
        let (cube, cube_reference) = random_texture::<Cube>(&mut rng, format);
        for _ in 0..200 {
            let (sampler, offset) = (random_sampler(&mut rng), random_offset::<D2>(&mut rng));
            let (uv, direction) = (exact_point::<D2>(&mut rng), exact_point::<Cube>(&mut rng));
            let on_flat = flat.gather(&sampler, uv.truncate(), offset.truncate());
            for (texels, reference, point, offset) in [
                (on_flat, &flat_reference, uv, offset),
                (cube.gather(direction), &cube_reference, direction, IVec3::ZERO),
            ] {
                let taps = reference.taps(&sampler, Filter::Linear, 0, point.into(), offset);
                for (texel, tap) in texels.into_iter().zip([2, 3, 1, 0]) {
                    let tolerance = tolerance(format, reference.dimension, 1.0);
                    assert_near(texel, taps[tap].0, tolerance, (format, sampler, point, offset));
                }
            }
        }
    }
}

#[test]
fn anisotropy_keeps_stripes_that_run_along_the_footprint() {
    let stripes: Vec<_> = (0..64 * 64).map(|index| (index / 64 % 2) as f32).collect();
    let texture =
        Texture2d::from_linear(64, 64, Format::R32Float, &stripes).unwrap().with_mipmaps();
    let sample = |sampler: Sampler| {
        texture.sample_grad(&sampler, [0.5, 1.5 / 64.0], [16.0 / 64.0, 0.0], [0.0, 1.0 / 64.0]).x
    };
    let anisotropic = Sampler { max_anisotropy: 16, ..Sampler::TRILINEAR_REPEAT };
    assert_eq!(sample(anisotropic), 1.0);
    assert_eq!(sample(Sampler::TRILINEAR_REPEAT), 0.5);
    assert_eq!(sample(Sampler { mip_filter: Filter::Nearest, ..anisotropic }), 0.5);
}

#[test]
fn the_level_does_not_jump_where_u_wraps() {
    let texture = Texture2d::new(2048, 1024, Format::R8, &vec![0; 2048 * 1024]).unwrap();
    // Pixels that are two texels wide, walking along the equator over the seam.
    let direction = |pixel: i32| spherical::uv_to_direction([1.0 + pixel as f32 / 1024.0, 0.5]);
    let mut worst_difference = 0.0_f32;
    for pixel in -4..4 {
        let (here, next) = (direction(pixel), direction(pixel + 1));
        let lod = texture.lod(spherical::uv_gradient(here, next - here), Vec2::ZERO);
        assert!((lod - 1.0).abs() < 1e-3, "{lod} at pixel {pixel}");
        let difference = spherical::direction_to_uv(next) - spherical::direction_to_uv(here);
        worst_difference = worst_difference.max(texture.lod(difference, Vec2::ZERO));
    }
    assert!(worst_difference > 10.9, "the walk must cross the seam");
}

fn stays_within_its_texels<D: Kind>(seed: u64, point: Vec3, lod: f32) {
    let mut rng = Rng::with_seed(seed);
    let format = PLAIN[rng.usize(..PLAIN.len())];
    let (sampler, (texture, reference)) =
        (random_sampler(&mut rng), random_texture::<D>(&mut rng, format));
    let texels = || reference.levels.iter().flat_map(|level| level.texels.iter().copied());
    let (low, high) = (texels().reduce(DVec4::min).unwrap(), texels().reduce(DVec4::max).unwrap());
    let color = texture.sample_level(&sampler, D::point(point), lod);
    let tolerance = tolerance(format, ViewDimension::D2, 0.0);
    assert_near(color, color.as_dvec4().clamp(low, high), tolerance, (&texture, sampler));

    let size = texture.level_extent(0);
    let bytes = random_bytes(&mut rng, format, 1).repeat(size.element_product() as usize);
    let constant = D::texture(size, format, &[&bytes]).with_mipmaps();
    let texel = constant.sample_level(&Sampler::NEAREST_CLAMP, D::point(Vec3::ONE), 0.0);
    let color = constant.sample_level(&sampler, D::point(point), lod);
    assert_near(color, texel.as_dvec4(), ROUNDING, (&constant, sampler));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_sample_stays_within_its_texels(
        seed: u64,
        point in prop::array::uniform3(prop_oneof![-3.0..3.0_f32, prop::num::f32::ANY]),
        lod in prop_oneof![-1.0..4.0_f32, prop::num::f32::ANY],
    ) {
        stays_within_its_texels::<texmath::D1>(seed, point.into(), lod);
        stays_within_its_texels::<D2>(seed, point.into(), lod);
        stays_within_its_texels::<texmath::D3>(seed, point.into(), lod);
        stays_within_its_texels::<Cube>(seed, point.into(), lod);
    }
}
