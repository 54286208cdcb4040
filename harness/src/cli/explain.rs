//! `harness explain`.

use anyhow::Result;
use clap::Args;

use super::subject::SubjectOptions;
use super::terminal::print;
use crate::report::Status;

#[derive(Args)]
pub struct Explain {
    /// A built-in name or a scene file
    scene: String,
    /// The pixel's column, from 0 at the left
    x: u32,
    /// The pixel's row, from 0 at the top
    y: u32,
    #[command(flatten)]
    subject: SubjectOptions,
}

impl Explain {
    pub fn run(&self) -> Result<Status> {
        let (adapter, profile) = self.subject.open()?;
        let check = self.subject.check(&self.scene, adapter.as_ref(), &profile);
        let explanation = check.explain(self.x, self.y)?;
        print(format_args!("{explanation}\n"))?;
        Ok(if explanation.cause().fails() { Status::Fail } else { Status::Pass })
    }
}
