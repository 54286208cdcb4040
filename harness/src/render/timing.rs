//! Timing renderers in turns of a few frames, so that all meet the same noise.

use std::ops::Range;
use std::time::{Duration, Instant};

use assets::DrawList;
use gpurender::{GpuError, Renderer};
use serde::{Deserialize, Serialize};

use super::cpu::Cpu;
use super::shot::Shot;

const FRAMES_IN_A_TURN: u32 = 5;
/// The length of the first turn when there are several peers, which only finds the slow ones.
const FRAMES_IN_FIRST_TURN: u32 = 2;
/// A peer is dropped if its best frame of the first turn takes this many times as long as another's worst.
const FAR_BEHIND: f64 = 1.5;
/// The wait before a turn, since the previous renderer's threads spin for a while after its work ends.
const PAUSE: Duration = Duration::from_millis(3);

/// Median times of one frame, from the draw list to a finished image, in milliseconds.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Timing {
    /// cpuraster's time.
    pub cpu_ms: f64,
    /// gpurender's time, without reading the image back.
    pub gpu_ms: f64,
    /// Reading the GPU's image back, once.
    pub readback_ms: f64,
}

impl Timing {
    /// Times `frames` frames from `shot` on.
    pub(crate) fn measure(
        shot: &Shot,
        cpu: &mut Cpu,
        renderer: &mut Renderer,
        frames: u32,
    ) -> Result<Self, GpuError> {
        let mut on_cpu = cpu.turns(shot);
        let (cpu, gpu) = FrameTime::race(1, frames, |peer, frames| match peer {
            None => on_cpu(frames),
            Some(_) => shot.turn(frames, |list| renderer.render(list)),
        })?;
        let (image, readback_ms) = Self::of(|| renderer.read());
        image.map(|_| Self { cpu_ms: cpu.ms, gpu_ms: gpu[0].ms, readback_ms })
    }

    /// The result of `work`, and the milliseconds that it took.
    pub(crate) fn of<T>(work: impl FnOnce() -> T) -> (T, f64) {
        let start = Instant::now();
        (work(), start.elapsed().as_secs_f64() * 1e3)
    }

    /// How many times as fast as the GPU the CPU is.
    pub fn speedup(&self) -> f64 {
        self.gpu_ms / self.cpu_ms
    }
}

/// How long one renderer takes over a frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameTime {
    /// The median, in milliseconds.
    pub ms: f64,
    /// Half of the distance between the quartiles.
    pub spread_ms: f64,
    /// How many frames were timed.
    pub frames: usize,
}

impl FrameTime {
    /// Times the CPU and each of its `peers`. `turn` gives the milliseconds of some frames on the peer
    /// with an index, or on the CPU for `None`. A peer that is far behind another gets one short turn.
    pub fn race<E>(
        peers: usize,
        frames: u32,
        mut turn: impl FnMut(Option<usize>, Range<u32>) -> Result<Vec<f64>, E>,
    ) -> Result<(Self, Vec<Self>), E> {
        let (mut cpu, mut others) = (Vec::new(), vec![Vec::new(); peers]);
        let (mut running, mut done, frames) = (Vec::from_iter(0..peers), 0, frames.max(1));
        while done < frames {
            let is_screening = done == 0 && peers > 1;
            let end = frames
                .min(done + if is_screening { FRAMES_IN_FIRST_TURN } else { FRAMES_IN_A_TURN });
            cpu.extend(turn(None, done..end)?);
            for &peer in &running {
                others[peer].extend(turn(Some(peer), done..end)?);
            }
            if is_screening {
                let worst = others.iter().map(|times| quantile(times, 1.0));
                let limit = FAR_BEHIND * worst.fold(f64::INFINITY, f64::min);
                running.retain(|&peer| quantile(&others[peer], 0.0) <= limit);
            }
            done = end;
        }
        Ok((Self::new(&cpu), others.iter().map(|times| Self::new(times)).collect()))
    }

    fn new(times: &[f64]) -> Self {
        let [low, ms, high] = [0.25, 0.5, 0.75].map(|share| quantile(times, share));
        Self { ms, spread_ms: (high - low) / 2.0, frames: times.len() }
    }
}

impl Shot<'_> {
    /// The milliseconds that `draw` takes over each of these `frames`, at 60 to the scene's second.
    /// One more comes first and is not counted: it wakes the threads and fills the caches.
    pub(crate) fn turn<E>(
        &self,
        frames: Range<u32>,
        mut draw: impl FnMut(&DrawList) -> Result<(), E>,
    ) -> Result<Vec<f64>, E> {
        let lists: Vec<_> =
            frames.map(|index| self.draw_list_after(f64::from(index) / 60.0)).collect();
        std::thread::sleep(PAUSE);
        lists.first().map(&mut draw).transpose()?;
        let time = |list| {
            let (result, ms) = Timing::of(|| draw(list));
            result.map(|()| ms)
        };
        lists.iter().map(time).collect()
    }
}

impl Cpu {
    /// A function that takes the CPU's [turns](Shot::turn) at `shot`. It fails at a frame that no GPU
    /// may be given, which is why the CPU goes first in a [race](FrameTime::race).
    pub(crate) fn turns(
        &mut self,
        shot: &Shot,
    ) -> impl FnMut(Range<u32>) -> Result<Vec<f64>, GpuError> {
        let mut frame = shot.blank_frame();
        move |frames| {
            let times = shot.turn(frames, |list| self.draw(shot.scene(), list, &mut frame));
            times.map_err(|error| GpuError::Withheld(error.to_string()))
        }
    }
}

fn quantile(times: &[f64], share: f64) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
    below + (above - below) * rank.fract()
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use super::*;

    #[test]
    fn renderers_take_turns_and_one_far_behind_is_left() {
        let mut turns = Vec::new();
        let Ok((cpu, peers)) = FrameTime::race(3, 9, |peer, frames| {
            turns.push((peer, frames.start));
            let ms = |frame| peer.map_or(f64::from(frame), |peer| [10.0, 30.0, 12.0][peer]);
            Ok::<_, Infallible>(frames.map(ms).collect())
        });
        assert_eq!(cpu, FrameTime { ms: 4.0, spread_ms: 2.0, frames: 9 });
        assert_eq!(Vec::from_iter(peers.iter().map(|it| it.frames)), [9, 2, 9]);
        assert_eq!(turns[3..8], [(Some(2), 0), (None, 2), (Some(0), 2), (Some(2), 2), (None, 7)]);
    }
}
