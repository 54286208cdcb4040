//! How the CPU's frame compares with a stored one.

use std::fmt;
use std::path::{Path, PathBuf};

use cpuraster::Frame;
use texmath::glam::UVec2;

use crate::render::metrics;

/// How the CPU's frame compares with the stored one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Baseline {
    /// It equals the one in this file.
    Same(PathBuf),
    /// It was blessed, and this file was written.
    Stored(PathBuf),
    /// It differs, which fails the scene.
    Changed(BaselineChange),
}

/// A baseline that the CPU no longer draws.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BaselineChange {
    /// The baseline's file.
    pub path: PathBuf,
    /// The frame in that file.
    pub stored: Frame,
    /// How many pixels differ.
    pub count: usize,
    /// The pixel that differs most.
    pub worst: UVec2,
    /// By how many steps that pixel differs, in its worst channel.
    pub distance: u16,
}

impl Baseline {
    pub(crate) fn compare(path: PathBuf, stored: Frame, frame: &Frame) -> Self {
        let (mut count, mut worst, mut distance) = (0, UVec2::ZERO, 0);
        for (pixel, here) in frame.coordinates().zip(metrics::distances(frame, &stored)) {
            count += usize::from(here > 0);
            if here > distance {
                (worst, distance) = (pixel, here);
            }
        }
        match count {
            0 => Self::Same(path),
            _ => Self::Changed(BaselineChange { path, stored, count, worst, distance }),
        }
    }

    /// How the CPU's frame differs from the baseline, if it does.
    pub fn change(&self) -> Option<&BaselineChange> {
        match self {
            Self::Changed(change) => Some(change),
            _ => None,
        }
    }

    /// The baseline's file.
    pub fn path(&self) -> &Path {
        match self {
            Self::Same(path) | Self::Stored(path) | Self::Changed(BaselineChange { path, .. }) => {
                path
            }
        }
    }

    /// Its name in tables and JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Same(_) => "same",
            Self::Stored(_) => "stored",
            Self::Changed(_) => "changed",
        }
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path().display();
        match self {
            Self::Same(_) => write!(f, "The CPU's frame equals the baseline {path}."),
            Self::Stored(_) => write!(f, "The CPU's frame was stored as the baseline {path}."),
            Self::Changed(BaselineChange { count, worst: UVec2 { x, y }, distance, .. }) => write!(
                f,
                "The CPU's frame differs from the baseline {path} in {count} of its pixels, \
                 and most at ({x}, {y}), by {distance} steps. If that is meant, bless it."
            ),
        }
    }
}
