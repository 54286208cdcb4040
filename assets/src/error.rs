//! Why a scene could not be loaded.

/// Why a scene could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{scene}: {problem}")]
pub struct SceneError {
    /// The name or path that was asked for.
    pub scene: String,
    /// Where in the file, and what is wrong.
    pub problem: String,
}

/// What is wrong, after the key that it is wrong at.
pub(crate) type Problem = String;

/// Fails with "`key`: must be `rule`" unless `holds`.
pub(crate) fn require(holds: bool, key: &str, rule: &str) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(format!("{key}: must be {rule}")) }
}

/// Fails unless `value` is in `range`.
pub(crate) fn require_within<T: PartialOrd + std::fmt::Display>(
    value: T,
    key: &str,
    range: std::ops::RangeInclusive<T>,
) -> Result<(), Problem> {
    require(
        range.contains(&value),
        key,
        &format!("from {} to {}, not {value}", range.start(), range.end()),
    )
}

/// Puts the key of a table before that of a problem inside it.
pub(crate) fn inside<'a>(table: &'a str, name: &'a str) -> impl Fn(Problem) -> Problem + 'a {
    move |problem| format!("{table}.{name}.{problem}")
}

/// The place of `name` among `names`, or a problem at `key` that lists them.
pub(crate) fn find<'a>(
    names: impl IntoIterator<Item = &'a String>,
    name: &str,
    key: &str,
) -> Result<usize, Problem> {
    let names: Vec<_> = names.into_iter().map(String::as_str).collect();
    let found = names.iter().position(|known| *known == name);
    found.ok_or_else(|| format!("{key}: {name:?} is not one of {names:?}"))
}
