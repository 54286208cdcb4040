//! The results of a run, for a terminal, a browser and other programs.

mod bench;
mod causes;
mod folder;
mod html;
mod pipeline;
pub(crate) mod table;

use std::fmt;

use serde_json::{Value, json};
use texmath::glam::UVec2;

pub use self::bench::{BenchReport, BenchRow};
pub use self::causes::{cause_color, cause_map};
pub use self::folder::ReportFolder;
pub use self::pipeline::PipelineLog;
use crate::{Adapter, Baseline, Cause, Finding, Profile, Timing};

/// The version of the JSON formats. They gain fields without a new version.
const JSON_VERSION: u32 = 1;

/// What drew a frame and what it was judged with, as lines of text.
pub(crate) struct Conditions<'a>(pub Option<&'a Adapter>, pub &'a Profile);

impl fmt::Display for Conditions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(adapter, profile) = self;
        if let Some(adapter) = adapter {
            writeln!(f, "{adapter}")?;
        }
        write!(f, "Profile: {}", profile.source)?;
        profile.warnings().try_for_each(|warning| write!(f, "\n{warning}"))
    }
}

/// The verdicts of a run. It displays as a table.
#[derive(Clone, Debug)]
pub struct DiffReport {
    /// `None` if the frames came from files.
    pub adapter: Option<Adapter>,
    /// What the frames were judged with.
    pub profile: Profile,
    /// A row for each scene.
    pub scenes: Vec<DiffRow>,
}

/// One scene of a [`DiffReport`].
#[derive(Clone, Debug)]
pub struct DiffRow {
    /// The built-in name or the path.
    pub name: String,
    /// The frame's width and height.
    pub size: UVec2,
    /// What was found, or why it could not be judged.
    pub finding: Result<Finding, String>,
}

/// How a scene or a run ended, from best to worst. The number is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Every pixel is explained.
    Pass = 0,
    /// Some pixel is not.
    Fail = 1,
    /// It could not be judged.
    Error = 2,
}

impl Status {
    fn name(self) -> &'static str {
        ["pass", "fail", "error"][self as usize]
    }
}

impl DiffRow {
    /// For a scene that was to be drawn at `size`.
    pub fn new(name: &str, size: UVec2, finding: Result<Finding, String>) -> Self {
        let size = finding.as_ref().map_or(size, |finding| finding.verdict.judged.size());
        Self { name: name.to_owned(), size, finding }
    }

    fn baseline(&self) -> Option<&Baseline> {
        self.finding.as_ref().ok()?.baseline.as_ref()
    }

    fn timing(&self) -> Option<Timing> {
        self.finding.as_ref().ok()?.timing
    }

    /// How the scene ended.
    pub fn status(&self) -> Status {
        match &self.finding {
            Ok(finding) if finding.passes() => Status::Pass,
            Ok(_) => Status::Fail,
            Err(_) => Status::Error,
        }
    }

    fn counts(&self) -> impl Iterator<Item = (Cause, usize)> {
        Cause::all()
            .map(|cause| (cause, self.finding.as_ref().map_or(0, |it| it.verdict.count(cause))))
    }

    fn to_json(&self) -> Value {
        json!({
            "name": self.name,
            "width": self.size.x,
            "height": self.size.y,
            "verdict": self.status().name(),
            "pixels": self.counts().map(|(cause, count)| (cause.name(), count)).collect::<Value>(),
            "baseline": self.baseline().map(|it| json!({ "state": it.name(), "path": it.path().display().to_string() })),
            "error": self.finding.as_ref().err(),
            "cpu_ms": self.timing().map(|timing| timing.cpu_ms),
            "gpu_ms": self.timing().map(|timing| timing.gpu_ms),
        })
    }
}

impl From<Finding> for DiffReport {
    fn from(finding: Finding) -> Self {
        let (adapter, profile) = (finding.adapter.clone(), finding.profile.clone());
        let (name, size) = (finding.name.clone(), finding.verdict.judged.size());
        Self { adapter, profile, scenes: vec![DiffRow { name, size, finding: Ok(finding) }] }
    }
}

impl DiffReport {
    /// The worst status of any scene.
    pub fn status(&self) -> Status {
        self.scenes.iter().map(DiffRow::status).max().unwrap_or(Status::Error)
    }

    /// The contents of `report.json`.
    pub fn to_json(&self) -> Value {
        let scenes: Vec<_> = self.scenes.iter().map(DiffRow::to_json).collect();
        json!({ "version": JSON_VERSION, "adapter": self.adapter, "profile": self.profile, "scenes": scenes })
    }

    /// How many scenes ended in each way, such as "2 passed, 1 failed".
    fn tally(&self) -> String {
        let endings = [
            (Status::Pass, "passed"),
            (Status::Fail, "failed"),
            (Status::Error, "could not be judged"),
        ];
        let parts = endings.into_iter().filter_map(|(status, ending)| {
            let count = self.scenes.iter().filter(|row| row.status() == status).count();
            (count > 0).then(|| format!("{count} {ending}"))
        });
        parts.collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for DiffReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", Conditions(self.adapter.as_ref(), &self.profile))?;
        let has_baselines = self.scenes.iter().any(|row| row.baseline().is_some());
        let header = ["scene", "verdict"]
            .into_iter()
            .chain(has_baselines.then_some("baseline"))
            .chain(Cause::all().map(Cause::name))
            .chain(["CPU ms", "GPU ms"]);
        let rows = self.scenes.iter().map(|row| {
            let counts =
                row.counts().map(|(_, count)| row.finding.is_ok().then(|| count.to_string()));
            let times = [row.timing().map(|it| it.cpu_ms), row.timing().map(|it| it.gpu_ms)];
            let figures = counts.chain(times.map(|time| time.map(|ms| format!("{ms:.2}"))));
            let figures = figures.map(|figure| figure.unwrap_or_else(|| "-".into()));
            [row.name.clone(), row.status().name().into()]
                .into_iter()
                .chain(has_baselines.then(|| row.baseline().map_or("-", Baseline::name).into()))
                .chain(figures)
                .collect()
        });
        table::write(f, header, rows)?;

        let findings = self.scenes.iter().flat_map(|row| &row.finding);
        for failure in findings.filter(|finding| !finding.passes()) {
            writeln!(f, "\n{}", failure.account())?;
        }
        writeln!(f, "\n{}.", self.tally())
    }
}
