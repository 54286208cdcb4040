// What a traced pipeline writes, and log.rs reads. It may follow a user's file, so its names start as texmath's do.

// One part of a frame, and what is asked of its fragments.
struct TmTraceRequest {
    // The vertices of the part's first primitive.
    corners: vec3u,
    part: u32,
    pixel: vec2u,
    // The name whose value is drawn, or TM_TRACE_DEPTH. With TM_TRACE_LOG, all values at `pixel` are logged instead.
    shown: u32,
}

struct TmTraceEntry {
    value: vec4u,
    // The index of its fragment's first entry.
    fragment_id: u32,
    kind: u32,
    name: u32,
}

struct TmTraceLog {
    // It counts on past the end, which tells how much room is needed.
    used: atomic<u32>,
    entries: array<TmTraceEntry>,
}

struct TmTraced {
    @location(0) shown: vec4u,
}

struct TmTracedWithDepth {
    @location(0) shown: vec4u,
    @builtin(frag_depth) depth: f32,
}

@group(2) @binding(0) var<uniform> tm_trace_request: TmTraceRequest;
@group(2) @binding(1) var<storage, read_write> tm_trace_log: TmTraceLog;

var<private> tm_trace_is_logged: bool;
var<private> tm_trace_fragment_id: u32;
var<private> tm_trace_has_shown: bool;
var<private> tm_trace_shown: vec4f;

fn tm_trace_append(kind: u32, name: u32, value: vec4u) {
    if tm_trace_is_logged {
        let index = atomicAdd(&tm_trace_log.used, 1u);
        tm_trace_fragment_id = select(tm_trace_fragment_id, index, kind == TM_TRACE_BEGIN);
        if index < arrayLength(&tm_trace_log.entries) {
            tm_trace_log.entries[index] = TmTraceEntry(value, tm_trace_fragment_id, kind, name);
        }
    }
}

fn tm_trace_value(kind: u32, value: vec4f) {
    tm_trace_append(kind, 0u, bitcast<vec4u>(value));
}

// Of several values of one name, the first is drawn.
fn tm_trace_name(name: u32, value: vec4f) {
    if tm_trace_request.shown == name && !tm_trace_has_shown {
        tm_trace_shown = value;
        tm_trace_has_shown = true;
    }
    tm_trace_append(TM_TRACE_NAMED, name, bitcast<vec4u>(value));
}

// 1 for the corner that a vertex is. Interpolated, that is the barycentrics.
fn tm_trace_corner(vertex: u32) -> vec3f {
    return vec3f(tm_trace_request.corners == vec3u(vertex));
}

// `source` is the instance and the provoking vertex.
fn tm_trace_begin(source: vec2u, samples: u32, barycentrics: vec3f, at: vec4f) {
    tm_trace_is_logged = tm_trace_request.shown == TM_TRACE_LOG && all(vec2u(at.xy) == tm_trace_request.pixel);
    tm_trace_append(TM_TRACE_BEGIN, 0u, vec4u(tm_trace_request.part, source, samples));
    tm_trace_value(TM_TRACE_PLACE, vec4f(barycentrics, at.z));
}

// The bits are inverted, so that a target which is cleared to 0 holds NaN.
fn tm_trace_end(color: vec4f, depth: f32) -> vec4u {
    tm_trace_value(TM_TRACE_COLOR, color);
    // Occlusion queries must not count the pixels around.
    if tm_trace_request.shown == TM_TRACE_LOG && !tm_trace_is_logged {
        discard;
    }
    return ~bitcast<vec4u>(select(tm_trace_shown, vec4f(depth, 0.0, 0.0, 0.0), tm_trace_request.shown == TM_TRACE_DEPTH));
}
