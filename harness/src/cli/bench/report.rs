//! The results of timing.

use gpurender::Gpu;
use gpurender::wgpu::Backend;
use serde::{Deserialize, Serialize};

use crate::output::printable_lines;
use crate::render::timing::FrameTime;
use crate::report::Status;

/// The times of a run, and all that they depend on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BenchReport {
    /// The CPU's model and its number of cores.
    pub processor: String,
    /// The CPU side's instruction set.
    pub simd: String,
    /// How many threads each renderer was given.
    pub threads: usize,
    /// What the CPU was timed against.
    pub adapters: Vec<BenchAdapter>,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The scenes' time at the first frame.
    pub time: f64,
    /// What was given to `--set`.
    pub settings: Vec<String>,
    /// A row for each scene.
    pub scenes: Vec<BenchRow>,
}

/// An adapter of a [`BenchReport`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BenchAdapter {
    /// A short name, for a column.
    pub label: String,
    /// Its name, backend and driver.
    pub description: String,
    /// Whether it is a program on the CPU.
    pub software: bool,
    /// Whether it is one whose number of threads we can set.
    pub equal_threads: bool,
}

/// One scene of a [`BenchReport`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BenchRow {
    /// The built-in name or the path.
    pub name: String,
    /// Why it has no times.
    pub error: Option<String>,
    /// Reading the scene and making its meshes and textures, once.
    pub load_ms: Option<f64>,
    /// cpuraster's time.
    pub cpu: Option<FrameTime>,
    /// In the order of the report's adapters.
    pub adapters: Vec<PeerResult>,
}

/// What an adapter made of a scene.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
pub enum PeerResult {
    /// Every pixel of its first frame is explained.
    Pass {
        /// Its time, once it has been measured.
        time: Option<FrameTime>,
        /// Uploading, compiling pipelines and drawing the first frame.
        setup_ms: f64,
        /// Copying one frame back.
        readback_ms: f64,
    },
    /// Its frame is wrong, so its speed does not count.
    Fail {
        /// The verdict.
        why: String,
    },
    /// It drew no frame.
    Error {
        /// What stopped it.
        why: String,
    },
}

impl From<&Gpu> for BenchAdapter {
    fn from(gpu: &Gpu) -> Self {
        let (description, driver) = (gpu.describe(), gpu.driver());
        let family = [":", ",", " (", " on ", " Device"]
            .iter()
            .fold(description.as_str(), |name, end| name.split(end).next().unwrap_or(name));
        let version = driver.split(' ').skip_while(|&word| word != "Mesa").nth(1);
        let backend = (!matches!(gpu.info.backend, Backend::Vulkan | Backend::Noop))
            .then(|| gpu.info.backend.to_str().to_uppercase());
        let words = [Some(family), backend.as_deref(), version];
        Self {
            label: words.into_iter().flatten().collect::<Vec<_>>().join(" "),
            software: gpu.is_software(),
            equal_threads: ["cpuraster", "llvmpipe", "SwiftShader"]
                .iter()
                .any(|it| gpu.info.name.starts_with(it)),
            description,
        }
    }
}

impl PeerResult {
    pub fn time(&self) -> Option<FrameTime> {
        if let Self::Pass { time, .. } = self { *time } else { None }
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Pass { .. } => Status::Pass,
            Self::Fail { .. } => Status::Fail,
            Self::Error { .. } => Status::Error,
        }
    }
}

impl BenchRow {
    /// The index of the fastest adapter that passed, and its time over the CPU's.
    pub fn ratio(&self) -> Option<(usize, f64)> {
        let times = self.adapters.iter().enumerate();
        let times = times.filter_map(|(index, result)| Some((index, result.time()?.ms)));
        let (index, ms) = times.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some((index, ms / self.cpu?.ms))
    }
}

impl BenchReport {
    /// The geometric mean of the scenes' ratios.
    pub fn mean_ratio(&self) -> Option<f64> {
        geometric_mean(self.ratios().map(|(_, ratio)| ratio))
    }

    /// The scene with the lowest ratio.
    pub fn worst_ratio(&self) -> Option<(&str, f64)> {
        self.ratios().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The worst of its scenes and frames.
    pub fn status(&self) -> Status {
        let of_row = |row: &BenchRow| match row.error {
            Some(_) => Some(Status::Error),
            None => row.adapters.iter().map(PeerResult::status).max(),
        };
        self.scenes.iter().filter_map(of_row).max().unwrap_or(Status::Pass)
    }

    /// A message for each scene or frame that was not timed.
    pub fn problems(&self) -> impl Iterator<Item = String> {
        let messages = self.scenes.iter().flat_map(|row| {
            let frames = row.adapters.iter().zip(&self.adapters).filter_map(|(result, adapter)| {
                let (PeerResult::Fail { why } | PeerResult::Error { why }) = result else {
                    return None;
                };
                Some(format!("{} on {}: {why}", row.name, adapter.label))
            });
            row.error.clone().into_iter().chain(frames)
        });
        messages.map(|message| printable_lines(&message))
    }

    pub fn ratios(&self) -> impl Iterator<Item = (&str, f64)> {
        self.scenes.iter().filter_map(|row| Some((row.name.as_str(), row.ratio()?.1)))
    }
}

pub fn geometric_mean(ratios: impl Iterator<Item = f64>) -> Option<f64> {
    let logarithms: Vec<_> = ratios.map(f64::ln).collect();
    let count = logarithms.len();
    (count > 0).then(|| (logarithms.iter().sum::<f64>() / count as f64).exp())
}
