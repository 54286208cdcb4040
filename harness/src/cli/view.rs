//! `harness view`.

use anyhow::Result;
use clap::Args;

use super::options::{FrameOptions, MachineOptions};
use super::profile::ProfileOption;
use crate::view::{Desktop, Mode, Options, Rate};

#[derive(Args)]
pub struct Viewer {
    /// A built-in name, a scene file, a model or a WGSL shader
    scene: String,
    /// What is shown first; the keys 1 to 5 change it
    #[arg(long, default_value = "split")]
    mode: Mode,
    /// Updates a second, or `uncapped` for one with each frame
    #[arg(long, value_name = "RATE", default_value = "60")]
    ups: Rate,
    /// Frames a second, or `uncapped`
    #[arg(long, value_name = "RATE", default_value = "60")]
    fps: Rate,
    /// Start with the scene's time standing still
    #[arg(long)]
    paused: bool,
    #[command(flatten)]
    view: FrameOptions,
    #[command(flatten)]
    judging: ProfileOption,
    #[command(flatten)]
    machine: MachineOptions,
}

impl Viewer {
    pub fn run(self) -> Result<()> {
        let desktop = Desktop::connect()?;
        let adapter = self.machine.adapter()?;
        self.machine.cpu()?;
        Ok(desktop.view(&Options {
            scene: self.scene,
            settings: self.view.settings,
            size: self.view.size,
            seconds: self.view.time,
            is_paused: self.paused,
            mode: self.mode,
            updates: self.ups,
            frames: self.fps,
            profile: self.judging.profile(Some(&adapter))?,
            adapter,
            simd: self.machine.simd,
        })?)
    }
}
