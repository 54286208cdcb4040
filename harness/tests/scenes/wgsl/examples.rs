//! The shipped shaders: they pass as they are, and fail with a mistake on the GPU's side.

use assets::Scene;
use harness::Cause;

use super::{edited, judge_as};

pub const EXAMPLES: [&str; 10] = [
    "raymarch.wgsl",
    "pbr.toml",
    "terrain.toml",
    "parallax.toml",
    "toon.toml",
    "crt.toml",
    "julia.wgsl",
    "clouds.wgsl",
    "voronoi.wgsl",
    "marbles.toml",
];
const SIZE: [u32; 2] = [192, 108];

fn as_it_is(name: &str) -> Scene {
    edited(name, "", "").0
}

#[test]
fn each_example_passes_within_narrow_ranges() {
    for name in EXAMPLES {
        let scene = as_it_is(name);
        let verdict = judge_as(&scene, &scene, SIZE, 1.7);
        assert!(verdict.passes(), "{name}: {verdict}");
        let median = verdict.widths.median().unwrap();
        assert!(median <= 8.0, "{name}: ±{median}");
    }
}

#[test]
fn a_small_mistake_in_an_example_fails() {
    let mistakes = [
        // 3% more light.
        ("raymarch.wgsl", "vec4f(mix(color, sky,", "vec4f(mix(color * 1.03, sky,"),
        ("julia.wgsl", "color * color,", "color * color * 1.03,"),
        ("clouds.wgsl", "mix(sky, cloud, density),", "mix(sky, cloud, density) * 1.03,"),
        ("crt.toml", "vec4f(color, 1.0)", "vec4f(color * 1.03, 1.0)"),
        ("parallax.toml", ".rgb * light,", ".rgb * light * 1.03,"),
        ("pbr.toml", "aces(color * EXPOSURE),", "aces(color * EXPOSURE) * 1.03,"),
        // A wrong constant.
        ("raymarch.wgsl", "vec2f(0.6, 0.2)", "vec2f(0.6, 0.202)"),
        ("raymarch.wgsl", "10.0 * h / t", "9.0 * h / t"),
        ("julia.wgsl", "-0.78,", "-0.7801,"),
        ("terrain.toml", "frequency *= 2.03", "frequency *= 2.02"),
        ("toon.toml", "3.0 + 0.7)", "3.0 + 0.65)"),
        ("voronoi.wgsl", "0.35 * sin", "0.34 * sin"),
        ("marbles.toml", "1.0 / 1.5", "1.0 / 1.45"),
        ("parallax.toml", "max(view.z, 0.2)", "max(view.z * 1.1, 0.2)"),
    ];
    for (name, right, wrong) in mistakes {
        let verdict = judge_as(&as_it_is(name), &edited(name, right, wrong).0, SIZE, 0.0);
        assert!(verdict.count(Cause::Unexplained) > 0, "{name} passes with {wrong}");
    }
}
