//! The terrain example's heights are the GPU's.

#[path = "../examples/terrain/terrain.rs"]
mod example;

use example::{PIXELS, Terrain};
use gpurender::Gpu;

#[test]
fn both_heights_are_within_the_bound_at_every_pixel() {
    let (terrain, gpu) = (Terrain::hills(), Gpu::open(None).unwrap());
    let survey = terrain.survey(&gpu).unwrap();
    assert_eq!(survey.len(), PIXELS.pow(2) as usize);

    let mut widest_gap = 0f32;
    for (uv, on_gpu) in survey {
        let on_cpu = terrain.heights(uv);
        let errors = [on_cpu.sampled - on_gpu.sampled, on_cpu.drawn - on_gpu.drawn];
        assert!(
            errors.iter().all(|error| error.abs() <= terrain.bound()),
            "at {uv}: {on_cpu:?}, but {on_gpu:?} on {}",
            gpu.describe()
        );
        widest_gap = widest_gap.max((on_gpu.sampled - on_gpu.drawn).abs());
    }
    assert!(widest_gap > 10.0 * terrain.bound(), "one height would pass for the other");
}
