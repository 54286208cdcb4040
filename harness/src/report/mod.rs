//! The results of a run, for a terminal, a browser and other programs.

mod bench;
mod folder;
mod html;
mod pipeline;
mod table;

use std::fmt;

use gpurender::Gpu;
use serde::Serialize;
use serde_json::{Value, json};
use texmath::glam::UVec2;

pub use self::bench::{BenchReport, BenchRow};
pub use self::folder::ReportFolder;
pub use self::pipeline::PipelineLog;
use crate::{Cause, Profile, Timing, Verdict};

/// The version of the JSON formats. They gain fields without a new version.
const JSON_VERSION: u32 = 1;

/// The adapter that drew the GPU side.
#[derive(Clone, Debug, Serialize)]
pub struct Adapter {
    name: String,
    backend: String,
    driver: String,
    software: bool,
    #[serde(skip)]
    description: String,
}

impl From<&Gpu> for Adapter {
    fn from(gpu: &Gpu) -> Self {
        let (name, backend) = (gpu.info.name.clone(), gpu.info.backend.to_string());
        Self {
            name,
            backend,
            driver: gpu.driver(),
            software: gpu.is_software(),
            description: gpu.describe(),
        }
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Adapter: {}", self.description)?;
        if self.software {
            f.write_str("\nThis is a software adapter: its frames and times come from the CPU, not from a GPU.")?;
        }
        Ok(())
    }
}

/// The verdicts of a run. It displays as a table.
#[derive(Clone, Debug)]
pub struct DiffReport {
    /// `None` if the frames came from files.
    pub adapter: Option<Adapter>,
    /// What the frames were judged with.
    pub profile: Profile,
    /// A row for each scene.
    pub scenes: Vec<DiffRow>,
}

/// One scene of a [`DiffReport`].
#[derive(Clone, Debug)]
pub struct DiffRow {
    /// The built-in name or the path.
    pub name: String,
    /// The frame's width and height.
    pub size: UVec2,
    /// The verdict, or why there is none.
    pub verdict: Result<Verdict, String>,
    /// The frame times, if both renderers ran.
    pub timing: Option<Timing>,
}

/// How a scene or a run ended, from best to worst. The number is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Every pixel is explained.
    Pass = 0,
    /// Some pixel is not.
    Fail = 1,
    /// It could not be judged.
    Error = 2,
}

impl Status {
    fn name(self) -> &'static str {
        ["pass", "fail", "error"][self as usize]
    }
}

impl DiffRow {
    /// How the scene ended.
    pub fn status(&self) -> Status {
        match &self.verdict {
            Ok(verdict) if verdict.passes() => Status::Pass,
            Ok(_) => Status::Fail,
            Err(_) => Status::Error,
        }
    }

    fn counts(&self) -> impl Iterator<Item = (Cause, usize)> {
        Cause::all()
            .map(|cause| (cause, self.verdict.as_ref().map_or(0, |verdict| verdict.count(cause))))
    }

    fn to_json(&self) -> Value {
        json!({
            "name": self.name,
            "width": self.size.x,
            "height": self.size.y,
            "verdict": self.status().name(),
            "pixels": self.counts().map(|(cause, count)| (cause.name(), count)).collect::<Value>(),
            "error": self.verdict.as_ref().err(),
            "cpu_ms": self.timing.map(|timing| timing.cpu_ms),
            "gpu_ms": self.timing.map(|timing| timing.gpu_ms),
        })
    }
}

impl DiffReport {
    /// The worst status of any scene.
    pub fn status(&self) -> Status {
        self.scenes.iter().map(DiffRow::status).max().unwrap_or(Status::Error)
    }

    /// The contents of `report.json`.
    pub fn to_json(&self) -> Value {
        let scenes: Vec<_> = self.scenes.iter().map(DiffRow::to_json).collect();
        json!({ "version": JSON_VERSION, "adapter": self.adapter, "profile": self.profile, "scenes": scenes })
    }

    /// How many scenes ended in each way, such as "2 passed, 1 failed".
    fn tally(&self) -> String {
        let endings = [
            (Status::Pass, "passed"),
            (Status::Fail, "failed"),
            (Status::Error, "could not be judged"),
        ];
        let parts = endings.into_iter().filter_map(|(status, ending)| {
            let count = self.scenes.iter().filter(|row| row.status() == status).count();
            (count > 0).then(|| format!("{count} {ending}"))
        });
        parts.collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for DiffReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.adapter {
            Some(adapter) => writeln!(f, "{adapter}")?,
            None => writeln!(f, "No adapter: judged with the {} profile.", self.profile.source)?,
        }
        for violation in &self.profile.violations {
            writeln!(f, "The adapter is outside the specification: {violation}.")?;
        }

        let header = ["scene", "verdict"]
            .into_iter()
            .chain(Cause::all().map(Cause::name))
            .chain(["CPU ms", "GPU ms"]);
        let rows = self.scenes.iter().map(|row| {
            let counts =
                row.counts().map(|(_, count)| row.verdict.is_ok().then(|| count.to_string()));
            let times = [row.timing.map(|it| it.cpu_ms), row.timing.map(|it| it.gpu_ms)];
            let figures = counts.chain(times.map(|time| time.map(|ms| format!("{ms:.2}"))));
            let figures = figures.map(|figure| figure.unwrap_or_else(|| "-".into()));
            [row.name.clone(), row.status().name().into()].into_iter().chain(figures).collect()
        });
        table::write(f, header, rows)?;

        for row in &self.scenes {
            if let Ok(verdict @ Verdict { worst: Some(_), .. }) = &row.verdict {
                writeln!(f, "\n{}: {verdict}.", row.name)?;
            }
        }
        writeln!(f, "\n{}.", self.tally())
    }
}
