//! Random numbers and smooth noise from a hash, so that they depend on nothing but their arguments.

use texmath::glam::{IVec3, Vec3};

/// A number in [0, 1) for each list of keys. The mixing step is the finaliser of SplitMix64.
pub fn random<const N: usize>(keys: [u32; N]) -> f32 {
    let hash = keys.into_iter().fold(0_u64, |state, key| {
        let z = (state ^ u64::from(key)).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    });
    (hash >> 40) as f32 / (1 << 24) as f32
}

/// Value noise in [0, 1), with features one unit apart.
fn noise(point: Vec3, seed: u32) -> f32 {
    let (cell, t) = (point.floor().as_ivec3(), point - point.floor());
    let t = t * t * (3.0 - 2.0 * t);
    let corners = (0..8).map(|corner| {
        let offset = IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
        let (at, weight) =
            ((cell + offset).as_uvec3(), Vec3::select(offset.cmpgt(IVec3::ZERO), t, 1.0 - t));
        random([seed, at.x, at.y, at.z]) * weight.element_product()
    });
    corners.sum()
}

/// The sum of `octaves` of noise, each twice as fine and half as strong as the last, in [0, 1).
pub fn turbulence(point: Vec3, octaves: u32, seed: u32) -> f32 {
    let layer = |octave: u32| {
        noise(point * (1 << octave) as f32, seed.wrapping_add(octave)) / (2 << octave) as f32
    };
    (0..octaves).map(layer).sum()
}
