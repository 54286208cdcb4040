//! Saying where an error is: its key, the setting that the value came from, and its line.

use toml::de::DeTable;
use toml::{Table, Value};

use super::parse::document;
use super::setting::{self, Setting};
use crate::error::LoadError;

/// "line 3: key.path: message", for a problem of the file `text` with `settings` applied.
/// A value that came from one of those has no line.
pub fn describe(problem: &LoadError, text: &str, settings: &[Setting]) -> String {
    let (key, message) = (&problem.key, problem.advice());
    if key.is_empty() {
        return message;
    }
    let origin = document(text, settings).ok().and_then(|table| shared_origin(table, key));
    let (written_at, place) = match &origin {
        Some(origin) => (origin, format!("{} (used as {})", origin.join("."), key.join("."))),
        None => (key, key.join(".")),
    };
    let is_from_file = !settings.iter().any(|setting| setting.touches(written_at));
    match line(text, written_at).filter(|_| is_from_file) {
        Some(line) => format!("line {line}: {place}: {message}"),
        None => format!("{place}: {message}"),
    }
}

/// The key under `settings` that the value at `key` stands for, if any.
fn shared_origin(table: Table, key: &[String]) -> Option<Vec<String>> {
    let root = Value::Table(table);
    let mut value = &root;
    for (depth, part) in key.iter().enumerate() {
        value = value.get(part).or_else(|| value.get(part.parse::<usize>().ok()?))?;
        if let Some(name) = setting::reference(value) {
            root.get("settings")?.get(name)?;
            return Some([&["settings".into(), name.into()], &key[depth + 1..]].concat());
        }
    }
    None
}

/// The line of `key`, or of the nearest table around it that is written.
fn line(text: &str, key: &[String]) -> Option<usize> {
    let root = DeTable::parse(text).ok()?.into_inner();
    let mut value = root.get(key[0].as_str())?;
    for part in &key[1..] {
        let outer = value.get_ref();
        let inner = outer.get(part.as_str()).or_else(|| outer.get(part.parse::<usize>().ok()?));
        let Some(inner) = inner else { break };
        value = inner;
    }
    Some(text.get(..value.span().start)?.matches('\n').count() + 1)
}
