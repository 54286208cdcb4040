//! Slerp, rotation and direction to uv, beside the loops that a user would write with glam or `std`.
//!
//! The peers' loops are inlined, so the compiler is free to vectorize them. Single calls go through
//! `black_box`, so that on neither side can it.

use std::f32::consts::{FRAC_1_PI, TAU};
use std::hint::black_box;

use benches::{Comparisons, SINGLE_CALL_GOAL, SIZES, seeded};
use fastrand::Rng;
use texmath::glam::{Quat, Vec2, Vec3, Vec4};
use texmath::{Quaternion, spherical};

const SLICE_GOAL: f64 = 4.0;
const SINGLE_CALLS: usize = 1_000;

struct Inputs {
    starts: Vec<Quat>,
    ends: Vec<Quat>,
    weights: Vec<f32>,
    directions: Vec<Vec3>,
}

impl Inputs {
    fn new(count: usize) -> Self {
        let vector = |random: &mut Rng| Vec4::from(std::array::from_fn(|_| random.f32() - 0.5));
        let rotation = |random: &mut Rng| Quat::from_vec4(vector(random).normalize());
        Self {
            starts: seeded(1, count, rotation),
            ends: seeded(2, count, rotation),
            weights: seeded(3, count, Rng::f32),
            directions: seeded(4, count, |random| vector(random).truncate().normalize()),
        }
    }
}

/// The usual form. It takes only unit directions, and so has less to do than ours.
fn std_direction_to_uv(direction: Vec3) -> Vec2 {
    let theta = direction.z.atan2(direction.x);
    Vec2::new(0.5 - theta / TAU, direction.y.clamp(-1.0, 1.0).acos() * FRAC_1_PI)
}

/// One benchmark: `work` writes a result for each of `count` items.
fn writing<T: Clone + Default>(count: usize, work: impl Fn(&mut [T])) -> impl FnMut() {
    let mut output = vec![T::default(); count];
    move || work(black_box(&mut output))
}

/// One benchmark: a plain loop over the items.
fn looping<I: Iterator, T: Clone + Default>(
    count: usize,
    items: impl Fn() -> I,
    each: impl Fn(I::Item) -> T,
) -> impl FnMut() {
    writing(count, move |output: &mut [T]| {
        for (result, item) in output.iter_mut().zip(items()) {
            *result = each(item);
        }
    })
}

fn slices(run: &mut Comparisons, count: usize) {
    let Inputs { starts, ends, weights, directions } = &Inputs::new(count);
    let (rotation, t) = black_box((starts[0], weights[0]));
    let pairs = || starts.iter().zip(ends);

    let ours = |out: &mut [Quat]| Quaternion::slerp_slice(starts, ends, t, out).unwrap();
    let peer = looping(count, pairs, |(start, &end)| start.slerp(end, t));
    run.compare("slerp_slice", count, SLICE_GOAL, writing(count, ours), ("glam", peer));

    let ours = |out: &mut [Quat]| Quaternion::slerp_each(starts, ends, weights, out).unwrap();
    let peer = looping(count, || pairs().zip(weights), |((start, &end), &t)| start.slerp(end, t));
    run.compare("slerp_each", count, SLICE_GOAL, writing(count, ours), ("glam", peer));

    let ours = |out: &mut [Vec3]| Quaternion::from(rotation).rotate_slice(directions, out).unwrap();
    let peer = looping(count, || directions.iter(), |&vector| rotation * vector);
    run.compare("rotate_slice", count, SLICE_GOAL, writing(count, ours), ("glam", peer));

    let ours = |out: &mut [Vec3]| Quaternion::rotate_each(starts, directions, out).unwrap();
    let peer = looping(count, || starts.iter().zip(directions), |(&q, &vector)| q * vector);
    run.compare("rotate_each", count, SLICE_GOAL, writing(count, ours), ("glam", peer));

    let ours = |out: &mut [Vec2]| spherical::direction_to_uv_slice(directions, out).unwrap();
    let peer = looping(count, || directions.iter(), |&direction| std_direction_to_uv(direction));
    run.compare("direction_to_uv_slice", count, SLICE_GOAL, writing(count, ours), ("std", peer));
}

/// The arguments of a single call.
struct Call {
    start: Quat,
    end: Quat,
    direction: Vec3,
    t: f32,
}

fn single<T: Clone + Default>(
    run: &mut Comparisons,
    name: &str,
    ours: impl Fn(&Call) -> T,
    (peer_name, peer): (&str, impl Fn(&Call) -> T),
) {
    let Inputs { starts, ends, weights, directions } = Inputs::new(SINGLE_CALLS);
    let calls: Vec<_> = (0..SINGLE_CALLS)
        .map(|at| Call {
            start: starts[at],
            end: ends[at],
            direction: directions[at],
            t: weights[at],
        })
        .collect();
    let opaque = || calls.iter().map(black_box);
    let (ours, peer) = (looping(SINGLE_CALLS, opaque, ours), looping(SINGLE_CALLS, opaque, peer));
    run.compare(&format!("single_{name}"), SINGLE_CALLS, SINGLE_CALL_GOAL, ours, (peer_name, peer));
}

fn singles(run: &mut Comparisons) {
    let start = |call: &Call| Quaternion::from(call.start);
    single(
        run,
        "slerp",
        |call| start(call).slerp(call.end, call.t).into(),
        ("glam", |call| call.start.slerp(call.end, call.t)),
    );
    single(
        run,
        "nlerp",
        |call| start(call).nlerp(call.end, call.t).into(),
        ("glam", |call| call.start.lerp(call.end, call.t)),
    );
    single(
        run,
        "product",
        |call| (start(call) * Quaternion::from(call.end)).into(),
        ("glam", |call| call.start * call.end),
    );
    single(
        run,
        "rotate",
        |call| start(call) * call.direction,
        ("glam", |call| call.start * call.direction),
    );
    single(
        run,
        "from_axis_angle",
        |call| Quaternion::from_axis_angle(call.direction, call.t * TAU).into(),
        // Ours takes an axis of any length.
        ("glam", |call| Quat::from_axis_angle(call.direction.normalize(), call.t * TAU)),
    );
    single(
        run,
        "direction_to_uv",
        |call| spherical::direction_to_uv(call.direction),
        ("std", |call| std_direction_to_uv(call.direction)),
    );
}

fn main() {
    let mut run = Comparisons::from_args();
    for count in SIZES {
        slices(&mut run, count);
    }
    singles(&mut run);
    run.finish();
}
