//! `report.json`.

use serde_json::{Value, json};

use super::figures::Figures;
use super::{DiffReport, DiffRow, JSON_VERSION};
use crate::{Baseline, Cause, Verdict, Widths};

impl DiffReport {
    /// The contents of `report.json`.
    pub fn to_json(&self) -> Value {
        json!({
            "version": JSON_VERSION,
            "adapter": self.adapter,
            "profile": self.profile,
            "scenes": self.scenes.iter().map(scene).collect::<Value>(),
        })
    }
}

fn scene(row: &DiffRow) -> Value {
    let (finding, figures) = (row.finding(), row.figures());
    let explanation = finding.and_then(|it| it.explanation.as_ref());
    let count = |cause: Cause| (cause.name(), figures.map_or(0, |it| it.count(cause)));
    json!({
        "name": row.name,
        "width": row.size.x,
        "height": row.size.y,
        "verdict": row.status().name(),
        "pixels": Cause::all().map(count).collect::<Value>(),
        "error": row.outcome.as_ref().err(),
        "message": row.complaint(),
        "commands": finding.map_or(&[][..], |it| &it.commands),
        "warnings": finding.map_or(&[][..], |it| &it.warnings),
        "first_stage": explanation.and_then(|it| it.first_stage()).map(ToString::to_string),
        "slip": explanation.and_then(|it| it.slip.as_ref()).map(|slip| &slip.parts),
        "worst": finding.and_then(|it| worst(&it.verdict)),
        "baseline": row.baseline().map(baseline),
        "interval": finding.map(|it| interval(&it.verdict.widths)),
        "histogram": figures.map(histogram),
        "psnr": figures.map(|it| it.psnr),
        "flip": figures.and_then(|it| it.flip),
        "cpu_ms": row.timing().map(|timing| timing.cpu_ms),
        "gpu_ms": row.timing().map(|timing| timing.gpu_ms),
    })
}

fn worst(verdict: &Verdict) -> Option<Value> {
    let miss = verdict.worst?;
    let numbers = |codes: [u16; 4]| codes.map(|code| verdict.judged.format().number(code));
    Some(json!({
        "x": miss.pixel.x,
        "y": miss.pixel.y,
        "cpu": numbers(verdict.reference.codes(miss.pixel)),
        "judged": numbers(verdict.judged.codes(miss.pixel)),
        "low": numbers(miss.range[0]),
        "high": numbers(miss.range[1]),
    }))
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
        let (from, to) = (bar.codes.start(), bar.codes.end());
        json!({ "from": from, "to": to, "pixels": bar.pixels, "unexplained": bar.unexplained })
    });
    bars.collect()
}
