// Phong's model with maps, and the day and night of a planet.

override SHINY: bool;
override FADES_AT_NIGHT: bool;

struct SurfaceVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // uv, and then the length of a unit of u there, relative to the equator's.
    @location(2) uv: vec3f,
    @location(3) tangent: vec4f,
}

struct Point {
    position: vec3f,
    to_eye: vec3f,
    // About the geometric normal.
    frame: TmFrame,
    uv: Gradient,
}

@vertex
fn surface_vertex(vertex: Vertex, instance: Instance) -> SurfaceVaryings {
    var position = vertex.position;
    if HAS_HEIGHT_MAP {
        let uv = vertex.height_uv * material.map_scales[HEIGHT].xy;
        let height = textureSampleLevel(height_map, height_sampler, uv, material.height_level).x;
        position = tm_displace(position, vertex.normal, height, material.height_scale);
    }
    let placed = place(instance, position, vertex.normal);
    var varyings = SurfaceVaryings(placed.clip, placed.position, placed.normal, vec3f(vertex.uv, 0.0), vec4f());
    if SPHERICAL {
        varyings.uv.z = length(vertex.normal.xz);
    }
    if HAS_NORMAL_MAP || HAS_SHADOW_MAP {
        let along = mat3x3f(instance.world_x.xyz, instance.world_y.xyz, instance.world_z.xyz) * vertex.tangent.xyz;
        varyings.tangent = vec4f(tm_normalize(along), vertex.tangent.w * instance.normal_x.w);
    }
    return varyings;
}

fn surface_point(varyings: SurfaceVaryings) -> Point {
    let normal = tm_normalize(varyings.normal);
    let along_ground = vec2f(varyings.uv.z, 1.0);
    let uv = Gradient(varyings.uv.xy, dpdx(varyings.uv.xy) * along_ground, dpdy(varyings.uv.xy) * along_ground);
    let to_eye = tm_normalize(frame.eye - varyings.position);
    return Point(varyings.position, to_eye, tm_frame_from_tangent(normal, varyings.tangent), uv);
}

// The share of sunlight that reaches the ground.
fn sunlight_at(point: Point, day: f32) -> f32 {
    if !HAS_SHADOW_MAP {
        return day;
    }
    let offset = tm_to_tangent_space(point.frame, to_sun()).xy * material.shadow_offset * vec2f(1.0, -1.0);
    let uv = Gradient(point.uv.value + offset, point.uv.dx, point.uv.dy);
    let cloud = sample_map(shadow_map, shadow_sampler, SHADOW, uv).x;
    return day * (1.0 - cloud * material.shadow_strength);
}

// The light that is scattered, and the light that is reflected as highlights.
fn gather_light(point: Point, sunlight: f32) -> mat2x3f {
    var normal = point.frame.normal;
    if HAS_NORMAL_MAP {
        let texel = sample_map(normal_map, normal_sampler, NORMAL, point.uv);
        normal = tm_from_tangent_space(point.frame, tm_decode_normal(texel.xyz));
    }
    var scattered = vec3f();
    var reflected = vec3f();
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let light = frame.lights[index];
        var to_light = light.position.xyz;
        var strength = 1.0;
        if index == SUN {
            strength = sunlight;
        } else if light.position.w != 0.0 {
            let offset = to_light - point.position;
            to_light = tm_normalize(offset);
            strength = tm_attenuation(length(offset), light.radius);
        }
        let color = light.color * strength;
        scattered += color * tm_diffuse(normal, to_light);
        if SHINY {
            reflected += color * tm_specular(normal, to_light, point.to_eye, material.shininess);
        }
    }
    return mat2x3f(scattered, reflected);
}

@fragment
fn surface_fragment(varyings: SurfaceVaryings) -> @location(0) vec4f {
    let point = surface_point(varyings);
    var day = 1.0;
    if SUN < LIGHT_COUNT {
        day = tm_day_weight(point.frame.normal, to_sun(), material.twilight);
    }

    var alpha = material.opacity;
    if FADES_AT_NIGHT {
        alpha *= day;
    }
    if HAS_OPACITY_MAP {
        alpha *= sample_map(opacity_map, opacity_sampler, OPACITY, point.uv).x;
    }
    var base = material.color;
    if HAS_COLOR_MAP {
        base *= sample_map(color_map, color_sampler, COLOR, point.uv).xyz;
    }

    let light = gather_light(point, sunlight_at(point, day));
    var reflected = light[1];
    if HAS_SPECULAR_MAP {
        reflected *= sample_map(specular_map, specular_sampler, SPECULAR, point.uv).x;
    }
    var color = base * frame.ambient + base * light[0] + material.specular * reflected;

    if SUN < LIGHT_COUNT {
        if HAS_NIGHT_MAP {
            color += sample_map(night_map, night_sampler, NIGHT, point.uv).xyz * ((1.0 - day) * material.night_intensity);
        }
        let grazing = 1.0 - tm_diffuse(point.frame.normal, point.to_eye);
        let air = (grazing * grazing + 0.05) * tm_diffuse(point.frame.normal, to_sun());
        color += material.haze * air;
    }
    return vec4f(color, alpha);
}
