//! A character walks over terrain that exists only in a vertex shader, with its feet on the ground.
//!
//! The CPU needs no readback for that. Here one is made all the same, to show that the two agree.

mod terrain;

use gpurender::{Gpu, GpuError};
use terrain::{PIXELS, Terrain};
use texmath::glam::Vec3Swizzles;
use texmath::motion::FirstPerson;

/// The terrain's side, in metres.
const SIDE: f32 = 64.0;
const EYE_HEIGHT: f32 = 1.7;

fn main() -> Result<(), GpuError> {
    let (terrain, gpu) = (Terrain::hills(), Gpu::open(None)?);
    let survey = terrain.survey(&gpu)?;
    println!("On {}, to within {:.4} m:", gpu.describe(), terrain.bound());
    println!(
        "{:>7} {:>7} | {:>9} {:>9} | {:>9} {:>9} | {:>7}",
        "x", "z", "sampled", "on GPU", "drawn", "on GPU", "eye"
    );

    // It starts at a pixel's centre, and strides by whole pixels.
    let mut character = FirstPerson::new([4.125, 0.0, 60.125]);
    for _ in 0..12 {
        character = character.walk(3.25, 4.5);
        let uv = character.position.xz() / SIDE;
        let cpu = terrain.heights(uv);
        character = character.fall(1.0, cpu.drawn + EYE_HEIGHT);

        let pixel = (uv * PIXELS as f32).as_uvec2();
        let (_, gpu) = survey[(pixel.y * PIXELS + pixel.x) as usize];
        let [x, eye, z] = character.position.to_array();
        println!(
            "{x:>7.3} {z:>7.3} | {:>9.4} {:>9.4} | {:>9.4} {:>9.4} | {eye:>7.3}",
            cpu.sampled, gpu.sampled, cpu.drawn, gpu.drawn
        );
    }
    Ok(())
}
