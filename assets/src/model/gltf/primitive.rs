//! What is known of a glTF primitive before its vertices are read.

use gltf::json::accessor::Type::{Scalar, Vec3 as Three};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::accessor::{Accessor, Data};
use super::draco::Stream;
use super::lookup::{get, known};
use super::material::{BuiltMaterial, Request};
use super::supplement::Attributes;
use crate::error::{LoadError, require};
use crate::model::reader::Reader;

pub struct Primitive<'a> {
    pub data: &'a Data<'a>,
    json: &'a json::mesh::Primitive,
    mode: Mode,
    pub vertex_count: usize,
    indices: Option<&'a Accessor<'a>>,
    pub targets: &'a [Attributes],
    pub draco: Option<Stream<'a>>,
}

impl<'a> Primitive<'a> {
    /// Returns `None` if it has no positions, or too few to draw.
    pub fn open(data: &'a Data, [mesh, index]: [usize; 2]) -> Result<Option<Self>, LoadError> {
        let json = &data.root.meshes[mesh].primitives[index];
        let Some(&positions) = json.attributes.get(&Checked::Valid(Semantic::Positions)) else {
            return Ok(None);
        };
        json.material.map(|index| get(&data.root.materials, index, "material")).transpose()?;
        let mut primitive = Self {
            data,
            json,
            mode: known(json.mode, "mode")?,
            vertex_count: data.accessor(positions, "attributes.POSITION", &[Three])?.count,
            indices: json.indices.map(|it| data.accessor(it, "indices", &[Scalar])).transpose()?,
            targets: data.supplement.meshes[mesh].primitives[index]
                .targets
                .as_deref()
                .unwrap_or(&[]),
            draco: None,
        };
        let (length, corners) = (primitive.index_count(), primitive.corners());
        let is_list = matches!(primitive.mode, Mode::Lines | Mode::Triangles);
        let rule = format_args!("a list of a multiple of {corners} vertices, not of {length}");
        require(!is_list || length % corners == 0, "", rule)?;
        if length < corners {
            return Ok(None);
        }
        primitive.draco = Stream::of(data, json, primitive.count())?;
        require(primitive.draco.is_none() || corners == 3, "mode", "of triangles, for Draco")?;
        Ok(Some(primitive))
    }

    fn index_count(&self) -> usize {
        self.indices.map_or(self.vertex_count, |indices| indices.count)
    }

    pub fn corners(&self) -> usize {
        match self.mode {
            Mode::Points => 1,
            Mode::Lines | Mode::LineLoop | Mode::LineStrip => 2,
            Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => 3,
        }
    }

    /// How many triangles, lines or points it has.
    pub fn count(&self) -> usize {
        match self.mode {
            Mode::Points | Mode::Lines | Mode::Triangles => self.index_count() / self.corners(),
            Mode::LineLoop => self.index_count(),
            _ => self.index_count() + 1 - self.corners(),
        }
    }

    pub fn max_vertices(&self) -> usize {
        let corners = self.count() * self.corners();
        if self.has(Semantic::Normals) { corners.min(self.vertex_count) } else { corners }
    }

    pub fn attribute(&self, semantic: Semantic) -> Option<Index<json::Accessor>> {
        self.json.attributes.get(&Checked::Valid(semantic)).copied()
    }

    pub fn has(&self, semantic: Semantic) -> bool {
        self.attribute(semantic).is_some()
    }

    pub fn has_joints(&self) -> bool {
        self.has(Semantic::Joints(0))
    }

    pub fn request(&self) -> Request {
        Request {
            material: self.json.material.map(|index| index.value()),
            has_colors: self.has(Semantic::Colors(0)),
            is_lit: self.corners() == 3 || self.has(Semantic::Normals),
            has_sides: self.corners() == 3,
        }
    }

    pub fn warn(&self, finish: &BuiltMaterial, mesh: usize, reader: &mut Reader) {
        for set in finish.uv_sets.iter().filter(|&&set| !self.has(Semantic::TexCoords(set))) {
            reader.warn(format_args!("meshes.{mesh} lacks TEXCOORD_{set}, so (0, 0) is used"));
        }
    }

    /// How many bytes its Draco data unpacks to.
    pub fn unpacked_size(&self) -> u64 {
        self.draco.as_ref().map_or(0, Stream::decoded_size)
    }

    /// Its vertices as lists of triangles, lines or points, in the specification's order.
    pub fn list(&self) -> Result<Vec<u32>, LoadError> {
        let v = match self.indices {
            Some(indices) => indices.indices(self.vertex_count, "indices")?,
            None => (0..self.vertex_count as u32).collect(),
        };
        let each = 0..self.count();
        Ok(match self.mode {
            Mode::Points | Mode::Lines | Mode::Triangles => v,
            Mode::LineLoop | Mode::LineStrip => {
                each.flat_map(|i| [v[i], v[(i + 1) % v.len()]]).collect()
            }
            Mode::TriangleStrip => {
                each.flat_map(|i| [v[i], v[i + 1 + i % 2], v[i + 2 - i % 2]]).collect()
            }
            Mode::TriangleFan => each.flat_map(|i| [v[i + 1], v[i + 2], v[0]]).collect(),
        })
    }
}
