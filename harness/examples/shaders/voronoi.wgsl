// Stained glass from Voronoi cells, on a quad that its own vertex stage makes.

struct Globals {
    time: f32,
    _pad: f32,
    resolution: vec2f,
}
@group(0) @binding(0) var<uniform> globals: Globals;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear) place: vec2f,
}

@vertex
fn quad(@builtin(vertex_index) index: u32) -> Corner {
    var corners = array(vec2f(-1, -1), vec2f(1, -1), vec2f(-1, 1), vec2f(-1, 1), vec2f(1, -1), vec2f(1, 1));
    let aspect = vec2f(globals.resolution.x / globals.resolution.y, 1.0);
    return Corner(vec4f(corners[index], 0.0, 1.0), corners[index] * aspect * 3.0);
}

fn random(cell: vec2f) -> vec4f {
    var v = vec2u(vec2i(cell) + 1000) * 1664525u + 1013904223u;
    v += v.yx * 1664525u;
    v ^= v >> vec2u(16u);
    v.x += v.y * 1664525u;
    return unpack4x8unorm(v.x ^ (v.x >> 16u));
}

@fragment
fn glass(in: Corner) -> @location(0) vec4f {
    let cell = floor(in.place);
    var seeds: array<vec2f, 9>;
    var nearest = 0;
    var least = 8.0;
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let index = 3 * y + x + 4;
            let neighbour = cell + vec2f(f32(x), f32(y));
            seeds[index] = neighbour + 0.5 + 0.35 * sin(globals.time + 6.2831 * random(neighbour).xy) - in.place;
            let d = dot(seeds[index], seeds[index]);
            if d < least {
                least = d;
                nearest = index;
            }
        }
    }
    let own = seeds[nearest];
    var border = 8.0;
    for (var index = 0; index < 9; index++) {
        if index != nearest {
            border = min(border, dot(0.5 * (own + seeds[index]), normalize(seeds[index] - own)));
        }
    }
    let tint = random(cell + vec2f(f32(nearest % 3 - 1), f32(nearest / 3 - 1))).yzw;
    return vec4f(tint * tint * (1.0 - 0.6 * least) * smoothstep(0.02, 0.06, border), 1.0);
}
