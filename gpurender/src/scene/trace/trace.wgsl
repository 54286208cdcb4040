// What the `name` functions do in a traced pipeline. log.rs reads what they write.

// One part of a frame, and what is asked of its fragments.
struct TraceQuestion {
    // The vertices of the part's first primitive.
    corners: vec3u,
    part: u32,
    pixel: vec2u,
    // The name whose value is drawn, or TRACE_DEPTH. With TRACE_LOG, all values at `pixel` are logged instead.
    shown: u32,
}

struct TraceEntry {
    value: vec4u,
    // The index of its fragment's first entry.
    owner: u32,
    kind: u32,
    name: u32,
}

struct TraceLog {
    // It counts on past the end, which tells how much room is needed.
    used: atomic<u32>,
    entries: array<TraceEntry>,
}

struct Traced {
    @location(0) shown: vec4u,
}

struct TracedWithDepth {
    @location(0) shown: vec4u,
    @builtin(frag_depth) depth: f32,
}

@group(2) @binding(0) var<uniform> trace_question: TraceQuestion;
@group(2) @binding(1) var<storage, read_write> trace_log: TraceLog;

var<private> trace_is_logged: bool;
var<private> trace_owner: u32;
var<private> trace_shown: vec4f;

fn trace_append(kind: u32, name: u32, value: vec4u) {
    if trace_is_logged {
        let index = atomicAdd(&trace_log.used, 1u);
        trace_owner = select(trace_owner, index, kind == TRACE_BEGIN);
        if index < arrayLength(&trace_log.entries) {
            trace_log.entries[index] = TraceEntry(value, trace_owner, kind, name);
        }
    }
}

fn trace_value(kind: u32, value: vec4f) {
    trace_append(kind, 0u, bitcast<vec4u>(value));
}

fn name4(name: u32, value: vec4f) {
    trace_shown = select(trace_shown, value, trace_question.shown == name);
    trace_append(TRACE_NAMED, name, bitcast<vec4u>(value));
}

fn name1(name: u32, value: f32) { name4(name, vec4f(value, 0.0, 0.0, 0.0)); }
fn name2(name: u32, value: vec2f) { name4(name, vec4f(value, 0.0, 0.0)); }
fn name3(name: u32, value: vec3f) { name4(name, vec4f(value, 0.0)); }

fn name_sample(point: vec3f, dx: vec3f, dy: vec3f, texel: vec4f) {
    trace_value(TRACE_SAMPLE, vec4f(point, 0.0));
    trace_value(TRACE_DX, vec4f(dx, 0.0));
    trace_value(TRACE_DY, vec4f(dy, 0.0));
    trace_value(TRACE_TEXEL, texel);
}

// 1 for the corner that a vertex is. Interpolated, that is the barycentrics.
fn trace_corner(vertex: u32) -> vec3f {
    return vec3f(trace_question.corners == vec3u(vertex));
}

// `source` is the instance and the provoking vertex.
fn trace_begin(source: vec2u, samples: u32, barycentrics: vec3f, at: vec4f) {
    trace_is_logged = trace_question.shown == TRACE_LOG && all(vec2u(at.xy) == trace_question.pixel);
    trace_append(TRACE_BEGIN, 0u, vec4u(trace_question.part, source, samples));
    trace_value(TRACE_PLACE, vec4f(barycentrics, at.z));
}

// The bits are inverted, so that a target which is cleared to 0 holds NaN.
fn trace_end(color: vec4f, depth: f32) -> vec4u {
    trace_value(TRACE_COLOR, color);
    // Occlusion queries must not count the pixels around.
    if trace_question.shown == TRACE_LOG && !trace_is_logged {
        discard;
    }
    return ~bitcast<vec4u>(select(trace_shown, vec4f(depth, 0.0, 0.0, 0.0), trace_question.shown == TRACE_DEPTH));
}
