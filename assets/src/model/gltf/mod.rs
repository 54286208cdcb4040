//! glTF 2.0. The `gltf` crate parses the container and the JSON. Its validation and its readers panic
//! on many broken files, so each index and range is checked here, where it is used.

mod accessor;
mod animation;
mod document;
mod material;
mod nodes;
mod parts;
mod primitive;

use std::borrow::Cow;

use gltf::json::Index;
use gltf::json::validation::Checked;
use toml::Value;

use self::accessor::Data;
use self::material::Materials;
use super::maps::Maps;
use super::{Model, ModelSource, Reader};
use crate::error::Problem;

pub fn read(
    bytes: Cow<[u8]>,
    source: &ModelSource,
    name: &str,
    reader: &mut Reader,
) -> Result<Model, Problem> {
    let (root, blob) = document::parse(&bytes, reader)?;
    let buffers = document::buffers(&root, blob.as_deref(), reader)?;
    let data = Data::new(&root, &buffers);

    let mut model = Model { rig: nodes::rig(&root)?, ..Model::default() };
    let shown = nodes::shown(&root, &model.rig, source.scene)?;
    model.camera = nodes::camera(&root, &shown, source.camera.as_ref())?;
    model.lamps = nodes::lamps(&root, &shown)?;
    model.rig.clips = animation::clips(&data, &model.rig, source.animation.as_ref())?;
    model.rig.skins = animation::skins(&data)?;

    let mut materials = Materials::new(&data, Maps::new(name), source.materials);
    parts::build(&data, &shown, &mut materials, reader, &mut model)?;
    materials.finish(&mut model)?;
    Ok(model)
}

/// The entry of `list` that the index at `key` refers to.
fn get<'a, T>(list: &'a [T], index: Index<T>, key: &str) -> Result<&'a T, Problem> {
    list.get(index.value()).ok_or_else(|| {
        Problem::new(key, format_args!("index {index} is out of range: there are {}", list.len()))
    })
}

/// The value at `key`, if it is one that the specification has.
fn known<T>(value: Checked<T>, key: &str) -> Result<T, Problem> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(Problem::new(key, "not a value that glTF 2.0 has")),
    }
}

/// For `map_err`: a problem as seen from outside entry `index` of `list`.
fn inside(list: &str, index: usize) -> impl FnOnce(Problem) -> Problem {
    move |problem| problem.inside(&[list, &index.to_string()])
}

/// The place among `names` that a scene file chose, by number or by name. False is none.
fn choose(choice: &Value, names: &[Option<&str>], kind: &str) -> Result<Option<usize>, Problem> {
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
        Problem::new("", format_args!("it has no {kind} {choice}: choose {labels}false for none"))
    })
}
