//! The documented results for NaN, infinite and huge inputs.

use fastrand::Rng;
use texmath::glam::{IVec3, Vec3, Vec4};
use texmath::{AddressMode, Cube, D2, Filter, Format, Sampler, Texture2d};

use crate::support::*;

const INFINITY: f32 = f32::INFINITY;
pub const HARD: [f32; 9] = [f32::NAN, INFINITY, -INFINITY, f32::MAX, -1e30, 3e9, -1e-30, -0.0, 1.0];

fn coordinates<D: GridKind>() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..200 {
        let (texture, _) = random_texture::<D>(&mut rng, Format::Rgba8);
        let (sampler, axis, lod) = (random_sampler(&mut rng), rng.usize(..3), rng.f32() * 2.0);
        let offset = random_vector::<D>(&mut rng, 4.0).as_ivec3();
        let sample = |coordinate: f32| {
            let mut point = Vec3::splat(0.3);
            point[axis] = coordinate;
            let moved =
                texture.sample_level_offset(&sampler, D::point(point), lod, D::texel(offset));
            (texture.sample_level(&sampler, D::point(point), lod), moved)
        };
        assert_eq!(sample(f32::NAN), sample(0.0), "{sampler:?}");
        let is_clamped =
            [sampler.address_u, sampler.address_v, sampler.address_w][axis] == AddressMode::Clamp;
        for huge in [INFINITY, -INFINITY, f32::MAX, f32::MIN, 3e9, -3e9] {
            let same = if is_clamped { 10.0 * huge.signum() } else { 0.0 };
            assert_eq!(sample(huge), sample(same), "{huge} with {sampler:?}");
        }
    }
}
for_each!(grid coordinates);

#[test]
fn just_below_zero_repeats_to_the_last_texel() {
    let texture = Texture2d::new(3, 1, Format::R8, &[0, 0, 255]).unwrap();
    assert_eq!(texture.sample_level(&Sampler::NEAREST_REPEAT, [-1e-30, 0.5], 0.0).x, 1.0);
}

fn levels_and_gradients<D: Kind>() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..200 {
        let (texture, _) = random_texture::<D>(&mut rng, Format::Rgba8);
        let (sampler, point) = (random_sampler(&mut rng), D::point(Vec3::new(0.3, 0.4, 0.9)));
        let at_level = |lod| texture.sample_level(&sampler, point, lod);
        let with = |step: f32, bias| {
            texture.sample_bias(&sampler, point, [D::point(Vec3::new(step, 0.0, 0.0)); 2], bias)
        };
        for finest in [at_level(f32::NAN), at_level(-INFINITY), with(0.0, 0.0), with(f32::NAN, 0.0)]
        {
            assert_eq!(finest, at_level(sampler.lod_min));
        }
        for coarsest in
            [at_level(INFINITY), with(1e30, 0.0), with(INFINITY, 0.0), with(0.5, INFINITY)]
        {
            assert_eq!(coarsest, at_level(sampler.lod_max));
        }
        assert_eq!(with(0.5, f32::NAN), with(0.5, 0.0));
    }
}
for_each!(levels_and_gradients);

#[test]
fn any_sampler_and_offset_give_a_colour() {
    let mut rng = Rng::with_seed(3);
    let (texture, _) = random_texture::<D2>(&mut rng, Format::Rgba8);
    for _ in 0..5000 {
        let [lod_min, lod_max, u, v, dx, dy, bias] =
            [(); 7].map(|()| HARD[rng.usize(..HARD.len())]);
        let max_anisotropy = rng.u16(..);
        let sampler = Sampler { lod_min, lod_max, max_anisotropy, ..random_sampler(&mut rng) };
        let offset = IVec3::splat(rng.i32(..)).truncate();
        let color =
            texture.sample_bias_offset(&sampler, [u, v], [[dx, 0.0], [0.0, dy]], bias, offset);
        assert_eq!(color, color.clamp(Vec4::ZERO, Vec4::ONE), "{sampler:?}");
    }
}

#[test]
fn the_zero_direction_is_the_centre_of_positive_z() {
    let (cube, _) = random_texture::<Cube>(&mut Rng::with_seed(4), Format::Rgba8);
    let sample = |direction| cube.sample_level(&Sampler::TRILINEAR_CLAMP, direction, 0.0);
    assert_eq!(sample(Vec3::ZERO), sample(Vec3::Z));
}

#[test]
fn a_texel_that_is_not_finite_does_not_spread_to_its_neighbours() {
    for format in [Format::R16Float, Format::R32Float] {
        let texture =
            Texture2d::from_linear(4, 1, format, &[1.0, 3.0, INFINITY, f32::NAN]).unwrap();
        for filter in [Filter::Nearest, Filter::Linear] {
            let sampler = Sampler::new(filter, AddressMode::Repeat);
            assert_eq!(texture.sample_level(&sampler, [1.5 / 4.0, 0.5], 0.0).x, 3.0);
        }
        assert_eq!(texture.load([2, 0], 0).x, INFINITY);
        assert_eq!(texture.with_mipmaps().load([0, 0], 1).x, 2.0);
    }
}
