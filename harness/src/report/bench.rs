//! The results of timing.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};
use texmath::lanes::SimdLevel;

use super::{JSON_VERSION, table};
use crate::{Adapter, Timing};

/// The times of a run. It displays as a table.
#[derive(Clone, Debug)]
pub struct BenchReport {
    /// What drew the GPU side.
    pub adapter: Adapter,
    /// The CPU side's instruction set.
    pub simd: SimdLevel,
    /// How many threads the CPU side had.
    pub threads: usize,
    /// A row for each scene.
    pub scenes: Vec<BenchRow>,
}

/// One scene of a [`BenchReport`].
#[derive(Clone, Debug, Serialize)]
pub struct BenchRow {
    /// The built-in name or the path.
    pub name: String,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The frame times.
    #[serde(flatten)]
    pub timing: Timing,
    /// Reading the scene and making its meshes and textures, once.
    pub load_ms: f64,
    /// Uploading, compiling pipelines and drawing the GPU's first frame.
    pub gpu_setup_ms: f64,
}

impl BenchReport {
    /// What `bench --json` prints.
    pub fn to_json(&self) -> Value {
        json!({
            "version": JSON_VERSION,
            "adapter": self.adapter,
            "simd": self.simd.name(),
            "threads": self.threads,
            "scenes": self.scenes,
        })
    }
}

impl fmt::Display for BenchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\nCPU: {}, threads: {}", self.adapter, self.simd, self.threads)?;
        let header = [
            "scene",
            "size",
            "CPU ms",
            "GPU ms",
            "GPU/CPU",
            "load ms",
            "GPU set-up ms",
            "readback ms",
        ];
        let rows = self.scenes.iter().map(
            |BenchRow { name, width, height, timing, load_ms, gpu_setup_ms }| {
                vec![
                    name.clone(),
                    format!("{width}x{height}"),
                    format!("{:.2}", timing.cpu_ms),
                    format!("{:.2}", timing.gpu_ms),
                    format!("{:.2}x", timing.speedup()),
                    format!("{load_ms:.0}"),
                    format!("{gpu_setup_ms:.0}"),
                    format!("{:.1}", timing.readback_ms),
                ]
            },
        );
        table::write(f, header, rows)
    }
}
