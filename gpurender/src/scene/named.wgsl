// How the built-in materials name their values, in a trace.

fn name1(name: u32, value: f32) { tm_trace_name(name, vec4f(value, 0.0, 0.0, 0.0)); }
fn name2(name: u32, value: vec2f) { tm_trace_name(name, vec4f(value, 0.0, 0.0)); }
fn name3(name: u32, value: vec3f) { tm_trace_name(name, vec4f(value, 0.0)); }
fn name4(name: u32, value: vec4f) { tm_trace_name(name, value); }

fn name_sample(point: vec3f, dx: vec3f, dy: vec3f, texel: vec4f) {
    tm_trace_value(TM_TRACE_SAMPLE, vec4f(point, 0.0));
    tm_trace_value(TM_TRACE_DX, vec4f(dx, 0.0));
    tm_trace_value(TM_TRACE_DY, vec4f(dy, 0.0));
    tm_trace_value(TM_TRACE_TEXEL, texel);
}
