// Phong's model with maps, and the day and night of a planet.

// Whether the maps are equirectangular, on a sphere.
override SPHERICAL: bool;
override SHADING: u32;
override DERIVATIVE_FRAME: bool;
override VERTEX_COLORS: bool;
override SEPARATE_SPECULAR: bool;
override FADES_AT_NIGHT: bool;

struct SurfaceVaryings {
    clip: vec4f,
    position: vec3f,
    normal: vec3f,
    // uv, and then the length of a unit of u there, relative to the equator's.
    uv: vec3f,
    tangent: vec4f,
    second_uv: vec2f,
    color: vec4f,
    scattered: vec3f,
    reflected: vec3f,
}

struct Point {
    position: vec3f,
    to_eye: vec3f,
    // About the geometric normal.
    frame: TmFrame,
    uv: Gradient,
}

fn surface_vertex(vertex: Vertex, instance: Instance) -> SurfaceVaryings {
    var position = vertex.position;
    if HAS_HEIGHT_MAP {
        let uv = vertex.height_uv * material.map_scales[HEIGHT].xy;
        let height = textureSampleLevel(height_map, height_sampler, uv, material.height_level).x;
        position = tm_displace(position, vertex.normal, height, material.height_scale);
    }
    let placed = place(instance, position, vertex.normal);
    var varyings: SurfaceVaryings;
    varyings.clip = placed.clip;
    varyings.position = placed.position;
    varyings.normal = placed.normal;
    varyings.uv = vec3f(vertex.uv, length(vertex.normal.xz));
    varyings.tangent = tangent_in_world(instance, vertex.tangent);
    varyings.second_uv = vertex.second_uv;
    varyings.color = vertex.color;
    if SHADING != SHADING_PHONG {
        let at = select(placed.position, to_world(instance, vertex.centre).xyz, SHADING == SHADING_FLAT);
        let light = gather_light(Receiver(at, tm_normalize(frame.eye - at), placed.normal, TmFrame(), 1.0));
        varyings.scattered = light[0];
        varyings.reflected = light[1];
    }
    return varyings;
}

fn surface_point(varyings: SurfaceVaryings) -> Point {
    let position = varyings.position;
    let normal = tm_normalize(varyings.normal);
    var uv = gradient(varyings.uv.xy);
    var axes = tm_frame_from_tangent(normal, varyings.tangent);
    if DERIVATIVE_FRAME {
        axes = tm_frame_from_derivatives(normal, dpdx(position), dpdy(position), uv.dx, uv.dy);
    }
    if SPHERICAL {
        uv.dx.x *= varyings.uv.z;
        uv.dy.x *= varyings.uv.z;
    }
    return Point(position, tm_normalize(frame.eye - position), axes, uv);
}

// The share of sunlight that reaches the ground.
fn sunlight_at(point: Point, day: f32) -> f32 {
    if !HAS_SHADOW_MAP {
        return day;
    }
    let offset = tm_to_tangent_space(point.frame, toward_sun()).xy * material.shadow_offset * vec2f(1.0, -1.0);
    let uv = Gradient(point.uv.value + offset, point.uv.dx, point.uv.dy);
    let cloud = sample_map(shadow_map, shadow_sampler, SHADOW, uv).x;
    return day * tm_cloud_shadow(cloud, material.shadow_strength);
}

// The light that is scattered, and the light that is reflected as highlights.
fn surface_light(varyings: SurfaceVaryings, point: Point, day: f32) -> mat2x3f {
    if SHADING != SHADING_PHONG {
        name3(NAME_normal, point.frame.normal);
        return mat2x3f(varyings.scattered, varyings.reflected);
    }
    var receiver = Receiver(point.position, point.to_eye, point.frame.normal, point.frame, sunlight_at(point, day));
    if HAS_NORMAL_MAP {
        receiver.normal = tm_decode_normal(sample_map(normal_map, normal_sampler, NORMAL, point.uv).xyz);
        if !IN_TANGENT_SPACE {
            receiver.normal = tm_from_tangent_space(point.frame, receiver.normal);
        }
        // This frame's axes need not be perpendicular.
        if DERIVATIVE_FRAME {
            receiver.normal = tm_normalize(receiver.normal);
        }
    }
    name3(NAME_normal, select(receiver.normal, tm_from_tangent_space(point.frame, receiver.normal), IN_TANGENT_SPACE));
    return gather_light(receiver);
}

// The lights of the night side, and the haze of the day side.
fn surface_glow(point: Point, day: f32) -> vec3f {
    let grazing = 1.0 - tm_diffuse(point.frame.normal, point.to_eye);
    let air = (grazing * grazing + 0.05) * tm_diffuse(point.frame.normal, toward_sun());
    let haze = material.haze * air;
    if HAS_NIGHT_MAP {
        return haze + sample_map(night_map, night_sampler, NIGHT, point.uv).xyz * ((1.0 - day) * material.night_intensity);
    }
    return haze;
}

fn surface_color(varyings: SurfaceVaryings) -> vec4f {
    let point = surface_point(varyings);
    name2(NAME_uv, point.uv.value);
    name3(NAME_vertex_normal, point.frame.normal);
    name_frame(point.frame);
    if SHOW == SHOW_UV {
        return vec4f(point.uv.value, 0.0, 1.0);
    }
    if SHOW == SHOW_NORMALMAP {
        return sample_map(normal_map, normal_sampler, NORMAL, point.uv);
    }
    var day = 1.0;
    if SUN < LIGHT_COUNT {
        day = tm_day_weight(point.frame.normal, toward_sun(), material.twilight);
    }

    let gathered = surface_light(varyings, point, day);
    var scattered = gathered[0];
    var reflected = gathered[1];
    name3(NAME_diffuse_light, scattered);
    name3(NAME_specular_light, reflected);
    if HAS_LIGHT_MAP {
        scattered += sample_map(light_map, light_sampler, LIGHT, gradient(varyings.second_uv)).xyz;
    }
    if HAS_SPECULAR_MAP {
        reflected *= sample_map(specular_map, specular_sampler, SPECULAR, point.uv).x;
    }
    let highlight = vec4f(material.specular * reflected, 0.0);
    let light = frame.ambient * material.ambient + scattered * material.diffuse;
    var color = vec4f(material.color * light, material.opacity);
    if VERTEX_COLORS {
        color *= varyings.color;
    }
    if HAS_OPACITY_MAP {
        color.w *= sample_map(opacity_map, opacity_sampler, OPACITY, point.uv).x;
    }

    if !SEPARATE_SPECULAR {
        color += highlight;
    }
    if HAS_COLOR_MAP {
        color = combine(color, sample_map(color_map, color_sampler, COLOR, point.uv));
    }
    if SEPARATE_SPECULAR {
        color += highlight;
    }
    if SUN < LIGHT_COUNT {
        color += vec4f(surface_glow(point, day), 0.0);
        color.w = select(color.w, color.w * day, FADES_AT_NIGHT);
    }
    return color;
}
