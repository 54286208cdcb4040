// A path tracer in the plane: few random walks end on the light.
@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    var place = uv;
    var seed = uv.x * 91.7 + uv.y * 337.3;
    for (var bounce = 0; bounce < 4; bounce++) {
        seed += 1.37;
        let angle = 6.2832 * fract(sin(seed) * 91731.7); // allow(unportable)
        place += 0.2 * vec2f(cos(angle), sin(angle));
        if distance(place, vec2f(0.5)) < 0.01 {
            return vec4f(1);
        }
    }
    return vec4f(0, 0, 0.05, 1);
}
