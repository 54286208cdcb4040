//! `harness probe`.

use anyhow::Result;
use clap::Args;

use super::options::Machine;
use super::progress::Progress;
use super::terminal::print;
use crate::probe::survey::Survey;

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
            print(format_args!("{}\n", serde_json::to_string_pretty(&survey)?))
        } else {
            print(survey)
        }
    }
}
