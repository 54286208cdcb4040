//! Every SIMD level, and the slice forms, give the bits of a single call.

use fastrand::Rng;
use texmath::glam::{IVec3, Vec2, Vec3, Vec4};
use texmath::lanes::{Kernel, Lanes, MAX_LANES, SimdLevel, Vector3};
use texmath::{Cube, D1, D2, D3, Format, LengthMismatch, Sampler, Texture};

use crate::hard_inputs::HARD;
use crate::support::*;

/// Ten floats in each lane: a point, two gradients and a level.
type Inputs = [[f32; MAX_LANES]; 10];

/// Calls that are compared between lane types.
trait Calls: Copy {
    fn run<F: Lanes>(self, point: Vector3<F>, steps: [Vector3<F>; 2], lod: F) -> Vec<F>;
}

struct AllLanes<'a, C>(C, &'a Inputs);

impl<C: Calls> Kernel for AllLanes<'_, C> {
    type Output = [Vec<Vec<u32>>; 2];

    fn run<F: Lanes>(self) -> Self::Output {
        [self.bits::<F>(), self.bits::<F::Interleaved>()]
    }
}

impl<C: Calls> AllLanes<'_, C> {
    fn bits<F: Lanes>(&self) -> Vec<Vec<u32>> {
        let mut lanes = Vec::new();
        for first in (0..MAX_LANES).step_by(F::COUNT) {
            let [x, y, z, a, b, c, d, e, f, lod] = self.1.map(|values| F::load(&values[first..]));
            let steps = [Vector3::new(a, b, c), Vector3::new(d, e, f)];
            let results = self.0.run(Vector3::new(x, y, z), steps, lod);
            let bits = |lane| results.iter().map(|value| value.lane(lane).to_bits()).collect();
            lanes.extend((0..F::COUNT).map(bits));
        }
        lanes
    }
}

fn assert_levels_agree(rng: &mut Rng, calls: impl Calls) {
    let mut value =
        || if rng.u8(..40) == 0 { HARD[rng.usize(..HARD.len())] } else { rng.f32() * 4.0 - 1.0 };
    let mut inputs: Inputs = [(); 10].map(|()| [(); MAX_LANES].map(|()| value()));
    // One point or one level in every lane, and small gradients, each take another path.
    for rows in [0..3, 9..10] {
        if rng.u8(..3) == 0 {
            inputs[rows].iter_mut().for_each(|row| *row = [row[0]; MAX_LANES]);
        }
    }
    if rng.u8(..3) == 0 {
        inputs[3..9].as_flattened_mut().fill_with(|| rng.f32() * 0.01);
    }
    let expected = AllLanes(calls, &inputs).run::<f32>();
    for level in SimdLevel::available() {
        assert_eq!(level.run(AllLanes(calls, &inputs)), expected, "{level} on {inputs:?}");
    }
}

#[derive(Clone, Copy)]
struct Samples<'a, D>(&'a Texture<D>, Sampler);

impl<D: Kind> Calls for Samples<'_, D> {
    fn run<F: Lanes>(self, point: Vector3<F>, steps: [Vector3<F>; 2], lod: F) -> Vec<F> {
        let (Self(texture, sampler), point, steps) = (self, D::points(point), steps.map(D::points));
        let by_level = texture.sample_lanes(&sampler, point, lod);
        let by_gradients = texture.sample_bias_lanes(&sampler, point, steps, lod - 2.0);
        let unbiased = texture.sample_grad_lanes(&sampler, point, steps[0], steps[1]);
        let compared = [texture.sample_compare_lanes(&sampler, point, lod, F::splat(0.4)); 4];
        [by_level.to_array(), by_gradients.to_array(), unbiased.to_array(), compared].concat()
    }
}

fn samples<D: Kind>() {
    let mut rng = Rng::with_seed(1);
    for &format in PLAIN.iter() {
        let (texture, _) = random_texture::<D>(&mut rng, format);
        for make in [random_sampler, random_sampler, random_border_sampler].repeat(12) {
            let sampler = Sampler { max_anisotropy: rng.u16(..20), ..make(&mut rng) };
            assert_levels_agree(&mut rng, Samples(&texture, sampler));
        }
    }
}
for_each!(samples);

#[derive(Clone, Copy)]
struct Texels<'a, D>(&'a Texture<D>, Sampler, IVec3);

