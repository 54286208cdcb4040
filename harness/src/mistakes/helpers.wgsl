// What the calls that rewrite.rs makes can use.

fn mistaken_level(map: texture_2d<f32>, dx: vec2f, dy: vec2f) -> f32 {
    let size = vec2f(textureDimensions(map));
    return log2(max(max(length(dx * size), length(dy * size)), 1e-6));
}

// Trilinear filtering that is some `texels` off at each of its two levels.
fn mistaken_levels(map: texture_2d<f32>, filtering: sampler, at: vec2f, texels: vec2f, lod: f32) -> vec4f {
    let last = f32(textureNumLevels(map) - 1u);
    let level = clamp(lod, 0.0, last);
    let fine = floor(level);
    let coarse = min(fine + 1.0, last);
    return mix(
        textureSampleLevel(map, filtering, at + texels / vec2f(textureDimensions(map, u32(fine))), fine),
        textureSampleLevel(map, filtering, at + texels / vec2f(textureDimensions(map, u32(coarse))), coarse),
        level - fine,
    );
}

// Decodes what `marked_codes` in texturing.rs has marked. A `gamma` of 0 stands for the sRGB curve.
fn mistaken_decode(texel: vec4f, gamma: f32) -> vec4f {
    let encoded = max(texel / -1024.0 - 1.0, vec4f(1e-6));
    let srgb = select(pow((encoded + 0.055) / 1.055, vec4f(2.4)), encoded / 12.92, encoded <= vec4f(0.04045));
    return select(texel, select(pow(encoded, vec4f(gamma)), srgb, gamma == 0.0), texel < vec4f(-1000.0));
}
