//! Finding the first divergence of the GPU from the CPU.

use std::fmt;

use harness_judge::Fate;

use super::primitive::{FragmentState, PrimitiveHistory};
use super::rows::{HistoryLine, ValueRow};
use super::stage::PipelineStage;
use crate::Cause;

/// The first stage at which the GPU's value is outside the permitted range.
#[derive(Clone, Debug)]
pub struct Divergence {
    pub stage: PipelineStage,
    /// What differs there.
    detail: String,
}

impl fmt::Display for Divergence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The first divergence is at the {} stage: {}.", self.stage, self.detail)
    }
}

impl Divergence {
    /// Only the primitives that show on one side or the other count.
    pub fn first(primitives: &[PrimitiveHistory], cause: Cause) -> Option<Self> {
        let shown = || primitives.iter().filter(|primitive| primitive.shows());
        let value = |is_wanted: &dyn Fn(&PipelineStage) -> bool| {
            shown().find_map(|primitive| {
                primitive.lines.iter().find_map(|line| match line {
                    HistoryLine::Value(row) if is_wanted(&row.stage) => in_value(primitive, row),
                    _ => None,
                })
            })
        };
        let certain = shown()
            .filter(|primitive| !primitive.is_borderline)
            .find_map(in_coverage)
            .or_else(|| value(&|stage| *stage == PipelineStage::Geometry))
            .or_else(|| value(&|stage| *stage == PipelineStage::Depth))
            .or_else(|| value(&|_| true));
        if certain.is_some() || cause != Cause::Unexplained {
            return certain;
        }
        // A correct GPU may decide a close test the other way. Here the pixel shows that this one is wrong.
        let is_culled =
            |each: &&PrimitiveHistory| each.cpu.is_some_and(|cpu| cpu.fate == Fate::Culled);
        let decision = (shown().filter(is_culled).find_map(in_coverage))
            .or_else(|| shown().find_map(in_tests))
            .or_else(|| shown().find_map(in_coverage));
        decision.or(Some(Self {
            stage: PipelineStage::Output,
            detail: "the fragments agree, so their order, the blend, the resolve or the encoding does not".into(),
        }))
    }
}

fn in_coverage(PrimitiveHistory { title, cpu, gpu, .. }: &PrimitiveHistory) -> Option<Divergence> {
    let on_cpu = cpu.and_then(|side| side.samples).unwrap_or(0);
    // A driver that does not tell how many samples a fragment has is taken to agree.
    let on_gpu = gpu.map_or(0, |side| side.samples.unwrap_or(on_cpu.max(1)));
    let detail = match (cpu.map(|side| side.fate), on_cpu, on_gpu) {
        (Some(Fate::Discarded), _, 1..) => return None,
        _ if on_cpu == on_gpu => return None,
        (Some(Fate::Culled), ..) => format!("the GPU draws {title}, which the CPU culls"),
        (_, 0, _) => format!("{title} covers the pixel on the GPU, and not on the CPU"),
        (_, _, 0) => {
            format!("{title} covers the pixel on the CPU, and the GPU makes no fragment of it")
        }
        _ => format!(
            "{title} covers {on_gpu} of the pixel's samples on the GPU, and {on_cpu} on the CPU"
        ),
    };
    Some(Divergence { stage: PipelineStage::Geometry, detail })
}

fn in_tests(PrimitiveHistory { title, cpu, gpu, .. }: &PrimitiveHistory) -> Option<Divergence> {
    let (cpu, gpu) =
        (cpu.filter(|cpu| cpu.samples > Some(0) || cpu.fate == Fate::Discarded)?, (*gpu)?);
    let sides = |fate| match [cpu, gpu].map(|side: FragmentState| side.fate == fate) {
        [true, false] => Some(["CPU", "GPU"]),
        [false, true] => Some(["GPU", "CPU"]),
        _ => None,
    };
    if let Some([one, other]) = sides(Fate::Discarded) {
        let detail = format!("the {one} discards {title}, and the {other} keeps it");
        return Some(Divergence { stage: PipelineStage::Discard, detail });
    }
    let [one, other] = sides(Fate::Hidden)?;
    let detail = format!("{title} fails it on the {one}, and passes on the {other}");
    Some(Divergence { stage: PipelineStage::DepthTest, detail })
}

fn in_value(primitive: &PrimitiveHistory, row: &ValueRow) -> Option<Divergence> {
    let (index, places) = (row.outlier()?, row.decimals());
    let [gpu, low, high] = [row.gpu?, row.cpu.low, row.cpu.high].map(|value| value[index]);
    let (label, component) = (&row.label, row.components[index]);
    let what = match (&row.stage, row.components.len()) {
        (PipelineStage::Geometry, _) => format!("the weight of the {component} corner"),
        (PipelineStage::Named(_), 1) => label.clone(),
        (PipelineStage::Named(_), _) => format!("{component} of {label}"),
        (PipelineStage::Derivatives, _) => format!("{label} of {component}"),
        (_, 1) if component == "x" => format!("the {label}"),
        _ => component.to_owned(),
    };
    let place = match &row.texture {
        Some(texture) => format!("the sample of {texture}"),
        None => primitive.title.clone(),
    };
    let detail = format!(
        "in {place}, {what} is {gpu:.places$} on the GPU, and {low:.places$} to {high:.places$} is permitted"
    );
    Some(Divergence { stage: row.stage.clone(), detail })
}
