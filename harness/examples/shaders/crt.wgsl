// A post effect: a curved screen with colour fringes, a glow, scan lines and ordered dither.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var<uniform> time: f32;

const WEIGHTS = array(0.06, 0.24, 0.4, 0.24, 0.06);
const BAYER = array(0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);

fn glow(uv: vec2f) -> vec3f {
    let texel = 2.0 / vec2f(textureDimensions(picture));
    var sum = vec3f(0.0);
    for (var i = 0; i < 5; i++) {
        sum += WEIGHTS[i] * textureSampleLevel(picture, clamped, uv + texel * vec2f(f32(i - 2), 0.0), 2.0).rgb;
    }
    return sum;
}

@fragment
fn main(@builtin(position) pixel: vec4f, @location(0) tex_coords: vec2f) -> @location(0) vec4f {
    let centred = tex_coords * 2.0 - 1.0;
    let curved = centred * (1.0 + 0.08 * dot(centred, centred));
    let uv = curved * 0.5 + 0.5;
    let fringe = curved * 0.004;
    var color = vec3f(
        textureSample(picture, clamped, uv + fringe).r,
        textureSample(picture, clamped, uv).g,
        textureSample(picture, clamped, uv - fringe).b,
    );
    color += 0.5 * glow(uv);
    color *= 0.85 + 0.15 * sin(uv.y * 400.0 + time * 5.0);
    let inside = saturate(1.0 - curved * curved);
    color *= pow(inside.x * inside.y, 0.3);

    let cell = vec2u(pixel.xy) % 4u;
    color += (f32(BAYER[cell.y * 4u + cell.x]) / 16.0 - 0.5) / 255.0;
    return vec4f(color, 1.0);
}
