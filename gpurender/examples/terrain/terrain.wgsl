// A grid that the vertex stage displaces, seen from straight above.
// `CELLS` and `HEIGHT_SCALE` come from Rust.

@group(0) @binding(0) var heights: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) y: f32,
}

@vertex
fn displace(@builtin(vertex_index) index: u32) -> Surface {
    var corners = array(vec2u(0, 0), vec2u(0, 1), vec2u(1, 0), vec2u(1, 0), vec2u(0, 1), vec2u(1, 1));
    let cell = vec2u(index / 6 % CELLS, index / 6 / CELLS);
    let uv = vec2f(cell + corners[index % 6]) / f32(CELLS);
    let height = textureSampleLevel(heights, bilinear, uv, 0.0).r;
    let position = tm_displace(vec3f(uv.x, 0.0, uv.y), vec3f(0.0, 1.0, 0.0), height, HEIGHT_SCALE);
    return Surface(vec4f(position.x * 2.0 - 1.0, 1.0 - position.z * 2.0, 0.5, 1.0), uv, position.y);
}

@fragment
fn measure(surface: Surface) -> @location(0) vec4u {
    let sampled = textureSampleLevel(heights, bilinear, surface.uv, 0.0).r * HEIGHT_SCALE;
    return bitcast<vec4u>(vec4f(sampled, surface.y, 0.0, 1.0));
}
