// Built-ins that WGSL leaves open on inputs which the formulas meet.

const TM_PI: f32 = 3.14159265358979;

// WGSL gives atan2 no bound on either axis.
fn tm_atan2(y: f32, x: f32) -> f32 {
    let on_x_axis = select(0.0, TM_PI, x < 0.0);
    let on_y_axis = select(0.5, -0.5, y < 0.0) * TM_PI;
    let angle = select(atan2(y, x), on_y_axis, abs(x) < 1.17549435e-38);
    return select(angle, on_x_axis, abs(y) < 1.17549435e-38);
}

// WGSL gives sin and cos no bound outside [-pi, pi].
fn tm_sin_cos(angle: f32) -> vec2f {
    let rest = clamp(angle - round(angle * (0.5 / TM_PI)) * (2.0 * TM_PI), -TM_PI, TM_PI);
    return vec2f(sin(rest), cos(rest));
}

// WGSL leaves normalize undefined at zero. Here the zero vector stays zero.
fn tm_normalize(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1.17549435e-38));
}
