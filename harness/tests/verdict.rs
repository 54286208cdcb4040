//! The verdict on a real adapter, and at every SIMD level.

use std::sync::LazyLock;

use assets::{BUILT_IN, Scene};
use cpuraster::Frame;
use gpurender::Gpu;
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

#[test]
fn the_adapter_is_within_the_specification() {
    assert_eq!(ADAPTER.1.violations, [""; 0]);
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
