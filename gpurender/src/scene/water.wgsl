// A mirror of the sky, with ripples from a volume of noise.

struct WaterVaryings {
    clip: vec4f,
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
}

fn water_vertex(vertex: Vertex, instance: Instance) -> WaterVaryings {
    let placed = place(instance, vertex.position, vertex.normal);
    return WaterVaryings(placed.clip, placed.position, placed.normal, tangent_in_world(instance, vertex.tangent), vertex.uv);
}

fn height(at: vec3f, texel: vec4f) -> f32 {
    name_sample(at, vec3f(), vec3f(), texel);
    return texel.x;
}

// The normal in tangent space, by forward differences of one texel along u and v.
// Only level 0 is read. SwiftShader's texel offsets are wrong in any other.
fn ripple(uv: vec2f, distance: f32) -> vec3f {
    var heights = vec3f();
    if HAS_NOISE_MAP {
        let at = vec3f(uv * material.map_scales[NOISE].xy, material.phase);
        heights.x = height(at, textureSampleLevel(noise_map, noise_sampler, at, 0.0, vec3i(0, 0, 0)));
        heights.y = height(at, textureSampleLevel(noise_map, noise_sampler, at, 0.0, vec3i(1, 0, 0)));
        heights.z = height(at, textureSampleLevel(noise_map, noise_sampler, at, 0.0, vec3i(0, 1, 0)));
    }
    let strength = material.strength / (distance / material.calm_distance + 1.0);
    let normal = tm_ground_normal(heights.x, heights.y, heights.z, strength);
    return vec3f(normal.x, -normal.z, normal.y);
}

fn water_color(varyings: WaterVaryings) -> vec4f {
    name2(NAME_uv, varyings.uv);
    if SHOW == SHOW_UV {
        return vec4f(varyings.uv, 0.0, 1.0);
    }
    let axes = tm_frame_from_tangent(tm_normalize(varyings.normal), varyings.tangent);
    name3(NAME_vertex_normal, axes.normal);
    name_frame(axes);
    let to_eye = tm_normalize(frame.eye - varyings.position);
    let normal = tm_from_tangent_space(axes, ripple(varyings.uv, length(frame.eye - varyings.position)));
    name3(NAME_normal, normal);
    let ray = into_cube(reflect(-to_eye, normal));
    let sky = textureSampleLevel(sky_map, sky_sampler, ray, 0.0);
    name_sample(ray, vec3f(), vec3f(), sky);
    let grazing = 1.0 - tm_diffuse(normal, to_eye);
    let fresnel = mix(material.reflectance, 1.0, grazing * grazing * grazing * grazing * grazing);
    return vec4f(mix(material.color, sky.xyz, fresnel), 1.0);
}
