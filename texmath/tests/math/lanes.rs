//! Each operation does what its docs say, and gives the same bits at every level.

use std::hint::black_box;

use proptest::prelude::*;
use texmath::formulas::{color, combine, interpolation, lighting, quaternion, spherical, tbn};
use texmath::lanes::*;

use crate::support::*;

type Columns = [[f32; WIDTH]; 8];

/// Work on eight inputs, which stores each result for all lanes.
trait Work: Copy {
    fn run<F: Lanes>(inputs: [F; 8], results: &mut Vec<[f32; WIDTH]>);
}

struct Wide<'a, W>(W, &'a Columns);

impl<W: Work> Kernel for Wide<'_, W> {
    type Output = Vec<[f32; WIDTH]>;

    #[inline(always)]
    fn run<F: Lanes>(self) -> Self::Output {
        let mut results = Vec::new();
        W::run(self.1.each_ref().map(|column| F::load(column)), &mut results);
        results
    }
}

#[inline(never)]
fn keep<F: Lanes>(results: &mut Vec<[f32; WIDTH]>, values: &[F]) {
    for value in values {
        value.store(results.push_mut([0.0; WIDTH]));
    }
}

fn one_lane<W: Work>(inputs: [f32; 8]) -> Vec<f32> {
    let mut results = Vec::new();
    W::run(inputs, &mut results);
    results.iter().map(|lanes| lanes[0]).collect()
}

