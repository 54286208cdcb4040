//! All that `harness probe` measures.

mod accuracy;
mod behaviour;
mod reading;

use std::fmt;

use gpurender::GpuError;
use harness_judge::Precision;
use serde::Serialize;

use self::reading::Reading;
use super::adapter::Adapter;
use super::profile::FILE_VERSION;
use super::sizes;
use crate::output::table;

/// What each size is the error of, and its unit.
const MEANINGS: &[(&str, &str, &str)] = &[
    ("snap", "snapping a vertex", "pixels"),
    ("snap_unclipped", "snapping before clipping", "pixels"),
    ("depth", "dividing and interpolating depth", "of its range"),
    ("sample_depth", "where a sample's depth is", "pixels"),
    ("texel", "a sample's position", "texels"),
    ("bilinear_unorm8", "filtering one 8-bit level", "8-bit steps"),
    ("filter_unorm8", "filtering two", "8-bit steps"),
    ("filter_relative", "filtering other formats", "relative"),
    ("lod_below", "LOD too low", "levels"),
    ("lod_above", "LOD too high", "levels"),
    ("cube_lod_below", "a cube's LOD too low", "levels"),
    ("cube_lod_above", "a cube's LOD too high", "levels"),
    ("mip_weight", "an explicit LOD", "levels"),
    ("srgb_decode", "reading sRGB", "8-bit steps"),
    ("encode", "writing sRGB and alpha", "8-bit steps"),
    ("atan2", "", "radians"),
    ("exp2", "", "relative"),
];

/// All that is measured of an adapter, beside what the specifications allow.
///
/// It displays as tables, and its JSON is a file for [`Profile::load`](crate::Profile::load).
#[derive(Clone, Debug, Serialize)]
pub struct ProbeReport {
    version: u64,
    adapter: Adapter,
    /// A size past the specification is kept, so that loading the file warns of it.
    precision: Precision,
    behaviour: Vec<Reading>,
    sizes: Vec<Reading>,
    builtins: Vec<Reading>,
    twins: Vec<Reading>,
}

impl ProbeReport {
    /// Runs the probes of a [profile](crate::Profile::probe), and slower ones that only describe.
    pub fn of(adapter: &Adapter) -> Result<Self, GpuError> {
        let gpu = adapter.gpu();
        let precision = sizes::measure(gpu)?;
        let mut behaviour = behaviour::all(gpu, precision.texel)?;
        let scheme = format!("{:?}", precision.anisotropy).to_lowercase();
        behaviour.push(Reading::new("anisotropy", scheme, "any", true));
        Ok(Self {
            version: FILE_VERSION,
            adapter: adapter.clone(),
            precision,
            behaviour,
            sizes: precision
                .sizes()
                .into_iter()
                .zip(Precision::SPECIFICATION.sizes())
                .map(size)
                .collect(),
            builtins: accuracy::builtins(gpu),
            twins: accuracy::twins(gpu),
        })
    }

    /// The names of the readings that are outside the specifications.
    pub fn outside(&self) -> impl Iterator<Item = &str> {
        let readings = [&self.behaviour, &self.sizes, &self.builtins, &self.twins].into_iter();
        readings.flatten().filter(|reading| !reading.within).map(|reading| &*reading.name)
    }
}

fn size(((name, size), (_, limit)): ((&str, f32), (&str, f32))) -> Reading {
    let (_, meaning, unit) = *MEANINGS.iter().find(|it| it.0 == name).unwrap_or(&("", "", ""));
    let name = if meaning.is_empty() { name.into() } else { format!("{name}: {meaning}") };
    Reading::at_most(&name, size.into(), limit.into(), unit)
}

impl fmt::Display for ProbeReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.adapter)?;
        let tables = [
            (["Behaviour", "measured", "allowed"], &self.behaviour),
            (["The profile: worst errors, and 1/8 more", "size", "allowed"], &self.sizes),
            (["WGSL built-ins", "worst error", "allowed there"], &self.builtins),
            (["texmath's twins", "worst error", "allowed there"], &self.twins),
        ];
        for (header, readings) in tables {
            table::write(
                f,
                header.into_iter().chain(["", ""]),
                readings.iter().map(Reading::cells),
            )?;
        }
        writeln!(
            f,
            "\nA function's error with no unit is absolute, or relative where the result is over 1."
        )?;
        match self.outside().collect::<Vec<_>>().join("; ") {
            none if none.is_empty() => writeln!(f, "The adapter is within the specifications."),
            names => writeln!(f, "The adapter is outside the specifications in: {names}."),
        }
    }
}
