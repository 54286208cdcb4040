// A Julia set with smooth colouring. Near its edge, the last bit of a product decides a pixel.

@group(0) @binding(0) var<uniform> time: f32;
@group(0) @binding(1) var<uniform> resolution: vec2f;

override ITERATIONS = 160;

fn palette(t: f32) -> vec3f {
    return 0.5 + 0.45 * cos(6.28318 * (t + vec3f(0.0, 0.15, 0.3)));
}

@fragment
fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let c = vec2f(-0.78, 0.14) + 0.02 * vec2f(cos(time), sin(time));
    var z = (2.0 * pixel.xy - resolution) / resolution.y;
    var count = 0;
    while count < ITERATIONS && dot(z, z) < 256.0 {
        z = vec2f(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        count++;
    }
    if count == ITERATIONS {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let smooth_count = f32(count) - log2(log2(dot(z, z))) + 4.0;
    let color = palette(0.4 + 0.12 * sqrt(smooth_count));
    return vec4f(color * color, 1.0);
}
