//! Compiles and runs WGSL. `cpuraster` exports this crate as `cpuraster::wgsl`, and has an example.
//!
//! A file is [compiled](Compiled) once, and [bound](Compiled::bind) to its resources for each draw.
//! A [compute stage](ComputeShader) is given its [`Bindings`] for each dispatch.
//! Both WGSL and a shader in Rust become the same IR, so one interpreter replays either.

mod attribute;
mod bindings;
mod compiled;
mod compute;
mod entry_point;
mod interpreter;
mod lower;
mod resource;

// What the rasterizer and the judge build on. It may change in any release.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod ir;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod record;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod run;
#[doc(hidden)]
#[allow(missing_docs)]
pub mod substitution;

pub use texmath::AnyTexture;
pub use texmath_wgsl::{Error, Parsed};

pub use self::attribute::{VertexAttribute, VertexBuffer};
pub use self::bindings::{Binding, Bindings, PassStorage, StorageTexture};
pub use self::compiled::{Compiled, ProgrammableStage, Source, StageKind};
pub use self::compute::ComputeShader;
pub use self::interpreter::Interpreter;
pub use self::ir::Indeterminate;
pub use self::resource::Resource;
pub use self::run::{STEP_LIMIT, StageError};
