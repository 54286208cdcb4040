//! `harness diff`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use harness::report::{DiffReport, DiffRow, ReportFolder, Status};
use harness::{Adapter, Check, Error, Profile};

use super::faults::Injection;
use super::options::{Machine, View, scenes_or_all, warn};
use super::profile::Judging;
use super::progress::Progress;

/// Enough for a median; `bench` takes more.
const TIMED_FRAMES: u32 = 5;

#[derive(Args)]
pub struct Diff {
    /// Built-in names, scene files, WGSL shaders, models (.gltf, .glb, .obj) or folders of them [default: every built-in scene, or an injected fault's own]
    #[arg(value_name = "SCENE")]
    scenes: Vec<String>,
    /// Judge this picture of one scene, at its own size, and open no adapter
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "adapter", "inject"])]
    image: Option<PathBuf>,
    /// Also fail if a CPU frame is not the one that is stored in this folder
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Store the CPU's frames as the baselines
    #[arg(long, requires = "baseline")]
    bless: bool,
    /// Where the report goes
    #[arg(long, value_name = "DIR", default_value = "harness-report")]
    out: PathBuf,
    #[command(flatten)]
    injection: Injection,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    machine: Machine,
}

impl Diff {
    pub fn run(&self) -> Result<Status> {
        let folder = ReportFolder::prepare(&self.out)?;
        ensure!(
            self.image.is_none() || self.scenes.len() == 1,
            "--image needs exactly one scene: the one that it is a picture of"
        );
        let adapter = self.image.is_none().then(|| self.machine.adapter()).transpose()?;
        self.machine.cpu()?;
        let profile = self.judging.profile(adapter.as_ref())?;

        let names = match self.injection.inject {
            Some(fault) if self.scenes.is_empty() => vec![fault.scene.to_owned()],
            _ => scenes_or_all(&self.scenes),
        };
        let progress = Progress::new("Judging", names.len());
        // A scene that cannot be judged is a row like any other, and the rest still run.
        let scenes = names.iter().map(|name| {
            let finding = progress.step(name, || self.check(name, &adapter, &profile).run());
            progress.aside(|| match &finding {
                Ok(finding) => warn(name, &finding.warnings),
                Err(error) => super::print_error(error.message()),
            });
            let not_judged = |error: Error| DiffRow::error(name, self.view.size, error.message());
            finding.map_or_else(not_judged, DiffRow::from)
        });
        let report = DiffReport { scenes: scenes.collect(), adapter, profile };
        drop(progress);

        super::print(format_args!("{report:#}"))?;
        super::print(format_args!("Report: {}\n", folder.write(&report)?.display()))?;
        Ok(report.status())
    }

    fn check(&self, name: &str, adapter: &Option<Adapter>, profile: &Profile) -> Check {
        let View { size, time, settings } = &self.view;
        let mut check = settings.iter().fold(Check::new(name), Check::set);
        if let Some(adapter) = adapter {
            check = check.adapter(adapter).size(size.x, size.y).timed(TIMED_FRAMES);
        }
        if let Some(path) = &self.image {
            check = check.image(path);
        }
        if let Some(folder) = &self.baseline {
            check = check.baseline(folder).bless(self.bless);
        }
        self.injection.apply(check).time(*time).profile(profile).simd(self.machine.simd)
    }
}
