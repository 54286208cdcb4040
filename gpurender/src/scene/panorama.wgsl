// The sky, looked up from each pixel's view direction.

struct PanoramaVaryings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn panorama_vertex(@location(0) position: vec3f) -> PanoramaVaryings {
    let device = vec3f(position.xy, 1.0);
    return PanoramaVaryings(vec4f(device, 1.0), frame.ray_from_device * device);
}

@fragment
fn panorama_fragment(varyings: PanoramaVaryings) -> @location(0) vec4f {
    let ray = varyings.ray;
    let outside = tm_direction_to_uv(ray);
    let value = vec2f(1.0 - outside.x, outside.y);
    let uv = Gradient(value, tm_uv_gradient(ray, dpdx(ray)), tm_uv_gradient(ray, dpdy(ray)));
    return vec4f(sample_map(color_map, color_sampler, COLOR, uv).xyz * material.intensity, 1.0);
}
