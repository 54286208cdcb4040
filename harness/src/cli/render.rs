//! `harness render`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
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
    pub machine: Machine,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    Cpu,
    Gpu,
}

impl Render {
    pub fn run(&self) -> Result<()> {
        let cannot_write = || format!("cannot write {}", self.output.display());
        let encoding = Encoding::of(&self.output).with_context(cannot_write)?;
        let scene = self.view.load(&self.scene)?;
        let shot = self.view.shot(&scene)?;
        let frame = match self.on {
            Side::Cpu => self.machine.cpu().render(&shot),
            Side::Gpu => shot.on_gpu(&self.machine.gpu()?)?,
        };
        std::fs::write(&self.output, encoding.encode(&frame)?).with_context(cannot_write)
    }
}
