//! Reading a scene file. `docs/scene-files.md` is the format's reference.

pub mod model;
mod setting;

use toml::{Table, Value};

pub use self::model::SceneFile;
pub use self::setting::Setting;
use crate::error::Problem;

/// The version of the format that is read.
const VERSION: i64 = 1;

/// The scene in `text`, with `settings` applied in order.
pub fn parse(text: &str, settings: &[Setting]) -> Result<SceneFile, Problem> {
    let mut table: Table = text.parse().map_err(|error: toml::de::Error| error.to_string())?;
    match table.remove("version") {
        Some(Value::Integer(VERSION)) => {}
        Some(other) => {
            return Err(format!("version: this release reads version {VERSION}, not {other}"));
        }
        None => return Err(format!("a scene file starts with `version = {VERSION}`")),
    }
    let mut document = Value::Table(table);
    for setting in settings {
        setting.apply(&mut document)?;
    }
    check_numbers(&document).map_err(|key| format!("{}: must be a finite number", &key[1..]))?;
    serde_path_to_error::deserialize(document).map_err(|error| match error.path().iter().len() {
        0 => error.inner().message().to_owned(),
        _ => format!("{}: {}", error.path(), error.inner().message()),
    })
}

/// Fails with the key of a number that is not finite as an f32.
fn check_numbers(value: &Value) -> Result<(), String> {
    match value {
        Value::Float(number) if !(*number as f32).is_finite() => Err(String::new()),
        Value::Array(items) => items.iter().try_for_each(check_numbers),
        Value::Table(table) => table.iter().try_for_each(|(key, item)| {
            check_numbers(item).map_err(|rest| format!(".{key}{rest}"))
        }),
        _ => Ok(()),
    }
}
