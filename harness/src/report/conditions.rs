//! The adapter and the profile, which head every report.

use std::fmt;

use crate::probe::{Adapter, Profile};

/// What drew a frame and what it was judged with, as lines of text.
pub struct Conditions<'a>(pub Option<&'a Adapter>, pub &'a Profile);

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
