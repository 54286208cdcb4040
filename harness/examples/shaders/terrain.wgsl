// Hills of value noise, raised in the vertex stage and detailed in the fragment stage.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;
@group(0) @binding(1) var<uniform> eye: vec3f;
@group(0) @binding(2) var<uniform> time: f32;

// An integer hash is the same on every GPU.
fn hash(cell: vec2i) -> f32 {
    var h = bitcast<u32>(cell.x) * 747796405u + bitcast<u32>(cell.y) * 2891336453u;
    h = ((h >> ((h >> 28u) + 4u)) ^ h) * 277803737u;
    return f32((h >> 22u) ^ h) / 4294967296.0;
}

// The value, and its slope in x and y.
fn noise(p: vec2f) -> vec3f {
    let cell = vec2i(floor(p));
    let f = fract(p);
    let s = f * f * (3.0 - 2.0 * f);
    let a = hash(cell);
    let b = hash(cell + vec2i(1, 0)) - a;
    let c = hash(cell + vec2i(0, 1)) - a;
    let d = hash(cell + vec2i(1, 1)) - a - b - c;
    return vec3f(a + b * s.x + c * s.y + d * s.x * s.y, 6.0 * f * (1.0 - f) * (vec2f(b, c) + d * s.yx));
}

fn hills(place: vec2f, octaves: i32) -> vec3f {
    var sum = vec3f(0.0);
    var frequency = 0.35;
    var amplitude = 1.6;
    for (var octave = 0; octave < octaves; octave++) {
        sum += amplitude * noise(place * frequency + f32(octave) * 7.3) * vec3f(1.0, frequency, frequency);
        frequency *= 2.03;
        amplitude *= 0.45;
    }
    return sum;
}

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
}

@vertex
fn raise(@location(0) position: vec3f) -> Ground {
    let height = max(hills(position.xz - vec2f(0.0, time), 3).x, 1.0);
    let world = vec3f(position.x, height, position.z);
    return Ground(clip_from_world * vec4f(world, 1.0), world);
}

@fragment
fn paint(ground: Ground) -> @location(0) vec4f {
    let field = hills(ground.world.xz - vec2f(0.0, time), 6);
    var normal = normalize(vec3f(-field.y, 1.0, -field.z));
    var color = mix(vec3f(0.2, 0.15, 0.1), vec3f(0.08, 0.22, 0.04), smoothstep(0.7, 0.9, normal.y));
    color = mix(color, vec3f(0.85), smoothstep(2.0, 2.2, field.x) * normal.y);
    if field.x < 1.05 {
        color = vec3f(0.02, 0.1, 0.2);
        normal = vec3f(0.0, 1.0, 0.0);
    }
    color *= 0.25 + 1.2 * max(dot(normal, normalize(vec3f(-0.7, 0.5, 0.2))), 0.0);
    let fog = 1.0 - exp(-0.003 * dot(ground.world - eye, ground.world - eye));
    return vec4f(mix(color, vec3f(0.5, 0.62, 0.8), fog), 1.0);
}
