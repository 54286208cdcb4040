fn tm_diffuse(normal: vec3f, to_light: vec3f) -> f32 {
    return max(dot(normal, to_light), 0.0);
}

fn tm_specular(normal: vec3f, to_light: vec3f, to_eye: vec3f, shininess: f32) -> f32 {
    let alignment = -dot(reflect(to_light, normal), to_eye);
    // pow is undefined for a negative base, and passes through infinity at 0.
    let highlight = pow(max(alignment, 1.17549435e-38), shininess);
    return select(0.0, highlight, alignment > 0.0 && dot(normal, to_light) > 0.0);
}

fn tm_attenuation(distance: f32, radius: f32) -> f32 {
    let squared = radius * radius;
    return squared / max(squared + distance * distance, 1.17549435e-38);
}

fn tm_day_weight(geometric_normal: vec3f, to_sun: vec3f, twilight: f32) -> f32 {
    return smoothstep(0.0, 1.0, dot(geometric_normal, to_sun) / twilight);
}

fn tm_spot_falloff(to_light: vec3f, axis: vec3f, cos_inner: f32, cos_outer: f32) -> f32 {
    let penumbra = max(cos_inner - cos_outer, 1e-9);
    return smoothstep(0.0, 1.0, (-dot(to_light, axis) - cos_outer) / penumbra);
}

fn tm_cloud_shadow(cloud: f32, strength: f32) -> f32 {
    return 1.0 - cloud * strength;
}

fn tm_day_night(night: vec3f, day: vec3f, cloud: f32, weight: f32) -> vec3f {
    return mix(mix(night, day, weight), vec3f(1.0), cloud * weight);
}
