struct TmFrame {
    tangent: vec3f,
    bitangent: vec3f,
    normal: vec3f,
}

fn tm_sphere_tangent(u: f32) -> vec3f {
    let theta = tm_sin_cos(tm_u_to_theta(u));
    return vec3f(theta.x, 0.0, -theta.y);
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

fn tm_decode_normal_xy(color: vec2f) -> vec3f {
    return tm_normal_from_xy(color + color - 1.0);
}

fn tm_normal_from_xy(xy: vec2f) -> vec3f {
    return tm_normalize(vec3f(xy, sqrt(max(1.0 - dot(xy, xy), 0.0))));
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

fn tm_ground_normal(here: f32, along_x: f32, along_z: f32, strength: f32) -> vec3f {
    return tm_normalize(vec3f((here - along_x) * strength, 1.0, (here - along_z) * strength));
}

fn tm_flip_green(color: vec3f) -> vec3f {
    return vec3f(color.x, 1.0 - color.y, color.z);
}

fn tm_perpendicular(v: vec3f) -> vec3f {
    let about_z = vec3f(-v.y, v.x, 0.0);
    let about_x = vec3f(0.0, -v.z, v.y);
    return tm_normalize(select(about_x, about_z, abs(v.x) > abs(v.z)));
}

fn tm_frame_from_derivatives(
    normal: vec3f,
    position_dx: vec3f,
    position_dy: vec3f,
    uv_dx: vec2f,
    uv_dy: vec2f,
) -> TmFrame {
    let across_y = cross(position_dy, normal);
    let across_x = cross(normal, position_dx);
    let along_u = across_y * uv_dx.x + across_x * uv_dy.x;
    let along_v = across_y * uv_dx.y + across_x * uv_dy.y;
    let exists = min(dot(along_u, along_u), dot(along_v, along_v)) >= 1.17549435e-38;
    let determinant = dot(position_dx, across_y);
    let facing = select(0.0, sign(determinant), exists);
    return TmFrame(tm_normalize(along_u) * facing, tm_normalize(along_v) * -facing, normal);
}

fn tm_transform_normal(model: mat3x3f, normal: vec3f) -> vec3f {
    let x = model[0];
    let y = model[1];
    let z = model[2];
    let scaled = cross(y, z) * normal.x + cross(z, x) * normal.y + cross(x, y) * normal.z;
    return tm_normalize(scaled) * tm_handedness(model);
}

fn tm_transform_tangent(model: mat3x3f, tangent: vec4f) -> vec4f {
    return vec4f(tm_normalize(model * tangent.xyz), tangent.w * tm_handedness(model));
}

// WGSL gives determinant no bound.
fn tm_handedness(model: mat3x3f) -> f32 {
    return select(1.0, -1.0, dot(model[0], cross(model[1], model[2])) < 0.0);
}
