const TM_DIELECTRIC_F0: f32 = 0.04;

fn tm_ggx_distribution(normal: vec3f, half: vec3f, alpha: f32) -> f32 {
    let cosine = dot(normal, half);
    let across = cross(normal, half);
    let spread = dot(across, across) + cosine * cosine * (alpha * alpha);
    let ratio = alpha / max(spread, 1e-12);
    return select(0.0, ratio * ratio * (1.0 / TM_PI), cosine > 0.0);
}

fn tm_smith_visibility(cosine: f32, alpha: f32) -> f32 {
    let squared = alpha * alpha;
    return 1.0 / (abs(cosine) + sqrt(squared + (1.0 - squared) * (cosine * cosine)));
}

fn tm_schlick_weight(cosine: f32) -> f32 {
    let grazing = 1.0 - abs(cosine);
    let squared = grazing * grazing;
    return squared * squared * grazing;
}

fn tm_pbr_direct(normal: vec3f, to_light: vec3f, to_eye: vec3f, base: vec3f, metallic: f32, roughness: f32) -> vec3f {
    let floored = max(roughness, 0.045);
    let alpha = floored * floored;
    let half = tm_normalize(to_light + to_eye);
    let facing = max(dot(normal, to_light), 0.0);
    let visibility = tm_smith_visibility(facing, alpha) * tm_smith_visibility(dot(normal, to_eye), alpha);
    let specular = vec3f(tm_ggx_distribution(normal, half, alpha) * visibility * TM_PI);
    let weight = tm_schlick_weight(dot(to_eye, half));
    let dielectric = mix(base, specular, weight * (1.0 - TM_DIELECTRIC_F0) + TM_DIELECTRIC_F0);
    let metal = specular * mix(base, vec3f(1.0), weight);
    return mix(dielectric, metal, metallic) * facing;
}

fn tm_pbr_ambient(normal: vec3f, to_eye: vec3f, base: vec3f, metallic: f32, roughness: f32, sky: vec3f, ground: vec3f) -> vec3f {
    let alpha = roughness * roughness;
    let height = mix(reflect(-to_eye, normal).y, normal.y, alpha);
    let blur = alpha * 2.0 + 0.1;
    let mirrored = mix(ground, sky, height * (blur + 1.0) / (abs(height) + blur) * 0.5 + 0.5);
    let scattered = base * mix(ground, sky, normal.y * 0.5 + 0.5);
    let weight = tm_schlick_weight(dot(normal, to_eye));
    let gloss = 1.0 - roughness;
    let least = TM_DIELECTRIC_F0;
    let dielectric = mix(scattered, mirrored, mix(least, max(gloss, least), weight));
    let metal = mirrored * mix(base, max(vec3f(gloss), base), weight);
    return mix(dielectric, metal, metallic);
}

fn tm_range_window(distance: f32, inverse_range: f32) -> f32 {
    let share = distance * inverse_range;
    let squared = share * share;
    return max(1.0 - squared * squared, 0.0);
}
