//! A window on a scene, with the CPU's frame, the GPU's and their difference live.
//! `docs/viewer.md` is its manual.
//!
//! ```text
//! window ─ input ─▶ session ─▶ schedule ─▶ simulation
//!    ▲                │ ▲
//!    └── interface ◀──┘ └─ requests and pictures ─▶ worker, on a thread of its own
//! ```
//!
//! Only `window` reads a clock or a device. The worker loads and draws, so a slow frame holds up
//! neither the updates nor the panel.

mod camera_group;
mod interface;
mod keys;
mod minimap;
mod navigation;
mod painter;
mod panel;
mod parameter;
mod picture;
mod rate;
mod schedule;
mod screen;
mod session;
mod simulation;
mod slider;
mod views;
mod window;
mod wireframe;
mod worker;

use std::fmt::Display;

use assets::Setting;
use texmath::glam::UVec2;
use texmath::lanes::SimdLevel;

pub use self::picture::Mode;
pub use self::rate::Rate;
pub use self::window::Desktop;
use crate::{Adapter, Profile};

/// What a window starts with.
#[derive(Clone, Debug)]
pub struct Options {
    /// A built-in name or a path.
    pub scene: String,
    /// The changes to it that the panel starts from.
    pub settings: Vec<Setting>,
    /// The picture's size in points, which are pixels times the display's scale factor.
    pub size: UVec2,
    /// The scene's time.
    pub seconds: f64,
    /// Whether that time stands still.
    pub is_paused: bool,
    /// What is shown.
    pub mode: Mode,
    /// How often the camera and the time move on.
    pub updates: Rate,
    /// How often a frame is drawn.
    pub frames: Rate,
    /// What draws the GPU's side.
    pub adapter: Adapter,
    /// What that side is judged with.
    pub profile: Profile,
    /// The CPU's instruction set.
    pub simd: SimdLevel,
}

/// Why a window could not be opened or kept.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ViewError {
    /// There is nothing to open a window on, for this reason.
    #[error(
        "cannot reach a display: {0}\nWithout one, `harness render SCENE -o FILE` draws a frame into a file"
    )]
    NoDisplay(String),
    /// The window system failed.
    #[error("cannot show the window: {0}")]
    Window(String),
    /// The scene could not be loaded or drawn at the start.
    #[error(transparent)]
    Scene(#[from] crate::Error),
}

impl ViewError {
    fn no_display(error: impl Display) -> Self {
        Self::NoDisplay(reason(error))
    }

    fn window(error: impl Display) -> Self {
        Self::Window(reason(error))
    }
}

/// A message, without the place in its own source that winit puts in front.
fn reason(error: impl Display) -> String {
    let message = error.to_string();
    let placed = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    placed.map_or(&*message, |(_, reason)| reason).to_owned()
}
