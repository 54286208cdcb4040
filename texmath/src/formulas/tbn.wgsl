struct TmFrame {
    tangent: vec3f,
    bitangent: vec3f,
    normal: vec3f,
}

// WGSL leaves normalize undefined at zero. Here the zero vector stays zero.
fn tm_normalize(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1.17549435e-38));
}

fn tm_sphere_tangent(u: f32) -> vec3f {
    let theta = (0.5 - u) * (2.0 * TM_PI);
    return vec3f(sin(theta), 0.0, -cos(theta));
}

fn tm_frame_from_tangent(normal: vec3f, tangent: vec4f) -> TmFrame {
    let across = tm_normalize(tangent.xyz - normal * dot(normal, tangent.xyz));
    return TmFrame(across, cross(normal, across) * tangent.w, normal);
}

fn tm_from_tangent_space(frame: TmFrame, v: vec3f) -> vec3f {
    return frame.tangent * v.x + frame.bitangent * v.y + frame.normal * v.z;
}

fn tm_to_tangent_space(frame: TmFrame, v: vec3f) -> vec3f {
    return vec3f(dot(frame.tangent, v), dot(frame.bitangent, v), dot(frame.normal, v));
}

fn tm_decode_normal(color: vec3f) -> vec3f {
    return tm_normalize(color + color - 1.0);
}

fn tm_encode_normal(normal: vec3f) -> vec3f {
    return (normal + 1.0) * 0.5;
}

fn tm_normal_from_heights(here: f32, right: f32, below: f32, spacing: vec2f) -> vec3f {
    return tm_normalize(vec3f((here - right) / spacing.x, (below - here) / spacing.y, 1.0));
}

fn tm_displace(position: vec3f, normal: vec3f, height: f32, scale: f32) -> vec3f {
    return position + normal * (height * scale);
}
