//! One run of `bench` beside an earlier one.

use serde::Serialize;

use super::report::{BenchReport, BenchRow, geometric_mean};
use crate::render::timing::FrameTime;

/// What has changed since a baseline.
#[derive(Clone, Debug, Serialize)]
pub struct BenchChanges {
    /// A sentence for each way in which the hardware or the options differ.
    pub differences: Vec<String>,
    pub changes: Vec<TimeChange>,
    /// The scenes that only one of the runs timed.
    pub unmatched: Vec<String>,
    /// The geometric mean of the CPU's changes.
    pub mean_cpu_change: Option<f64>,
}

/// One renderer on one scene, in both runs. Changes are fractions of the old time.
#[derive(Clone, Debug, Serialize)]
pub struct TimeChange {
    pub scene: String,
    pub renderer: String,
    pub old_ms: f64,
    pub new_ms: f64,
    pub change: f64,
    /// The two runs' spreads together.
    pub spread: f64,
    pub reading: &'static str,
}

const CPU: &str = "CPU";

impl BenchChanges {
    /// Pairs scenes by name, and adapters by description. If each run has one adapter, those pair.
    pub fn new(old: &BenchReport, new: &BenchReport) -> Self {
        let mut changes = Vec::new();
        for row in &new.scenes {
            let Some(before) = timed(old).find(|it| it.name == row.name) else { continue };
            changes.extend(TimeChange::new(&row.name, CPU, before.cpu, row.cpu));
            for (adapter, result) in new.adapters.iter().zip(&row.adapters) {
                let only = (old.adapters.len() == 1 && new.adapters.len() == 1).then_some(0);
                let index = old.adapters.iter().position(|it| it == adapter).or(only);
                let then = index.and_then(|index| before.adapters.get(index)?.time());
                changes.extend(TimeChange::new(&row.name, &adapter.label, then, result.time()));
            }
        }
        let unmatched = [(new, old), (old, new)].into_iter().flat_map(|(one, other)| {
            timed(one).filter(move |row| timed(other).all(|it| it.name != row.name))
        });
        let on_cpu = changes.iter().filter(|it| it.renderer == CPU).map(|it| 1.0 + it.change);
        Self {
            differences: differences(old, new),
            unmatched: unmatched.map(|row| row.name.clone()).collect(),
            mean_cpu_change: geometric_mean(on_cpu).map(|ratio| ratio - 1.0),
            changes,
        }
    }
}

impl TimeChange {
    fn new(
        scene: &str,
        renderer: &str,
        old: Option<FrameTime>,
        new: Option<FrameTime>,
    ) -> Option<Self> {
        /// With fewer frames, quartiles say nothing of the noise.
        const ENOUGH_FRAMES: usize = 5;
        let (old, new) = old.zip(new)?;
        let (change, spread) = (new.ms / old.ms - 1.0, (old.spread_ms + new.spread_ms) / old.ms);
        let reading = match change {
            _ if old.frames.min(new.frames) < ENOUGH_FRAMES => "too few frames",
            _ if change.abs() <= spread => "within spread",
            ..0.0 => "faster",
            _ => "slower",
        };
        let (scene, renderer) = (scene.to_owned(), renderer.to_owned());
        Some(Self { scene, renderer, old_ms: old.ms, new_ms: new.ms, change, spread, reading })
    }
}

fn timed(report: &BenchReport) -> impl Iterator<Item = &BenchRow> {
    report.scenes.iter().filter(|row| row.cpu.is_some())
}

fn differences(old: &BenchReport, new: &BenchReport) -> Vec<String> {
    let listed =
        |items: Vec<String>| if items.is_empty() { "none".into() } else { items.join("; ") };
    let [before, after] = [old, new].map(|run| {
        let adapters = run.adapters.iter().map(|adapter| adapter.description.clone());
        [
            ("The hardware differs: the processor", run.processor.clone()),
            ("The hardware differs: the SIMD level", run.simd.clone()),
            ("The hardware differs: the number of threads", run.threads.to_string()),
            ("The hardware differs: the adapter", listed(adapters.collect())),
            ("The frames differ: the size", format!("{}x{}", run.width, run.height)),
            ("The frames differ: the time", run.time.to_string()),
            ("The frames differ: --set", listed(run.settings.clone())),
        ]
    });
    let differing = before.into_iter().zip(after).filter(|(before, after)| before != after);
    differing.map(|((what, then), (_, now))| format!("{what} was {then}, and is {now}.")).collect()
}