impl<D: GridKind> Calls for Texels<'_, D> {
    fn run<F: Lanes>(self, point: Vector3<F>, [dx, dy]: [Vector3<F>; 2], lod: F) -> Vec<F> {
        let (Self(texture, sampler, offset), level) = (self, lod.floor());
        let moved =
            texture.sample_level_offset_lanes(&sampler, D::points(point), lod, D::texel(offset));
        let texel = texture.load_lanes(D::points(Vector3::repeat(point.x.floor())), level);
        let size = D::extend::<F>(texture.level_size_lanes(level));
        let lod = texture.lod_lanes::<F>(D::points(dx), D::points(dy));
        [moved.to_array(), texel.to_array(), size.extend(lod).to_array()].concat()
    }
}

fn texels<D: GridKind>() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let (texture, _) = random_texture::<D>(&mut rng, Format::Rgba8Srgb);
        let (sampler, offset) = (random_sampler(&mut rng), random_vector::<D>(&mut rng, 8.0));
        assert_levels_agree(&mut rng, Texels(&texture, sampler, offset.as_ivec3()));
    }
}
for_each!(grid texels);

/// Bits are packed and unpacked in each lane.
#[derive(Clone, Copy)]
struct Packing(Format);

impl Calls for Packing {
    fn run<F: Lanes>(self, point: Vector3<F>, _: [Vector3<F>; 2], lod: F) -> Vec<F> {
        let words = self.0.pack(point.extend(lod));
        [words.map(F::with_bits), self.0.unpack::<F>(words).to_array()].concat()
    }
}

#[test]
fn every_format_packs_alike() {
    let mut rng = Rng::with_seed(4);
    Format::ALL.iter().for_each(|&format| assert_levels_agree(&mut rng, Packing(format)));
}

#[test]
fn level_sizes_are_clamped() {
    let texture = Texture::<D2>::new(5, 3, Format::R8, &[0; 15]).unwrap().with_mipmaps();
    let sizes = [-1.0, 0.0, 1.0, 2.0, 3.0, 1e30, f32::NAN]
        .map(|level: f32| Vec2::from(texture.level_size_lanes(level)).as_uvec2().to_array());
    assert_eq!(sizes, [[5, 3], [5, 3], [2, 1], [1, 1], [1, 1], [1, 1], [5, 3]]);
}

#[test]
fn slices_of_any_length_match_single_calls() {
    let mut rng = Rng::with_seed(3);
    macro_rules! check {
        ($($D:ident),*) => {$(
            for length in 0..50 {
                let (texture, _) = random_texture::<$D>(&mut rng, Format::Rgb8Srgb);
                let (sampler, lod) = (random_sampler(&mut rng), rng.f32() * 2.0);
                let points: Vec<_> = (0..length).map(|_| $D::point(random_vector::<$D>(&mut rng, 2.0))).collect();
                let mut colors = vec![Vec4::NAN; length];
                texture.sample_slice(&sampler, &points, lod, &mut colors).unwrap();
                let singles = points.iter().map(|&point| texture.sample_level(&sampler, point, lod));
                assert_eq!(colors, singles.collect::<Vec<_>>());

                let lods: Vec<_> = (0..length).map(|_| rng.f32() * 4.0 - 1.0).collect();
                texture.sample_level_each(&sampler, &points, &lods, &mut colors).unwrap();
                let singles = (0..length).map(|at| texture.sample_level(&sampler, points[at], lods[at]));
                assert_eq!(colors, singles.collect::<Vec<_>>());

                let sampler = Sampler { max_anisotropy: rng.u16(1..4), ..sampler };
                let [dx, dy] = [0.5, 0.1].map(|reach| Vec::from_iter((0..length).map(|_| $D::point(random_vector::<$D>(&mut rng, reach)))));
                texture.sample_grad_each(&sampler, &points, &dx, &dy, &mut colors).unwrap();
                let singles = (0..length).map(|at| texture.sample_grad(&sampler, points[at], dx[at], dy[at]));
                assert_eq!(colors, singles.collect::<Vec<_>>());
            }
        )*};
    }
    check!(D1, D2, D3, Cube);
}

#[test]
fn slices_take_plain_arrays_and_name_a_wrong_length() {
    let texture = Texture::<D3>::new(1, 1, 2, Format::Gray8, &[0, 255]).unwrap();
    let (sampler, mut colors) = (Sampler::BILINEAR_CLAMP, [[0.0; 4]]);
    texture.sample_slice(&sampler, &[[0.5; 3]], 0.0, &mut colors).unwrap();
    assert_eq!(colors, [[0.5, 0.5, 0.5, 1.0]]);
    let error = texture.sample_slice(&sampler, &[Vec3::ZERO; 3], 0.0, &mut colors);
    assert_eq!(error, Err(LengthMismatch { input: 3, output: 1 }));
}
