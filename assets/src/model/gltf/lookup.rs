//! Following the indices and names in a glTF file, any of which may be wrong.

use gltf::json::Index;
use gltf::json::validation::Checked;
use serde::de::DeserializeOwned;
use toml::Value;

use crate::deserialize;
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

/// The extensions of an object that the `gltf` crate has no type for.
pub type Extensions = serde_json::Map<String, serde_json::Value>;

/// The extension of this `name`, if it is among `extensions`.
pub fn extension<T: DeserializeOwned>(
    extensions: Option<&Extensions>,
    name: &str,
) -> Result<Option<T>, LoadError> {
    let found = extensions.and_then(|all| all.get(name)).map(deserialize::from_value);
    found.transpose().map_err(|problem| problem.inside(&["extensions", name]))
}

/// The `length` bytes from `offset` on, which must lie within the `whole` that `bytes` are.
pub fn span<'a>(
    bytes: &'a [u8],
    offset: u64,
    length: u64,
    whole: &str,
) -> Result<&'a [u8], LoadError> {
    let end = offset.saturating_add(length);
    if end > bytes.len() as u64 {
        let message = format_args!("it ends at byte {end}, past the {} of {whole}", bytes.len());
        return Err(LoadError::new("", message));
    }
    Ok(&bytes[offset as usize..end as usize])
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
