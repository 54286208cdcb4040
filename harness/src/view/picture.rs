//! What the worker is asked for, and what it gives back.

use std::sync::Arc;

use assets::{Setting, View};
use cpuraster::Frame;
use rayon::prelude::*;
use texmath::glam::UVec2;

use super::navigation::Navigation;
use super::parameter::Parameter;
use super::simulation::Snapshot;
use crate::{Cause, Check};

/// What the window shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    /// The GPU's frame
    Gpu,
    /// The CPU's frame
    Cpu,
    /// The CPU's frame on the left of a divider, and the GPU's on the right
    Split,
    /// Their difference, amplified
    Difference,
    /// Why each pixel differs
    Causes,
}

impl Mode {
    pub(crate) const LABELS: [(Self, &str); 5] = [
        (Self::Gpu, "GPU"),
        (Self::Cpu, "CPU"),
        (Self::Split, "Split"),
        (Self::Difference, "Difference"),
        (Self::Causes, "Causes"),
    ];
}

/// All that decides the two renderers' frames.
#[derive(Clone, Debug)]
pub struct FrameInputs {
    pub settings: Vec<Setting>,
    pub size: UVec2,
    pub snapshot: Snapshot,
}

/// How the frames are shown.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub mode: Mode,
    /// What a difference is multiplied by.
    pub gain: u16,
    /// The last two updates, if they are to be drawn as wireframes.
    pub poses: Option<[Snapshot; 2]>,
}

pub struct Picture {
    /// What was drawn, which has the last good settings if those that were asked for failed.
    pub inputs: FrameInputs,
    /// The same frame, for the command line.
    pub check: Check,
    /// The frame's views, if the scene has a minimap, which needs them to place a click.
    pub views: Vec<View>,
    pub content: Content,
    pub wireframes: Option<Frame>,
    pub navigation: Arc<Navigation>,
    pub parameters: Arc<[Parameter]>,
    pub warnings: Vec<String>,
    /// Why the scene is not the one that was asked for.
    pub problem: Option<String>,
}

/// Frames of 8-bit sRGB.
pub enum Content {
    Whole(Frame),
    /// The CPU's and the GPU's.
    Split([Frame; 2]),
    Difference {
        frame: Frame,
        count: usize,
        largest: u16,
    },
    Causes {
        frame: Frame,
        counts: Vec<(Cause, usize)>,
        worst: Option<UVec2>,
    },
}

impl Content {
    /// Each channel is the difference of its codes times `gain`. A difference in alpha shows in all three.
    pub fn difference(cpu: &Frame, gpu: &Frame, gain: u16) -> Self {
        let size = cpu.size();
        let mut frame = Frame::new(size.x, size.y).expect("the size is a frame's");
        let rows = frame.bytes_mut().as_chunks_mut().0.par_chunks_mut(size.x as usize).enumerate();
        let tallies = rows.map(|(y, row)| {
            let (mut count, mut largest) = (0, 0);
            for (x, shown) in row.iter_mut().enumerate() {
                let pixel = UVec2::new(x as u32, y as u32);
                let (cpu, gpu) = (cpu.codes(pixel), gpu.codes(pixel));
                let [r, g, b, a] = std::array::from_fn(|index| cpu[index].abs_diff(gpu[index]));
                let amplified = |codes: u16| codes.max(a).saturating_mul(gain).min(255) as u8;
                *shown = [amplified(r), amplified(g), amplified(b), 255];
                count += usize::from(cpu != gpu);
                largest = largest.max(r.max(g).max(b).max(a));
            }
            (count, largest)
        });
        let (count, largest) = tallies.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1.max(b.1)));
        Self::Difference { frame, count, largest }
    }

    /// What is on the left of the divider, and what is on the right.
    pub fn sides(&self) -> [&Frame; 2] {
        match self {
            Self::Split(frames) => frames.each_ref(),
            Self::Whole(frame) | Self::Difference { frame, .. } | Self::Causes { frame, .. } => {
                [frame; 2]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_amplified_and_counted_in_every_channel() {
        let frames = [
            [9, 9, 9, 255, 9, 9, 9, 255, 0, 0, 0, 255],
            [9, 9, 9, 255, 7, 9, 99, 255, 0, 0, 0, 254],
        ];
        let [cpu, gpu] = frames.map(|bytes| {
            let mut frame = Frame::new(1, 3).unwrap();
            frame.bytes_mut().copy_from_slice(&bytes);
            frame
        });
        let Content::Difference { frame, count, largest } = Content::difference(&cpu, &gpu, 16)
        else {
            unreachable!()
        };
        assert_eq!(frame.bytes(), [0, 0, 0, 255, 32, 0, 255, 255, 16, 16, 16, 255]);
        assert_eq!((count, largest), (2, 90));
    }
}
