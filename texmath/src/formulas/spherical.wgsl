const TM_PI: f32 = 3.14159265358979;

// WGSL gives atan2 no bound on either axis.
fn tm_atan2(y: f32, x: f32) -> f32 {
    let on_x_axis = select(0.0, TM_PI, x < 0.0);
    let on_y_axis = select(0.5, -0.5, y < 0.0) * TM_PI;
    let angle = select(atan2(y, x), on_y_axis, abs(x) < 1.17549435e-38);
    return select(angle, on_x_axis, abs(y) < 1.17549435e-38);
}

fn tm_direction_to_uv(direction: vec3f) -> vec2f {
    let theta = tm_atan2(direction.z, direction.x);
    let phi = tm_atan2(length(direction.xz), direction.y);
    return vec2f(0.5 - theta * (0.5 / TM_PI), phi * (1.0 / TM_PI));
}

fn tm_uv_to_direction(uv: vec2f) -> vec3f {
    let theta = (0.5 - uv.x) * (2.0 * TM_PI);
    let phi = uv.y * TM_PI;
    return vec3f(sin(phi) * cos(theta), cos(phi), sin(phi) * sin(theta));
}

fn tm_uv_gradient(direction: vec3f, step: vec3f) -> vec2f {
    let radius = length(direction.xz);
    let heading = select(vec2f(1.0, 0.0), direction.xz / radius, radius > 0.0);
    let inverse_length = inverseSqrt(max(dot(direction, direction), 1.17549435e-38));

    let east = step.x * heading.y - step.z * heading.x;
    let outward = step.x * heading.x + step.z * heading.y;
    let south = (outward * direction.y - step.y * radius) * inverse_length;
    return vec2f(east * (0.5 / TM_PI), south * (1.0 / TM_PI)) * inverse_length;
}
