//! A whole frame of each built-in scene, on cpuraster beside gpurender.
//!
//! Both go from the same draw lists to a finished image, on all cores. Loading, upload, pipeline
//! compilation and readback are left out. The items are pixels.

use assets::{BUILT_IN, Scene};
use benches::Comparisons;
use gpurender::{Gpu, Renderer};
use harness::{Cpu, Shot};
use texmath::glam::UVec2;

const SIZE: UVec2 = UVec2::new(1920, 1080);
/// Against Mesa's software drivers.
const GOAL: f64 = 4.0;
/// The scene's time advances over this many frames, and starts again.
const MOMENTS: u32 = 8;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (gpu, mut cpu) = (Gpu::open(None)?, Cpu::default());
    let mut comparisons = Comparisons::from_args();
    eprintln!("Adapter: {}", gpu.describe());

    for built_in in BUILT_IN {
        let scene = Scene::load(built_in.name, &[])?;
        let shot = Shot::new(&scene, SIZE, 0.0)?;
        let lists: Vec<_> =
            (0..MOMENTS).map(|index| shot.draw_list_after(f64::from(index) / 60.0)).collect();
        let (mut cpu_lists, mut gpu_lists) = (lists.iter().cycle(), lists.iter().cycle());

        // The first frame allocates, and compiles pipelines.
        let (mut frame, mut renderer) = (cpu.render(&shot), Renderer::new(&gpu, &scene, SIZE)?);
        renderer.render(&lists[0])?;

        let ours = || cpu.draw(&scene, cpu_lists.next().unwrap(), &mut frame).unwrap();
        let peer = || renderer.render(gpu_lists.next().unwrap()).unwrap();
        let (name, pixels) = (format!("frame {}", built_in.name), SIZE.element_product() as usize);
        comparisons.compare(&name, pixels, GOAL, ours, ("gpurender", peer));
    }
    comparisons.finish();
    Ok(())
}
