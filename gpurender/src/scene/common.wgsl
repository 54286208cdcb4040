// What the materials share. Each has a Rust twin in cpuraster.

override LIGHT_COUNT: u32;
// The index of the material's sun among the lights; past the last if it has none.
override SUN: u32;
// Whether the maps are equirectangular, on a sphere.
override SPHERICAL: bool;

struct Light {
    position: vec4f,
    color: vec3f,
    radius: f32,
}

struct Frame {
    clip_from_world: mat4x4f,
    ray_from_device: mat3x3f,
    eye: vec3f,
    ambient: vec3f,
    lights: array<Light, MAX_LIGHTS>,
}

struct Material {
    color: vec3f,
    opacity: f32,
    specular: vec3f,
    shininess: f32,
    haze: vec3f,
    twilight: f32,
    shadow_offset: vec2f,
    shadow_strength: f32,
    night_intensity: f32,
    height_scale: f32,
    height_level: f32,
    thickness: f32,
    intensity: f32,
    // In x and y, by slot.
    map_scales: array<vec4f, MAP_COUNT>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var<uniform> material: Material;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) height_uv: vec2f,
}

struct Instance {
    @location(5) world_x: vec4f,
    @location(6) world_y: vec4f,
    @location(7) world_z: vec4f,
    @location(8) world_w: vec4f,
    @location(9) normal_x: vec4f,
    @location(10) normal_y: vec4f,
    @location(11) normal_z: vec4f,
}

struct Placed {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

fn place(instance: Instance, position: vec3f, normal: vec3f) -> Placed {
    let world = mat4x4f(instance.world_x, instance.world_y, instance.world_z, instance.world_w) * vec4f(position, 1.0);
    let turned = mat3x3f(instance.normal_x.xyz, instance.normal_y.xyz, instance.normal_z.xyz) * normal;
    return Placed(frame.clip_from_world * world, world.xyz, tm_normalize(turned));
}

fn to_sun() -> vec3f {
    return frame.lights[min(SUN, MAX_LIGHTS - 1u)].position.xyz;
}

struct Gradient {
    value: vec2f,
    dx: vec2f,
    dy: vec2f,
}

// Every map of the fragment stage is read here.
fn sample_map(map: texture_2d<f32>, filtering: sampler, slot: u32, uv: Gradient) -> vec4f {
    let scale = material.map_scales[slot].xy;
    let at = uv.value * scale;
    if SPHERICAL {
        return textureSampleGrad(map, filtering, at, uv.dx * scale, uv.dy * scale);
    }
    return textureSample(map, filtering, at);
}
