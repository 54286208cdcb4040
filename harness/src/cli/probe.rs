//! `harness probe`.

use anyhow::Result;
use clap::Args;

use super::options::MachineOptions;
use super::progress::Progress;
use super::terminal::print;
use crate::probe::survey::ProbeReport;

#[derive(Args)]
pub struct Probe {
    /// Print JSON, which is also a file for --profile
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: MachineOptions,
}

impl Probe {
    pub fn run(&self) -> Result<()> {
        let adapter = self.machine.adapter()?;
        let survey = Progress::new("Probing", 1)
            .step(&adapter.gpu().describe(), || ProbeReport::of(&adapter))?;
        if self.json {
            print(format_args!("{}\n", serde_json::to_string_pretty(&survey)?))
        } else {
            print(survey)
        }
    }
}
