//! The built-in materials' WGSL on the CPU, against their Rust twins. No driver takes part.

use assets::Scene;
use harness::{Cause, Cpu, Profile, Shot, Verdict};
use harness_judge::Precision;

use crate::support::{settings, square_scene};

/// The same rasterizer and samplers draw both, so nothing is allowed but the rounding of arithmetic,
/// and the adapter's of filter weights to 8 bits.
fn judge_twin(scene: &Scene, text: &str) -> Verdict {
    let (shot, mut cpu) = (Shot::new(scene, [160, 90].into(), 1.3).unwrap(), Cpu::default());
    let frame = cpu.render_wgsl(&shot, text).unwrap();
    let mut profile = Profile::common();
    profile.precision = Precision::default();
    (profile.precision.encode, profile.precision.texel) = (0.5, 1.0 / 512.0);
    cpu.judge(&shot, frame, &profile)
}

#[test]
fn each_built_in_material_agrees_with_its_twin() {
    let built_in = assets::BUILT_IN.iter().map(|scene| Scene::load(scene.name, &[]).unwrap());
    let others = [
        Scene::load("cobblestone", &settings(&["settings.frame=derivative"])).unwrap(),
        square_scene(&[
            r#"textures={ stones = { type = "cobbles", size = 64 }, bumps = { type = "normals", heights = "stones" } }"#,
            r#"materials.m={ type = "pbr", roughness = 0.4, color_map.texture = "stones", normal_map.texture = "bumps" }"#,
            r#"lights.lamp={ type = "point", position = [0.5, 0.3, 1] }"#,
        ]),
    ];
    for scene in built_in.chain(others) {
        let verdict = judge_twin(&scene, &gpurender::shader_text());
        let close = verdict.count(Cause::Identical)
            + verdict.count(Cause::Allowed(harness_judge::ErrorSource::Rounding));
        assert!(
            verdict.passes() && close * 100 >= verdict.causes.len() * 99,
            "{}: {close} close; {verdict}",
            scene.name()
        );
    }
}

#[test]
fn a_twin_that_differs_is_caught() {
    let (text, right) = (gpurender::shader_text(), "uv.value * scale");
    assert!(text.contains(right));
    let scene = Scene::load("checker", &[]).unwrap();
    assert!(!judge_twin(&scene, &text.replace(right, "uv.value * scale + 0.001")).passes());
}
