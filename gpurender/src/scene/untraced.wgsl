// Outside a trace, naming a value does nothing.

fn name1(name: u32, value: f32) {}
fn name2(name: u32, value: vec2f) {}
fn name3(name: u32, value: vec3f) {}
fn name4(name: u32, value: vec4f) {}
fn name_sample(point: vec3f, dx: vec3f, dy: vec3f, texel: vec4f) {}
