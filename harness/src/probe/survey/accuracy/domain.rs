//! The inputs that each kind of argument is tried with.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};

use fastrand::Rng;
use texmath::glam::{Mat3, Quat, Vec3, Vec4};

const RANDOM_CASES: usize = 1_000;
const MAX_HARD_CASES: usize = 1_000;

pub struct Domain {
    random: fn(&mut Rng) -> Vec<f32>,
    hard: &'static [&'static [f32]],
}

/// The arguments of calls, each as one run of floats.
pub struct Cases {
    pub random: Vec<Vec<f32>>,
    pub hard: Vec<Vec<f32>>,
}

impl Cases {
    /// The hard cases are every combination of hard values, or a sample where there are too many.
    pub fn new(domains: &[Domain]) -> Self {
        let rng = &mut Rng::with_seed(1);
        let mut hard = vec![Vec::new()];
        for domain in domains {
            let longer =
                |start: &Vec<f32>| domain.hard.iter().map(|end| [start, *end].concat()).collect();
            hard = hard.iter().flat_map::<Vec<_>, _>(longer).collect();
            rng.shuffle(&mut hard);
            hard.truncate(MAX_HARD_CASES);
        }
        let mut case = || domains.iter().flat_map(|domain| (domain.random)(rng)).collect();
        Self { random: (0..RANDOM_CASES).map(|_| case()).collect(), hard }
    }
}

fn uniform(rng: &mut Rng, count: usize, low: f32, high: f32) -> Vec<f32> {
    (0..count).map(|_| low + (high - low) * rng.f32()).collect()
}

fn rotation(rng: &mut Rng) -> Quat {
    Quat::from_vec4(Vec4::from_slice(&uniform(rng, 4, -1.0, 1.0)).normalize())
}

macro_rules! domains {
    ($($NAME:ident = $random:expr, [$([$($hard:expr),*]),*];)*) => {$(
        pub const $NAME: Domain = Domain { random: $random, hard: &[$(&[$($hard as f32),*]),*] };
    )*};
}

