//! From the text of a scene file to its tables.

use toml::{Table, Value};

use super::setting::{self, Setting, reference};
use super::{SceneFile, TYPED};
use crate::deserialize;
use crate::error::{LoadError, require};

/// The version of the format that is read.
const VERSION: i64 = 1;

/// The TOML in `text`, with `settings` applied in order.
pub fn document(text: &str, settings: &[Setting]) -> Result<Table, LoadError> {
    let mut table: Table = text.parse().map_err(syntax_problem)?;
    let written = table.clone();
    settings.iter().try_for_each(|setting| setting.apply(&mut table))?;
    settings.iter().try_for_each(|setting| setting.check_entry(&written, &table))?;
    match table.get("version") {
        Some(Value::Integer(VERSION)) => Ok(table),
        Some(other) => Err(LoadError::new(
            "version",
            format!("this release reads version {VERSION}, not {other}"),
        )),
        None => Err(LoadError::new("", format!("a scene file starts with `version = {VERSION}`"))),
    }
}

/// The parser's message. It quotes the line, which is left out if it is too long to read.
fn syntax_problem(error: toml::de::Error) -> LoadError {
    let whole = error.to_string();
    match whole.lines().next().filter(|_| whole.len() > 500) {
        Some(place) => LoadError::new("", format_args!("{place}: {}", error.message())),
        None => LoadError::new("", whole.trim_end()),
    }
}

/// The scene in `text`, with `settings` applied in order.
pub fn parse(text: &str, settings: &[Setting]) -> Result<SceneFile, LoadError> {
    let mut table = document(text, settings)?;
    let named = table.get("settings").and_then(Value::as_table).cloned().unwrap_or_default();
    for (key, value) in table.iter_mut().filter(|(key, _)| *key != "description") {
        resolve(value, &named).map_err(|problem| problem.inside(&[key]))?;
    }
    inherit_camera(&mut table);
    for key in TYPED {
        for (name, entry) in entries(&mut table, key) {
            lift_type(entry).map_err(|problem| problem.inside(&[key, name]))?;
        }
    }
    let values = serde_json::to_value(table).expect("keys are text");
    deserialize::from_value(&values).map_err(|LoadError { mut key, mut message, .. }| {
        if key.len() == 2 && TYPED.contains(&&*key[0]) && message.starts_with("unknown variant") {
            key.push("type".into());
        }
        if message.starts_with("it has 4 values, and must have 3") && is_color(&key) {
            message +=
                ": a colour is [r, g, b], so remove its alpha. A material takes that as `opacity`";
        }
        if message.starts_with("invalid type: string") && !message.ends_with("expected f32") && is_color(&key) {
            message += ": a colour is [r, g, b] in linear light, such as [1, 0, 0] for red, and not a name or a hex code";
        }
        if let [name] = &key[..]
            && ["uniforms", "overrides", "attributes", "vertex", "fragment"].contains(&name.as_str())
        {
            message = format!(
                "it is a key of a material: write `materials.NAME.{name}`. A lone shader's NAME is `effect`"
            );
        }
        LoadError::at(&key, in_file_terms(&message))
    })
}

fn is_color(key: &[String]) -> bool {
    let names = [
        "color",
        "colors",
        "background",
        "ambient",
        "ground",
        "specular",
        "emissive",
        "haze",
        "mortar",
    ];
    let name = key.iter().rfind(|part| part.parse::<usize>().is_err());
    name.is_some_and(|name| names.contains(&name.as_str()))
}

/// Serde's message, with the words of a scene file for those of Rust.
fn in_file_terms(message: &str) -> String {
    const TERMS: [(&str, &str); 9] = [
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("unknown variant", "unknown value"),
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected u32", "expected a whole number from 0"),
        ("expected usize", "expected a whole number from 0"),
        ("expected i32", "expected a whole number"),
        ("f32 values", "numbers"),
    ];
    TERMS.iter().fold(message.to_owned(), |message, (rust, file)| message.replacen(rust, file, 1))
}

/// Replaces each `"$name"` with that setting, and refuses numbers that are not finite as an f32.
fn resolve(value: &mut Value, settings: &Table) -> Result<(), LoadError> {
    match value {
        Value::Float(number) => require((*number as f32).is_finite(), "", "a finite number"),
        Value::Array(items) => items.iter_mut().enumerate().try_for_each(|(index, item)| {
            resolve(item, settings).map_err(|problem| problem.inside(&[&index.to_string()]))
        }),
        Value::Table(table) => table.iter_mut().try_for_each(|(key, item)| {
            resolve(item, settings).map_err(|problem| problem.inside(&[key]))
        }),
        _ => {
            if let Some(name) = reference(value) {
                *value = setting::look_up(settings, name)?.clone();
            }
            Ok(())
        }
    }
}

/// A view has the camera's value for each key that it lacks.
fn inherit_camera(table: &mut Table) {
    let camera = table.get("camera").and_then(Value::as_table).cloned().unwrap_or_default();
    for view in entries(table, "views").filter_map(|(_, view)| view.as_table_mut()) {
        for (key, value) in &camera {
            view.entry(key).or_insert_with(|| value.clone());
        }
    }
}

/// Turns `{ type = "a", … }` into `{ a = { … } }`. Serde could read the first as it is, but
/// would not say which key was wrong.
fn lift_type(entry: &mut Value) -> Result<(), LoadError> {
    let Some(Value::String(kind)) = entry.as_table_mut().and_then(|table| table.remove("type"))
    else {
        return Err(LoadError::new("", "must be a table with a `type`, which is a string"));
    };
    let contents = std::mem::replace(entry, Value::Boolean(false));
    *entry = Value::Table(Table::from_iter([(kind, contents)]));
    Ok(())
}

fn entries<'a>(
    table: &'a mut Table,
    key: &str,
) -> impl Iterator<Item = (&'a String, &'a mut Value)> + use<'a> {
    table.get_mut(key).and_then(Value::as_table_mut).into_iter().flatten()
}
