//! The results of a run, for a terminal, a browser and other programs.

mod baseline;
mod causes;
mod conditions;
mod diff;
mod digest;
mod figures;
mod finding;
mod folder;
mod html;
pub(crate) mod json;
mod junit;
pub(crate) mod markdown;
mod passage;
mod pixels;
mod status;
mod terminal;

pub use self::baseline::{Baseline, BaselineChange};
pub use self::causes::{cause_color, cause_map};
#[cfg(feature = "cli")]
pub(crate) use self::conditions::Conditions;
pub use self::diff::{DiffReport, DiffRow};
pub use self::finding::Finding;
pub use self::folder::ReportFolder;
pub(crate) use self::passage::Quote;
pub use self::status::Status;
