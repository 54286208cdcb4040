//! A user's values on the GPU, beside the CPU's.

use harness::explain::{Quantity, StagePicture};
use harness::{Adapter, Shot};
use texmath::glam::{uvec2, vec4};

use super::{edited, effect};
use crate::histories::{histories, scattered};

#[test]
fn a_correct_gpu_parts_at_no_value() {
    let mut divergences = Vec::new();
    for name in ["pbr.toml", "terrain.toml", "julia.wgsl"] {
        let scene = edited(name, "", "").0;
        let shot = Shot::new(&scene, uvec2(320, 180), 1.0).unwrap();
        for history in histories(&shot, &shot, |_| scattered()) {
            divergences.extend(
                history
                    .first_divergence()
                    .map(|divergence| format!("{name} {}: {divergence}", history.pixel())),
            );
        }
    }
    assert!(divergences.is_empty(), "{}", divergences.join("\n"));
}

const SHADER: &str = "
    struct Ray { origin: vec2f, steps: array<u32, 2> }
    fn twice(x: f32) -> f32 { let doubled = x * 2.0; return doubled; }

    @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(twice(f32(index & 1u)) * 2.0 - 1.0, twice(f32(index & 2u)) - 1.0, 0.5, 1.0);
    }

    @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
        let uv = at.xy / 64.0;
        var ray = Ray(uv, array(1u, 2u));
        for (var turn = 0; turn < 6; turn++) {
            ray.origin.x += select(0.01, 0.02, turn == 5);
        }
        return vec4f(ray.origin, twice(0.125), 1.0);
    }";

#[test]
fn a_difference_is_traced_to_its_line() {
    let scene = effect(SHADER, &[]).unwrap();
    let shot = Shot::new(&scene, uvec2(64, 64), 0.0).unwrap();
    for (right, wrong, stage) in [
        ("0.02", "0.05", "ray.origin (line 13)"),
        ("0.125", "0.25", "x (line 3)"),
        ("origin, twice", "origin.yx, twice", "colour"),
    ] {
        let drawn = effect(&SHADER.replace(right, wrong), &[]).unwrap();
        let drawn = Shot::new(&drawn, shot.size(), 0.0).unwrap();
        let history = &histories(&shot, &drawn, |verdict| vec![verdict.worst.unwrap().pixel])[0];
        assert_eq!(history.first_stage().unwrap().to_string(), stage, "{history}");
    }
}

#[test]
fn a_value_called_uv_is_drawn_as_that_stage() {
    let scene = edited("parallax.toml", "", "").0;
    let shot = Shot::new(&scene, uvec2(64, 36), 0.0).unwrap();
    let gpu = StagePicture::on_gpu(&shot, Quantity::Uv, Adapter::shared().unwrap().gpu()).unwrap();
    let cpu = StagePicture::on_cpu(&shot, Quantity::Uv, Default::default());
    let (on_cpu, on_gpu) = (cpu.values[18 * 64 + 32], gpu.values[18 * 64 + 32]);
    assert!(
        on_cpu.abs_diff_eq(on_gpu, 0.01) && on_cpu != vec4(0.0, 0.0, 0.0, 0.0),
        "{on_cpu}, {on_gpu}"
    );
}
