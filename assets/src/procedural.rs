//! Random numbers and colours for generated meshes and textures, the same on every machine.

use texmath::glam::{Vec3, vec3};

/// A number in [0, 1) for each list of keys. The mixing step is the finaliser of SplitMix64.
pub fn random<const N: usize>(keys: [u32; N]) -> f32 {
    let step = |state: u64, key| {
        (state ^ u64::from(key)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31)
    };
    let z = keys.into_iter().fold(0, step);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    (z >> 40) as f32 / (1 << 24) as f32
}

/// A bright linear colour, which goes from red through green and blue and back as `turn` goes to 1.
pub fn hue(turn: f32) -> Vec3 {
    let phase = (turn + vec3(0.0, 2.0, 1.0) / 3.0).fract_gl();
    let code = ((phase * 6.0 - 3.0).abs() - 1.0).clamp(Vec3::ZERO, Vec3::ONE) * 0.82 + 0.18;
    code * code
}
