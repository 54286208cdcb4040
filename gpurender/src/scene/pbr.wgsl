// glTF's metallic-roughness material.

override UNLIT: bool;
override SPECULAR_GLOSSINESS: bool;

struct PbrVaryings {
    clip: vec4f,
    position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    color: vec4f,
    // The three uv sets.
    uv: vec2f,
    second_uv: vec2f,
    height_uv: vec2f,
}

fn pbr_vertex(vertex: Vertex, instance: Instance) -> PbrVaryings {
    let placed = place(instance, vertex.position, vertex.normal);
    let side = instance.normal_y.w;
    let tangent = tangent_in_world(instance, vertex.tangent) * side;
    return PbrVaryings(placed.clip, placed.position, placed.normal * side, tangent, vertex.color, vertex.uv, vertex.second_uv, vertex.height_uv);
}

// A missing map gives white.
fn pbr_texel(is_there: bool, map: texture_2d<f32>, filtering: sampler, slot: u32, varyings: PbrVaryings) -> vec4f {
    if !is_there {
        return vec4f(1.0);
    }
    let u = material.map_rows[2u * slot];
    let v = material.map_rows[2u * slot + 1u];
    let point = vec3f(select(select(varyings.uv, varyings.second_uv, u.w == 1.0), varyings.height_uv, u.w == 2.0), 1.0);
    return sample_map(map, filtering, slot, gradient(vec2f(dot(u.xyz, point), dot(v.xyz, point))));
}

// The light that is reflected toward the eye.
fn pbr_reflected(varyings: PbrVaryings, color: vec3f) -> vec3f {
    let packed = pbr_texel(HAS_ROUGHNESS_MAP, roughness_map, roughness_sampler, ROUGHNESS, varyings);
    let specular = pbr_texel(HAS_SPECULAR_MAP, specular_map, specular_sampler, SPECULAR, varyings);
    let occlusion = pbr_texel(HAS_OCCLUSION_MAP, occlusion_map, occlusion_sampler, OCCLUSION, varyings);
    let bump = pbr_texel(HAS_NORMAL_MAP, normal_map, normal_sampler, NORMAL, varyings).xyz;
    let position = varyings.position;
    var normal = tm_normalize(varyings.normal);
    name3(NAME_vertex_normal, normal);
    if HAS_NORMAL_MAP {
        let axes = tm_frame_from_tangent(normal, varyings.tangent);
        name_frame(axes);
        let scale = vec3f(vec2f(material.normal_scale), 1.0);
        normal = tm_normalize(tm_from_tangent_space(axes, (bump + bump - 1.0) * scale));
    }
    name3(NAME_normal, normal);
    let to_eye = tm_normalize(frame.eye - position);
    var base = color;
    var metallic = packed.z * material.metallic;
    var roughness = packed.y * material.roughness;
    if SPECULAR_GLOSSINESS {
        let converted = tm_pbr_from_specular(base, material.specular * specular.xyz);
        base = converted.xyz;
        metallic = converted.w;
        roughness = 1.0 - (1.0 - roughness) * specular.w;
    }
    name1(NAME_metallic, metallic);
    name1(NAME_roughness, roughness);
    let open = (occlusion.x - 1.0) * material.occlusion_strength + 1.0;
    var sum = tm_pbr_ambient(normal, to_eye, base, metallic, roughness, frame.ambient, frame.ground) * open;
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let light = arriving(index, position, 1.0);
        let chord = frame.lights[index].cone.w;
        if chord > 0.0 {
            sum += frame.lights[index].color * tm_pbr_disc(normal, light.xyz, to_eye, base, metallic, roughness, chord);
        } else {
            sum += frame.lights[index].color * light.w * tm_pbr_direct(normal, light.xyz, to_eye, base, metallic, roughness);
        }
    }
    name3(NAME_reflected_light, sum);
    return sum;
}

fn pbr_color(varyings: PbrVaryings) -> vec4f {
    name2(NAME_uv, varyings.uv);
    let color = pbr_texel(HAS_COLOR_MAP, color_map, color_sampler, COLOR, varyings);
    let opacity = pbr_texel(HAS_OPACITY_MAP, opacity_map, opacity_sampler, OPACITY, varyings);
    let emissive = pbr_texel(HAS_EMISSIVE_MAP, emissive_map, emissive_sampler, EMISSIVE, varyings);
    var base = vec4f(material.color, material.opacity) * color;
    if VERTEX_COLORS {
        base *= varyings.color;
    }
    name4(NAME_base_color, base);
    var reflected = base.xyz;
    if !UNLIT {
        reflected = pbr_reflected(varyings, base.xyz);
    }
    return vec4f(reflected + material.emissive * emissive.xyz, base.w * opacity.w);
}
