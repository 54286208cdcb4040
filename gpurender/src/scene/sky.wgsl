// The sky, looked up from each pixel's view direction.

struct SkyVaryings {
    clip: vec4f,
    ray: vec3f,
}

fn sky_vertex(vertex: Vertex, instance: Instance) -> SkyVaryings {
    let device = vec3f(vertex.position.xy, 1.0);
    return SkyVaryings(vec4f(device, 1.0), frame.ray_from_device * device);
}

fn sky_color(varyings: SkyVaryings) -> vec4f {
    let ray = varyings.ray;
    name3(NAME_ray, ray);
    var color = vec4f();
    if HAS_COLOR_MAP {
        let outside = tm_direction_to_uv(ray);
        let value = vec2f(1.0 - outside.x, outside.y);
        let uv = Gradient(value, tm_uv_gradient(ray, dpdx(ray)), tm_uv_gradient(ray, dpdy(ray)));
        name2(NAME_uv, uv.value);
        color = sample_map(color_map, color_sampler, COLOR, uv);
    }
    if HAS_SKY_MAP {
        let at = into_cube(ray);
        color = textureSample(sky_map, sky_sampler, at);
        name_sample(at, dpdx(at), dpdy(at), color);
    }
    return vec4f(color.xyz * material.intensity, 1.0);
}
