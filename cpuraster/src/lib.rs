//! A tiled SIMD rasterizer that follows the GPU's rules, with shaders written in Rust.
//!
//! Implement [`Shader`], list some [`Draw`]s in a [`Pass`], and give it to a [`Rasterizer`].
//! A frame is the same bytes at every SIMD level and on any number of threads.
//! [`replay`] says which other values a correct GPU could have drawn.
//!
//! ```
//! use cpuraster::texmath::glam::{Vec4, vec4};
//! use cpuraster::texmath::lanes::{Lanes, Vector4};
//! use cpuraster::{Context, Draw, Fragment, Frame, Needs, Pass, Rasterizer, Shader, Varying, Vertex};
//!
//! struct Gradient {
//!     positions: [Vec4; 3],
//!     colors: [Vec4; 3],
//! }
//!
//! impl Shader for Gradient {
//!     fn needs(&self) -> Needs {
//!         Needs::varyings([Varying::of(4)])
//!     }
//!
//!     #[inline(always)]
//!     fn vertex<F: Lanes>(
//!         &self,
//!         _: &mut impl Context<F>,
//!         vertex: Vertex<F>,
//!         varyings: &mut [Vector4<F>],
//!     ) -> Vector4<F> {
//!         varyings[0] = vertex.fetch(&self.colors);
//!         vertex.fetch(&self.positions)
//!     }
//!
//!     #[inline(always)]
//!     fn fragment<F: Lanes>(&self, _: &mut impl Context<F>, fragment: &mut Fragment<F>) -> Vector4<F> {
//!         fragment.varying(0)
//!     }
//! }
//!
//! let shader = Gradient {
//!     positions: [vec4(-1.0, -1.0, 0.0, 1.0), vec4(1.0, -1.0, 0.0, 1.0), vec4(0.0, 1.0, 0.0, 1.0)],
//!     colors: [Vec4::X + Vec4::W, Vec4::Y + Vec4::W, Vec4::Z + Vec4::W],
//! };
//! let pass = Pass { draws: vec![Draw::new(&shader, &[[0, 1, 2]])], ..Pass::default() };
//! let mut frame = Frame::new(64, 64)?;
//! Rasterizer::default().render(&pass, &mut frame);
//!
//! let [red, _, blue, _] = frame.codes([32, 4].into());
//! assert!(blue > red);
//! # Ok::<(), cpuraster::FrameSizeError>(())
//! ```
//!
//! A shader is compiled with its own crate's settings, and is hundreds of times slower unoptimised.
//! Use `--release`, or give debug builds the same speed:
//!
//! ```toml
//! [profile.dev]
//! opt-level = 3
//! debug-assertions = false
//! ```
//!
//! While your crate is at `opt-level = 0`, leave debug assertions on for its dependencies too.
//! They choose code that fits in a thread's stack.

mod draw;
mod format;
mod fragment;
mod frame;
mod needs;
mod nudge;
mod pipeline;
mod program;
pub mod replay;
#[cfg(feature = "scene")]
pub mod scene;
mod shader;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use texmath;
pub use texmath::raster::{Blend, Compare, Cull, State};

pub use draw::{Draw, Pass};
pub use format::FrameFormat;
pub use fragment::{Fragment, Gradient};
pub use frame::{Frame, FrameSizeError};
pub use needs::{Interpolation, MAX_VARYINGS, Needs, Varying, Varyings};
pub use pipeline::{DrawStatistics, FragmentBatch, Rasterizer};
pub use shader::{Attribute, Context, Shader, Vertex};
