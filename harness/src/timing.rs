//! Timing both renderers, frame by frame in turn, so that both meet the same noise.

use std::time::Instant;

use gpurender::{GpuError, Renderer};
use serde::Serialize;

use crate::{Cpu, Shot};

/// Median times of one frame, from the draw list to a finished image, in milliseconds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Timing {
    /// cpuraster's.
    pub cpu_ms: f64,
    /// gpurender's, without reading the image back.
    pub gpu_ms: f64,
    /// Reading the GPU's image back, once.
    pub readback_ms: f64,
}

impl Timing {
    /// Times `frames` frames from `shot` on, at 60 to the scene's second. One more comes first and is
    /// not counted, since it compiles pipelines and allocates.
    pub fn measure(
        shot: &Shot,
        cpu: &mut Cpu,
        renderer: &mut Renderer,
        frames: u32,
    ) -> Result<Self, GpuError> {
        let (mut frame, mut cpu_times, mut gpu_times) =
            (shot.blank_frame(), Vec::new(), Vec::new());
        for index in 0..=frames.max(1) {
            let list = shot.later(f64::from(index) / 60.0).draw_list();
            let (result, time) = Self::of(|| cpu.draw(shot.scene(), &list, &mut frame));
            result.map_err(|error| GpuError::Withheld(error.to_string()))?;
            cpu_times.push(time);
            let (result, time) = Self::of(|| renderer.render(&list));
            gpu_times.push(result.map(|()| time)?);
        }
        let (image, readback_ms) = Self::of(|| renderer.read());
        image.map(|_| Self {
            cpu_ms: median(&mut cpu_times[1..]),
            gpu_ms: median(&mut gpu_times[1..]),
            readback_ms,
        })
    }

    /// The result of `work`, and the milliseconds that it took.
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, f64) {
        let start = Instant::now();
        (work(), start.elapsed().as_secs_f64() * 1e3)
    }

    /// How many times as fast as the GPU the CPU is.
    pub fn speedup(&self) -> f64 {
        self.gpu_ms / self.cpu_ms
    }
}

fn median(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 2].midpoint(times[times.len() / 2])
}
