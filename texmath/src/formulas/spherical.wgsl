fn tm_theta_to_u(theta: f32) -> f32 {
    return 0.5 - theta * (0.5 / TM_PI);
}

fn tm_u_to_theta(u: f32) -> f32 {
    return (0.5 - u) * (2.0 * TM_PI);
}

fn tm_direction_to_angles(direction: vec3f) -> vec2f {
    let theta = tm_atan2(direction.z, direction.x);
    return vec2f(theta, tm_atan2(length(direction.xz), direction.y));
}

fn tm_angles_to_direction(angles: vec2f) -> vec3f {
    let theta = tm_sin_cos(angles.x);
    let phi = tm_sin_cos(angles.y);
    return vec3f(phi.x * theta.y, phi.y, phi.x * theta.x);
}

fn tm_angles_to_uv(angles: vec2f) -> vec2f {
    return vec2f(tm_theta_to_u(angles.x), angles.y * (1.0 / TM_PI));
}

fn tm_uv_to_angles(uv: vec2f) -> vec2f {
    return vec2f(tm_u_to_theta(uv.x), uv.y * TM_PI);
}

fn tm_direction_to_uv(direction: vec3f) -> vec2f {
    return tm_angles_to_uv(tm_direction_to_angles(direction));
}

fn tm_uv_to_direction(uv: vec2f) -> vec3f {
    return tm_angles_to_direction(tm_uv_to_angles(uv));
}

fn tm_uv_gradient(direction: vec3f, step: vec3f) -> vec2f {
    let radius = length(direction.xz);
    let heading = select(vec2f(1.0, 0.0), direction.xz / radius, radius > 1e-18);
    let inverse_length = inverseSqrt(max(dot(direction, direction), 1.17549435e-38));

    let east = step.x * heading.y - step.z * heading.x;
    let outward = step.x * heading.x + step.z * heading.y;
    let south = (outward * direction.y - step.y * radius) * inverse_length;
    return vec2f(east * (0.5 / TM_PI), south * (1.0 / TM_PI)) * inverse_length;
}

fn tm_wrapped_gradient(step: vec2f) -> vec2f {
    return step - round(step);
}

fn tm_cylinder_to_uv(position: vec3f, height: f32) -> vec2f {
    let theta = tm_atan2(position.z, position.x);
    return vec2f(tm_theta_to_u(theta), 0.5 - position.y / height);
}

fn tm_uv_to_cylinder(uv: vec2f, radius: f32, height: f32) -> vec3f {
    let theta = tm_sin_cos(tm_u_to_theta(uv.x));
    return vec3f(radius * theta.y, (0.5 - uv.y) * height, radius * theta.x);
}
