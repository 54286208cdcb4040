fn tm_quat_from_axis_angle(axis: vec3f, angle: f32) -> vec4f {
    let sin_cos = tm_sin_cos(angle * 0.5);
    return vec4f(axis * sin_cos.x, sin_cos.y);
}

fn tm_quat_mul(a: vec4f, b: vec4f) -> vec4f {
    let first = a.xyzx * b.wwwx;
    let second = a.yzxy * b.zxyy;
    let third = a.zxyz * b.yzxz;
    return b * a.w - third + (first + second) * vec4f(1.0, 1.0, 1.0, -1.0);
}

fn tm_quat_rotate(q: vec4f, v: vec3f) -> vec3f {
    let c = cross(q.xyz, v);
    return v + (c + c) * q.w + cross(q.xyz, c + c);
}

fn tm_quat_conjugate(q: vec4f) -> vec4f {
    return vec4f(-q.xyz, q.w);
}

fn tm_quat_inverse(q: vec4f) -> vec4f {
    return tm_quat_conjugate(q) * (1.0 / max(dot(q, q), 1.17549435e-38));
}

fn tm_quat_normalize(q: vec4f) -> vec4f {
    let squared = dot(q, q);
    return select(vec4f(0.0, 0.0, 0.0, 1.0), q / sqrt(squared), squared >= 1.17549435e-38);
}

fn tm_quat_to_axis_angle(q: vec4f) -> vec4f {
    let squared = dot(q.xyz, q.xyz);
    let sine = sqrt(squared);
    let axis = select(vec3f(1.0, 0.0, 0.0), q.xyz / sine, squared >= 1.17549435e-38);
    return vec4f(axis, tm_atan2(sine, q.w) * 2.0);
}

fn tm_quat_nearest(reference: vec4f, q: vec4f) -> vec4f {
    return q * select(1.0, -1.0, dot(reference, q) < 0.0);
}

fn tm_quat_nlerp(a: vec4f, b: vec4f, t: f32) -> vec4f {
    let nearest = select(b * t, -(b * t), dot(a, b) < 0.0);
    return tm_quat_normalize(a * (1.0 - t) + nearest);
}

fn tm_quat_slerp(a: vec4f, b: vec4f, t: f32) -> vec4f {
    let chord = tm_quat_nearest(a, b) - a;
    let versine = clamp(dot(chord, chord) * 0.5, 1e-30, 1.0);
    let high = 0.0010782803 + versine * (0.0008836331 + versine * (-0.0004105924 + versine * 0.00036278856));
    let turns = t * sqrt(versine) * (0.2250791 + versine * (0.018754449 + versine * (0.004252313 + versine * high)));
    let rest = turns - round(turns);
    let r2 = rest * rest;
    let half_sin = rest * (TM_PI + r2 * (-5.16771 + r2 * (2.5500698 + r2 * (-0.59824204 + r2 * 0.07756026))));
    let half_cos = 1.0 + r2 * (-4.9347954 + r2 * (4.058451 + r2 * (-1.3320937 + r2 * 0.22008017)));

    let across = half_sin * half_cos / sqrt(versine * (0.5 - versine * 0.25));
    let back = half_sin * (half_sin + half_sin);
    return a * (1.0 - back + across * versine) + chord * across;
}

fn tm_quat_between(start: vec3f, end: vec3f) -> vec4f {
    let sum = start + end;
    let q = vec4f(cross(start, sum), dot(sum, sum) * 0.5);
    let opposite = dot(q, q) < 1e-12;
    return tm_quat_normalize(select(q, vec4f(tm_perpendicular(start), 0.0), opposite));
}

fn tm_quat_to_matrix(q: vec4f) -> mat3x3f {
    let twice = q.xyz + q.xyz;
    let x = twice * q.x;
    let y = twice * q.y;
    let z = twice * q.z;
    let w = twice * q.w;
    return mat3x3f(
        vec3f(1.0 - (y.y + z.z), x.y + w.z, x.z - w.y),
        vec3f(x.y - w.z, 1.0 - (x.x + z.z), y.z + w.x),
        vec3f(x.z + w.y, y.z - w.x, 1.0 - (x.x + y.y)),
    );
}

fn tm_quat_from_matrix(matrix: mat3x3f) -> vec4f {
    let x = matrix[0];
    let y = matrix[1];
    let z = matrix[2];
    let times_x = vec4f(x.x - y.y - z.z + 1.0, x.y + y.x, z.x + x.z, y.z - z.y);
    let times_y = vec4f(x.y + y.x, y.y - x.x - z.z + 1.0, y.z + z.y, z.x - x.z);
    let times_z = vec4f(z.x + x.z, y.z + z.y, z.z - x.x - y.y + 1.0, x.y - y.x);
    let times_w = vec4f(y.z - z.y, z.x - x.z, x.y - y.x, x.x + y.y + z.z + 1.0);
    let x_or_y = select(times_y, times_x, x.x > y.y);
    let z_or_w = select(times_w, times_z, x.x < -y.y);
    return tm_quat_normalize(select(z_or_w, x_or_y, z.z < 0.0));
}

fn tm_quat_from_scaled_matrix(matrix: mat3x3f) -> vec4f {
    let x = tm_normalize(matrix[0]);
    let given_y = tm_normalize(matrix[1]);
    let given_z = tm_normalize(matrix[2]);
    let y = select(cross(given_z, x), given_y, dot(given_y, given_y) > 0.5);
    let z = select(cross(x, given_y), given_z, dot(given_z, given_z) > 0.5);
    return tm_quat_from_matrix(mat3x3f(tm_normalize(cross(y, z)), y, z));
}

fn tm_quat_look_to(forward: vec3f, up: vec3f) -> vec4f {
    let across = cross(forward, up);
    let parallel = dot(across, across) < 1e-12;
    let side = select(across, tm_perpendicular(forward), parallel);
    let y = tm_normalize(cross(side, forward));
    return tm_quat_from_matrix(mat3x3f(cross(forward, y), y, -forward));
}

fn tm_quat_from_yaw_pitch_roll(angles: vec3f) -> vec4f {
    let yaw = tm_quat_from_axis_angle(vec3f(0.0, 1.0, 0.0), angles.x);
    let pitch = tm_quat_from_axis_angle(vec3f(1.0, 0.0, 0.0), angles.y);
    let roll = tm_quat_from_axis_angle(vec3f(0.0, 0.0, 1.0), angles.z);
    return tm_quat_mul(tm_quat_mul(yaw, pitch), roll);
}

fn tm_quat_angle_between(a: vec4f, b: vec4f) -> f32 {
    let near = tm_quat_nearest(a, b);
    return tm_atan2(length(near - a), length(near + a)) * 4.0;
}

fn tm_quat_twist(q: vec4f, axis: vec3f) -> vec4f {
    return tm_quat_normalize(vec4f(axis * dot(q.xyz, axis), q.w));
}

fn tm_quat_swing(q: vec4f, axis: vec3f) -> vec4f {
    return tm_quat_mul(q, tm_quat_conjugate(tm_quat_twist(q, axis)));
}

fn tm_quat_squad(a: vec4f, after_a: vec4f, before_b: vec4f, b: vec4f, t: f32) -> vec4f {
    let first = tm_quat_nearest(a, after_a);
    let last = tm_quat_nearest(tm_quat_nearest(a, b), before_b);
    let middle = tm_quat_normalize(first + last);
    let inner = tm_quat_slerp(middle, select(first, last, t > 0.5), abs(t + t - 1.0));
    return tm_quat_slerp(tm_quat_slerp(a, b, t), inner, (t + t) * (1.0 - t));
}
