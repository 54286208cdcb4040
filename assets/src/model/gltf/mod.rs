//! glTF 2.0. The `gltf` crate parses the container and the JSON. Its validation and its readers panic
//! on many broken files, so each index and range is checked here, where it is used.

mod accessor;
mod animation;
mod buffers;
mod document;
mod draco;
mod instancing;
mod lookup;
mod material;
mod meshopt;
mod nodes;
mod parts;
mod primitive;
mod supplement;
mod vertices;

use std::borrow::Cow;

use self::accessor::Data;
use self::buffers::Buffers;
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
    let (root, supplement, blob) = document::parse(&bytes, reader)?;
    buffers::note_images(&root, reader);
    let buffers = Buffers::read(&root, blob.as_deref(), reader)?;
    let views = buffers.views(&root)?;
    let data = Data::new(&root, &supplement, &views, buffers.size());

    let mut model = Model { rig: nodes::rig(&root, &supplement)?, ..Model::default() };
    let shown = nodes::shown(&root, &model.rig, source.scene)?;
    model.camera = nodes::camera(&root, &shown, source.camera.as_ref())?;
    model.lights = nodes::lights(&root, &shown)?;
    model.rig.clips = animation::clips(&data, &model.rig, source.animation.as_ref())?;
    model.rig.skins = animation::skins(&data, &mut model.rig)?;

    let mut materials = Materials::new(&data, Maps::new(name), source.materials);
    parts::build(&data, &shown, &mut materials, reader, &mut model)?;
    materials.finish(&mut model)?;
    Ok(model)
}
