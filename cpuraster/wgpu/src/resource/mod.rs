//! What a device holds: memory, textures, bind groups and pipelines.

mod bind_group;
mod cache;
mod heap;
mod memory;
mod pipeline;
mod shader;
mod texture;
mod view;

pub use self::bind_group::{BindGroup, Entry, Resource, Slot};
pub use self::heap::{Heap, OutOfMemory};
pub use self::memory::{Memory, Reading, Span};
pub use self::pipeline::{Attribute, ComputePipeline, RenderPipeline, Topology};
pub use self::shader::{Shader, Shaders, Stage};
pub use self::texture::{Extent, Texture};
pub use self::view::View;
