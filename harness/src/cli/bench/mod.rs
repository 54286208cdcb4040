//! `harness bench`. Each adapter is in a process of its own, since drivers bring libraries of the same
//! names: loaded second, Mesa 26 gets Mesa 22's, and is then silently left out.

mod changes;
mod json;
mod peer;
mod report;
mod server;
#[cfg(test)]
mod tests;
mod text;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use self::changes::BenchChanges;
use self::peer::Peer;
use self::report::{BenchReport, BenchRow, PeerResult};
use super::options::{FrameOptions, MachineOptions, scenes_or_all};
use super::profile::ProfileOption;
use super::progress::Progress;
use super::terminal::{print, print_error};
use crate::render::timing::FrameTime;
use crate::render::{Cpu, Timing};
use crate::report::Status;

#[derive(Args)]
pub struct Bench {
    /// Built-in names, scene files, models, WGSL shaders or folders [default: every built-in scene]
    #[arg(value_name = "SCENE")]
    scenes: Vec<String>,
    /// Which renderers to time; the CPU alone needs no adapter
    #[arg(long, default_value = "both")]
    on: Sides,
    /// Time every adapter, and compare the CPU with the fastest on each scene
    #[arg(long, conflicts_with = "adapter")]
    all_adapters: bool,
    /// How many frames each median is of
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// Print the changes since this output of `bench --json`
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print the tables as Markdown
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    #[command(flatten)]
    view: FrameOptions,
    #[command(flatten)]
    judging: ProfileOption,
    #[command(flatten)]
    machine: MachineOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Sides {
    Cpu,
    Both,
}

impl Bench {
    pub fn run(&self) -> Result<Status> {
        if std::env::var_os(server::SERVE).is_some() {
            return server::serve(&self.view, &self.judging, &self.machine).map(|()| Status::Pass);
        }
        let names_adapters = self.all_adapters || self.machine.adapter.is_some();
        ensure!(self.on == Sides::Both || !names_adapters, "--on cpu uses no adapter");
        let baseline = self.baseline.as_ref().map(|path| {
            BenchReport::load(path)
                .with_context(|| format!("cannot use {} as a baseline", path.display()))
        });
        let baseline = baseline.transpose()?;
        let report = self.measure()?;
        report.problems().for_each(print_error);

        let changes = baseline.as_ref().map(|old| BenchChanges::new(old, &report));
        if self.json {
            print(format_args!("{:#}\n", report.to_json(changes.as_ref())))?;
        } else {
            print(report.text(changes.as_ref(), self.markdown))?;
        }
        Ok(report.status())
    }

    fn measure(&self) -> Result<BenchReport> {
        self.judging.profile(None)?;
        let mut cpu = self.machine.cpu()?;
        let peers = match self.on {
            Sides::Cpu => Ok(Vec::new()),
            Sides::Both if self.all_adapters => Peer::all(),
            Sides::Both => Peer::best().map(|best| vec![best]),
        };
        let mut peers = peers.context("cannot open an adapter (`--on cpu` needs none)")?;
        let names = scenes_or_all(&self.scenes);
        let progress = Progress::new("Timing", names.len());
        let row = |name: &String| {
            progress.step(name, || self.time(name, &mut cpu, &mut peers)).unwrap_or_else(|error| {
                let error = Some(format!("{error:#}"));
                BenchRow { name: name.clone(), error, ..BenchRow::default() }
            })
        };
        Ok(BenchReport {
            scenes: names.iter().map(row).collect(),
            processor: processor(),
            simd: self.machine.simd.name().to_owned(),
            threads: rayon::current_num_threads(),
            adapters: peers.iter().map(|peer| peer.adapter.clone()).collect(),
            width: self.view.size.x,
            height: self.view.size.y,
            time: self.view.time,
            settings: self.view.settings.iter().map(ToString::to_string).collect(),
        })
    }

    fn time(&self, name: &str, cpu: &mut Cpu, peers: &mut [Peer]) -> Result<BenchRow> {
        let (scene, load_ms) = Timing::of(|| self.view.load(name));
        let scene = scene?;
        let shot = self.view.shot(&scene)?;

        let mut results: Vec<_> = peers.iter_mut().map(|peer| peer.judge(name)).collect();
        let mut passing: Vec<_> = (peers.iter_mut().zip(&mut results))
            .filter_map(|(peer, result)| match result {
                PeerResult::Pass { time, .. } => Some((peer, time)),
                _ => None,
            })
            .collect();
        let mut on_cpu = cpu.turns(&shot);
        let (cpu, times) =
            FrameTime::race(passing.len(), self.frames, |peer, frames| match peer {
                None => Ok(on_cpu(frames)?),
                Some(index) => passing[index].0.turn(frames),
            })?;
        for ((_, place), time) in passing.into_iter().zip(times) {
            *place = Some(time);
        }
        let (name, load_ms) = (name.to_owned(), Some(load_ms));
        Ok(BenchRow { name, error: None, load_ms, cpu: Some(cpu), adapters: results })
    }
}

fn processor() -> String {
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(wanted);
    match system.as_ref().map(System::cpus) {
        Ok(cores @ [first, ..]) => {
            format!("{}, {} logical cores", first.brand().trim(), cores.len())
        }
        _ => "unknown".into(),
    }
}
