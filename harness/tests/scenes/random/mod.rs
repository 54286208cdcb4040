//! Seeded random scenes raise no false alarm. `RANDOM_SCENES=0..500` chooses other seeds.

mod dice;
mod recipe;

use std::path::Path;

use assets::Scene;
use harness::{Cause, Cpu, Shot, Tightness};
use harness_judge::Anisotropy;

use self::recipe::{DriverFaults, Recipe};
use crate::support::ADAPTER;

#[test]
fn random_scenes_raise_no_false_alarm() {
    let seeds = std::env::var("RANDOM_SCENES").unwrap_or("0..40".into());
    let (first, end) = seeds.split_once("..").expect("RANDOM_SCENES is a range, such as 0..500");
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let ((gpu, profile), mut cpu) = (&*ADAPTER, Cpu::default());

    let faults = DriverFaults {
        gradients: gpu.info.name.contains("llvmpipe"),
        addressing: profile.precision.anisotropy == Anisotropy::Ellipse,
    };
    let (mut failures, mut unjudged, mut replayed) = (Vec::new(), Vec::new(), 0);
    for seed in seeds.clone() {
        let Recipe { text, size, seconds } = Recipe::new(seed, faults);
        let scene = Scene::from_toml("random", &text, Path::new(""), &[])
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
        let shot = Shot::new(&scene, size, seconds).unwrap();
        let verdict = cpu.judge(&shot, shot.on_gpu(gpu).unwrap(), profile);
        replayed += usize::from(verdict.count(Cause::Identical) < verdict.causes.len());
        if verdict.widths.tightness() == Tightness::Unbounded {
            unjudged.push(seed);
        }
        if verdict.first_suspect().is_some() {
            let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("random-{seed}.toml"));
            std::fs::write(&file, text).unwrap();
            let (file, [width, height]) = (file.display(), size.to_array());
            failures.push(format!(
                "harness {file} --size {width}x{height} --time {seconds}: {verdict}"
            ));
        }
    }
    assert!(
        failures.is_empty(),
        "{} of {seeds:?} failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
    let count = seeds.count();
    assert!(replayed >= count / 2, "only {replayed} frames differ from the CPU's at all");
    // A few scenes have intervals that wide, as with vertices on the borders of a nearest-filtered height map.
    assert!(unjudged.len() <= count / 200, "seeds {unjudged:?} cannot be judged");
}
