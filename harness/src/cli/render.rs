//! `harness render`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use harness::output::Output;
use harness::picture::Encoding;

use super::options::{Machine, View};

#[derive(Args)]
pub struct Render {
    /// A built-in name or a scene file
    scene: String,
    /// Which renderer draws it; the CPU needs no adapter
    #[arg(long, default_value = "cpu")]
    on: Side,
    /// A name that ends in .png or .exr
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Side {
    Cpu,
    Gpu,
}

impl Render {
    pub fn run(&self) -> Result<()> {
        let encoding = Encoding::of(&self.output)
            .with_context(|| format!("cannot write {}", self.output.display()))?;
        let output = Output::check(&self.output)?;
        let gpu = (self.on == Side::Gpu).then(|| self.machine.gpu()).transpose()?;
        let mut cpu = self.machine.cpu()?;
        let scene = self.view.load(&self.scene)?;
        let shot = self.view.shot(&scene)?;
        let frame = match gpu {
            Some(gpu) => shot.on_gpu(&gpu)?,
            None => cpu.render(&shot),
        };
        Ok(output.write(&encoding.encode(&frame)?)?)
    }
}
