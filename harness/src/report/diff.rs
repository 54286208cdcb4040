//! The verdicts of a run.

use std::cmp::Reverse;
use std::fmt;

use harness_judge::ErrorSource;
use texmath::glam::UVec2;

use super::baseline::Baseline;
use super::conditions::Conditions;
use super::digest::Digest;
use super::figures::Figures;
use super::finding::Finding;
use super::status::Status;
use crate::Cause;
use crate::output::{printable, printable_lines, table};
use crate::probe::{Adapter, Profile};
use crate::render::Timing;

/// The verdicts of a run. It displays as a table, and an account of each failure.
///
/// Make one `from` the first [`Finding`], and push the others to its [`scenes`](Self::scenes).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiffReport {
    /// `None` if the frames were given.
    pub adapter: Option<Adapter>,
    /// What the frames were judged with.
    pub profile: Profile,
    /// A row for each scene.
    pub scenes: Vec<DiffRow>,
}

/// One scene of a [`DiffReport`].
#[derive(Clone, Debug)]
pub struct DiffRow {
    pub(super) name: String,
    pub(super) size: UVec2,
    /// What was found, or why it could not be judged.
    pub(super) outcome: Result<Digest, String>,
}

impl DiffRow {
    /// For a scene that was to be drawn at `size`, and could not be judged.
    pub fn error(name: &str, size: UVec2, why: String) -> Self {
        Self { name: name.to_owned(), size, outcome: Err(why) }
    }

    /// How the scene ended.
    pub fn status(&self) -> Status {
        match self.digest() {
            Some(digest) if digest.passes => Status::Pass,
            Some(_) => Status::Fail,
            None => Status::Error,
        }
    }

    pub(super) fn digest(&self) -> Option<&Digest> {
        self.outcome.as_ref().ok()
    }

    pub(super) fn figures(&self) -> Option<&Figures> {
        Some(&self.digest()?.figures)
    }

    /// Whether under half of it was checked tightly.
    pub(super) fn is_loose(&self) -> bool {
        self.figures().and_then(|figures| figures.checked).is_some_and(|it| it.tightly < 0.5)
    }

    pub(super) fn baseline(&self) -> Option<&Baseline> {
        self.digest()?.baseline.as_ref()
    }

    pub(super) fn timing(&self) -> Option<Timing> {
        self.digest()?.timing
    }

    /// Why it failed or could not be judged, if so.
    pub(super) fn complaint(&self) -> Option<String> {
        match &self.outcome {
            Ok(digest) => (!digest.passes).then(|| printable_lines(&digest.account)),
            Err(why) => Some(printable_lines(why)),
        }
    }

    fn cells(&self, has_baselines: bool, causes: &[Cause]) -> Vec<String> {
        let (figures, timing) = (self.figures(), self.timing());
        let mut cells = vec![Some(printable(&self.name)), Some(self.status().name().into())];
        cells.extend(has_baselines.then(|| Some(self.baseline()?.name().into())));
        cells.extend(causes.iter().map(|&cause| Some(figures?.count(cause).to_string())));
        cells.push(figures.map(Figures::interval_text));
        cells.extend([0, 1, 2].map(|share| Some(figures?.checked_texts()[share].clone())));
        cells.push(timing.map(|timing| format!("{:.2}", timing.cpu_ms)));
        cells.push(timing.map(|timing| format!("{:.2}", timing.gpu_ms)));
        cells.into_iter().map(|cell| cell.unwrap_or_else(|| "-".into())).collect()
    }
}

impl From<Finding> for DiffRow {
    fn from(finding: Finding) -> Self {
        let (name, size) = (finding.name.clone(), finding.verdict.judged.size());
        Self { name, size, outcome: Ok(finding.into()) }
    }
}

impl From<Finding> for DiffReport {
    fn from(finding: Finding) -> Self {
        let (adapter, profile) = (finding.adapter.clone(), finding.profile.clone());
        Self { adapter, profile, scenes: vec![finding.into()] }
    }
}

impl DiffReport {
    /// The worst status of any scene.
    pub fn status(&self) -> Status {
        self.scenes.iter().map(DiffRow::status).max().unwrap_or(Status::Error)
    }

    pub(super) fn count(&self, status: Status) -> usize {
        self.scenes.iter().filter(|row| row.status() == status).count()
    }

    /// How many scenes ended in each way, such as "2 passed, 1 failed".
    pub(super) fn tally(&self) -> String {
        let endings = [
            (Status::Pass, "passed"),
            (Status::Fail, "failed"),
            (Status::Error, "could not be judged"),
        ];
        let counted = endings.map(|(status, ending)| (self.count(status), ending)).into_iter();
        let parts = counted.filter(|&(count, _)| count > 0);
        parts.map(|(count, ending)| format!("{count} {ending}")).collect::<Vec<_>>().join(", ")
    }

    /// Failures, then errors, then passes.
    pub(super) fn failures_first(&self) -> Vec<&DiffRow> {
        let mut rows: Vec<_> = self.scenes.iter().collect();
        rows.sort_by_key(|row| Reverse((row.status() == Status::Fail, row.status())));
        rows
    }

    /// A sentence for each line of a passing scene that a comment accepts.
    pub(super) fn accepted(&self) -> impl Iterator<Item = String> {
        let passes = self.scenes.iter().filter_map(DiffRow::digest).filter(|digest| digest.passes);
        passes.flat_map(|digest| &digest.accepted_sentences).map(|sentence| printable(sentence))
    }

    pub(super) fn has_baselines(&self) -> bool {
        self.scenes.iter().any(|row| row.baseline().is_some())
    }

    pub(super) fn conditions(&self) -> String {
        printable_lines(&Conditions(self.adapter.as_ref(), &self.profile).to_string())
    }
}

impl fmt::Display for DiffReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.conditions())?;
        // Few scenes can need these columns.
        let rare = [Cause::Allowed(ErrorSource::Cap), Cause::Accepted, Cause::Unportable];
        let occurs =
            |cause| self.scenes.iter().filter_map(DiffRow::figures).any(|it| it.count(cause) > 0);
        let causes: Vec<_> =
            Cause::all().filter(|&cause| !rare.contains(&cause) || occurs(cause)).collect();
        let header = ["scene", "verdict"]
            .into_iter()
            .chain(self.has_baselines().then_some("baseline"))
            .chain(causes.iter().map(|cause| cause.name()))
            .chain(["interval", "tight", "by region", "unchecked", "CPU ms", "GPU ms"]);
        table::write(
            f,
            header,
            self.scenes.iter().map(|row| row.cells(self.has_baselines(), &causes)),
        )?;

        let failures = self.scenes.iter().filter(|row| row.status() == Status::Fail);
        for complaint in failures.filter_map(DiffRow::complaint) {
            writeln!(f, "\n{complaint}")?;
        }
        for line in self.accepted() {
            writeln!(f, "\n{line}")?;
        }
        writeln!(f, "\n{}.", self.tally())
    }
}
