// Parallax occlusion mapping. It has no vertex stage, so its inputs are given by their names.

struct Settings {
    eye: vec3f,
    depth: f32,
    to_sun: vec3f,
    repeat: f32,
}
@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var stones: texture_2d<f32>;
@group(0) @binding(2) var heights: texture_2d<f32>;
@group(0) @binding(3) var relief: texture_2d<f32>;
@group(0) @binding(4) var smoothly: sampler;

fn depth_at(uv: vec2f, dx: vec2f, dy: vec2f) -> f32 {
    return 1.0 - textureSampleGrad(heights, smoothly, uv, dx, dy).r;
}

fn displace(uv: ptr<function, vec2f>, view: vec3f, dx: vec2f, dy: vec2f) {
    let layers = mix(24.0, 8.0, abs(view.z));
    let stride = vec2f(view.x, -view.y) / max(view.z, 0.2) * settings.depth / layers;
    var level = 0.0;
    var above = 0.0;
    loop {
        let gap = depth_at(*uv, dx, dy) - level;
        if gap <= 0.0 {
            *uv += stride * gap / (gap - above - 1e-6);
            break;
        }
        above = gap;
        continuing {
            *uv -= stride;
            level += 1.0 / layers;
            break if level > 1.1;
        }
    }
}

@fragment
fn main(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
) -> @location(0) vec4f {
    let n = normalize(normal);
    let t = normalize(tangent.xyz);
    let to_tangent = transpose(mat3x3f(t, cross(n, t) * tangent.w, n));
    var at = uv * settings.repeat;
    let dx = dpdx(at);
    let dy = dpdy(at);
    displace(&at, to_tangent * normalize(settings.eye - position), dx, dy);

    let bump = normalize(textureSampleGrad(relief, smoothly, at, dx, dy).xyz * 2.0 - 1.0);
    let light = 0.15 + 1.5 * max(dot(bump, to_tangent * normalize(settings.to_sun)), 0.0);
    return vec4f(textureSampleGrad(stones, smoothly, at, dx, dy).rgb * light, 1.0);
}
