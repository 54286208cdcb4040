//! A tiled SIMD rasterizer that follows the GPU's rules, with shaders written in Rust.
//!
//! Implement [`Shader`], list some [`Draw`]s in a [`Pass`], and give it to a [`Rasterizer`].
//! A frame is the same bytes at every SIMD level and on any number of threads.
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

#[cfg(feature = "wgsl")]
mod dispatcher;
mod draw;
mod frame;
#[cfg(feature = "wgsl")]
#[doc(hidden)]
pub mod inspect;
mod pipeline;
mod program;
#[cfg(feature = "scene")]
pub mod scene;
mod shader;
mod stack;

/// Shaders in WGSL. A bound file is drawn as a shader in Rust is.
///
/// ```
/// use cpuraster::wgsl::{Compiled, Resource, Source};
/// use cpuraster::{Draw, Frame, Pass, Rasterizer};
///
/// let text = "
///     @group(0) @binding(0) var<uniform> green: f32;
///
///     @vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
///         return vec4f(vec2f(vec2(index & 1, index >> 1)) * 4.0 - 1.0, 0.0, 1.0);
///     }
///
///     @fragment fn color() -> @location(0) vec4f {
///         return vec4f(0.0, green, 0.0, 1.0);
///     }";
/// let compiled = Compiled::new(&Source::new("green.wgsl", text, ["corner", "color"]))?;
/// let shader = compiled.bind(|_| Some(Resource::Buffer(1f32.to_le_bytes().to_vec().into())), |_, _| None)?;
///
/// let pass = Pass { draws: vec![Draw::new(&shader, &[[0, 1, 2]])], ..Pass::default() };
/// let mut frame = Frame::new(16, 16)?;
/// Rasterizer::default().try_render(&pass, &mut frame)?;
/// assert_eq!(frame.codes([8, 8].into()), [0, 255, 0, 255]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "wgsl")]
#[doc(inline)]
pub use cpuraster_shader as wgsl;
pub use texmath;
pub use texmath::raster::{Blend, Compare, Cull, Interpolation, MAX_VARYINGS, State};

#[cfg(feature = "wgsl")]
pub use dispatcher::Dispatcher;
pub use draw::{Draw, Pass};
pub use frame::{Attachment, Attachments, Frame, FrameFormat, FrameSizeError};
pub use pipeline::{DrawStatistics, Rasterizer};
pub use program::Program;
pub use shader::batch::FragmentBatch;
pub use shader::context::Context;
pub use shader::fragment::Fragment;
pub use shader::inputs::Gradient;
pub use shader::needs::{Needs, Varying, Varyings};
pub use shader::traits::Shader;
pub use shader::vertex::{Attribute, Vertex};
