//! Why a scene could not be loaded.

use std::fmt::Display;
use std::ops::RangeInclusive;

use texmath::glam::Vec3;

use crate::table::Named;

/// Why a scene could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{scene}: {problem}")]
pub struct SceneError {
    /// The name or path that was asked for.
    pub scene: String,
    /// Where in the file, and what is wrong.
    pub problem: String,
}

/// What is wrong with a file, and at which key. It becomes a [`SceneError`] once the line is known.
#[derive(Clone, Debug)]
pub(crate) struct LoadError {
    pub key: Vec<String>,
    pub message: String,
    /// A value for the key that would mend it, to show in a `--set`.
    pub example: Option<String>,
}

impl LoadError {
    /// `key` has dots between its parts, and is empty for the table that is being read.
    pub fn new(key: &str, message: impl Display) -> Self {
        Self {
            key: key.split_terminator('.').map(String::from).collect(),
            message: message.to_string(),
            example: None,
        }
    }

    /// For a key whose parts may hold dots.
    pub fn at(key: &[String], message: impl Display) -> Self {
        Self { key: key.to_vec(), ..Self::new("", message) }
    }

    /// This error, ending in the `--set` that gives its key this `value`.
    pub fn with_example(self, value: &str) -> Self {
        Self { example: Some(value.to_owned()), ..self }
    }

    /// The message, and its example.
    pub fn advice(&self) -> String {
        let Some(value) = &self.example else { return self.message.clone() };
        let mut setting = format!("{}={value}", self.key.join("."));
        if setting.contains(|c: char| !c.is_alphanumeric() && !"._-=".contains(c)) {
            setting = format!("'{}'", setting.replace('\'', r"'\''"));
        }
        format!("{}, as with `--set {setting}`", self.message)
    }

    /// This error, with `outer` put in front of its key.
    pub fn inside(mut self, outer: &[&str]) -> Self {
        self.key.splice(..0, outer.iter().map(|&part| part.to_owned()));
        self
    }
}

impl Display for LoadError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.key.is_empty() {
            true => f.write_str(&self.message),
            false => write!(f, "{}: {}", self.key.join("."), self.advice()),
        }
    }
}

/// Fails with "`key`: must be `rule`" unless `holds`.
pub(crate) fn require(holds: bool, key: &str, rule: impl Display) -> Result<(), LoadError> {
    if holds { Ok(()) } else { Err(LoadError::new(key, format_args!("must be {rule}"))) }
}

/// Fails unless `value` is in `range`.
pub(crate) fn require_within<T: PartialOrd + Display>(
    value: T,
    key: &str,
    range: RangeInclusive<T>,
) -> Result<(), LoadError> {
    let (low, high) = (range.start(), range.end());
    require(range.contains(&value), key, format_args!("from {low} to {high}, not {value}"))
}

/// Fails unless `vector` can be normalized.
pub(crate) fn require_direction(vector: Vec3, key: &str) -> Result<(), LoadError> {
    require(vector.try_normalize().is_some(), key, "a direction, not zero")
}

/// The entry called `name` in the scene file's `[table_name]`, or an error at `key` that lists the names.
pub(crate) fn find<'a, T>(
    table: &'a Named<T>,
    table_name: &str,
    name: &str,
    key: &str,
) -> Result<&'a T, LoadError> {
    let names = table.keys().map(String::as_str);
    table.get(name).ok_or_else(|| unknown_name(key, &format!("[{table_name}]"), name, names))
}

/// An error at `key`: `name` was looked for in `place`, which has only `names`.
pub(crate) fn unknown_name<'a>(
    key: &str,
    place: &str,
    name: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> LoadError {
    let advice = match Vec::from_iter(names) {
        names if names.is_empty() => "add it there, or remove this key".to_owned(),
        names => format!("use one of {names:?}"),
    };
    LoadError::new(key, format_args!("{name:?} was not found in {place}: {advice}"))
}

/// Converts each entry of the table at `key`.
pub(crate) fn each<A, B>(
    table: &Named<A>,
    key: &str,
    mut convert: impl FnMut(&A) -> Result<B, LoadError>,
) -> Result<Named<B>, LoadError> {
    // `collect` would compile a sort for each type.
    let mut converted = Named::new();
    for (name, entry) in table {
        converted.insert(name.clone(), convert(entry).map_err(|error| error.inside(&[key, name]))?);
    }
    Ok(converted)
}
