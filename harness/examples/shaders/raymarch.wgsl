// A ray marcher with soft shadows and ambient occlusion.

struct Uniforms {
    resolution: vec2f,
    time: f32,
}
@group(0) @binding(0) var<uniform> u: Uniforms;

const FAR = 24.0;

struct Hit {
    distance: f32,
    material: i32,
}

fn rounded_box(p: vec3f, half_size: vec3f, radius: f32) -> f32 {
    let q = abs(p) - half_size;
    return length(max(q, vec3f(0.0))) + min(max(q.x, max(q.y, q.z)), 0.0) - radius;
}

fn torus(p: vec3f, radii: vec2f) -> f32 {
    return length(vec2f(length(p.xy) - radii.x, p.z)) - radii.y;
}

fn smooth_min(a: f32, b: f32, k: f32) -> f32 {
    let h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
    return mix(b, a, h) - k * h * (1.0 - h);
}

fn closer(a: Hit, b: Hit) -> Hit {
    if a.distance < b.distance {
        return a;
    }
    return b;
}

fn scene(p: vec3f) -> Hit {
    let ball = length(p - vec3f(-0.8, 1.15 + 0.2 * sin(u.time), 0.0)) - 0.5;
    let blob = smooth_min(ball, rounded_box(p - vec3f(-0.8, 0.35, 0.0), vec3f(0.5, 0.25, 0.5), 0.1), 0.3);
    let ring = torus(p - vec3f(1.0, 0.8, 0.0), vec2f(0.6, 0.2));
    return closer(Hit(p.y, 0), closer(Hit(blob, 1), Hit(ring, 2)));
}

fn march(origin: vec3f, direction: vec3f) -> Hit {
    var t = 0.1;
    for (var i = 0; i < 96; i++) {
        let hit = scene(origin + direction * t);
        if hit.distance < 0.001 * t {
            return Hit(t, hit.material);
        }
        t += hit.distance;
        if t > FAR {
            break;
        }
    }
    return Hit(FAR, -1);
}

fn normal_at(p: vec3f) -> vec3f {
    let e = vec2f(0.002, -0.002);
    return normalize(e.xyy * scene(p + e.xyy).distance + e.yyx * scene(p + e.yyx).distance
        + e.yxy * scene(p + e.yxy).distance + e.xxx * scene(p + e.xxx).distance);
}

fn soft_shadow(origin: vec3f, direction: vec3f) -> f32 {
    var light = 1.0;
    var t = 0.03;
    while t < 5.0 && light > 0.002 {
        let h = scene(origin + direction * t).distance;
        light = min(light, 10.0 * h / t);
        t += clamp(h, 0.03, 0.4);
    }
    return saturate(light);
}

fn occlusion(p: vec3f, normal: vec3f) -> f32 {
    var sum = 0.0;
    for (var i = 1; i <= 4; i++) {
        let h = 0.06 * f32(i);
        sum += (h - scene(p + normal * h).distance) * exp2(-f32(i));
    }
    return saturate(1.0 - 6.0 * sum);
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let uv = (2.0 * position.xy - u.resolution) / u.resolution.y * vec2f(1.0, -1.0);
    let angle = 0.4 + 0.2 * u.time;
    let eye = vec3f(4.0 * sin(angle), 1.8, 4.0 * cos(angle));
    let forward = normalize(vec3f(0.0, 0.7, 0.0) - eye);
    let right = normalize(cross(forward, vec3f(0.0, 1.0, 0.0)));
    let direction = mat3x3f(right, cross(right, forward), forward) * normalize(vec3f(uv, 2.2));

    let sky = vec3f(0.45, 0.6, 0.85) - direction.y * 0.5;
    let hit = march(eye, direction);
    if hit.material < 0 {
        return vec4f(sky, 1.0);
    }

    let p = eye + direction * hit.distance;
    let normal = normal_at(p);
    var albedo = vec3f(0.7, 0.2, 0.1);
    if hit.material == 0 {
        albedo = vec3f(0.2 + 0.15 * abs((floor(p.x) + floor(p.z)) % 2.0));
    } else if hit.material == 2 {
        albedo = vec3f(0.1, 0.45, 0.4);
    }
    let to_sun = normalize(vec3f(0.6, 0.7, 0.4));
    let sun = max(dot(normal, to_sun), 0.0) * soft_shadow(p, to_sun);
    let highlight = pow(max(dot(normal, normalize(to_sun - direction)), 0.0), 48.0);
    let ambient = (0.3 + 0.15 * normal.y) * occlusion(p, normal);
    let color = albedo * (1.1 * sun + ambient) + 0.5 * highlight * sun;
    return vec4f(mix(color, sky, smoothstep(4.0, FAR, hit.distance)), 1.0);
}
