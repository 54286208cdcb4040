//! What the CPU's pipeline did in one frame.

use std::fmt;

use cpuraster::DrawStatistics;

use crate::output::table;

/// The counts of each draw. It displays as a table of stages, and a table of draws.
#[derive(Clone, Debug)]
pub struct PipelineLog(pub Vec<DrawStatistics>);

impl fmt::Display for PipelineLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut all = DrawStatistics::default();
        self.0.iter().for_each(|&draw| all += draw);
        write_stages(f, &all)?;

        let rows = self.0.iter().enumerate().map(|(index, draw)| {
            [index as u64]
                .into_iter()
                .chain(columns(draw).map(|(_, count)| count))
                .map(|cell| cell.to_string())
                .collect()
        });
        table::write(f, ["draw"].into_iter().chain(columns(&all).map(|(name, _)| name)), rows)
    }
}

fn write_stages(f: &mut fmt::Formatter<'_>, all: &DrawStatistics) -> fmt::Result {
    let inside = all.primitives - all.outside;
    let facing = inside - all.culled;
    let (failed, kept) =
        (all.samples_tested - all.samples_passed, all.fragments_shaded - all.fragments_discarded);
    let stages = [
        ("vertex shader", all.vertices, all.vertices, "vertices".into()),
        ("assembly", all.vertices, all.primitives, "vertices into primitives".into()),
        (
            "clipping",
            all.primitives,
            inside,
            format!("primitives: {} outside, {} clipped", all.outside, all.clipped),
        ),
        ("culling", inside, facing, format!("primitives: {} culled", all.culled)),
        ("set-up", facing, all.rasterized, format!("primitives: {} empty", all.empty)),
        ("rasterizer", all.rasterized, all.samples_tested, "primitives into samples".into()),
        ("depth test", all.samples_tested, all.samples_passed, format!("samples: {failed} failed")),
        (
            "fragment shader",
            all.fragments_shaded,
            kept,
            format!("fragments: {} discarded", all.fragments_discarded),
        ),
    ];
    writeln!(f, "{:15} {:>11} {:>11}", "stage", "took in", "passed on")?;
    stages.iter().try_for_each(|(stage, took, passed, what)| {
        writeln!(f, "{stage:15} {took:>11} {passed:>11}  {what}")
    })
}

fn columns(draw: &DrawStatistics) -> [(&'static str, u64); 11] {
    [
        ("vertices", draw.vertices),
        ("primitives", draw.primitives),
        ("outside", draw.outside),
        ("clipped", draw.clipped),
        ("culled", draw.culled),
        ("empty", draw.empty),
        ("rasterized", draw.rasterized),
        ("tested", draw.samples_tested),
        ("passed", draw.samples_passed),
        ("shaded", draw.fragments_shaded),
        ("discarded", draw.fragments_discarded),
    ]
}
