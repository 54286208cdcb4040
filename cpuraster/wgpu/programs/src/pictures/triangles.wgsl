struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec3f,
}

// A fan of spikes. Their corners are on a grid that every rasterizer holds exactly.
@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) spike: u32) -> Corner {
    let x = 18 + 34 * i32(spike);
    let corners = array(vec2(200 + 4 * i32(spike), 305), vec2(x, 15), vec2(x + 23, 37));
    let position = (vec2f(corners[corner]) + 0.125) / vec2(224, -160) + vec2(-1, 1);
    let bits = (vec3(spike % 6 + 2) >> vec3(0, 1, 2)) & vec3(1);
    return Corner(vec4(position, 0, 1), vec3f(bits.zyx));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return vec4(corner.color, 1);
}
