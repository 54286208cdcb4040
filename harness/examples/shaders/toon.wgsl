// Bands of light, hatching in the shade, and an ink line at the silhouette.

struct Transforms {
    model: mat4x4f,
    view: mat4x4f,
    projection: mat4x4f,
}
@group(0) @binding(0) var<uniform> transforms: Transforms;
@group(0) @binding(1) var<uniform> paint: vec3f;

struct Output {
    @builtin(position) pixel: vec4f,
    @location(0) normal: vec3f,
    @location(1) to_eye: vec3f,
}

@vertex
fn vs(@location(0) pos: vec3f, @location(1) normal: vec3f) -> Output {
    let to_view = transforms.view * transforms.model;
    let seen = to_view * vec4f(pos, 1.0);
    return Output(transforms.projection * seen, (to_view * vec4f(normal, 0.0)).xyz, -seen.xyz);
}

@fragment
fn fs(in: Output, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let n = normalize(select(-in.normal, in.normal, is_front));
    let v = normalize(in.to_eye);
    let l = normalize(vec3f(0.5, 0.7, 0.5));
    var color: vec3f;
    switch u32(max(dot(n, l), 0.0) * 3.0 + 0.7) {
        case 0u: {
            let is_stroke = (u32(in.pixel.x) + u32(in.pixel.y)) % 6u < 2u;
            color = paint * select(0.25, 0.1, is_stroke);
        }
        case 1u: {
            color = paint * 0.5;
        }
        case 2u, 3u: {
            color = paint;
        }
        default: {
            color = vec3f(1.0);
        }
    }
    color += step(0.985, dot(reflect(-l, n), v)) * 0.6;
    let facing = abs(dot(n, v));
    let blur = fwidth(facing) + 1e-4;
    return vec4f(color * smoothstep(0.25 - blur, 0.25 + blur, facing), 1.0);
}
