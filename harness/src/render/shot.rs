//! One frame to be drawn.

use assets::{DrawList, Scene, Viewpoint};
use cpuraster::scene::Shaders;
use cpuraster::{Frame, FrameFormat, FrameSizeError, Rasterizer, wgsl};
use gpurender::{Gpu, GpuError, Renderer};
use texmath::glam::UVec2;

use super::memory::{MemoryError, require_memory};

/// Why a [`Shot`] cannot be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ShotError {
    /// A WGSL material uses what is not supported, or passed the step limit.
    #[error(transparent)]
    Shader(#[from] wgsl::Error),
    /// No frame has that size.
    #[error(transparent)]
    Size(#[from] FrameSizeError),
    /// A frame of that size does not fit in memory.
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

/// A scene at a size and a time.
#[derive(Clone, Copy, Debug)]
pub struct Shot<'a> {
    scene: &'a Scene,
    size: UVec2,
    seconds: f64,
    viewpoint: Option<Viewpoint>,
    /// Whether its shaders are known to stay within the step limit.
    is_known_to_end: bool,
}

impl<'a> Shot<'a> {
    /// Fails if a [`Frame`] cannot have that size or does not fit in memory, or if a WGSL material cannot be run to its end.
    pub fn new(scene: &'a Scene, size: UVec2, seconds: f64) -> Result<Self, ShotError> {
        Frame::check_size(size.x, size.y)?;
        // The frame, and as much again to save or compare it.
        require_memory(size, 2 * Self::format_of(scene).bytes_per_pixel())?;
        let shot = Self { scene, size, seconds, viewpoint: None, is_known_to_end: false };
        shot.check_shaders()?;
        Ok(Self { is_known_to_end: true, ..shot })
    }

    /// Compiles the WGSL materials. If any has a loop, only drawing the frame on the CPU shows that the loop ends.
    fn check_shaders(&self) -> Result<(), wgsl::Error> {
        let mut has_loops = false;
        for module in self.scene.materials().iter().filter_map(|material| material.module()) {
            has_loops |= cpuraster::scene::compiled(self.scene, module)?.has_loops();
        }
        if !has_loops || self.is_known_to_end {
            return Ok(());
        }
        draw(&mut Rasterizer::default(), self.scene, &self.draw_list(), &mut self.blank_frame())
    }

    /// The scene.
    pub fn scene(&self) -> &'a Scene {
        self.scene
    }

    /// The width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The scene's time.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// The format of a scene's frames.
    pub fn format_of(scene: &Scene) -> FrameFormat {
        if scene.target().float16 { FrameFormat::Float16 } else { FrameFormat::Srgb8 }
    }

    /// What both renderers are given some `seconds` later. Its loops are not known to end.
    pub fn draw_list_after(&self, seconds: f64) -> DrawList {
        self.scene.seen_from(self.viewpoint.as_ref(), self.seconds + seconds, self.size)
    }

    /// The same moment, with a camera moved if there is a `viewpoint`.
    #[cfg(feature = "view")]
    pub(crate) fn seen_from(self, viewpoint: Option<Viewpoint>) -> Self {
        Self { viewpoint, is_known_to_end: self.is_known_to_end && viewpoint.is_none(), ..self }
    }

    /// What both renderers are given.
    pub fn draw_list(&self) -> DrawList {
        self.draw_list_after(0.0)
    }

    /// The frame that `gpu` draws.
    pub fn on_gpu(&self, gpu: &Gpu) -> Result<Frame, GpuError> {
        self.on_renderer(&mut Renderer::new(gpu, self.scene, self.size)?)
    }

    /// The frame that `renderer` draws. Panics unless it was made for this size.
    pub fn on_renderer(&self, renderer: &mut Renderer) -> Result<Frame, GpuError> {
        self.check_shaders().map_err(|error| GpuError::Withheld(error.to_string()))?;
        renderer.render(&self.draw_list())?;
        let mut frame = self.blank_frame();
        frame.bytes_mut().copy_from_slice(&renderer.read()?);
        Ok(frame)
    }

    /// The CPU's shaders for some `list` of its scene.
    pub(crate) fn shaders(&self, list: &'a DrawList) -> Shaders<'a> {
        Shaders::new(self.scene, list).expect("they have been compiled")
    }

    pub(crate) fn blank_frame(&self) -> Frame {
        Frame::with_format(self.size.x, self.size.y, Self::format_of(self.scene))
            .expect("the size was checked")
    }
}

/// Draws `list`, a moment of `scene`. Fails if a WGSL material cannot be compiled or passes the step limit.
pub fn draw(
    rasterizer: &mut Rasterizer,
    scene: &Scene,
    list: &DrawList,
    frame: &mut Frame,
) -> Result<(), wgsl::Error> {
    let shaders = Shaders::new(scene, list)?;
    rasterizer.try_render(&shaders.pass(), frame)
}
