//! `harness bench`.

use anyhow::{Context, Result};
use clap::Args;
use gpurender::{Gpu, Renderer};
use harness::report::{BenchReport, BenchRow};
use harness::{Cpu, Timing};

use super::options::{Machine, View, scenes_or_all};
use super::progress::Progress;

#[derive(Args)]
pub struct Bench {
    /// Built-in names, scene files, models or folders [default: every built-in scene]
    #[arg(value_name = "SCENE")]
    scenes: Vec<String>,
    /// How many frames each median is of
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    machine: Machine,
}

impl Bench {
    pub fn run(&self) -> Result<()> {
        let (adapter, mut cpu) = (self.machine.adapter()?, self.machine.cpu()?);
        let names = scenes_or_all(&self.scenes);
        let progress = Progress::new("Timing", names.len());
        let scenes = names
            .iter()
            .map(|name| progress.step(name, || self.time(name, &mut cpu, adapter.gpu())))
            .collect::<Result<_>>()?;
        drop(progress);
        let threads = rayon::current_num_threads();
        let report = BenchReport { adapter, simd: self.machine.simd, threads, scenes };
        if self.json {
            super::print(format_args!("{:#}\n", report.to_json()))
        } else {
            super::print(report)
        }
    }

    fn time(&self, name: &str, cpu: &mut Cpu, gpu: &Gpu) -> Result<BenchRow> {
        let (scene, load_ms) = Timing::of(|| self.view.load(name));
        let scene = scene?;
        let shot = self.view.shot(&scene)?;
        let (renderer, gpu_setup_ms) = Timing::of(|| {
            let mut renderer = Renderer::new(gpu, &scene, shot.size())?;
            renderer.render(&shot.draw_list()).map(|()| renderer)
        });
        let timing =
            Timing::measure(&shot, cpu, &mut renderer.context(name.to_owned())?, self.frames)?;
        Ok(BenchRow {
            name: name.to_owned(),
            width: shot.size().x,
            height: shot.size().y,
            timing,
            load_ms,
            gpu_setup_ms,
        })
    }
}
