//! All that a check found.

use std::fmt;
use std::path::PathBuf;

use super::baseline::Baseline;
use super::conditions::Conditions;
use super::passage::{Passage, Quote};
use crate::explain::Explanation;
use crate::probe::{Adapter, Profile};
use crate::render::Timing;
use crate::{Checked, Verdict};

/// All that a [`Check`](crate::Check) found. It displays as what `harness diff` says of the scene.
#[derive(Clone)]
#[non_exhaustive]
pub struct Finding {
    /// The scene's built-in name or path.
    pub name: String,
    /// What drew the frame, unless it was given.
    pub adapter: Option<Adapter>,
    /// What it was judged with.
    pub profile: Profile,
    /// The cause of each pixel, and both frames.
    pub verdict: Verdict,
    /// How the CPU's frame compares with the stored one, if that was asked for.
    pub baseline: Option<Baseline>,
    /// The frame times, if they were asked for.
    pub timing: Option<Timing>,
    /// What the scene's models hold that neither renderer draws, such as an extension that is ignored.
    pub warnings: Vec<String>,
    /// The history of its worst pixel, if any is unexplained.
    pub explanation: Option<Explanation>,
    /// Sentences about why it failed.
    pub diagnosis: Vec<String>,
    /// What to run next, ready to paste.
    pub commands: Vec<String>,
    /// The page that [`verify`](crate::Check::verify) wrote for a failure, or why it could not.
    pub report: Option<Result<PathBuf, String>>,
    /// The lines of WGSL that the verdict names.
    pub(crate) quotes: Vec<Quote>,
}

impl Finding {
    /// Whether every pixel is explained, and the CPU's frame equals the baseline if there is one.
    pub fn passes(&self) -> bool {
        self.verdict.passes() && !matches!(self.baseline, Some(Baseline::Changed(_)))
    }

    /// What share of the drawn pixels was checked in each way. `None` if nothing is drawn.
    pub fn checked(&self) -> Option<Checked> {
        self.verdict.widths.checked()
    }

    /// The verdict, the diagnosis, the baseline and what was checked.
    pub(super) fn passages(&self) -> Vec<Passage> {
        let mut passages = Vec::new();
        for line in self.verdict.to_string().lines() {
            let stop = if line.ends_with(['.', ':']) { "" } else { "." };
            passages.push(Passage::Sentence(format!("{line}{stop}")));
            let named = self.verdict.unportable.iter().find(|it| line.ends_with(&it.to_string()));
            passages.extend(named.into_iter().flat_map(|it| Quote::of(it, &self.quotes)));
        }
        let baseline = self.baseline.iter().map(ToString::to_string);
        passages.extend(self.diagnosis.iter().cloned().chain(baseline).map(Passage::Sentence));
        passages.extend(self.accepted());
        passages.extend(self.checked().map(|checked| Passage::Sentence(format!("{checked}."))));
        passages
    }

    /// Each unportable line that a comment accepts.
    pub(super) fn accepted(&self) -> impl Iterator<Item = Passage> {
        self.verdict.accepted.iter().flat_map(|line| {
            let sentence = Passage::Sentence(format!("Accepted, and judged by region: {line}"));
            [sentence].into_iter().chain(Quote::of(line, &self.quotes))
        })
    }

    /// The paths that its passages may name.
    pub(super) fn paths(&self) -> Vec<String> {
        let shaders = self.verdict.unportable.iter().chain(&self.verdict.accepted);
        let baseline = self.baseline.iter().map(|it| it.path().display().to_string());
        shaders.map(|it| it.path.clone()).chain(baseline).collect()
    }

    /// The name, the passages and the commands, a line each.
    pub(super) fn account(&self) -> String {
        let commands = self.commands.iter().map(|command| format!("    {command}"));
        let lines: Vec<_> =
            self.passages().iter().map(ToString::to_string).chain(commands).collect();
        format!("{}: {}", self.name, lines.join("\n"))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.account(), Conditions(self.adapter.as_ref(), &self.profile))?;
        match &self.report {
            Some(Ok(page)) => write!(f, "\nReport: {}", page.display()),
            Some(Err(why)) => write!(f, "\nThere is no report: {why}"),
            None => Ok(()),
        }
    }
}

/// The message, and not a cause for each of a million pixels.
impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