fn assert_levels_agree<W: Work>(work: W, inputs: &Columns) {
    for level in SimdLevel::available() {
        let wide = level.run(Wide(work, inputs));
        for lane in 0..WIDTH {
            let inputs = inputs.map(|column| column[lane]);
            for (index, (one, wide)) in one_lane::<W>(inputs).into_iter().zip(&wide).enumerate() {
                let wide = wide[lane];
                assert!(
                    same_bits(one, wide),
                    "result {index} of {inputs:?}: {one}, {wide} on {level}"
                );
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Operations;

impl Work for Operations {
    #[inline(always)]
    fn run<F: Lanes>([a, b, ..]: [F; 8], out: &mut Vec<[f32; WIDTH]>) {
        keep(out, &[a + b, a - b, a * b, a / b, -a, a.abs(), a.sqrt(), a.floor(), a.round_even()]);
        keep(out, &[a.min(b), a.max(b), a.saturate(), F::from_int(a.to_int())]);
        let (less, equal) = (a.less_than(b), a.equals(b));
        let (i, j) = (a.to_int(), b.to_int());
        for mask in [less, a.at_most(b), equal, !less, less | equal, less ^ !equal, i.less_than(j)]
        {
            keep(out, &[F::splat(1.0).or_zero(mask)]);
        }
        for int in [i + j, i - j, i * j, i & j, i | j, i << 3, i >> 3, F::Int::select(less, i, j)] {
            keep(out, &[F::from_int(int)]);
        }
    }
}

/// What [`Operations`] should give, in plain Rust.
fn operations_by_std(a: f32, b: f32) -> Vec<f32> {
    let (i, j) = (a as i32, b as i32);
    let mut all = vec![a + b, a - b, a * b, a / b, -a, a.abs(), a.sqrt(), a.floor()];
    all.extend([a.round_ties_even(), if a < b { a } else { b }, if a > b { a } else { b }]);
    all.extend([if a > 0.0 { a.min(1.0) } else { 0.0 }, i as f32]);
    let less = a < b;
    all.extend([less, a <= b, a == b, !less, a <= b, less ^ (a != b), i < j].map(f32::from));
    let arithmetic = [i.wrapping_add(j), i.wrapping_sub(j), i.wrapping_mul(j)];
    let logic = [i & j, i | j, i << 3, (i as u32 >> 3) as i32, if less { i } else { j }];
    all.extend(arithmetic.into_iter().chain(logic).map(|int| int as f32));
    all
}

/// The formulas that use a built-in, a conversion or a choice. The rest are plain arithmetic.
#[derive(Clone, Copy)]
struct Formulas;

impl Work for Formulas {
    #[inline(always)]
    fn run<F: Lanes>([a, b, c, d, e, f, g, h]: [F; 8], out: &mut Vec<[f32; WIDTH]>) {
        let (p, q, math) = (Vector4::new(a, b, c, d), Vector4::new(e, f, g, h), &mut Exact);
        let (u, v, w) = (p.xyz(), q.xyz(), Vector3::new(d, h, a));
        keep(out, &quaternion::quat_slerp(p, q, a).to_array());
        keep(out, &quaternion::quat_to_axis_angle(math, p).to_array());
        keep(out, &quaternion::quat_between(u, v).to_array());
        keep(out, &quaternion::quat_from_matrix([u, v, w]).to_array());
        keep(out, &spherical::direction_to_uv(math, u).to_array());
        keep(out, &spherical::uv_to_direction(math, p.xy()).to_array());
        keep(out, &spherical::uv_gradient(u, v).to_array());
        keep(out, &tbn::frame_from_derivatives(u, v, w, p.xy(), q.xy()).tangent.to_array());
        keep(out, &interpolation::perspective_weights(u, v).to_array());
        keep(out, &[lighting::specular(math, u, v, w, b), lighting::spot_falloff(u, v, d, h)]);
        keep(out, &combine::composite(p, q).to_array());
        keep(out, &color::unpack_srgba8::<F>(color::pack_srgba8(p)).to_array());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, ..seeded() })]

    #[test]
    fn every_level_gives_the_bits_of_one_lane(inputs in prop::array::uniform8(hard_array())) {
        assert_levels_agree(Operations, &inputs);
        assert_levels_agree(Formulas, &inputs);
    }
}

#[test]
fn operations_match_the_standard_library() {
    let mut random = fastrand::Rng::with_seed(1);
    let any: Vec<_> = (0..200).map(|_| f32::from_bits(random.u32(..))).collect();
    for &a in HARD.iter().chain(&any) {
        for &b in HARD.iter().chain(&any) {
            let (ours, expected) =
                (one_lane::<Operations>([a, b, a, a, a, a, a, a]), operations_by_std(a, b));
            assert_eq!(ours.len(), expected.len());
            for (index, (ours, expected)) in ours.into_iter().zip(expected).enumerate() {
                assert!(
                    same_bits(ours, expected),
                    "result {index} of {a}, {b}: {ours}, not {expected}"
                );
            }
        }
    }
}

struct Masks(u16);

impl Kernel for Masks {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let mask = F::Mask::from_bitmask(self.0.into());
        assert_eq!(
            (mask.to_bitmask() as u16, mask.any(), mask.all()),
            (self.0, self.0 != 0, self.0 == !0)
        );
        for lane in 0..WIDTH {
            assert_eq!(F::splat(1.0).or_zero(mask).lane(lane), f32::from(self.0 >> lane & 1));
        }
    }
}

#[test]
fn bit_i_of_a_mask_is_lane_i() {
    for level in SimdLevel::available() {
        [0, 1, 0x8000, 0x1234, 0x7fff, 0xffff].into_iter().for_each(|bits| level.run(Masks(bits)));
    }
}

/// The operations that take each lane's number from somewhere else.
struct AcrossLanes([i32; MAX_LANES]);

impl AcrossLanes {
    fn check<F: Lanes>(&self) {
        let (numbers, values) = (&self.0[..F::COUNT], F::Int::load(&self.0));
        let table = std::array::from_fn(|index| 100 + index as i32);
        let bytes: Vec<u8> = (0..=255).collect();
        let word = |at: usize| i32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
        let (ones, twos, fours) = (
            F::Int::gather_rows::<1, 2>(&bytes, &values, 100),
            F::Int::gather_coherent::<2, 2>(&bytes, &values, 100),
            F::Int::gather_rows::<4, 2>(&bytes, &values, 100),
        );
        for (lane, &number) in numbers.iter().enumerate() {
            assert_eq!(F::Int::lookup(&table, values).lane(lane), 100 + number.rem_euclid(16));
            assert_eq!(values.firsts() >> lane & 1 == 1, !numbers[..lane].contains(&number));
            for row in 0..2 {
                for words in [&ones[row][..], &twos[row], &fours[row]] {
                    // An offset past the end, or a negative one, reads the last rows.
                    let start = (number as u32 as usize).min(156 - 4 * words.len()) + 100 * row;
                    for (index, read) in words.iter().enumerate() {
                        assert_eq!(read.lane(lane), word(start + 4 * index), "at {number}");
                    }
                }
            }
        }
    }
}

impl Kernel for AcrossLanes {
    type Output = ();

    fn run<F: Lanes>(self) {
        self.check::<f32>();
        self.check::<F>();
        self.check::<F::Interleaved>();
    }
}

#[test]
fn lookups_gathers_and_firsts_match_plain_indexing() {
    let mut random = fastrand::Rng::with_seed(2);
    for level in SimdLevel::available() {
        for range in [7..8, 3..6, 0..140, 130..170, -20..20, i32::MIN..i32::MAX] {
            level.run(AcrossLanes(std::array::from_fn(|_| random.i32(range.clone()))));
        }
    }
}

#[test]
fn levels_parse_by_name_and_an_unknown_one_lists_the_rest() {
    for level in SimdLevel::available() {
        assert_eq!(level.name().to_uppercase().parse::<SimdLevel>().unwrap().name(), level.name());
    }
    let message = "mmx".parse::<SimdLevel>().unwrap_err().to_string();
    assert!(message.contains(SimdLevel::best().name()) && message.ends_with("scalar"), "{message}");
}

struct Transpose<const N: usize>;

impl<const N: usize> Kernel for Transpose<N> {
    type Output = ();

    #[inline(always)]
    fn run<F: Lanes>(self) {
        let rows: [[f32; N]; WIDTH] = black_box(std::array::from_fn(|row| {
            std::array::from_fn(|component| (10 * row + component) as f32)
        }));
        let columns = F::load_rows(&rows);
        for (lane, row) in rows.iter().enumerate() {
            assert_eq!(columns.map(|column| column.lane(lane)), *row);
        }
        let mut stored = [[-1.0; N]; WIDTH];
        F::store_rows(columns, &mut stored);
        assert_eq!(stored, rows);
    }
}

#[test]
fn rows_become_columns_and_back_at_every_level() {
    for level in SimdLevel::available() {
        level.run(Transpose::<1>);
        level.run(Transpose::<2>);
        level.run(Transpose::<3>);
        level.run(Transpose::<4>);
    }
}
