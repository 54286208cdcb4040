//! Primitives under `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::buffer::View;
use gltf::json::{self, Index};
use serde::Deserialize;

use super::accessor::Data;
use super::lookup::{extension, get, known};
use crate::error::{LoadError, require};

const NAME: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    buffer_view: Index<View>,
    attributes: BTreeMap<String, u32>,
}

/// A primitive's compressed data.
pub struct Stream<'a> {
    bytes: &'a [u8],
    /// Draco's id for each attribute that it holds, by name.
    ids: BTreeMap<String, u32>,
    /// What the accessors say that it holds.
    triangles: u64,
    attribute_bytes: u64,
}

pub struct Decoded<'a> {
    mesh: Mesh,
    ids: &'a BTreeMap<String, u32>,
}

impl<'a> Stream<'a> {
    /// The stream of a primitive of this many `triangles`, if it has one.
    pub fn of(
        data: &Data<'a>,
        json: &json::mesh::Primitive,
        triangles: usize,
    ) -> Result<Option<Self>, LoadError> {
        let found = extension(json.extensions.as_ref().map(|all| &all.others), NAME)?;
        let Some(Extension { buffer_view, attributes: ids }) = found else { return Ok(None) };
        let bytes = data.view(buffer_view, &format!("extensions.{NAME}.bufferView"))?;
        let mut attribute_bytes = 0_u64;
        for &index in json.attributes.values() {
            let accessor = get(&data.root.accessors, index, "attributes")?;
            // Draco works in 32-bit components.
            let size = 4 * known(accessor.type_, "attributes")?.multiplicity() as u64;
            attribute_bytes = attribute_bytes.saturating_add(accessor.count.0.saturating_mul(size));
        }
        Ok(Some(Self { bytes, ids, triangles: triangles as u64, attribute_bytes }))
    }

    pub fn decoded_size(&self) -> u64 {
        self.attribute_bytes.saturating_add(12 * self.triangles)
    }

    /// Fails before the memory is taken if it holds much more than the accessors say. It may hold some
    /// more vertices, since Draco splits them at seams, and exporters give the count from before that.
    pub fn decode(&self) -> Result<Decoded<'_>, LoadError> {
        let limits = DecodeLimits::default()
            .with_max_faces(self.triangles)
            .with_max_decoded_bytes(3 * self.decoded_size());
        let (mut stream, mut mesh) =
            (DecoderBuffer::new(self.bytes).with_limits(limits), Mesh::new());
        MeshDecoder::new().decode(&mut stream, &mut mesh).map_err(|error| {
            LoadError::new(
                "",
                format_args!("its Draco data is broken, or does not match its accessors: {error}"),
            )
        })?;
        let (faces, points) = (mesh.faces().as_flattened(), mesh.num_points());
        let is_whole = !faces.is_empty() && faces.iter().all(|index| (index.0 as usize) < points);
        let fits = 4 * points as u64 <= self.decoded_size();
        require(
            is_whole && fits,
            "",
            "a Draco mesh with triangles, and with the vertices that they use",
        )?;
        Ok(Decoded { mesh, ids: &self.ids })
    }
}

impl Decoded<'_> {
    pub fn vertex_count(&self) -> usize {
        self.mesh.num_points()
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|index| index.0).collect()
    }

    /// This many `components` of each vertex, if the attribute is compressed, and whether they are integers.
    pub fn attribute(
        &self,
        name: &str,
        components: usize,
    ) -> Result<Option<(Vec<f32>, bool)>, LoadError> {
        let Some(&id) = self.ids.get(name) else { return Ok(None) };
        let found = self.mesh.attribute_by_unique_id(id);
        let Some(attribute) = found.filter(|it| usize::from(it.num_components()) == components)
        else {
            let message =
                format_args!("the Draco data has no attribute {id} of {components} components");
            return Err(LoadError::new(&format!("extensions.{NAME}.attributes.{name}"), message));
        };
        let is_float = matches!(attribute.data_type(), DataType::Float32 | DataType::Float64);
        Ok(Some((attribute.read_f32s(self.vertex_count(), components), !is_float)))
    }
}
