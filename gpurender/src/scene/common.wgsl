// What the materials share. Each has a Rust twin in cpuraster.
//
// A material is two functions, `NAME_vertex` and `NAME_color`. interface.rs wraps them in entry
// points that carry only the attributes and varyings in use; the others are zero.
//
// In the fragment stage, `name1` to `name4` and `name_sample` mark the values of a pixel's history.
// They do nothing, except in a trace.

// Whether maps are read with the gradients that are given, and not with those of uv itself.
override OWN_GRADIENTS: bool;
override COMBINE: u32;
override ALPHA_ONLY: bool;
override SHOW: u32;
override HAS_CUTOFF: bool;
override ROUNDS_DEPTH: bool;
override BLENDS: bool;

struct Light {
    position: vec4f,
    color: vec3f,
    radius: f32,
    axis: vec4f,
    cone: vec4f,
}

struct Frame {
    clip_from_world: mat4x4f,
    ray_from_device: mat3x3f,
    eye: vec3f,
    ambient: vec3f,
    ground: vec3f,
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
    ambient: f32,
    diffuse: f32,
    alpha_cutoff: f32,
    depth_steps: f32,
    strength: f32,
    calm_distance: f32,
    reflectance: f32,
    phase: f32,
    // By slot: the scale in x and y, and the width of a texel in z.
    map_scales: array<vec4f, MAP_COUNT>,
    // In x.
    cell_side: vec4f,
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    // By slot: the two rows of its uv transform. The first one's w is the uv set.
    map_rows: array<vec4f, 2u * MAP_COUNT>,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var<uniform> material: Material;

struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
    height_uv: vec2f,
    second_uv: vec2f,
    color: vec4f,
    centre: vec3f,
}

struct Instance {
    @location(8) world_x: vec4f,
    @location(9) world_y: vec4f,
    @location(10) world_z: vec4f,
    @location(11) world_w: vec4f,
    @location(12) normal_x: vec4f,
    @location(13) normal_y: vec4f,
    @location(14) normal_z: vec4f,
}

struct Placed {
    clip: vec4f,
    position: vec3f,
    normal: vec3f,
}

fn to_world(instance: Instance, position: vec3f) -> vec4f {
    return mat4x4f(instance.world_x, instance.world_y, instance.world_z, instance.world_w) * vec4f(position, 1.0);
}

fn place(instance: Instance, position: vec3f, normal: vec3f) -> Placed {
    let world = to_world(instance, position);
    let turned = mat3x3f(instance.normal_x.xyz, instance.normal_y.xyz, instance.normal_z.xyz) * normal;
    return Placed(frame.clip_from_world * world, world.xyz, tm_normalize(turned));
}

fn tangent_in_world(instance: Instance, tangent: vec4f) -> vec4f {
    let along = mat3x3f(instance.world_x.xyz, instance.world_y.xyz, instance.world_z.xyz) * tangent.xyz;
    return vec4f(tm_normalize(along), tangent.w * instance.normal_x.w);
}

fn toward_sun() -> vec3f {
    return frame.lights[min(SUN, MAX_LIGHTS - 1u)].position.xyz;
}

// The direction in a cube map that is seen along `ray`. From inside, a cube map is mirrored in z.
fn into_cube(ray: vec3f) -> vec3f {
    return vec3f(ray.xy, -ray.z);
}

fn name_frame(axes: TmFrame) {
    name3(NAME_tangent, axes.tangent);
    name3(NAME_bitangent, axes.bitangent);
}

struct Gradient {
    value: vec2f,
    dx: vec2f,
    dy: vec2f,
}

fn gradient(uv: vec2f) -> Gradient {
    return Gradient(uv, dpdx(uv), dpdy(uv));
}

// Every 1D and 2D map of the fragment stage is read here. A 1D map is one row, whose scale in v is 0.
fn sample_map(map: texture_2d<f32>, filtering: sampler, slot: u32, uv: Gradient) -> vec4f {
    let scale = material.map_scales[slot].xy;
    let at = uv.value * scale;
    let dx = uv.dx * scale;
    let dy = uv.dy * scale;
    var texel: vec4f;
    if OWN_GRADIENTS {
        texel = textureSampleGrad(map, filtering, at, dx, dy);
    } else {
        texel = textureSample(map, filtering, at);
    }
    name_sample(vec3f(at, 0.0), vec3f(dx, 0.0), vec3f(dy, 0.0), texel);
    return texel;
}

// Puts a texel of the colour map on a colour. An alpha-only texture changes only the alpha.
fn combine(color: vec4f, texel: vec4f) -> vec4f {
    var combined = texel;
    if COMBINE == COMBINE_MODULATE {
        combined = tm_modulate(color, texel);
    } else if COMBINE == COMBINE_DECAL {
        combined = tm_decal(color, texel);
    } else if COMBINE == COMBINE_COMPOSITE {
        combined = tm_composite(color, texel);
    }
    return select(combined, vec4f(color.xyz, combined.w), ALPHA_ONLY);
}

struct Finished {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// The end of a fragment stage: the material's `raster`, and what it shows.
fn finish(at: vec4f, shaded: vec4f) -> Finished {
    var color = shaded;
    if HAS_CUTOFF && color.w < material.alpha_cutoff {
        discard;
    }
    var depth = at.z;
    if ROUNDS_DEPTH {
        depth = min(floor(depth * material.depth_steps), material.depth_steps - 1.0) / material.depth_steps;
    }
    if SHOW != SHOW_COLOR {
        let codes = select(color.xyz, vec3f(depth), SHOW == SHOW_DEPTH);
        color = vec4f(tm_srgb_to_linear(codes.x), tm_srgb_to_linear(codes.y), tm_srgb_to_linear(codes.z), color.w);
    }
    if !BLENDS {
        color.w = 1.0;
    }
    return Finished(color, depth);
}
