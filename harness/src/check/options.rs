//! What a check is of, and its options.

use std::path::PathBuf;

use assets::{SceneError, Setting};
use texmath::glam::UVec2;
use texmath::lanes::SimdLevel;

use crate::Verdict;
use crate::faults::Fault;
use crate::probe::{Adapter, Profile};

/// A scene at a size and a time, and a frame of it to verify. The defaults are the command line's.
///
/// The frame is the one that an adapter draws, unless it is given as [bytes](Self::bytes) or as an
/// [image](Self::image). Nothing is loaded or checked before [`verify`](Self::verify) or
/// [`run`](Self::run).
///
/// ```
/// harness::Check::new("koch").size(320, 180).time(1.5).set("settings.level=2").verify()?;
/// # Ok::<(), harness::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is checked until `verify` is called"]
pub struct Check {
    pub(super) scene: String,
    pub(super) size: Option<UVec2>,
    pub(super) seconds: f64,
    pub(super) settings: Vec<String>,
    pub(super) subject: Subject,
    pub(super) fault: Option<&'static Fault>,
    pub(super) profile: Option<Profile>,
    pub(super) baselines: Option<PathBuf>,
    pub(super) bless: bool,
    pub(super) timed_frames: u32,
    pub(super) simd: SimdLevel,
    pub(super) out: Option<PathBuf>,
}

/// Where the frame to judge comes from.
#[derive(Clone, Debug)]
pub enum Subject {
    /// `None` is the [shared](Adapter::shared) one.
    Adapter(Option<Adapter>),
    Image(PathBuf),
    Bytes(Vec<u8>),
}

/// What a check is about to do.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub enum Phase<'a> {
    Drawing,
    Judging,
    /// Finding why a frame has got this verdict.
    Diagnosing(&'a Verdict),
    Timing,
}

impl Check {
    /// The size of a frame, unless another is asked for.
    pub const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

    /// For the built-in scene of this name, or else the scene file at this path.
    pub fn new(scene: impl AsRef<std::path::Path>) -> Self {
        Self {
            scene: assets::path_name(scene.as_ref()),
            size: None,
            seconds: 0.0,
            settings: Vec::new(),
            subject: Subject::Adapter(None),
            fault: None,
            profile: None,
            baselines: None,
            bless: false,
            timed_frames: 0,
            simd: SimdLevel::default(),
            out: None,
        }
    }

    /// The frame's size in pixels. An [image](Self::image) must then be of that size.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some(UVec2::new(width, height)), ..self }
    }

    /// The scene's time.
    pub fn time(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    /// Changes a value of the scene file, as `--set` does: `key.path=value`.
    pub fn set(mut self, setting: impl ToString) -> Self {
        self.settings.push(setting.to_string());
        self
    }

    /// Judges the frame that this adapter draws.
    pub fn adapter(self, adapter: &Adapter) -> Self {
        Self { subject: Subject::Adapter(Some(adapter.clone())), ..self }
    }

    /// Plants a fault on the GPU side. It is an error if that changes no pixel.
    pub fn inject(self, fault: &'static Fault) -> Self {
        Self { fault: Some(fault), ..self }
    }

    /// Judges a picture, at its own size. Whole numbers are taken as sRGB, and floats as linear.
    pub fn image(self, path: impl Into<PathBuf>) -> Self {
        Self { subject: Subject::Image(path.into()), ..self }
    }

    /// Judges a frame of the given [size](Self::size), in rows from the top with no padding.
    ///
    /// The bytes are those of an `Rgba8UnormSrgb` target, or `Rgba16Float` if the scene asks for f16.
    pub fn bytes(self, pixels: impl AsRef<[u8]>) -> Self {
        Self { subject: Subject::Bytes(pixels.as_ref().to_vec()), ..self }
    }

    /// Judges with this profile. The default is the adapter's own, or else [`Profile::common`].
    pub fn profile(self, profile: &Profile) -> Self {
        Self { profile: Some(profile.clone()), ..self }
    }

    /// Also fails if the CPU's frame is not the one that is stored in this folder.
    pub fn baseline(self, folder: impl Into<PathBuf>) -> Self {
        Self { baselines: Some(folder.into()), ..self }
    }

    /// Whether to store the CPU's frame as the [baseline](Self::baseline), and not compare it.
    pub fn bless(self, bless: bool) -> Self {
        Self { bless, ..self }
    }

    /// Also times both renderers over this many frames, if an adapter draws.
    pub fn timed(self, frames: u32) -> Self {
        Self { timed_frames: frames, ..self }
    }

    /// The CPU's instruction set, which changes its speed alone.
    pub fn simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// Where [`verify`](Self::verify) writes the report of a failure, and not in a new temporary folder.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: Some(folder.into()), ..self }
    }

    pub(super) fn parsed_settings(&self) -> Result<Vec<Setting>, SceneError> {
        let parse = |text: &String| {
            text.parse().map_err(|why| SceneError {
                scene: self.scene.clone(),
                problem: format!("{text:?}: {why}"),
            })
        };
        self.settings.iter().map(parse).collect()
    }
}
