//! The options that `diff` and `explain` share: what is judged, and how.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{FrameOptions, MachineOptions};
use super::profile::ProfileOption;
use crate::check::Check;
use crate::faults::Fault;
use crate::probe::{Adapter, Profile};

#[derive(Args)]
pub struct SubjectOptions {
    /// Judge this picture of one scene, at its own size, and open no adapter
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "adapter", "inject"])]
    pub image: Option<PathBuf>,
    /// Plant this fault on the GPU side; `harness faults --list` names them
    #[arg(long, value_name = "NAME", value_parser = Fault::named)]
    pub inject: Option<&'static Fault>,
    #[command(flatten)]
    judging: ProfileOption,
    #[command(flatten)]
    pub view: FrameOptions,
    #[command(flatten)]
    machine: MachineOptions,
}

impl SubjectOptions {
    /// Starts the threads, and finds the profile, and the adapter unless a picture is judged.
    pub fn open(&self) -> Result<(Option<Adapter>, Profile)> {
        let adapter = self.image.is_none().then(|| self.machine.adapter()).transpose()?;
        self.machine.cpu()?;
        let profile = self.judging.profile(adapter.as_ref())?;
        Ok((adapter, profile))
    }

    /// The check of one scene, with what [`open`](Self::open) gave.
    pub fn check(&self, scene: &str, adapter: Option<&Adapter>, profile: &Profile) -> Check {
        let FrameOptions { size, time, settings } = &self.view;
        let mut check = settings.iter().fold(Check::new(scene), Check::set);
        if let Some(adapter) = adapter {
            check = check.adapter(adapter).size(size.x, size.y);
        }
        if let Some(path) = &self.image {
            check = check.image(path);
        }
        let check = self.inject.into_iter().fold(check, Check::inject);
        check.time(*time).profile(profile).simd(self.machine.simd)
    }
}
