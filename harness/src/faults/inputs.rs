//! What the GPU side is given, which a fault changes.

use std::borrow::Cow;

use assets::{DrawList, Scene};
use cpuraster::Frame;
use gpurender::{Gpu, GpuError, Renderer};

use crate::render::Shot;

/// All that the GPU side is given for one frame.
#[non_exhaustive]
pub struct GpuInputs<'a> {
    /// The meshes, textures, samplers and materials.
    pub scene: Cow<'a, Scene>,
    /// The draws, matrices and lights.
    pub list: DrawList,
    /// The materials' WGSL.
    pub wgsl: String,
}

impl<'a> GpuInputs<'a> {
    /// The inputs for `shot`, with no fault.
    pub fn new(shot: &Shot<'a>) -> Self {
        let (scene, list) = (Cow::Borrowed(shot.scene()), shot.draw_list());
        Self { scene, list, wgsl: gpurender::shader_text() }
    }

    /// The frame that `gpu` draws from these inputs, and the renderer that drew it.
    pub fn draw(&self, gpu: &Gpu) -> Result<(Frame, Renderer<'_>), GpuError> {
        let size = self.list.size;
        let mut renderer = Renderer::with_shader(gpu, &self.scene, size, &self.wgsl)?;
        renderer.render(&self.list)?;
        let mut frame = Frame::with_format(size.x, size.y, Shot::format_of(&self.scene))
            .expect("a shot has a frame's size");
        frame.bytes_mut().copy_from_slice(&renderer.read()?);
        Ok((frame, renderer))
    }
}
