//! Reading and writing what `bench --json` prints.

use std::io;
use std::path::Path;

use serde_json::{Value, json};

use super::changes::BenchChanges;
use super::report::{BenchReport, PeerResult};
use crate::report::json::JSON_VERSION;

impl BenchReport {
    /// Reads what `bench --json` printed.
    pub fn load(path: &Path) -> io::Result<Self> {
        let foreign =
            |error| io::Error::other(format!("it is not what `bench --json` prints: {error}"));
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let bytes = std::fs::read(path)?;
        let file: Value =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(foreign)?;
        if let Some(version) = file.get("version").filter(|&version| *version != JSON_VERSION) {
            let why = format!("its version is {version}, and this harness reads {JSON_VERSION}");
            return Err(io::Error::other(why));
        }
        let report: Self = serde_json::from_value(file).map_err(foreign)?;
        let times = report
            .scenes
            .iter()
            .flat_map(|row| row.adapters.iter().map(PeerResult::time).chain([row.cpu]).flatten());
        if times.into_iter().any(|time| time.ms <= 0.0 || time.spread_ms < 0.0) {
            return Err(io::Error::other("it has a time that is not positive"));
        }
        Ok(report)
    }

    /// What `bench --json` prints.
    pub fn to_json(&self, changes: Option<&BenchChanges>) -> Value {
        let mut json = json!(self);
        json["version"] = json!(JSON_VERSION);
        json["mean_ratio"] = json!(self.mean_ratio());
        json["worst"] =
            json!(self.worst_ratio().map(|(name, ratio)| json!({ "name": name, "ratio": ratio })));
        json["baseline"] = json!(changes);
        for (index, row) in self.scenes.iter().enumerate() {
            json["scenes"][index]["fastest"] = json!(row.ratio().map(|(adapter, _)| adapter));
            json["scenes"][index]["ratio"] = json!(row.ratio().map(|(_, ratio)| ratio));
        }
        json
    }
}
