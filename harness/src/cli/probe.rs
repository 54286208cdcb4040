//! `harness probe`.

use anyhow::Result;
use clap::Args;
use harness::Survey;

use super::options::Machine;
use super::progress::Progress;

#[derive(Args)]
pub struct Probe {
    /// Print JSON, which is also a file for --profile
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: Machine,
}

impl Probe {
    pub fn run(&self) -> Result<()> {
        let adapter = self.machine.adapter()?;
        let survey =
            Progress::new("Probing", 1).step(&adapter.gpu().describe(), || Survey::of(&adapter))?;
        if self.json {
            super::print(format_args!("{}\n", serde_json::to_string_pretty(&survey)?))
        } else {
            super::print(survey)
        }
    }
}
