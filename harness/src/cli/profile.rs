//! `--profile`, for each command that judges.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::probe::{Adapter, Profile};

/// What to judge with.
#[derive(Args)]
pub struct ProfileOption {
    /// spec, common, or a file from `probe --json` [default: the adapter's own, or else common]
    #[arg(long, value_name = "spec|common|FILE")]
    profile: Option<PathBuf>,
}

impl ProfileOption {
    /// The profile that was asked for, or else the adapter's own, or else the common one.
    pub fn profile(&self, adapter: Option<&Adapter>) -> Result<Profile> {
        match (&self.profile, adapter) {
            (Some(name), _) if name.as_os_str() == "spec" => Ok(Profile::specification()),
            (Some(name), _) if name.as_os_str() == "common" => Ok(Profile::common()),
            (Some(path), _) => Ok(Profile::load(path)?),
            (None, Some(adapter)) => Ok(adapter.profile()?.clone()),
            (None, None) => Ok(Profile::common()),
        }
    }
}
