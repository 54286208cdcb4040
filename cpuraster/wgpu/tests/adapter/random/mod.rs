//! Seeded random wgpu programs, which must leave on the adapter what they leave on lavapipe.
//!
//! Each kind of program keeps to what WebGPU fixes, and its module says how.
//!
//! - `PROGRAM_SEEDS=0..500` runs more seeds.
//! - `PROGRAM_DRIVER=SwiftShader` puts that Vulkan driver in lavapipe's place.

mod blending;
mod chains;
mod copies;
mod dice;
mod drawing;
mod interpolation;
mod same_bytes;
mod vertices;

use std::panic::{AssertUnwindSafe, catch_unwind};

use self::dice::Dice;
use crate::gpu::Gpu;
use crate::output::Output;

/// Runs on a device, with every choice taken from the dice, and reads back all that it wrote.
type Program = fn(&Gpu, &mut Dice) -> Vec<Output>;

fn agrees_with_lavapipe(program: Program) {
    let name = std::env::var("PROGRAM_DRIVER");
    let (driver, tested) = (Gpu::driver(name.as_deref().unwrap_or("llvmpipe")), Gpu::cpuraster());
    let check = |seed| {
        let [mut dice, mut same_dice] = [(); 2].map(|()| Dice::new(seed));
        dice.spares_old_lavapipe = driver.is_old_lavapipe;
        same_dice.spares_old_lavapipe = driver.is_old_lavapipe;
        let expected = program(&driver, &mut dice);
        let actual = catch_unwind(AssertUnwindSafe(|| program(&tested, &mut same_dice)));
        let difference = match actual {
            Ok(actual) => actual
                .iter()
                .zip(&expected)
                .find_map(|(actual, expected)| actual.difference(expected))?,
            Err(_) => "the program panicked".to_owned(),
        };
        eprintln!("Seed {seed}: {difference}\n{}", dice.notes());
        Some(seed)
    };
    let failures: Vec<u64> = dice::seeds().filter_map(check).collect();
    assert!(
        failures.is_empty(),
        "these of the seeds {:?} disagree with lavapipe: {failures:?}",
        dice::seeds()
    );
}

#[test]
fn render_passes_agree() {
    agrees_with_lavapipe(drawing::program);
}

#[test]
fn blends_agree() {
    agrees_with_lavapipe(blending::program);
}

#[test]
fn varyings_agree() {
    agrees_with_lavapipe(interpolation::program);
}

#[test]
fn vertex_formats_agree() {
    agrees_with_lavapipe(vertices::program);
}

#[test]
fn copies_agree() {
    agrees_with_lavapipe(copies::program);
}

#[test]
fn chains_of_passes_agree() {
    agrees_with_lavapipe(chains::program);
}
