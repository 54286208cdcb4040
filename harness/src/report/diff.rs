//! The verdicts of a run.

use std::cmp::Reverse;

use texmath::glam::UVec2;

use super::baseline::Baseline;
use super::conditions::Conditions;
use super::digest::Digest;
use super::figures::Figures;
use super::finding::Finding;
use super::status::Status;
use crate::output::{printable, printable_lines};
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

    /// For each passing scene that has some, the lines that a comment accepts.
    pub(super) fn accepted(&self) -> impl Iterator<Item = String> {
        let passes = self.scenes.iter().filter_map(DiffRow::digest).filter(|digest| digest.passes);
        passes.filter(|digest| !digest.accepted_passages.is_empty()).map(|digest| {
            let lines = digest.accepted_passages.iter().map(|it| printable(&it.to_string()));
            Vec::from_iter(lines).join("\n")
        })
    }

    pub(super) fn has_baselines(&self) -> bool {
        self.scenes.iter().any(|row| row.baseline().is_some())
    }

    pub(super) fn conditions(&self) -> String {
        printable_lines(&Conditions(self.adapter.as_ref(), &self.profile).to_string())
    }
}
