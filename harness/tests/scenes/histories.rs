//! Pixels' histories, and pictures of stages.

use assets::{BUILT_IN, Scene};
use harness::explain::{Explanation, Quantity, StagePicture};
use harness::faults::GpuInputs;
use harness::{Adapter, Cpu, Shot, Verdict};
use texmath::glam::{UVec2, Vec3, Vec4, uvec2, vec4};
use texmath::lanes::SimdLevel;

use crate::support::square_scene;

/// The histories of some `pixels` of what the adapter draws of `drawn`, as a picture of `shot`.
pub fn histories(
    shot: &Shot,
    drawn: &Shot,
    pixels: impl FnOnce(&Verdict) -> Vec<UVec2>,
) -> Vec<Explanation> {
    let (adapter, inputs, mut cpu) =
        (Adapter::shared().unwrap(), GpuInputs::new(drawn), Cpu::default());
    let profile = adapter.profile().unwrap();
    let (frame, mut renderer) = inputs.draw(adapter.gpu()).unwrap();
    let verdict = cpu.judge(shot, frame, profile);
    let history = |pixel| {
        let traced = renderer.trace(&inputs.list, pixel).unwrap();
        cpu.explain(shot, profile, &verdict, pixel, Some(traced))
    };
    pixels(&verdict).into_iter().map(history).collect()
}

/// Some pixels of a frame of 320x180. `HISTORY_PIXELS` sets how many.
pub fn scattered() -> Vec<UVec2> {
    let count = std::env::var("HISTORY_PIXELS").map_or(4, |count| count.parse().unwrap());
    (1..=count).map(|index: u32| uvec2(40 + index * 149 % 241, 10 + index * 71 % 163)).collect()
}

#[test]
fn a_correct_gpu_diverges_from_the_cpu_at_no_stage() {
    let mut divergences = Vec::new();
    for scene in BUILT_IN.iter().map(|scene| Scene::load(scene.name, &[]).unwrap()) {
        let shot = Shot::new(&scene, uvec2(320, 180), 1.0).unwrap();
        for history in histories(&shot, &shot, |_| scattered()) {
            let place = format!("{} {}", scene.name(), history.pixel());
            divergences.extend(
                history.first_divergence().map(|divergence| format!("{place}: {divergence}")),
            );
        }
    }
    assert!(divergences.is_empty(), "{}", divergences.join("\n"));
}

#[test]
fn the_gpu_tells_each_layer_and_what_became_of_it() {
    let layer = |name: &str, z: f32, order: u32, material: &str| {
        [
            format!("materials.{name}={{ type = 'unlit', {material} }}"),
            format!(
                "nodes.{name}={{ mesh = 'square', material = '{name}', translation = [0, 0, {z}], order = {order} }}"
            ),
        ]
    };
    let layers = [
        layer("under", -1.0, 0, "opacity = 1"),
        layer("behind", -2.0, 2, "opacity = 1"),
        layer("cut", 1.0, 3, "opacity = 0.2, raster.alpha_cutoff = 0.5"),
        layer("glass", 2.0, 4, "opacity = 0.5"),
    ];
    let settings = layers.as_flattened().iter().map(String::as_str).chain(["nodes.square.order=1"]);
    let scene = square_scene(&settings.collect::<Vec<_>>());
    let shot = Shot::new(&scene, uvec2(64, 64), 0.0).unwrap();
    let text = histories(&shot, &shot, |_| vec![uvec2(50, 10)])[0].to_string();
    let rows = text.lines().skip(3).take_while(|line| !line.is_empty());
    let words: Vec<_> =
        rows.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    // The camera is at z = 5, and its range is from 1 to 9.
    let expected = [
        ("under", "drawn over", 0.625),
        ("m", "drawn", 0.5),
        ("behind", "fails the depth test", 0.75),
        ("cut", "discarded", 0.375),
        ("glass", "drawn", 0.25),
    ];
    let expected = expected.map(|(name, fate, depth)| {
        format!("triangle 1 of {name:?} {fate} {depth:.7} {fate} {depth:.7}")
    });
    assert_eq!(words, expected, "{text}");
}

#[test]
fn pictures_of_stages_have_the_known_values_on_both_sides() {
    let scene = square_scene(&["nodes.square.rotation={ degrees = 60 }", "materials.m.show='uv'"]);
    let (shot, adapter) =
        (Shot::new(&scene, uvec2(64, 64), 0.0).unwrap(), Adapter::shared().unwrap());
    // The centre of pixel (39, 15), on a square that is foreshortened to half its width.
    let (along, sin) = (7.5 / 32.0 * 2.0, 60_f32.to_radians().sin());
    let known = [
        (Quantity::Depth, Vec4::X * (4.0 + along * sin) / 8.0),
        (Quantity::Uv, vec4(0.5 + along / 2.0, 15.5 / 64.0, 0.0, 0.0)),
    ];
    let lit = square_scene(&["nodes.square.rotation={ degrees = 60 }"]);
    let lit = (
        Shot::new(&lit, shot.size(), 0.0).unwrap(),
        (Quantity::Normal, Vec3::new(sin, 0.0, 0.5).extend(0.0)),
    );
    for (shot, (quantity, value)) in known.map(|each| (shot, each)).into_iter().chain([lit]) {
        let on_gpu = StagePicture::on_gpu(&shot, quantity, adapter.gpu()).unwrap();
        for picture in [StagePicture::on_cpu(&shot, quantity, SimdLevel::best()), on_gpu] {
            let (inside, outside) = (picture.values[15 * 64 + 39], picture.values[15 * 64 + 5]);
            assert!(inside.abs_diff_eq(value, 1e-3), "{quantity:?}: {inside}, not {value}");
            assert!(outside.is_nan(), "{quantity:?}: {outside}");
        }
    }
}
