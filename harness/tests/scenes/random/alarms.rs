//! Random scenes raise no false alarm. `RANDOM_SCENES=0..500` chooses other seeds.

use harness::{Cause, Cpu, Shot};

use super::dice::seeds;
use super::recipe::{DriverFaults, Recipe};
use crate::support::ADAPTER;

/// Returns the share of the scenes that are refused, because an area of them is left to rounding.
fn sweep(name: &str, recipe: impl Fn(u64) -> Recipe) -> f64 {
    let (seeds, (gpu, profile), mut cpu) =
        (seeds("RANDOM_SCENES", 0..40), &*ADAPTER, Cpu::default());
    let (mut alarms, mut refused, mut differing) = (Vec::new(), 0, 0);
    for seed in seeds.clone() {
        let recipe @ Recipe { size, seconds, .. } = &recipe(seed);
        let scene = recipe.load().unwrap_or_else(|it| panic!("seed {seed}: {it}"));
        let shot = Shot::new(&scene, *size, *seconds).unwrap();
        let verdict = cpu.judge(&shot, shot.on_gpu(gpu).unwrap(), profile);
        differing += usize::from(verdict.count(Cause::Identical) < verdict.causes.len());
        if !verdict.passes() {
            let file = recipe.save(&format!("{name}-{seed}"));
            let told =
                format!("harness {file} --size {}x{} --time {seconds}: {verdict}", size.x, size.y);
            if verdict.count(Cause::Unexplained) > 0 {
                alarms.push(told);
            } else {
                println!("{told}");
                refused += 1;
            }
        }
    }
    let count = seeds.count();
    println!("{name}: {} false alarms and {refused} refusals in {count} scenes", alarms.len());
    assert!(alarms.is_empty(), "{}", alarms.join("\n"));
    assert!(differing >= count / 2, "only {differing} frames differ from the CPU's at all");
    f64::from(refused) / count as f64
}

#[test]
fn random_scenes_raise_no_false_alarm() {
    let refused = sweep("random", |seed| Recipe::new(seed, DriverFaults::of_adapter()));
    // A few have vertices on the borders of a nearest-filtered height map, or surfaces that fight over depth.
    assert!(refused <= 0.005, "{refused} of them cannot be judged");
}

#[test]
fn scenes_that_rounding_decides_raise_no_false_alarm() {
    let refused = sweep("loose", Recipe::loose);
    // A poor hash or a chaotic loop can give whole patches that differ between correct GPUs.
    assert!(refused <= 0.1, "{refused} of them are unportable or cannot be judged");
}
