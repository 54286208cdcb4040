//! The CPU side: drawing the reference frame, and judging another frame against it.

use assets::{DrawList, Scene};
use cpuraster::{DrawStatistics, Frame, Rasterizer, wgsl};
use gpurender::{Gpu, GpuError, Renderer};
use harness_judge::{PixelHistory, Replay, StageError, Verdict, judge};
use texmath::glam::UVec2;
use texmath::lanes::SimdLevel;

use super::shot::{self, Shot};
use crate::probe::{Profile, choice};

/// The rasterizer and the judge. They work on the current [`rayon`] pool.
#[derive(Default)]
pub struct Cpu {
    rasterizer: Rasterizer,
    /// It is opened when it is first needed.
    adapter: Option<Gpu>,
}

impl Cpu {
    /// For one instruction set. The default is the best that the machine has.
    pub fn new(simd: SimdLevel) -> Self {
        Self { rasterizer: Rasterizer::new(simd), adapter: None }
    }

    /// The frame that the CPU draws.
    pub fn render(&mut self, shot: &Shot) -> Frame {
        let (mut frame, list) = (shot.blank_frame(), shot.draw_list());
        self.rasterizer.render(&shot.shaders(&list).pass(), &mut frame);
        frame
    }

    /// The frame that cpuraster's adapter draws when the built-in materials are `text`, which is
    /// [`gpurender::shader_text`] or a variant of it, in place of their Rust twins.
    pub fn render_wgsl(&mut self, shot: &Shot, text: &str) -> Result<Frame, GpuError> {
        let gpu = match &mut self.adapter {
            Some(gpu) => gpu,
            vacant => {
                let mut options = cpuraster_wgpu::Options::default();
                options.simd = self.rasterizer.simd();
                options.threads = rayon::current_num_threads().try_into().ok();
                vacant.insert(Gpu::on(&choice::cpuraster(options))?)
            }
        };
        shot.on_renderer(&mut Renderer::with_shader(gpu, shot.scene(), shot.size(), text)?)
    }

    /// Draws `list`, a moment of `scene`, into a frame that is kept from call to call.
    /// Fails if a WGSL material cannot be compiled or passes the step limit: no GPU may then get `list`.
    pub fn draw(
        &mut self,
        scene: &Scene,
        list: &DrawList,
        frame: &mut Frame,
    ) -> Result<(), wgsl::Error> {
        shot::draw(&mut self.rasterizer, scene, list, frame)
    }

    /// What each stage of each draw takes in and passes on.
    pub fn statistics(&self, shot: &Shot) -> Vec<DrawStatistics> {
        let mut counting = Self {
            rasterizer: Rasterizer::new(self.rasterizer.simd()).with_statistics(),
            adapter: None,
        };
        counting.render(shot);
        counting.rasterizer.statistics().to_vec()
    }

    /// Finds the cause of each pixel of `judged`, which some renderer with `profile` drew of `shot`.
    /// That renderer's target is taken to be of the frame's format.
    ///
    /// # Panics
    /// If the frame is not of the shot's size.
    pub fn judge(&mut self, shot: &Shot, judged: Frame, profile: &Profile) -> Verdict {
        assert_eq!(judged.size(), shot.size(), "the frame to judge is not of the shot's size");
        let list = shot.draw_list();
        let shaders = shot.shaders(&list);
        judge(&mut self.rasterizer, &shaders.pass(), &profile.precision, judged)
            .expect("a shot's shaders end, and can be recorded")
    }

    /// The history of one `pixel` of `shot` on the CPU, with what `profile` permits at each step.
    /// It fails if other rounding keeps a loop of a WGSL material from ending.
    pub fn pixel_history(
        &self,
        shot: &Shot,
        profile: &Profile,
        pixel: UVec2,
    ) -> Result<PixelHistory, StageError> {
        let list = shot.draw_list();
        let shaders = shot.shaders(&list);
        let pass = shaders.pass();
        Replay::new(&pass, &profile.precision, self.rasterizer.simd())
            .pixel_history(&shot.blank_frame(), pixel)
    }
}
