// Shaders stir all that they are given into one key, and make their outputs of it. So any wrong
// input gives a plainly wrong output, in arithmetic that is exact on every device.

fn stir(key: u32, word: u32) -> u32 {
    let product = (key ^ word) * 0x9e3779b1u + 1u;
    return product ^ (product >> 15u);
}

fn stir4(key: u32, words: vec4u) -> u32 {
    return stir(stir(stir(stir(key, words.x), words.y), words.z), words.w);
}

fn spread(key: u32) -> vec4u {
    let stirred = stir(key, 0u);
    return vec4u(stir(stirred, 1u), stir(stirred, 20u), stir(stirred, 300u), stir(stirred, 4000u));
}

fn pixel_key(position: vec4f) -> u32 {
    return stir(u32(position.x) << 16u, u32(position.y));
}

// Four numbers from 0 to 1, in steps of 1 / `parts`.
fn fractions(key: u32, parts: u32) -> vec4f {
    return vec4f(spread(key) % (parts + 1u)) / f32(parts);
}

// A corner of one triangle that covers the viewport.
fn covering_corner(index: u32) -> vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}
