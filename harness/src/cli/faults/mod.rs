//! `harness faults`.

mod report;

use anyhow::Result;
use assets::BUILT_IN;
use clap::Args;
use texmath::glam::UVec2;

use self::report::{FaultReport, FaultRow, Scores};
use super::options::{MachineOptions, parse_size, parse_time};
use super::profile::ProfileOption;
use super::progress::Progress;
use super::terminal::print;
use crate::check::Check;
use crate::faults::Fault;
use crate::report::Status;

#[derive(Args)]
pub struct Faults {
    /// The faults to plant [default: all]
    #[arg(value_name = "NAME", value_parser = Fault::named)]
    faults: Vec<&'static Fault>,
    /// Only name and describe them
    #[arg(long, conflicts_with = "json")]
    list: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// The frames' size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: UVec2,
    /// The scenes' time
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_time, allow_negative_numbers = true)]
    time: f64,
    #[command(flatten)]
    judging: ProfileOption,
    #[command(flatten)]
    machine: MachineOptions,
}

impl Faults {
    pub fn run(&self) -> Result<Status> {
        let mut scenes = Vec::from_iter(BUILT_IN.iter().map(|scene| scene.name));
        let faults = match &self.faults[..] {
            [] => Fault::all().iter().collect(),
            chosen => {
                scenes.retain(|scene| chosen.iter().any(|fault| fault.scene == *scene));
                chosen.to_vec()
            }
        };
        if self.list {
            return list(&faults).map(|()| Status::Pass);
        }
        let report = self.report(&faults, &scenes)?;
        match self.json {
            true => print(format_args!("{:#}\n", report.to_json()))?,
            false => print(&report)?,
        }
        Ok(if report.passes() { Status::Pass } else { Status::Fail })
    }

    fn report(&self, faults: &[&'static Fault], scenes: &[&'static str]) -> Result<FaultReport> {
        let adapter = self.machine.adapter()?;
        self.machine.cpu()?;
        let profile = self.judging.profile(Some(&adapter))?;
        let check = |scene| {
            let check = Check::new(scene).size(self.size.x, self.size.y).time(self.time);
            check.adapter(&adapter).profile(&profile).simd(self.machine.simd)
        };
        let progress = Progress::new("Planting", faults.len() + scenes.len());
        let rows = faults.iter().map(|&fault| {
            progress.step(fault.name, || {
                Ok(FaultRow::new(fault, &check(fault.scene).inject(fault).run()?))
            })
        });
        let rows = rows.collect::<Result<_>>()?;
        let correct = scenes.iter().map(|&scene| {
            progress.step(scene, || Ok((scene, Scores::of(&check(scene).run()?.verdict))))
        });
        let correct = correct.collect::<Result<_>>()?;
        Ok(FaultReport { adapter, profile, rows, correct })
    }
}

fn list(faults: &[&Fault]) -> Result<()> {
    let width = faults.iter().map(|fault| fault.name.len()).max().unwrap_or(0);
    let line = |fault: &&Fault| format!("{:width$}  {}\n", fault.name, fault.summary);
    print(faults.iter().map(line).collect::<String>())
}
