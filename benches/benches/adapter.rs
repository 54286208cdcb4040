//! The same wgpu calls on cpuraster's adapter and on the machine's best: starting up, and compute kernels.
//!
//! `harness bench --adapter cpuraster` times whole scenes.

#[path = "../../harness/tests/compute/everyday.rs"]
mod everyday;
#[expect(dead_code, reason = "only the tests use textures, and compare results")]
#[path = "../../harness/tests/compute/support.rs"]
mod support;

use std::time::Instant;

use assets::Scene;
use benches::Comparisons;
use gpurender::{Gpu, Renderer, wgpu};
use harness::Shot;
use texmath::glam::UVec2;

const SMALL: UVec2 = UVec2::splat(256);
const START_GOAL: f64 = 10.0;
const KERNEL_GOAL: f64 = 2.0;

fn cpuraster() -> wgpu::Adapter {
    let instance = cpuraster_wgpu::v31::instance();
    pollster::block_on(instance.request_adapter(&Default::default())).unwrap()
}

fn driver() -> wgpu::Adapter {
    Gpu::candidates(None).unwrap().remove(0)
}

/// From making an instance to having the pixels of a scene.
fn first_frame(adapter: fn() -> wgpu::Adapter, scene: &Scene) {
    let list = Shot::new(scene, SMALL, 0.0).unwrap().draw_list_after(0.0);
    let mut renderer = Renderer::new(&Gpu::on(&adapter()).unwrap(), scene, SMALL).unwrap();
    renderer.render(&list).unwrap();
    renderer.read().unwrap();
}

fn main() {
    let mut comparisons = Comparisons::from_args();
    let scenes = ["checker", "shading"].map(|name| (name, Scene::load(name, &[]).unwrap()));
    // Only a process's first frame loads code and libraries, so that one cannot be repeated.
    let [ours, peer] = [cpuraster, driver].map(|adapter| {
        let start = Instant::now();
        first_frame(adapter, &scenes[0].1);
        start.elapsed()
    });
    println!(
        "This process's first frame: {ours:.1?}, and {peer:.1?} on {}",
        driver().get_info().name
    );
    for (name, scene) in &scenes {
        let (ours, peer) = (|| first_frame(cpuraster, scene), || first_frame(driver, scene));
        comparisons.compare(
            &format!("first frame of {name}"),
            1,
            START_GOAL,
            ours,
            ("driver", peer),
        );
    }

    let devices = [cpuraster(), driver()].map(|adapter| support::open(&adapter));
    for side in [256, 1024] {
        for (name, job) in everyday::kernels(side) {
            let [ours, peer] = devices.each_ref().map(|device| job.prepare(device).1);
            comparisons.compare(name, side.pow(2) as usize, KERNEL_GOAL, ours, ("driver", peer));
        }
    }
    comparisons.finish();
}
