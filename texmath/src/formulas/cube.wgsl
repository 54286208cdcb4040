fn tm_direction_to_cube(direction: vec3f) -> vec3f {
    let face = tm_cube_face(direction);
    let local = tm_to_face_frame(face, direction);
    let centered = select(vec2f(0.0), local.xy / local.z, local.z > 0.0);
    return vec3f(centered * 0.5 + 0.5, face);
}

fn tm_cube_to_direction(place: vec3f) -> vec3f {
    let s = place.x * 2.0 - 1.0;
    let t = place.y * 2.0 - 1.0;
    let face = place.z;
    let side = tm_face_sign(face);
    let on_x = vec3f(side, -t, -s * side);
    let on_y = vec3f(s, side, t * side);
    let on_z = vec3f(s * side, -t, side);
    return select(select(on_z, on_y, face < 4.0), on_x, face < 2.0);
}

fn tm_cube_gradient(direction: vec3f, step: vec3f) -> vec2f {
    let face = tm_cube_face(direction);
    let local = tm_to_face_frame(face, direction);
    let change = tm_to_face_frame(face, step);
    let inverse_major = select(0.0, 1.0 / local.z, local.z > 0.0);
    let outward = local.xy * (change.z * inverse_major);
    return (change.xy - outward) * (inverse_major * 0.5);
}

fn tm_cube_face(direction: vec3f) -> f32 {
    let size = abs(direction);
    let is_z = size.z >= max(size.x, size.y);
    let is_y = size.y >= size.x;
    let major = select(select(direction.x, direction.y, is_y), direction.z, is_z);
    let positive_face = select(select(0.0, 2.0, is_y), 4.0, is_z);
    return positive_face + select(0.0, 1.0, major < 0.0);
}

fn tm_to_face_frame(face: f32, v: vec3f) -> vec3f {
    let side = tm_face_sign(face);
    let on_x = vec3f(-v.z * side, -v.y, v.x * side);
    let on_y = vec3f(v.x, v.z * side, v.y * side);
    let on_z = vec3f(v.x * side, -v.y, v.z * side);
    return select(select(on_z, on_y, face < 4.0), on_x, face < 2.0);
}

fn tm_face_sign(face: f32) -> f32 {
    return floor(face * 0.5) * 4.0 - face * 2.0 + 1.0;
}
