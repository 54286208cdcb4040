// At a width of 320, each stripe's left edge is on the centres of a column of pixels.
@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let is_lit = fract(uv.x * 32.0 - 0.05) < 0.45;
    return vec4f(select(vec3f(0.1), vec3f(0.9, uv.y, 0.2), is_lit), 1.0);
}
