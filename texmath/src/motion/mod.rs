//! Things that move. Nothing here reads a clock or a device: time and input are arguments.
//!
//! A game updates at a fixed rate, and draws between its last two updates:
//!
//! ```
//! use std::time::Duration;
//! use texmath::motion::{FirstPerson, FixedStep};
//!
//! let mut clock = FixedStep::new(Duration::from_millis(100));
//! let mut player = FirstPerson::new([0.0, 1.7, 0.0]);
//! let mut last = player;
//!
//! let now = Duration::from_millis(250);
//! for _ in 0..clock.advance(now) {
//!     last = player;
//!     let seconds = clock.period().as_secs_f32();
//!     player = player.walk(0.0, 2.0 * seconds).fall(seconds, 1.7);
//! }
//! let drawn = last.transform().interpolate(player.transform(), clock.weight(now));
//! assert!((drawn.translation.z + 0.3).abs() < 1e-6);
//! assert_eq!(clock.until_due(now), Duration::from_millis(50));
//! ```

mod camera;
mod clock;
mod transform;

pub use camera::{FirstPerson, Orbit};
pub use clock::{FixedStep, animation_coordinate};
pub use transform::Transform;
