//! One frame to be drawn.

use assets::live::Viewpoint;
use assets::{DrawList, Scene};
use cpuraster::{Frame, FrameFormat, FrameSizeError};
use gpurender::{Gpu, GpuError, Renderer};
use texmath::glam::UVec2;

/// A scene at a size and a time.
#[derive(Clone, Copy, Debug)]
pub struct Shot<'a> {
    scene: &'a Scene,
    size: UVec2,
    seconds: f64,
    viewpoint: Option<Viewpoint>,
}

impl<'a> Shot<'a> {
    /// Fails if a [`Frame`] cannot have that size.
    pub fn new(scene: &'a Scene, size: UVec2, seconds: f64) -> Result<Self, FrameSizeError> {
        Frame::check_size(size.x, size.y)?;
        Ok(Self { scene, size, seconds, viewpoint: None })
    }

    /// The scene.
    pub fn scene(&self) -> &'a Scene {
        self.scene
    }

    /// The width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The format of a scene's frames.
    pub fn format_of(scene: &Scene) -> FrameFormat {
        if scene.target().float16 { FrameFormat::Float16 } else { FrameFormat::Srgb8 }
    }

    /// The same view, some `seconds` later.
    #[must_use]
    pub fn later(self, seconds: f64) -> Self {
        Self { seconds: self.seconds + seconds, ..self }
    }

    /// The same moment, with a camera moved if there is a `viewpoint`.
    #[must_use]
    pub fn seen_from(self, viewpoint: Option<Viewpoint>) -> Self {
        Self { viewpoint, ..self }
    }

    /// What both renderers are given.
    pub fn draw_list(&self) -> DrawList {
        self.scene.seen_from(self.viewpoint.as_ref(), self.seconds, self.size)
    }

    /// The frame that `gpu` draws.
    pub fn on_gpu(&self, gpu: &Gpu) -> Result<Frame, GpuError> {
        self.on_renderer(&mut Renderer::new(gpu, self.scene, self.size)?)
    }

    /// The frame that `renderer` draws. Panics unless it was made for this size.
    pub fn on_renderer(&self, renderer: &mut Renderer) -> Result<Frame, GpuError> {
        renderer.render(&self.draw_list())?;
        let mut frame = self.blank_frame();
        frame.bytes_mut().copy_from_slice(&renderer.read()?);
        Ok(frame)
    }

    pub(crate) fn blank_frame(&self) -> Frame {
        Frame::with_format(self.size.x, self.size.y, Self::format_of(self.scene))
            .expect("the size was checked")
    }
}
