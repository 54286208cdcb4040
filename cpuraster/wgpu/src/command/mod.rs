//! What a command buffer holds. Each draw and dispatch has all of its state, so none depends on an earlier one.

mod arguments;
mod list;
mod recorder;
mod render;

pub use self::arguments::{Arguments, IMMEDIATES_SLOT, MAX_BIND_GROUPS, MAX_IMMEDIATE_BYTES};
pub use self::list::{Command, Dispatch, Texels, Workgroups};
pub use self::recorder::Recorder;
pub use self::render::{
    Counts, Draw, DrawInputs, IndexBuffer, IndexFormat, RenderPass, Target, Targets, Vertices,
};
