fn tm_quat_from_axis_angle(axis: vec3f, angle: f32) -> vec4f {
    return vec4f(axis * sin(angle * 0.5), cos(angle * 0.5));
}

fn tm_quat_mul(a: vec4f, b: vec4f) -> vec4f {
    let xyz = b.xyz * a.w + a.xyz * b.w + cross(a.xyz, b.xyz);
    return vec4f(xyz, a.w * b.w - dot(a.xyz, b.xyz));
}

fn tm_quat_rotate(q: vec4f, v: vec3f) -> vec3f {
    let c = cross(q.xyz, v);
    return v + (c + c) * q.w + cross(q.xyz, c + c);
}
