//! The results of a run, for a terminal, a browser and other programs.

mod bench;
mod causes;
mod diff;
mod digest;
mod figures;
mod folder;
mod html;
mod json;
mod junit;
mod markdown;
mod pipeline;
pub(crate) mod table;

use std::fmt;

pub use self::bench::{BenchAdapter, BenchChanges, BenchReport, BenchRow, PeerResult};
pub use self::causes::{cause_color, cause_map};
pub use self::diff::{DiffReport, DiffRow};
pub use self::folder::ReportFolder;
pub use self::pipeline::PipelineLog;
use crate::{Adapter, Profile};

/// The version of the JSON formats. They gain fields without a new version.
const JSON_VERSION: u32 = 1;

/// How a scene or a run ended, from best to worst. The number is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Every pixel is explained.
    Pass = 0,
    /// Some pixel is not, or the CPU's frame is not its baseline.
    Fail = 1,
    /// It could not be judged.
    Error = 2,
}

impl Status {
    fn name(self) -> &'static str {
        ["pass", "fail", "error"][self as usize]
    }
}

/// What drew a frame and what it was judged with, as lines of text.
pub(crate) struct Conditions<'a>(pub Option<&'a Adapter>, pub &'a Profile);

impl fmt::Display for Conditions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(adapter, profile) = self;
        if let Some(adapter) = adapter {
            writeln!(f, "{adapter}")?;
        }
        write!(f, "Profile: {}", profile.source)?;
        profile.warnings().try_for_each(|warning| write!(f, "\n{warning}"))
    }
}

/// `text` on one line, with escapes for what XML forbids or a terminal would obey.
fn printable(text: &str) -> String {
    let shown = |letter: char| match letter {
        ..' ' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
            letter.escape_default().to_string()
        }
        _ => letter.to_string(),
    };
    text.chars().map(shown).collect()
}

/// Each line of `text`, with escapes for what XML forbids or a terminal would obey.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

fn in_thousands(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", in_thousands(count / 1000), count % 1000),
    }
}
