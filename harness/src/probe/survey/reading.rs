//! One thing that was measured.

use gpurender::GpuError;
use serde::Serialize;
use serde_json::Value;

use crate::output::table::figure;

/// What was measured, beside what the specifications allow. Each is a number or a few words.
#[derive(Clone, Debug, Serialize)]
pub struct Reading {
    pub name: String,
    pub measured: Value,
    /// A number is the most that is allowed.
    pub allowed: Value,
    pub unit: &'static str,
    pub within: bool,
}

impl Reading {
    pub fn new(name: &str, measured: impl Into<Value>, allowed: &str, within: bool) -> Self {
        Self {
            name: name.into(),
            measured: measured.into(),
            allowed: allowed.into(),
            unit: "",
            within,
        }
    }

    pub fn at_most(name: &str, error: f64, limit: f64, unit: &'static str) -> Self {
        Self { allowed: limit.into(), unit, ..Self::new(name, error, "", error <= limit) }
    }

    /// For something that the adapter could not run.
    pub fn failed(name: &str, error: &GpuError) -> Self {
        let message = error.to_string();
        let reason = message.lines().map(str::trim).rfind(|line| !line.is_empty());
        Self::new(name, format!("failed: {:.60}", reason.unwrap_or_default()), "to run", false)
    }

    pub fn cells(&self) -> Vec<String> {
        let text = |value: &Value| match value {
            Value::String(words) => words.clone(),
            _ => figure(value.as_f64().unwrap_or(f64::NAN)),
        };
        let verdict = if self.within { "ok" } else { "OUTSIDE" };
        vec![
            self.name.clone(),
            text(&self.measured),
            text(&self.allowed),
            self.unit.into(),
            verdict.into(),
        ]
    }
}
