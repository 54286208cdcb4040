//! Why a scene could not be loaded.

use std::fmt::Display;
use std::ops::RangeInclusive;

use serde_path_to_error::Segment;
use texmath::glam::Vec3;

use crate::file::Named;

/// Why a scene could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{scene}: {problem}")]
pub struct SceneError {
    /// The name or path that was asked for.
    pub scene: String,
    /// Where in the file, and what is wrong.
    pub problem: String,
}

/// What is wrong, and the parts of the key that it is wrong at.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub key: Vec<String>,
    pub message: String,
}

impl Problem {
    /// `key` has dots between its parts, and is empty for the table that is being read.
    pub fn new(key: &str, message: impl Display) -> Self {
        Self {
            key: key.split_terminator('.').map(String::from).collect(),
            message: message.to_string(),
        }
    }

    /// What serde found wrong, at the key where it was.
    pub fn of_serde(error: serde_path_to_error::Error<impl Display>) -> Self {
        let parts = error.path().iter().filter_map(|segment| match segment {
            Segment::Map { key } => Some(key.clone()),
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Enum { .. } | Segment::Unknown => None,
        });
        Self { key: parts.collect(), message: error.inner().to_string() }
    }

    /// This problem, as seen from outside the table at `outer`.
    pub fn inside(mut self, outer: &[&str]) -> Self {
        self.key.splice(..0, outer.iter().map(|&part| part.to_owned()));
        self
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.key.is_empty() {
            true => f.write_str(&self.message),
            false => write!(f, "{}: {}", self.key.join("."), self.message),
        }
    }
}

/// Fails with "`key`: must be `rule`" unless `holds`.
pub(crate) fn require(holds: bool, key: &str, rule: impl Display) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::new(key, format_args!("must be {rule}"))) }
}

/// Fails unless `value` is in `range`.
pub(crate) fn require_within<T: PartialOrd + Display>(
    value: T,
    key: &str,
    range: RangeInclusive<T>,
) -> Result<(), Problem> {
    let (low, high) = (range.start(), range.end());
    require(range.contains(&value), key, format_args!("from {low} to {high}, not {value}"))
}

/// Fails unless `vector` can be normalized.
pub(crate) fn require_direction(vector: Vec3, key: &str) -> Result<(), Problem> {
    require(vector.try_normalize().is_some(), key, "a direction, not zero")
}

/// The entry called `name` in `table`, or a problem at `key` that lists the names.
pub(crate) fn find<'a, T>(table: &'a Named<T>, name: &str, key: &str) -> Result<&'a T, Problem> {
    table.get(name).ok_or_else(|| {
        let names: Vec<_> = table.keys().collect();
        Problem::new(key, format_args!("{name:?} is not one of {names:?}"))
    })
}

/// Converts each entry of the table at `key`.
pub(crate) fn each<A, B>(
    table: &Named<A>,
    key: &str,
    mut convert: impl FnMut(&A) -> Result<B, Problem>,
) -> Result<Named<B>, Problem> {
    let entries = table.iter().map(|(name, entry)| {
        Ok((name.clone(), convert(entry).map_err(|problem| problem.inside(&[key, name]))?))
    });
    entries.collect()
}
