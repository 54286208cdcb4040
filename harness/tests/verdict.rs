//! The verdict on a real adapter: planted faults fail, and the same frames without them pass.

use std::sync::LazyLock;

use assets::{BUILT_IN, Scene};
use cpuraster::Frame;
use gpurender::{Gpu, Renderer};
use harness::{Cause, Cpu, Profile, Shot, Verdict};
use texmath::glam::{UVec2, Vec4};
use texmath::lanes::SimdLevel;

static ADAPTER: LazyLock<(Gpu, Profile)> = LazyLock::new(|| {
    let gpu = Gpu::open(None).unwrap_or_else(|error| panic!("{error}"));
    let profile = Profile::probe(&gpu).unwrap();
    (gpu, profile)
});

static TEXTURED: LazyLock<[Scene; 2]> =
    LazyLock::new(|| ["earth", "checker"].map(|name| Scene::load(name, &[]).unwrap()));

fn shot(scene: &Scene) -> Shot<'_> {
    Shot::new(scene, UVec2::new(480, 270), 1.5).unwrap()
}

fn judge(shot: &Shot, frame: Frame) -> Verdict {
    Cpu::default().judge(shot, frame, &ADAPTER.1)
}

/// The verdict on a frame that the GPU drew with each `(old, new)` replaced in its shader.
fn judge_edited(scene: &Scene, edits: &[(&str, &str)]) -> Verdict {
    let wgsl = edits.iter().fold(gpurender::shader_text(), |wgsl, (old, new)| {
        assert!(wgsl.contains(old), "the shader has no `{old}` to replace");
        wgsl.replace(old, new)
    });
    let shot = shot(scene);
    let mut renderer = Renderer::with_shader(&ADAPTER.0, scene, shot.size(), &wgsl).unwrap();
    judge(&shot, shot.on_renderer(&mut renderer).unwrap())
}

/// A fault must stand out, and not be caught by the luck of a few pixels.
fn assert_caught(scene: &Scene, edits: &[(&str, &str)]) {
    let verdict = judge_edited(scene, edits);
    assert!(
        !verdict.passes() && verdict.count(Cause::Unexplained) > 500,
        "{}: {verdict}",
        scene.name()
    );
}

#[test]
fn the_adapter_is_within_the_specification() {
    assert_eq!(ADAPTER.1.violations, [""; 0]);
}

#[test]
fn frames_without_a_fault_pass() {
    for scene in &*TEXTURED {
        let verdict = judge_edited(scene, &[]);
        assert!(verdict.passes(), "{}: {verdict}", scene.name());
    }
}

#[test]
fn half_a_texel_fails() {
    let shift = (
        "let at = uv.value * scale;",
        "let at = uv.value * scale + 0.5 / vec2f(textureDimensions(map));",
    );
    TEXTURED.iter().for_each(|scene| assert_caught(scene, &[shift]));
}

#[test]
fn a_quarter_of_a_mip_level_fails() {
    for bias in ["0.25", "-0.25"] {
        let implicit = format!("textureSampleBias(map, filtering, at, {bias})");
        let explicit = format!("uv.dx * scale * exp2({bias}), uv.dy * scale * exp2({bias})");
        let edits = [
            ("textureSample(map, filtering, at)", &*implicit),
            ("uv.dx * scale, uv.dy * scale", &*explicit),
        ];
        TEXTURED.iter().for_each(|scene| assert_caught(scene, &edits));
    }
}

#[test]
fn three_per_cent_more_light_fails() {
    let gain = ("var color = shaded;", "var color = shaded * vec4f(1.03, 1.03, 1.03, 1.0);");
    TEXTURED
        .iter()
        .chain([&Scene::load("koch", &[]).unwrap()])
        .for_each(|scene| assert_caught(scene, &[gain]));
}

#[test]
fn the_freedoms_of_anisotropy_and_multisampling_do_not_excuse_their_absence() {
    for (name, change) in
        [("anisotropy", "settings.right=1"), ("msaa", "settings.multisample=false")]
    {
        let [scene, changed] = [&[][..], &[change.parse().unwrap()]]
            .map(|settings| Scene::load(name, settings).unwrap());
        let verdict = judge(&shot(&scene), shot(&changed).on_gpu(&ADAPTER.0).unwrap());
        assert!(verdict.count(Cause::Unexplained) > 500, "{name}: {verdict}");
    }
}

#[test]
fn one_wrong_pixel_fails_and_is_named() {
    let (shot, pixel) = (shot(&TEXTURED[1]), UVec2::new(200, 250));
    for change in [Vec4::X * 0.1, Vec4::W * -0.02] {
        let mut frame = shot.on_gpu(&ADAPTER.0).unwrap();
        frame.set_color(pixel, frame.color(pixel) + change);
        let verdict = judge(&shot, frame);
        assert_eq!((verdict.count(Cause::Unexplained), verdict.worst.unwrap().pixel), (1, pixel));
    }
}

#[test]
fn scenes_are_the_same_bytes_at_every_simd_level_and_thread_count() {
    for scene in BUILT_IN.iter().map(|scene| Scene::load(scene.name, &[]).unwrap()) {
        let shot = Shot::new(&scene, UVec2::new(333, 217), 2.0).unwrap();
        let expected = Cpu::default().render(&shot);
        for (simd, threads) in SimdLevel::available().zip([1, 3, 2, 5]) {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(
                pool.install(|| Cpu::new(simd).render(&shot)),
                expected,
                "{}: {simd}, {threads} threads",
                scene.name()
            );
        }
    }
}

#[test]
fn the_verdict_is_the_same_at_every_simd_level() {
    let shot = shot(&TEXTURED[0]);
    let frame = shot.on_gpu(&ADAPTER.0).unwrap();
    let causes = |simd| Cpu::new(simd).judge(&shot, frame.clone(), &ADAPTER.1).causes;
    let expected = causes(SimdLevel::best());
    SimdLevel::available().skip(1).for_each(|simd| assert!(causes(simd) == expected, "{simd}"));
}
