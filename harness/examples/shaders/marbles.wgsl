// Glass marbles traced inside instanced cubes. They discard what they miss, and write their own depth.

struct View {
    clip_from_world: mat4x4f,
    eye: vec4f,
}
@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var sky: texture_cube<f32>;
@group(0) @binding(2) var veins: texture_3d<f32>;
@group(0) @binding(3) var filtered: sampler;

struct Hull {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) @interpolate(flat, either) ball: vec4f,
    @location(2) @interpolate(flat, either) number: u32,
}

struct Surface {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn hull(
    @builtin(instance_index) number: u32,
    @location(0) position: vec3f,
    @location(1) world_x: vec4f,
    @location(2) world_w: vec4f,
) -> Hull {
    let size = length(world_x.xyz);
    let world = world_w.xyz + position * size;
    return Hull(view.clip_from_world * vec4f(world, 1.0), world, vec4f(world_w.xyz, size / 2.0), number);
}

@fragment
fn trace(in: Hull) -> Surface {
    let ray = normalize(in.world - view.eye.xyz);
    let offset = view.eye.xyz - in.ball.xyz;
    let b = dot(offset, ray);
    let reach = b * b - dot(offset, offset) + in.ball.w * in.ball.w;
    if reach < 0.0 {
        discard;
    }
    let point = view.eye.xyz - ray * (b + sqrt(reach));
    let normal = normalize(point - in.ball.xyz);
    let inward = refract(ray, normal, 1.0 / 1.5);

    let hue = 0.55 + 0.45 * cos(f32(in.number) * 1.7 + vec3f(0.0, 2.1, 4.2));
    let vein = textureSampleLevel(veins, filtered, (normal + inward) * 0.3 + f32(in.number) * 0.17, 0.0).r;
    let through = textureSampleLevel(sky, filtered, inward, 1.0).rgb * mix(vec3f(0.1), hue * 1.6, vein);
    let mirrored = textureSampleLevel(sky, filtered, reflect(ray, normal), 0.0).rgb;
    let fresnel = 0.05 + 0.95 * pow(saturate(1.0 + dot(ray, normal)), 4.0);
    let clip = view.clip_from_world * vec4f(point, 1.0);
    return Surface(vec4f(mix(through, mirrored, fresnel), 1.0), clip.z / clip.w);
}
