//! What a report keeps of a finding. The frames are dropped, as a run may have hundreds of scenes.

use cpuraster::FrameFormat;
use harness_judge::{RegionMiss, Unportable};
use serde::Serialize;
use serde_json::{Value, json};

use super::baseline::Baseline;
use super::figures::Figures;
use super::finding::Finding;
use super::passage::Passage;
use super::pixels;
use crate::explain::Explanation;
use crate::render::Timing;
use crate::{Verdict, Widths};

#[derive(Clone, Debug)]
pub struct Digest {
    pub passes: bool,
    pub is_float: bool,
    pub account: String,
    pub passages: Vec<Passage>,
    /// The paths that the passages may name.
    pub paths: Vec<String>,
    pub commands: Vec<String>,
    pub warnings: Vec<String>,
    pub worst: Option<Worst>,
    /// The unportable lines, as `report.json` lists them.
    pub unportable: Vec<Value>,
    /// The same of those that a comment accepts.
    pub accepted: Vec<Value>,
    pub accepted_passages: Vec<Passage>,
    /// The region that is unexplained as a whole.
    pub region: Option<Value>,
    pub history: Option<Explanation>,
    pub first_stage: Option<String>,
    pub likely_mistake: Option<Vec<&'static str>>,
    pub baseline: Option<Baseline>,
    pub timing: Option<Timing>,
    pub widths: Widths,
    pub figures: Figures,
    /// A JPEG in base 64.
    pub thumbnail: String,
    /// The frames for the page's script: JSON of numbers and base 64 alone.
    pub pixels: String,
}

/// The worst unexplained pixel.
#[derive(Clone, Debug, Serialize)]
pub struct Worst {
    x: u32,
    y: u32,
    cpu: [f32; 4],
    judged: [f32; 4],
    low: [f32; 4],
    high: [f32; 4],
}

impl From<Finding> for Digest {
    fn from(finding: Finding) -> Self {
        let (verdict, explanation) = (&finding.verdict, finding.explanation.as_ref());
        let pictures = || (pixels::thumbnail(&verdict.judged), pixels::pack(&finding));
        let (figures, (thumbnail, pixels)) = rayon::join(|| Figures::of(verdict), pictures);
        Self {
            passes: finding.passes(),
            is_float: verdict.judged.format() == FrameFormat::Float16,
            account: finding.account(),
            passages: finding.passages(),
            paths: finding.paths(),
            worst: Worst::of(verdict),
            unportable: verdict.unportable.iter().map(unportable).collect(),
            accepted: verdict.accepted.iter().map(unportable).collect(),
            accepted_passages: finding.accepted().collect(),
            region: verdict.region.map(region),
            history: explanation.cloned(),
            first_stage: explanation.and_then(|it| it.first_stage()).map(ToString::to_string),
            likely_mistake: explanation
                .and_then(|it| Some(it.likely_mistake.as_ref()?.parts.clone())),
            commands: finding.commands,
            warnings: finding.warnings,
            baseline: finding.baseline,
            timing: finding.timing,
            widths: finding.verdict.widths,
            figures,
            thumbnail,
            pixels,
        }
    }
}

fn unportable(found: &Unportable) -> Value {
    let (Unportable { path, line, origin, kind, pixels, .. }, at) = (found, found.example());
    json!({
        "file": path,
        "line": line,
        "origin": origin,
        "what": kind.to_string(),
        "advice": kind.advice(),
        "pixels": pixels.len(),
        "x": at.x,
        "y": at.y,
    })
}

fn region(RegionMiss { area, feature, mean, range: [low, high], .. }: RegionMiss) -> Value {
    let [first, last] = [area.first, area.last].map(|pixel| pixel.to_array());
    json!({ "first": first, "last": last, "what": feature, "mean": mean, "low": low, "high": high })
}

impl Worst {
    fn of(verdict: &Verdict) -> Option<Self> {
        let miss = verdict.worst?;
        let numbers = |values: [u16; 4]| values.map(|value| verdict.judged.format().number(value));
        let [cpu, judged] =
            [&verdict.reference, &verdict.judged].map(|it| numbers(it.codes(miss.pixel)));
        let [low, high] = miss.range.map(numbers);
        Some(Self { x: miss.pixel.x, y: miss.pixel.y, cpu, judged, low, high })
    }
}