domains! {
    NUMBER = |rng| uniform(rng, 1, -4.0, 4.0), [[0], [-0.0], [1], [-1], [0.5], [1e-6], [-30]];
    FRACTION = |rng| uniform(rng, 1, 0.0, 1.0), [[0], [1], [0.5], [1e-6], [0.99999994]];
    POSITIVE = |rng| uniform(rng, 1, 0.05, 4.0), [[1], [1e-3], [1e3]];
    DISTANCE = |rng| uniform(rng, 1, 0.0, 20.0), [[0], [1], [1e-10], [1e10]];
    NONZERO = |rng| vec![(rng.f32() * 16.0 - 8.0).exp2() * if rng.bool() { 1.0 } else { -1.0 }], [[1], [-1], [3]];
    MAGNITUDE = |rng| vec![(rng.f32() * 40.0 - 20.0).exp2()], [[1], [0.5], [2], [1e-30], [1e30]];
    ABOVE_ONE = |rng| uniform(rng, 1, 1.0, 30.0), [[1.001]];
    BELOW_ONE = |rng| uniform(rng, 1, -0.99, 0.99), [[0], [0.5]];
    HALF_TURN = |rng| uniform(rng, 1, -PI, PI), [[0], [1e-6], [FRAC_PI_2], [-3.125]];
    // Whole numbers that are positive as snorms, and the larger ones are the bits of normal f16s.
    SEVEN_BITS = |rng| vec![rng.u8(..128).into()], [[0], [127]];
    FIFTEEN_BITS = |rng| vec![rng.u16(0x400..0x7c00).into()], [[0], [0x3c00]];
    SHININESS = |rng| uniform(rng, 1, 1.0, 200.0), [[0], [1], [1000]];
    COSINE = |rng| uniform(rng, 1, -1.0, 1.0), [[1], [0.75], [0.25], [-1]];
    ANGLE = |rng| uniform(rng, 1, -30.0, 30.0), [[0], [PI], [-PI], [FRAC_PI_2], [1e-6], [1000]];
    CHANNEL = |rng| uniform(rng, 1, -0.1, 1.1), [[0], [1], [0.0031308], [0.04045], [-1], [1e30], [1e-30]];
    FACE = |rng| vec![rng.u8(..6).into()], [[0], [1], [2], [3], [4], [5]];
    CUBE_PLACE = |rng| vec![rng.f32(), rng.f32(), rng.u8(..6).into()], [[0, 0, 0], [1, 1, 3], [0.5, 0.5, 5]];
    UV = |rng| uniform(rng, 2, -2.0, 2.0),
        [[0, 0], [1, 1], [0.5, 0.5], [0, 1], [0.25, -1.5], [-0.999, 100.125]];
    SPACING = |rng| uniform(rng, 2, 0.05, 4.0), [[1, 1], [1e-3, 1e3]];
    // Poles, the seam from both sides, a cube's edges and corners, and extreme lengths.
    VECTOR = |rng| uniform(rng, 3, -4.0, 4.0),
        [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, -1, 0], [0, 0, -3], [-1, 0, 0], [-1, 0, -0.0], [-1, 0, 1e-7],
         [-1, 0, -1e-7], [1e-6, 1, 0], [1, 1, 1], [-1, 1, 0], [3e-9, -2e-9, 1e-9], [3e6, 2e6, -1e6]];
    DIRECTION = |rng| (rotation(rng) * Vec3::X).to_array().into(),
        [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1], [-1, 1e-4, 0], [0.6, 0, 0.8]];
    CLIP_W = |rng| uniform(rng, 3, 0.1, 50.0), [[1, 1, 1], [1, 3, 3], [1e-4, 1, 1e4]];
    RGB = |rng| uniform(rng, 3, 0.0, 1.0), [[0, 0, 0], [1, 1, 1], [0.5, 0.5, 0.5], [0.5, 0.5, 1], [1, 0, 0]];
    RGBA = |rng| uniform(rng, 4, 0.0, 1.0), [[0, 0, 0, 0], [1, 0, 0, 0], [1, 1, 1, 1], [0, 1, 0.5, 1e-6]];
    TANGENT = |rng| [uniform(rng, 3, -1.0, 1.0), vec![if rng.bool() { 1.0 } else { -1.0 }]].concat(),
        [[1, 0, 0, 1], [0, 0, 2, -1], [0, 0, 0, 1]];
    CLIP = |rng| uniform(rng, 4, -4.0, 4.0), [[0, 0, 0, 1], [1, -1, 1, 1], [1, 2, 3, 1e-9], [1, 2, 3, -1e9]];
    QUATERNION = |rng| uniform(rng, 4, -2.0, 2.0),
        [[0, 0, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [1e-15, 0, 2e-15, 0], [1e15, 0, 0, -2e15]];
    // Equal, opposite and nearly so, half turns, and a pair that takes the long way unless flipped.
    ROTATION = |rng| rotation(rng).to_array().into(),
        [[0, 0, 0, 1], [0, 0, 0, -1], [1e-4, 0, 0, 1], [0, 0.02, 0, -0.9998], [1, 0, 0, 0],
         [0, FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2], [0.749, 0.3844, 0.5026, 0.1873],
         [-0.7237, -0.4523, -0.4925, -0.1709]];
    // Never half a turn from a hard rotation, where either way round is right.
    CONTROL = |rng| rotation(rng).to_array().into(),
        [[0.749, 0.3844, 0.5026, 0.1873], [-0.7237, -0.4523, -0.4925, -0.1709], [0.1, 0.1, 0.7, -0.7]];
    BASIS = |rng| Mat3::from_quat(rotation(rng)).to_cols_array().into(),
        [[1, 0, 0, 0, 1, 0, 0, 0, 1], [1, 0, 0, 0, -1, 0, 0, 0, -1], [-1, 0, 0, 0, 1, 0, 0, 0, -1],
         [-1, 0, 0, 0, -1, 0, 0, 0, 1], [0, 1, 0, 0, 0, 1, 1, 0, 0]];
    MODEL = |rng| uniform(rng, 9, -2.0, 2.0),
        [[1, 0, 0, 0, 1, 0, 0, 0, 1], [-1, 0, 0, 0, 2, 0, 0, 0, 4], [2, 0, 0, 0, 0, 0, 0, 0, 3],
         [0, 0, 0, 0, 0, 0, 0, 0, 0]];
    PROJECTION = |rng| uniform(rng, 16, -2.0, 2.0), [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.5, -1, 0, 0, -1.5, 0]];
}
