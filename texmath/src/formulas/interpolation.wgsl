fn tm_barycentrics(a: vec2f, b: vec2f, c: vec2f, point: vec2f) -> vec3f {
    let to_b = b - a;
    let to_c = c - a;
    let to_point = point - a;
    let area = to_b.x * to_c.y - to_b.y * to_c.x;
    let weight_b = (to_point.x * to_c.y - to_point.y * to_c.x) / area;
    let weight_c = (to_b.x * to_point.y - to_b.y * to_point.x) / area;
    let weights = vec3f(1.0 - (weight_b + weight_c), weight_b, weight_c);
    return select(vec3f(1.0, 0.0, 0.0), weights, abs(area) >= 1.17549435e-38);
}

fn tm_perspective_weights(weights: vec3f, w: vec3f) -> vec3f {
    let scaled = weights / w;
    let sum = scaled.x + scaled.y + scaled.z;
    return select(weights, scaled / sum, abs(sum) >= 1.17549435e-38);
}

fn tm_project(matrix: mat4x4f, point: vec3f) -> vec4f {
    return matrix * vec4f(point, 1.0);
}

fn tm_perspective_divide(clip: vec4f) -> vec4f {
    return vec4f(clip.xyz, 1.0) / clip.w;
}

fn tm_to_framebuffer(ndc: vec3f, origin: vec3f, extent: vec3f) -> vec3f {
    return origin + vec3f((ndc.x + 1.0) * 0.5, (1.0 - ndc.y) * 0.5, ndc.z) * extent;
}
