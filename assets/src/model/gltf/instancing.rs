//! The copies of a node's mesh under `EXT_mesh_gpu_instancing`.

use gltf::json::Node;
use gltf::json::accessor::Type;
use serde::Deserialize;
use texmath::glam::{DAffine3, Vec4};

use super::accessor::Data;
use super::lookup::{extension, get};
use super::supplement::Attributes;
use crate::error::{LoadError, require};
use crate::model::rig::compose;

const NAME: &str = "EXT_mesh_gpu_instancing";

#[derive(Deserialize)]
struct Extension {
    attributes: Attributes,
}

/// Instances that are counted, and not yet read.
pub struct Instances {
    pub count: u64,
    attributes: Attributes,
}

impl Instances {
    pub fn of(data: &Data, node: &Node) -> Result<Option<Self>, LoadError> {
        let found = extension(node.extensions.as_ref().map(|all| &all.others), NAME)?;
        let Some(Extension { attributes }) = found else { return Ok(None) };
        let Some((name, &first)) = attributes.first_key_value() else { return Ok(None) };
        let count = get(&data.root.accessors, first, &key(name))?.count.0;
        Ok(Some(Self { count, attributes }))
    }

    /// From each one's space to its node's.
    pub fn transforms(&self, data: &Data) -> Result<Vec<DAffine3>, LoadError> {
        let count = self.count as usize;
        let read = |name: &str, shape, absent: Vec4| {
            let Some(&index) = self.attributes.get(name) else { return Ok(vec![absent; count]) };
            let accessor = data.accessor(index, &key(name), &[shape])?;
            let rule = format_args!("one for each of {count} instances, not {}", accessor.count);
            require(accessor.count == count, &key(name), rule)?;
            accessor.gather(0..count as u32, &key(name), Vec4::from)
        };
        let translations = read("TRANSLATION", Type::Vec3, Vec4::ZERO)?;
        let rotations = read("ROTATION", Type::Vec4, Vec4::W)?;
        let scales = read("SCALE", Type::Vec3, Vec4::ONE)?;
        let transform = |at: usize| {
            compose(
                translations[at].truncate().into(),
                rotations[at].into(),
                scales[at].truncate().into(),
            )
        };
        Ok((0..count).map(transform).collect())
    }
}

fn key(attribute: &str) -> String {
    format!("extensions.{NAME}.attributes.{attribute}")
}
