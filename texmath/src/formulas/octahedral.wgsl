fn tm_direction_to_octahedral(direction: vec3f) -> vec2f {
    let size = abs(direction);
    let scale = 1.0 / max(size.x + size.y + size.z, 1.17549435e-38);
    let front = direction.xy * scale;
    let flat = select(front, tm_fold_octahedron(front), direction.z < 0.0);
    return flat * 0.5 + 0.5;
}

fn tm_octahedral_to_direction(uv: vec2f) -> vec3f {
    let flat = uv + uv - 1.0;
    let z = 1.0 - (abs(flat.x) + abs(flat.y));
    return tm_normalize(vec3f(select(flat, tm_fold_octahedron(flat), z < 0.0), z));
}

fn tm_fold_octahedron(flat: vec2f) -> vec2f {
    let across = 1.0 - abs(flat.yx);
    return across * select(vec2f(1.0), vec2f(-1.0), flat < vec2f());
}
