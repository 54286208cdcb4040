fn tm_level_of_detail(dx: vec3f, dy: vec3f) -> f32 {
    return log2(max(max(dot(dx, dx), dot(dy, dy)), 1.17549435e-38)) * 0.5;
}
