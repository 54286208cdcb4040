//! What the verdict and two usual limits make of faulty frames, and of correct ones.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use crate::explain::PipelineStage;
use crate::faults::Fault;
use crate::output::table;
use crate::probe::{Adapter, Profile};
use crate::render::metrics;
use crate::report::{Conditions, Finding};
use crate::{Cause, Verdict};

/// A common limit on the mean of FLIP.
const FLIP_LIMIT: f64 = 0.02;
/// A common limit on the difference at any pixel, in steps.
const STEP_LIMIT: u16 = 2;

/// One frame, as each of the three judges sees it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Scores {
    /// How many pixels the verdict cannot explain.
    pub unexplained: usize,
    /// The mean of FLIP, unless the frame is too large for it.
    pub mean_flip: Option<f64>,
    /// The largest difference from the CPU's frame, in steps.
    pub largest_difference: u16,
}

impl Scores {
    /// The scores of the frame that was judged.
    pub fn of(verdict: &Verdict) -> Self {
        let Verdict { reference, judged, .. } = verdict;
        Self {
            unexplained: verdict.count(Cause::Unexplained),
            mean_flip: metrics::mean_flip(reference, judged),
            largest_difference: metrics::distances(reference, judged).fold(0, u16::max),
        }
    }

    /// Whether it is rejected by the verdict, by the limit on FLIP, and by the limit on steps.
    pub fn rejections(&self) -> [bool; 3] {
        let flip = self.mean_flip.is_some_and(|mean| mean > FLIP_LIMIT);
        [self.unexplained > 0, flip, self.largest_difference > STEP_LIMIT]
    }
}

/// One fault, planted in its scene.
#[derive(Clone, Debug)]
pub struct FaultRow {
    /// The fault.
    pub fault: &'static Fault,
    /// The scores of the faulty frame.
    pub scores: Scores,
    /// The first stage that was named for its worst pixel.
    pub stage: Option<PipelineStage>,
}

impl FaultRow {
    /// From the check that `fault` was injected into.
    pub fn new(fault: &'static Fault, finding: &Finding) -> Self {
        let stage = finding.explanation.as_ref().and_then(|history| history.first_stage()).cloned();
        Self { fault, scores: Scores::of(&finding.verdict), stage }
    }

    /// Whether the named stage is the one that the fault declares.
    pub fn is_named_rightly(&self) -> bool {
        self.stage.as_ref() == Some(&self.fault.stage)
    }
}

/// What `harness faults` found. It displays as what that prints.
pub struct FaultReport {
    /// What drew the frames.
    pub adapter: Adapter,
    /// What they were judged with.
    pub profile: Profile,
    /// Each fault.
    pub rows: Vec<FaultRow>,
    /// Scenes with no fault, among them that of each fault.
    pub correct: Vec<(&'static str, Scores)>,
}

impl FaultReport {
    /// Whether the verdict rejects every faulty frame, and no correct one.
    pub fn passes(&self) -> bool {
        self.rows.iter().all(|row| row.scores.rejections()[0])
            && !self.correct.iter().any(|(_, scores)| scores.rejections()[0])
    }

    /// For each judge, whether it rejects a row's scene when nothing is wrong.
    fn false_alarms(&self, row: &FaultRow) -> [bool; 3] {
        let correct = self.correct.iter().find(|(scene, _)| *scene == row.fault.scene);
        correct.map_or([false; 3], |(_, scores)| scores.rejections())
    }

    /// What `harness faults --json` prints.
    pub fn to_json(&self) -> Value {
        let with = |scores: &Scores, mut entry: Value| {
            let [verdict, flip, steps] = scores.rejections();
            entry["scores"] = json!(scores);
            entry["rejected_by"] = json!({ "verdict": verdict, "flip": flip, "codes": steps });
            entry
        };
        let faults = self.rows.iter().map(|FaultRow { fault, scores, stage }| {
            let (declared, named) = (fault.stage.to_string(), stage.as_ref().map(PipelineStage::to_string));
            let entry = json!({
                "name": fault.name, "scene": fault.scene, "true_stage": declared, "named_stage": named
            });
            with(scores, entry)
        });
        let correct =
            self.correct.iter().map(|(name, scores)| with(scores, json!({ "scene": name })));
        json!({
            "version": 1,
            "adapter": self.adapter,
            "faults": faults.collect::<Value>(),
            "correct": correct.collect::<Value>(),
        })
    }

    fn row(&self, row: &FaultRow) -> Vec<String> {
        let FaultRow { fault, scores, stage } = row;
        let (rejections, false_alarms) = (scores.rejections(), self.false_alarms(row));
        let figures = [
            scores.unexplained.to_string(),
            scores.mean_flip.map_or("-".into(), |mean| format!("{mean:.4}")),
            scores.largest_difference.to_string(),
        ];
        let judges = figures.iter().enumerate().map(|(judge, figure)| {
            match (rejections[judge], false_alarms[judge]) {
                (false, _) => format!("{figure} MISSED "),
                (true, false) => format!("{figure} caught "),
                (true, true) => format!("{figure} caught*"),
            }
        });
        let stage = match stage {
            Some(stage) if row.is_named_rightly() => stage.to_string(),
            Some(stage) => format!("{stage}, for {}", fault.stage),
            None => "-".into(),
        };
        [fault.name.into(), fault.scene.into()].into_iter().chain(judges).chain([stage]).collect()
    }

    fn totals(&self) -> [Vec<String>; 3] {
        let line = |label: &str, flags: Vec<[bool; 3]>| {
            let count = |judge: usize| flags.iter().filter(|each| each[judge]).count();
            let counts = (0..3).map(|judge| format!("{} of {}", count(judge), flags.len()));
            [label.to_owned()].into_iter().chain(counts).collect()
        };
        let told_apart = |row: &FaultRow| {
            let (rejections, false_alarms) = (row.scores.rejections(), self.false_alarms(row));
            [0, 1, 2].map(|judge| rejections[judge] && !false_alarms[judge])
        };
        let rows = self.rows.iter();
        [
            line("faults caught", rows.clone().map(|row| row.scores.rejections()).collect()),
            line("  where the correct frame passes", rows.map(told_apart).collect()),
            line(
                "correct frames rejected",
                self.correct.iter().map(|each| each.1.rejections()).collect(),
            ),
        ]
    }
}

impl fmt::Display for FaultReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", Conditions(Some(&self.adapter), &self.profile))?;
        let (flip, steps) = (format!("mean FLIP > {FLIP_LIMIT}"), format!("steps > {STEP_LIMIT}"));
        let header = ["fault", "scene", "unexplained pixels", &flip, &steps, "first stage"];
        table::write(f, header, self.rows.iter().map(|row| self.row(row)))?;
        writeln!(f, "* It rejects the correct frame of that scene too.")?;
        table::write(f, ["", "verdict", &flip, &steps], self.totals().into_iter())?;
        let right = self.rows.iter().filter(|row| row.is_named_rightly()).count();
        writeln!(f, "\nThe first stage is named rightly for {right} of {}.", self.rows.len())
    }
}
