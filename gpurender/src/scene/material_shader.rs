//! What a built-in material's pipeline is made from, for something other than a GPU to run.

use assets::{Draw, DrawList, Scene};

use super::interface::{Build, Interface};
use super::pipeline::PipelineShader;
use super::shader;
use super::uniforms::{FrameUniform, MaterialUniform};

/// The shader of one draw of a built-in material, and its uniforms.
///
/// Its maps and their samplers are named after their [slots](assets::material::Slot::name), as
/// `color_map` and `color_sampler` are, and its vertex inputs after their
/// [attributes](assets::material::wgsl::Attribute).
#[non_exhaustive]
pub struct MaterialShader {
    /// The WGSL.
    pub text: String,
    /// The value of each override.
    pub overrides: Vec<(String, f64)>,
    /// The name and the bytes of each uniform buffer.
    pub uniforms: [(&'static str, Vec<u8>); 2],
}

impl MaterialShader {
    /// The names of the vertex and the fragment entry point.
    pub const ENTRY_POINTS: [&str; 2] = ["vertex_0", "fragment_0"];

    /// What a [`Renderer`](crate::Renderer) with this variant of [`shader_text`](crate::shader_text)
    /// gives the GPU for `draw`.
    pub fn new(wgsl: &str, scene: &Scene, list: &DrawList, draw: &Draw) -> Self {
        let material = &scene.materials()[draw.material];
        let (frame, own) = (
            FrameUniform::new(list, &list.views[draw.view]),
            MaterialUniform::new(scene, list, material),
        );
        Self {
            text: PipelineShader::source(wgsl, &[Interface::new(material)], &[0], Build::Plain),
            overrides: shader::overrides(scene, list, draw),
            uniforms: [
                ("frame", bytemuck::bytes_of(&frame).into()),
                ("material", bytemuck::bytes_of(&own).into()),
            ],
        }
    }
}
