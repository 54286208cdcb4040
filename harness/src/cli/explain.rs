//! `harness explain`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use harness::Check;
use harness::report::Status;

use super::faults::Injection;
use super::options::{Machine, View};
use super::profile::Judging;

#[derive(Args)]
pub struct Explain {
    /// A built-in name or a scene file
    scene: String,
    /// The pixel's column, from 0 at the left
    x: u32,
    /// The pixel's row, from 0 at the top
    y: u32,
    /// Take the pixel from this picture, at its own size, and open no adapter
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "adapter", "inject"])]
    image: Option<PathBuf>,
    #[command(flatten)]
    injection: Injection,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    machine: Machine,
}

impl Explain {
    pub fn run(&self) -> Result<Status> {
        let adapter = self.image.is_none().then(|| self.machine.adapter()).transpose()?;
        self.machine.cpu()?;
        let View { size, time, settings } = &self.view;
        let mut check = settings.iter().fold(Check::new(&self.scene), Check::set).time(*time);
        check = check.profile(&self.judging.profile(adapter.as_ref())?).simd(self.machine.simd);
        if let Some(adapter) = &adapter {
            check = self.injection.apply(check.adapter(adapter).size(size.x, size.y));
        }
        if let Some(path) = &self.image {
            check = check.image(path);
        }
        let explanation = check.explain(self.x, self.y)?;
        super::print(format_args!("{explanation}\n"))?;
        Ok(if explanation.cause().fails() { Status::Fail } else { Status::Pass })
    }
}
