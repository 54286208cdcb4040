//! `report.json`.

use serde_json::{Value, json};

use super::baseline::Baseline;
use super::diff::{DiffReport, DiffRow};
use super::figures::Figures;
use crate::{Cause, Widths};

/// The version of the JSON formats. They gain fields without a new version.
pub const JSON_VERSION: u32 = 1;

impl DiffReport {
    /// The contents of `report.json`.
    pub fn to_json(&self) -> Value {
        json!({
            "version": JSON_VERSION,
            "generator": "harness",
            "adapter": self.adapter,
            "profile": self.profile,
            "scenes": self.scenes.iter().map(scene).collect::<Value>(),
        })
    }
}

fn scene(row: &DiffRow) -> Value {
    let (digest, figures) = (row.digest(), row.figures());
    let count = |cause: Cause| (cause.name(), figures.map_or(0, |it| it.count(cause)));
    json!({
        "name": row.name,
        "width": row.size.x,
        "height": row.size.y,
        "verdict": row.status().name(),
        "pixels": Cause::all().map(count).collect::<Value>(),
        "error": row.outcome.as_ref().err(),
        "message": row.complaint(),
        "commands": digest.map_or(&[][..], |it| &it.commands),
        "warnings": digest.map_or(&[][..], |it| &it.warnings),
        "first_stage": digest.map(|it| &it.first_stage),
        "slip": digest.map(|it| &it.likely_mistake),
        "worst": digest.map(|it| &it.worst),
        "unportable": digest.map_or(&[][..], |it| &it.unportable),
        "accepted": digest.map_or(&[][..], |it| &it.accepted),
        "region": digest.map(|it| &it.region),
        "checked": figures.map(|it| it.checked),
        "baseline": row.baseline().map(baseline),
        "interval": digest.map(|it| interval(&it.widths)),
        "histogram": figures.map(histogram),
        "psnr": figures.map(|it| it.psnr),
        "flip": figures.map(|it| it.flip),
        "cpu_ms": row.timing().map(|timing| timing.cpu_ms),
        "gpu_ms": row.timing().map(|timing| timing.gpu_ms),
    })
}

fn baseline(baseline: &Baseline) -> Value {
    let changed = baseline.change().map_or(0, |change| change.count);
    let path = baseline.path().display().to_string();
    json!({ "state": baseline.name(), "path": path, "changed_pixels": changed })
}

fn interval(widths: &Widths) -> Value {
    json!({ "median": widths.median(), "p90": widths.quantile(0.9), "p99": widths.quantile(0.99) })
}

fn histogram(figures: &Figures) -> Value {
    let bars = figures.errors.iter().map(|bar| {
        let (from, to) = (bar.steps.start(), bar.steps.end());
        json!({ "from": from, "to": to, "pixels": bar.pixels, "unexplained": bar.unexplained })
    });
    bars.collect()
}
