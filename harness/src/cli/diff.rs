//! `harness diff`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::options::scenes_or_all;
use super::progress::Progress;
use super::subject::SubjectOptions;
use super::terminal::{print, print_error, print_failure, warn};
use crate::Cause;
use crate::check::{Check, Error, Phase};
use crate::probe::{Adapter, Profile};
use crate::report::{DiffReport, DiffRow, ReportFolder, Status};

/// Enough for a median; `bench` takes more.
const TIMED_FRAMES: u32 = 5;

#[derive(Args)]
pub struct Diff {
    /// Built-in names, scene files, WGSL shaders, models (.gltf, .glb, .obj) or folders of them [default: every built-in scene, or an injected fault's own]
    #[arg(value_name = "SCENE")]
    scenes: Vec<String>,
    /// Also fail if a CPU frame is not the one that is stored in this folder
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Store the CPU's frames as the baselines
    #[arg(long, requires = "baseline")]
    bless: bool,
    /// Also print each scene's pixels by cause
    #[arg(long)]
    causes: bool,
    /// Where the report goes
    #[arg(long, value_name = "DIR", default_value = "harness-report")]
    out: PathBuf,
    #[command(flatten)]
    subject: SubjectOptions,
}

impl Diff {
    pub fn run(&self) -> Result<Status> {
        let folder = ReportFolder::prepare(&self.out)?;
        ensure!(
            self.subject.image.is_none() || self.scenes.len() == 1,
            "--image needs exactly one scene: the one that it is a picture of"
        );
        let (adapter, profile) = self.subject.open()?;

        let names = match self.subject.inject {
            Some(fault) if self.scenes.is_empty() => vec![fault.scene.to_owned()],
            _ => scenes_or_all(&self.scenes),
        };
        let progress = Progress::new("Judging", names.len());
        // A scene that cannot be judged is a row like any other, and the rest still run.
        let scenes = names.iter().map(|name| {
            let check = self.check(name, &adapter, &profile);
            let finding = progress
                .step(name, || check.examine(None, &|phase| announce(&progress, name, phase)));
            progress.aside(|| match &finding {
                Ok(finding) => warn(name, &finding.warnings),
                Err(error) => print_error(error.message()),
            });
            let not_judged =
                |error: Error| DiffRow::error(name, self.subject.view.size, error.message());
            finding.map_or_else(not_judged, DiffRow::from)
        });
        let report = DiffReport { scenes: scenes.collect(), adapter, profile };
        drop(progress);

        match self.causes {
            true => print(format_args!("{:#}", report.with_causes()))?,
            false => print(format_args!("{report:#}"))?,
        }
        print(format_args!("Report: {}\n", folder.write(&report)?.display()))?;
        Ok(report.status())
    }

    fn check(&self, name: &str, adapter: &Option<Adapter>, profile: &Profile) -> Check {
        let mut check = self.subject.check(name, adapter.as_ref(), profile);
        if adapter.is_some() {
            check = check.timed(TIMED_FRAMES);
        }
        match &self.baseline {
            Some(folder) => check.baseline(folder).bless(self.bless),
            None => check,
        }
    }
}

fn announce(progress: &Progress, scene: &str, phase: Phase) {
    let doing = match phase {
        Phase::Drawing => "drawing",
        Phase::Judging => "judging",
        Phase::Diagnosing(verdict) => {
            let failing = verdict.causes.iter().filter(|cause| cause.fails()).count();
            let cause =
                if verdict.unportable.is_empty() { Cause::Unexplained } else { Cause::Unportable };
            progress.aside(|| {
                print_failure(format_args!("{scene}: {failing} pixels {}", cause.name()))
            });
            "looking for the cause"
        }
        Phase::Timing => "timing",
    };
    progress.show(&format!("{scene}: {doing}"));
}
