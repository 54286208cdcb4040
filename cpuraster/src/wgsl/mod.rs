//! Runs WGSL. A file is [compiled](Compiled) once, and [bound](Compiled::bind) to its resources for
//! each draw, which gives a [`Shader`](crate::Shader) like any other.
//!
//! ```
//! use cpuraster::wgsl::{Compiled, Resource, Source};
//! use cpuraster::{Draw, Frame, Pass, Rasterizer};
//!
//! let text = "
//!     @group(0) @binding(0) var<uniform> green: f32;
//!
//!     @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
//!         return vec4f(vec2f(vec2(index & 1, index >> 1)) * 4.0 - 1.0, 0.0, 1.0);
//!     }
//!
//!     @fragment fn color() -> @location(0) vec4f {
//!         return vec4f(0.0, green, 0.0, 1.0);
//!     }";
//! let compiled = Compiled::new(&Source::new("green.wgsl", text, ["corner", "color"]))?;
//! let shader = compiled.bind(|_| Some(Resource::Buffer(1f32.to_le_bytes().to_vec().into())), |_, _| None)?;
//!
//! let pass = Pass { draws: vec![Draw::new(&shader, &[[0, 1, 2]])], ..Pass::default() };
//! let mut frame = Frame::new(16, 16)?;
//! Rasterizer::default().render(&pass, &mut frame);
//! cpuraster::wgsl::finished(&pass)?;
//! assert_eq!(frame.codes([8, 8].into()), [0, 255, 0, 255]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arithmetic;
mod compiled;
mod file;
mod graph;
pub(crate) mod interpreter;
mod lower;
pub(crate) mod machine;
pub(crate) mod op;
mod portability;
pub(crate) mod registers;
pub(crate) mod resource;
pub(crate) mod schedule;
mod term;

pub use self::compiled::{Compiled, Source};
pub use self::file::Error;
use self::file::File;
pub use self::interpreter::{Interpreter, finished};
pub use self::portability::{Hazard, Unportable, unportable};
pub use self::resource::{AnyTexture, Resource, VertexBuffer};

/// The most operations that a stage may run for a vertex or a pixel. Each is about one scalar of one
/// operator. Up to 128 are shaded together, and a branch counts for all of them if any takes it.
pub const STEP_LIMIT: usize = 2_000_000;
