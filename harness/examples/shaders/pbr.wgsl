// Cook-Torrance shading with a normal map, a buffer of lights and a reflected sky.

const PI = 3.14159265;
override EXPOSURE = 1.0;

struct Camera {
    clip_from_world: mat4x4f,
    eye: vec3f,
}

struct Object {
    world_from_object: mat4x4f,
    normal_from_object: mat3x3f,
    roughness: f32,
    metallic: f32,
}

struct Light {
    position: vec3f,
    power: f32,
    color: vec3f,
}

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage> lights: array<Light>;
@group(1) @binding(0) var<uniform> object: Object;
@group(1) @binding(1) var albedo_map: texture_2d<f32>;
@group(1) @binding(2) var normal_map: texture_2d<f32>;
@group(1) @binding(3) var sky: texture_cube<f32>;
@group(1) @binding(4) var trilinear: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
}

@vertex
fn vs_main(in: Vertex) -> Varyings {
    let world = object.world_from_object * vec4f(in.position, 1.0);
    var out: Varyings;
    out.clip = camera.clip_from_world * world;
    out.position = world.xyz;
    out.normal = object.normal_from_object * in.normal;
    out.tangent = vec4f((object.world_from_object * vec4f(in.tangent.xyz, 0.0)).xyz, in.tangent.w);
    out.uv = in.uv * vec2f(2.0, 1.0);
    return out;
}

fn distribution(n_dot_h: f32, alpha: f32) -> f32 {
    let d = n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (PI * d * d);
}

fn visibility(n_dot_v: f32, n_dot_l: f32, alpha: f32) -> f32 {
    let k = alpha / 2.0;
    return 0.25 / ((n_dot_v * (1.0 - k) + k) * (n_dot_l * (1.0 - k) + k));
}

fn fresnel(cosine: f32, f0: vec3f) -> vec3f {
    return f0 + (1.0 - f0) * pow(saturate(1.0 - cosine), 5.0);
}

fn aces(x: vec3f) -> vec3f {
    return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
}

@fragment
fn fs_main(in: Varyings) -> @location(0) vec4f {
    let albedo = textureSample(albedo_map, trilinear, in.uv).rgb;
    let bump = textureSample(normal_map, trilinear, in.uv).xyz * 2.0 - 1.0;
    let smooth_normal = normalize(in.normal);
    let tangent = tm_normalize(in.tangent.xyz);
    let n = normalize(mat3x3f(tangent, cross(smooth_normal, tangent) * in.tangent.w, smooth_normal) * bump);
    let v = normalize(camera.eye - in.position);
    let n_dot_v = max(dot(n, v), 1e-4);
    let alpha = object.roughness * object.roughness;
    let f0 = mix(vec3f(0.04), albedo, object.metallic);

    var color = vec3f(0.0);
    for (var i = 0u; i < arrayLength(&lights); i++) {
        let light = lights[i];
        let to_light = light.position - in.position;
        let l = normalize(to_light);
        let n_dot_l = dot(n, l);
        if n_dot_l <= 0.0 {
            continue;
        }
        let h = normalize(v + l);
        let f = fresnel(dot(h, v), f0);
        let specular = f * distribution(max(dot(n, h), 0.0), alpha) * visibility(n_dot_v, n_dot_l, alpha);
        let diffuse = (1.0 - f) * (1.0 - object.metallic) * albedo / PI;
        color += (diffuse + specular) * light.color * light.power * n_dot_l / dot(to_light, to_light);
    }
    let reflected = textureSampleLevel(sky, trilinear, reflect(-v, n), object.roughness * 6.0).rgb;
    color += reflected * fresnel(n_dot_v, f0) * 0.5 + albedo * 0.05;
    return vec4f(aces(color * EXPOSURE), 1.0);
}
