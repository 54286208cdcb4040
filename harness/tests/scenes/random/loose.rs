//! A random scene whose pixels rounding decides: noisy, discarding, chaotic, or full of lines.

use serde_json::{Value, json};
use texmath::glam::UVec2;

use super::dice::Dice;
use super::recipe::{Recipe, SHADER_FILE};

impl Recipe {
    pub fn loose(seed: u64) -> Self {
        let dice = &mut Dice(fastrand::Rng::with_seed(!seed));
        let size = UVec2::new(2 * dice.whole(48..=160), 2 * dice.whole(32..=90));
        let (mut file, shader) = match dice.whole(0..=9) {
            0..=3 => (whole_frame(), Some(noisy(dice))),
            4 => (on_a_mesh(dice), Some(discarding(dice))),
            5 | 6 => (whole_frame(), Some(chaotic(dice))),
            7 => (grid(dice, size), None),
            _ => (wireframe(dice), None),
        };
        file["version"] = json!(1);
        file["background"] = json!(dice.numbers::<3>(0.0, 0.1));
        file["target"] = json!({ "multisample": dice.chance(0.2), "float16": dice.chance(0.15) });
        Self { text: toml::to_string(&file).unwrap(), shader, size, seconds: 0.0 }
    }
}

fn whole_frame() -> Value {
    let material = json!({ "type": "wgsl", "file": SHADER_FILE, "whole_frame": true });
    json!({ "sky": "own", "materials": { "own": material } })
}

fn on_a_mesh(dice: &mut Dice) -> Value {
    let cull = dice.pick(&["back", "none"]);
    json!({
        "meshes": { "thing": { "type": dice.pick(&["sphere", "cylinder", "cube"]) } },
        "materials": { "own": { "type": "wgsl", "file": SHADER_FILE, "raster": { "cull": cull } } },
        "nodes": { "thing": turned(dice, "thing", "own") },
    })
}

fn turned(dice: &mut Dice, mesh: &str, material: &str) -> Value {
    let rotation =
        json!({ "axis": dice.direction().to_array(), "degrees": dice.number(0.0, 90.0) });
    json!({ "mesh": mesh, "material": material, "rotation": rotation })
}

/// A stage whose `body` has `uv`, and `noise` from a hash of it.
fn with_noise(dice: &mut Dice, body: &str) -> String {
    let [a, b] = dice.numbers(100.0, 450.0);
    let hash = match dice.whole(0..=2) {
        0 => format!(
            "let c = fract(q * vec2f({a:.2}, {b:.2}));
            return fract((c.x + 47.0 * c.y + 5.0) * (59.0 * c.x + c.y + 2.0));"
        ),
        1 => format!("let n = dot(q, vec2f({a:.3}, {b:.3})) % 71.3; return (n * n * 13.7) % 1.0;"),
        _ => format!(
            "let n = q.x * {a:.2} + q.y * {b:.2}; let f = n - floor(n);
            return fract(f * (f + q.y) * 977.0);"
        ),
    };
    let scale = dice.scale(50.0, 1500.0);
    format!(
        "fn hash(q: vec2f) -> f32 {{ {hash} }}
        @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {{
            let noise = hash((uv + 0.3) * {scale:.1});
            {body}
        }}"
    )
}

fn color(dice: &mut Dice) -> String {
    let [r, g, b] = dice.color();
    format!("vec3f({r:.2}, {g:.2}, {b:.2})")
}

fn noisy(dice: &mut Dice) -> String {
    let ([a, b], amount) = ([color(dice), color(dice)], dice.scale(0.03, 0.6));
    let color = match dice.whole(0..=3) {
        0 => format!("mix({a} * 0.2, {b}, noise)"),
        1 => format!("mix({a}, {b}, uv.x) + (noise - 0.5) * {amount:.2}"),
        2 => format!("{a} * 0.05 + step(1.0 - {:.4}, noise)", dice.scale(0.0005, 0.1)),
        _ => format!("select({a} * 0.3, {b}, noise < length(uv - 0.5) * {:.2})", 3.0 * amount),
    };
    with_noise(dice, &format!("return vec4f({color}, 1.0);"))
}

fn discarding(dice: &mut Dice) -> String {
    let (limit, color) = (dice.number(0.1, 0.9), color(dice));
    with_noise(dice, &format!("if noise < {limit:.2} {{ discard; }} return vec4f({color}, 1.0);"))
}

fn chaotic(dice: &mut Dice) -> String {
    let ([a, b], turns, color) = (dice.numbers(0.0, 1.0), dice.whole(30..=70), color(dice));
    let turn = match dice.whole(0..=2) {
        0 => format!("p.x = (3.6 + {:.2} * uv.y) * p.x * (1.0 - p.x); shade = p.x;", 0.39 * a),
        1 => format!(
            "p += sin(p.yx * {:.2}) * {:.2}; shade = 0.5 + 0.5 * cos(p.x);",
            2.0 + 3.0 * a,
            0.4 + b
        ),
        _ => format!(
            "p = abs(p) / max(dot(p, p), 0.05) - vec2f({:.2}, {:.2}); shade = min(length(p), 1.0);",
            0.5 + 0.5 * a,
            0.4 + 0.5 * b
        ),
    };
    format!(
        "@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {{
            var p = uv * 0.8 + 0.1; var shade = 0.0;
            for (var i = 0; i < {turns}; i++) {{ {turn} }}
            return vec4f({color} * shade, 1.0);
        }}"
    )
}

/// Rows and columns of lines, each on a border between pixels or on their centres.
fn grid(dice: &mut Dice, size: UVec2) -> Value {
    let mut positions = Vec::new();
    for axis in 0..2 {
        let (gap, offset) = (dice.scale(3.0, 80.0) as usize, dice.pick(&[0.0, 0.0, 0.5]));
        let reach = dice.scale(0.2, 1.5);
        for place in (gap..size[axis] as usize).step_by(gap) {
            let across = (place as f32 + offset) / size[axis] as f32 * 2.0 - 1.0;
            let end = |along| if axis == 0 { [across, along, 0.0] } else { [along, across, 0.0] };
            positions.extend([end(-reach), end(reach)]);
        }
    }
    positions.extend([[-0.5, 0.0, 0.0], [0.5, 0.0, 0.0]]);
    let lines = Vec::from_iter((0..positions.len() / 2).map(|line| [2 * line, 2 * line + 1]));
    json!({
        "camera": { "projection": "orthographic", "stretch": true },
        "meshes": { "grid": { "type": "list", "positions": positions, "lines": lines } },
        "materials": { "plain": { "type": "unlit", "color": dice.color() } },
        "nodes": { "grid": { "mesh": "grid", "material": "plain" } },
    })
}

fn wireframe(dice: &mut Dice) -> Value {
    let mesh = match dice.chance(0.6) {
        true => json!({ "type": "sphere", "tessellation": dice.scale(4.0, 150.0) as u32 }),
        false => {
            json!({ "type": "plane", "size": [3, 3], "divisions": dice.scale(2.0, 150.0) as u32 })
        }
    };
    let raster = json!({ "mode": dice.pick(&["wireframe", "wireframe", "wireframe", "points"]), "cull": "none" });
    let material = json!({ "type": dice.pick(&["unlit", "surface"]), "color": dice.color(), "raster": raster });
    json!({
        "ambient": [0.2, 0.2, 0.2],
        "lights": { "sun": { "type": "directional", "to_light": [1, 1, 1] } },
        "meshes": { "thing": mesh },
        "materials": { "wire": material },
        "nodes": { "thing": turned(dice, "thing", "wire") },
    })
}
