// Invocations of a kernel, and fragments of overlapping triangles, take slots from one counter.

struct Slots {
    taken: atomic<u32>,
    keys: array<u32>,
}

@group(0) @binding(0) var<storage, read_write> slots: Slots;

// A third of the keys take a slot.
fn take_slot(key: u32) -> u32 {
    if key % 3u != 0u {
        return 0u;
    }
    let slot = atomicAdd(&slots.taken, 1u);
    slots.keys[slot % arrayLength(&slots.keys)] = key;
    return slot;
}

@compute @workgroup_size(50) fn kernel(@builtin(global_invocation_id) id: vec3u) {
    take_slot(stir(take_slot(stir(id.x, 0u)), id.x));
}

@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return fractions(index, 9973u) * vec4f(3, 3, 1.2, 1) + vec4f(-1.5, -1.5, -0.1, 0.5);
}

@fragment fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return vec4f(sin(position.zw * 1000.0), fractions(take_slot(pixel_key(position)), 255u).xy);
}
