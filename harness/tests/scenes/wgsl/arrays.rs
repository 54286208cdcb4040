//! Arrays so large that the executor keeps them in memory.

use assets::Scene;
use harness::Shot;
use harness_judge::Indeterminate;
use texmath::glam::uvec2;

use super::{effect, judge, judge_as};
use crate::histories::{histories, scattered};

/// A shader whose line 5 stores a `value` at some `index`, for each of 100 turns.
fn filling(index: &str, value: &str) -> Scene {
    let text = format!(
        "@fragment fn main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {{
            var waves: array<f32, 100>;
            let first = u32(pixel.x);
            for (var turn = 0u; turn < 100; turn++) {{
                waves[{index}] = {value};
            }}
            return vec4f(waves[3], waves[u32(pixel.y) % 100], waves[99], 1.0);
        }}"
    );
    effect(&text, &[]).unwrap()
}

const INDEX: &str = "(first + turn * 7) % 100";
const WAVE: &str = "0.5 + 0.4 * sin(f32(turn) + pixel.y * 0.1)";

#[test]
fn a_correct_gpu_passes_and_parts_at_no_value() {
    let scene = filling(INDEX, WAVE);
    let verdict = judge(&scene, [64, 32]);
    assert!(verdict.passes(), "{verdict}");
    let shot = Shot::new(&scene, uvec2(320, 180), 0.0).unwrap();
    for history in histories(&shot, &shot, |_| scattered()) {
        assert!(history.first_divergence().is_none(), "{history}");
    }
}

#[test]
fn a_wrong_store_fails() {
    let wrong = filling("(first + turn * 7) % 99", WAVE);
    assert!(!judge_as(&filling(INDEX, WAVE), &wrong, [64, 32], 0.0).passes());
}

#[test]
fn a_store_out_of_bounds_is_named() {
    let verdict = judge(&filling("first + turn", WAVE), [64, 32]);
    let found: Vec<_> = verdict.unportable.iter().map(|it| (it.line, it.kind)).collect();
    assert_eq!(found, [(5, Indeterminate::IndexOutOfBounds)], "{verdict}");
}
