//! `harness diff`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use gpurender::{Gpu, Renderer};
use harness::report::{DiffReport, DiffRow, ReportFolder, Status};
use harness::{Cpu, Profile, Shot, Timing, Verdict, picture};
use texmath::glam::UVec2;

use super::options::{Machine, View, scenes_or_all};
use super::progress::Progress;

/// Enough for a median; `bench` takes more.
const TIMED_FRAMES: u32 = 5;

#[derive(Args)]
pub struct Diff {
    /// Built-in names or scene files [default: every built-in scene]
    #[arg(value_name = "SCENE")]
    scenes: Vec<String>,
    /// Judge this picture of one scene, at its own size, and open no adapter
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "adapter"])]
    image: Option<PathBuf>,
    /// Where index.html and report.json go
    #[arg(long, value_name = "DIR", default_value = "harness-report")]
    out: PathBuf,
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    machine: Machine,
}

impl Diff {
    pub fn run(&self) -> Result<Status> {
        let folder = ReportFolder::prepare(&self.out)?;
        let report = match &self.image {
            Some(path) => self.judge_image(path)?,
            None => self.judge_adapter(&self.machine.gpu()?)?,
        };
        super::print(&report)?;
        super::print(format_args!("Report: {}\n", folder.write(&report)?.display()))?;
        Ok(report.status())
    }

    fn judge_image(&self, path: &Path) -> Result<DiffReport> {
        let [name] = &self.scenes[..] else {
            bail!("--image needs exactly one scene: the one that it is a picture of")
        };
        let (profile, mut cpu) = (Profile::common(), self.machine.cpu()?);
        let scene = self.view.load(name)?;
        let frame = picture::read(path, Shot::format_of(&scene))
            .with_context(|| format!("cannot read {}", path.display()))?;
        let shot = Shot::new(&scene, frame.size(), self.view.time)?;
        let verdict = cpu.judge(&shot, frame, &profile);
        let scenes = vec![row(name, shot.size(), Ok((verdict, None)))];
        Ok(DiffReport { adapter: None, profile, scenes })
    }

    fn judge_adapter(&self, gpu: &Gpu) -> Result<DiffReport> {
        let (mut cpu, profile) = (self.machine.cpu()?, Profile::probe(gpu)?);
        let names = scenes_or_all(&self.scenes);
        let progress = Progress::new("Judging", names.len());
        let scenes = names.into_iter().map(|name| {
            let result = progress.step(name, || self.judge_scene(name, &mut cpu, gpu, &profile));
            progress.aside(|| row(name, self.view.size, result))
        });
        Ok(DiffReport { scenes: scenes.collect(), adapter: Some(gpu.into()), profile })
    }

    fn judge_scene(
        &self,
        name: &str,
        cpu: &mut Cpu,
        gpu: &Gpu,
        profile: &Profile,
    ) -> Result<(Verdict, Option<Timing>)> {
        let scene = self.view.load(name)?;
        let shot = self.view.shot(&scene)?;
        let mut renderer = Renderer::new(gpu, &scene, shot.size()).context(name.to_owned())?;
        let verdict =
            cpu.judge(&shot, shot.on_renderer(&mut renderer).context(name.to_owned())?, profile);
        Ok((verdict, Some(Timing::measure(&shot, cpu, &mut renderer, TIMED_FRAMES)?)))
    }
}

/// A scene that cannot be judged is a row like any other, and the rest still run.
fn row(name: &str, size: UVec2, result: Result<(Verdict, Option<Timing>)>) -> DiffRow {
    let timing = result.as_ref().ok().and_then(|(_, timing)| *timing);
    let verdict = result.map(|(verdict, _)| verdict).map_err(|error| format!("{error:#}"));
    if let Err(error) = &verdict {
        eprintln!("error: {error}");
    }
    DiffRow { name: name.to_owned(), size, verdict, timing }
}
