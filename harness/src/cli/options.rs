//! The options that commands share.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use assets::{BUILT_IN, Scene, SceneError, Setting, path_name, scenes_in};
use clap::Args;
use cpuraster::Frame;
use gpurender::{Gpu, GpuError, wgpu};
use texmath::glam::UVec2;
use texmath::lanes::SimdLevel;

use super::terminal::warn;
use crate::probe::{Adapter, choice};
use crate::render::{Cpu, Shot, ShotError};

/// What to draw of a scene.
#[derive(Args)]
pub struct FrameOptions {
    /// The frame's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    pub size: UVec2,
    /// The scene's time
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = parse_time, allow_negative_numbers = true)]
    pub time: f64,
    /// Change a value of the scene file; may be repeated
    #[arg(long = "set", value_name = "KEY.PATH=VALUE")]
    pub settings: Vec<Setting>,
}

impl FrameOptions {
    pub fn load(&self, name: &str) -> Result<Scene, SceneError> {
        Scene::load(name, &self.settings).inspect(|scene| warn(name, scene.warnings()))
    }

    pub fn shot<'a>(&self, scene: &'a Scene) -> Result<Shot<'a>, ShotError> {
        Shot::new(scene, self.size, self.time)
    }
}

/// The scenes that were named, with all under any folder; or else every built-in one. A folder that
/// holds none stays, to be refused by name.
pub fn scenes_or_all(names: &[String]) -> Vec<String> {
    let built_in = BUILT_IN.iter().map(|scene| scene.name.to_owned());
    if names.is_empty() {
        return built_in.collect();
    }
    let within = |name: &String| {
        let is_folder = Path::new(name).is_dir() && !built_in.clone().any(|known| known == *name);
        let paths = if is_folder { scenes_in(Path::new(name)) } else { Vec::new() };
        match paths.is_empty() {
            true => vec![name.clone()],
            false => paths.iter().map(|path| path_name(path)).collect(),
        }
    };
    names.iter().flat_map(within).collect()
}

/// What to draw with.
#[derive(Args)]
pub struct MachineOptions {
    /// Use the best adapter whose name, backend or driver holds this text; `cpuraster` needs no driver
    #[arg(long, value_name = "TEXT")]
    pub adapter: Option<String>,
    /// Threads for the CPU, and for Mesa's software drivers [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The CPU's instruction set: avx512, avx2, sse4.2, neon or scalar
    #[arg(long, value_name = "LEVEL", default_value_t)]
    pub simd: SimdLevel,
}

impl MachineOptions {
    /// Call this once, before a scene is loaded: it starts the threads.
    pub fn cpu(&self) -> Result<Cpu> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().context("cannot start the threads")?;
        Ok(Cpu::new(self.simd))
    }

    /// Call this before any work or output: it may start the command afresh.
    pub fn adapter(&self) -> Result<Adapter> {
        #[cfg(unix)]
        super::mesa::configure(self.threads)?;
        Ok(Adapter::on(&self.candidates()?[0], self.adapter.as_deref())?)
    }

    /// The adapters that may be meant, from the best. There is at least one.
    pub fn candidates(&self) -> Result<Vec<wgpu::Adapter>> {
        let mut options = cpuraster_wgpu::Options::default();
        options.simd = self.simd;
        options.threads = self.threads.and_then(|count| usize::from(count).try_into().ok());
        choice::candidates(self.adapter.as_deref(), options).map_err(|error| match error {
            GpuError::NoAdapter { .. } => {
                anyhow!("{error}\nOr add `--adapter cpuraster`, which needs no driver and checks no GPU.")
            }
            _ => error.into(),
        })
    }

    /// The device of [that adapter](Self::adapter).
    pub fn gpu(&self) -> Result<Gpu> {
        Ok(self.adapter()?.gpu().clone())
    }
}

pub fn parse_size(text: &str) -> Result<UVec2, String> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(x, y)| Some((x.trim().parse().ok()?, y.trim().parse().ok()?)));
    let (width, height) = sides.ok_or("a size is written WIDTHxHEIGHT, such as 1280x720")?;
    Frame::check_size(width, height).map_err(|error| error.to_string())?;
    Ok(UVec2::new(width, height))
}

pub fn parse_time(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.abs() <= 1e12)
        .ok_or("a time is a number of seconds, such as 1.5, up to 1e12")
}
