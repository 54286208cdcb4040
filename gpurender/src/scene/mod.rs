//! Drawing a scene. Everything is uploaded and compiled once; a frame writes what changed, and draws.

mod interface;
mod line_clipping;
mod materials;
mod mesh;
mod names;
mod pipeline;
mod renderer;
mod resources;
mod shader;
mod textures;
mod trace;
mod uniforms;
mod wgsl;

pub use self::renderer::Renderer;
pub use self::shader::shader_text;
pub use self::trace::{TracedFragment, TracedSample};
