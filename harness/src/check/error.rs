//! Why a check did not pass.

use std::fmt;
use std::path::PathBuf;

use assets::SceneError;
use cpuraster::{FrameFormat, FrameSizeError};
use gpurender::GpuError;
use texmath::glam::UVec2;

use crate::faults::FaultError;
use crate::output::{OutputError, PictureError};
use crate::probe::ProfileError;
use crate::render::{MemoryError, ShotError};
use crate::report::Finding;

/// Why a [`Check`](crate::Check) did not pass.
///
/// Its `Debug` form is its message, since that is what a test shows for `?` and for `unwrap`.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The frame was judged, and is wrong. Any other variant means that it could not be judged.
    #[error("{0}")]
    Failed(Box<Finding>),
    /// The scene could not be loaded.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// A WGSL material uses what is not supported, or passed the step limit.
    #[error(transparent)]
    Shader(#[from] cpuraster::wgsl::Error),
    /// No frame has that size.
    #[error(transparent)]
    Size(#[from] FrameSizeError),
    /// The time is NaN, infinite or too large.
    #[error("a time is a number of seconds up to 1e12, not {0}")]
    Time(f64),
    /// No adapter could be opened or probed.
    #[error(transparent)]
    Adapter(#[from] GpuError),
    /// The adapter could not draw the scene of this name.
    #[error("{0}: {1}")]
    Draw(String, GpuError),
    /// The scene of this name shows only its background, which any renderer would get right.
    #[error(
        "{0}: there is nothing to draw: at this time, all of it is out of view, facing away, clear or of the background's colour"
    )]
    Blank(String),
    /// An area differs visibly from the CPU's, where no check can tell a correct GPU from a wrong one.
    #[error("{scene}: it cannot be judged: {why}")]
    Unchecked {
        /// The scene's name.
        scene: String,
        /// Where that is, what leaves it free, and what to do.
        why: String,
    },
    /// A frame of that size does not fit in memory.
    #[error(transparent)]
    Memory(#[from] MemoryError),
    /// A fault could not be planted.
    #[error(transparent)]
    Fault(#[from] FaultError),
    /// The pixel to explain is not in the frame.
    #[error(
        "there is no pixel ({}, {}) in a frame of {}x{}: the last is ({}, {})",
        .pixel.x, .pixel.y, .size.x, .size.y, .size.x - 1, .size.y - 1
    )]
    Pixel {
        /// Its column and row.
        pixel: UVec2,
        /// The frame's width and height.
        size: UVec2,
    },
    /// The bytes are not as many as the frame has.
    #[error(
        "a frame of {}x{} has {} bytes, at {} a pixel with no padding between rows, but {given} were given",
        .size.x, .size.y, .size.element_product() as usize * .format.bytes_per_pixel(), .format.bytes_per_pixel()
    )]
    Length {
        /// The frame's width and height.
        size: UVec2,
        /// The format of the scene's target.
        format: FrameFormat,
        /// How many bytes there are.
        given: usize,
    },
    /// A picture, or a baseline, could not be read.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Picture(PathBuf, PictureError),
    /// A profile's file could not be used.
    #[error(transparent)]
    Profile(#[from] ProfileError),
    /// No baseline has been stored for this scene, size, time and settings.
    #[error(
        "there is no baseline {}{}. If the CPU's frame is right, this stores it:\n    {bless}",
        .path.display(),
        if .others.is_empty() { String::new() } else { format!(", only {}", .others.join(", ")) }
    )]
    NoBaseline {
        /// Where it would be.
        path: PathBuf,
        /// The names of some that are stored for the scene with other options.
        others: Vec<String>,
        /// The command that stores it.
        bless: String,
    },
    /// There is nowhere to store a baseline.
    #[error("there is no baseline folder for `bless` to store the frame in: call `baseline` too")]
    NowhereToBless,
    /// A file could not be written.
    #[error(transparent)]
    Output(#[from] OutputError),
}

impl Error {
    /// The message, and those of its causes.
    pub fn message(&self) -> String {
        let chain = std::iter::successors(Some::<&dyn std::error::Error>(self), |it| it.source());
        chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
    }
}

impl From<ShotError> for Error {
    fn from(error: ShotError) -> Self {
        match error {
            ShotError::Shader(error) => error.into(),
            ShotError::Size(error) => error.into(),
            ShotError::Memory(error) => error.into(),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message())
    }
}
