//! Following the indices and names in a glTF file, any of which may be wrong.

use gltf::json::Index;
use gltf::json::validation::Checked;
use toml::Value;

use crate::error::LoadError;

/// The entry of `list` that the index at `key` refers to.
pub fn get<'a, T>(list: &'a [T], index: Index<T>, key: &str) -> Result<&'a T, LoadError> {
    list.get(index.value()).ok_or_else(|| {
        LoadError::new(key, format_args!("index {index} is out of range: there are {}", list.len()))
    })
}

/// The value at `key`, if it is one that the specification has.
pub fn known<T>(value: Checked<T>, key: &str) -> Result<T, LoadError> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(LoadError::new(key, "not a value that glTF 2.0 has")),
    }
}

/// For `map_err`: puts `list` and `index` in front of an error's key.
pub fn inside(list: &str, index: usize) -> impl FnOnce(LoadError) -> LoadError {
    move |problem| problem.inside(&[list, &index.to_string()])
}

/// The place among `names` that a scene file chose, by number or by name. False is none.
pub fn choose(
    choice: &Value,
    names: &[Option<&str>],
    kind: &str,
) -> Result<Option<usize>, LoadError> {
    let found = match choice {
        Value::Boolean(false) => return Ok(None),
        Value::Integer(index) => usize::try_from(*index).ok().filter(|&index| index < names.len()),
        _ => names.iter().position(|&name| name.is_some() && name == choice.as_str()),
    };
    found.map(Some).ok_or_else(|| {
        let label = |(index, name): (usize, &Option<&str>)| match name {
            Some(name) => format!("{index} or {name:?}, "),
            None => format!("{index}, "),
        };
        let labels: String = names.iter().enumerate().take(50).map(label).collect();
        LoadError::new("", format_args!("it has no {kind} {choice}: choose {labels}false for none"))
    })
}
