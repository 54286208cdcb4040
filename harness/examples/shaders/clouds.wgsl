// Fractal gradient noise that warps its own domain.

@group(0) @binding(0) var<uniform> time: f32;

var<private> turn = mat2x2f(0.8, 0.6, -0.6, 0.8);

// A permutation of whole numbers under 289, which floats hold exactly.
fn permute(x: vec4f) -> vec4f {
    let y = (x * 34.0 + 1.0) * x;
    return y - 289.0 * floor((y + 0.5) * (1.0 / 289.0));
}

fn noise(p: vec2f) -> f32 {
    let cell = floor(p).xyxy + vec4f(0.0, 0.0, 1.0, 1.0);
    let f = fract(p).xyxy - vec4f(0.0, 0.0, 1.0, 1.0);
    let angles = permute(permute(cell.xzxz) + cell.yyww) * (6.2831853 / 289.0);
    let corners = cos(angles) * f.xzxz + sin(angles) * f.yyww;
    let s = f.xy * f.xy * f.xy * (f.xy * (f.xy * 6.0 - 15.0) + 10.0);
    let rows = mix(corners.xz, corners.yw, s.x);
    return mix(rows.x, rows.y, s.y);
}

fn fbm(start: vec2f) -> f32 {
    var p = start;
    var value = 0.0;
    var amplitude = 0.5;
    for (var i = 0; i < 4; i += 1) {
        value += amplitude * noise(p);
        p = turn * p * 2.0 + 3.7;
        amplitude /= 2.0;
    }
    return value;
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    let p = uv * vec2f(5.3, 3.0);
    let warp = vec2f(fbm(p + 0.1 * time), fbm(p + vec2f(5.2, 1.3)));
    let density = smoothstep(-0.15, 0.35, fbm(p + 1.5 * warp));
    let sky = mix(vec3f(0.05, 0.2, 0.6), vec3f(0.4, 0.55, 0.8), uv.y);
    let cloud = vec3f(0.9, 0.88, 0.85) - 0.9 * length(warp);
    return vec4f(mix(sky, cloud, density), 1.0);
}
