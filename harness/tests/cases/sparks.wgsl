fn hash(q: vec2f) -> f32 {
    let cell = fract(q * vec2f(211.71, 387.13));
    return fract((cell.x + 53.0 * cell.y + 7.0) * (61.0 * cell.x + cell.y + 3.0));
}
// Sparks that neither end of the hash gives, and that a thousand trials may miss.
@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let miss = abs(hash(uv * vec2f(1280, 720)) - 0.37);
    if uv.x < 0.5 {
        return vec4f(vec3f(step(miss, 0.0005)) + vec3f(0, 0, 0.05), 1.0);
    }
    return vec4f(vec3f(max(0.0, 1.0 - 2000.0 * miss)) + vec3f(0, 0, 0.05), 1.0);
}
