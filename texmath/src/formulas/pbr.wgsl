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
    let irradiance = mix(ground, sky, normal.y * 0.5 + 0.5);
    return tm_pbr_environment(dot(normal, to_eye), base, metallic, roughness, mirrored, irradiance);
}

fn tm_pbr_disc(normal: vec3f, to_light: vec3f, to_eye: vec3f, base: vec3f, metallic: f32, roughness: f32, chord: f32) -> vec3f {
    let alpha = roughness * roughness;
    let blur = alpha * 2.0 + 0.05;
    let outside = max(length(reflect(-to_eye, normal) - to_light) - chord, 0.0) / blur;
    let falloff = 1.0 / (outside * outside + 1.0);
    let area = chord * (chord + blur * (TM_PI / 2.0)) + blur * blur;
    let facing = max(dot(normal, to_light), 0.0);
    let mirrored = vec3f(mix(falloff * falloff / area, facing, alpha));
    return tm_pbr_environment(dot(normal, to_eye), base, metallic, roughness, mirrored, vec3f(facing));
}

fn tm_pbr_environment(cosine: f32, base: vec3f, metallic: f32, roughness: f32, mirrored: vec3f, irradiance: vec3f) -> vec3f {
    let scattered = base * irradiance;
    let weight = tm_schlick_weight(cosine);
    let gloss = 1.0 - roughness;
    let least = TM_DIELECTRIC_F0;
    let dielectric = mix(scattered, mirrored, mix(least, max(gloss, least), weight));
    let metal = mirrored * mix(base, max(vec3f(gloss), base), weight);
    return mix(dielectric, metal, metallic);
}

fn tm_pbr_from_specular(diffuse: vec3f, given: vec3f) -> vec4f {
    let least = TM_DIELECTRIC_F0;
    let luma = vec3f(0.299, 0.587, 0.114);
    let specular = max(given, vec3f(least));
    let strength = max(max(specular.x, specular.y), specular.z);
    let scattered = diffuse * ((1.0 - strength) / (1.0 - TM_DIELECTRIC_F0));
    let excess = max(sqrt(dot(luma, specular * specular)) - least, 0.0);
    let b = sqrt(dot(luma, scattered * scattered)) + excess - least;
    let root = sqrt(b * b + excess * (4.0 * TM_DIELECTRIC_F0));
    let metallic = saturate((root - b) * (0.5 / TM_DIELECTRIC_F0));
    let mirrored = specular - least * (1.0 - metallic);
    return vec4f(saturate(scattered * (metallic + 1.0) + mirrored * metallic), metallic);
}

fn tm_range_window(distance: f32, inverse_range: f32) -> f32 {
    let share = distance * inverse_range;
    let squared = share * share;
    return max(1.0 - squared * squared, 0.0);
}
