//! glTF 2.0. The `gltf` crate parses the container and the JSON. Its validation and its readers panic
//! on many broken files, so each index and range is checked here, where it is used.

mod accessor;
mod animation;
mod document;
mod lookup;
mod material;
mod nodes;
mod parts;
mod primitive;

use std::borrow::Cow;

use self::accessor::Data;
use self::material::Materials;
use super::maps::Maps;
use super::reader::Reader;
use super::{Model, ModelEntry};
use crate::error::LoadError;

pub fn read(
    bytes: Cow<[u8]>,
    source: &ModelEntry,
    name: &str,
    reader: &mut Reader,
) -> Result<Model, LoadError> {
    let (root, blob) = document::parse(&bytes, reader)?;
    let buffers = document::buffers(&root, blob.as_deref(), reader)?;
    let data = Data::new(&root, &buffers);

    let mut model = Model { rig: nodes::rig(&root)?, ..Model::default() };
    let shown = nodes::shown(&root, &model.rig, source.scene)?;
    model.camera = nodes::camera(&root, &shown, source.camera.as_ref())?;
    model.lights = nodes::lights(&root, &shown)?;
    model.rig.clips = animation::clips(&data, &model.rig, source.animation.as_ref())?;
    model.rig.skins = animation::skins(&data)?;

    let mut materials = Materials::new(&data, Maps::new(name), source.materials);
    parts::build(&data, &shown, &mut materials, reader, &mut model)?;
    materials.finish(&mut model)?;
    Ok(model)
}
