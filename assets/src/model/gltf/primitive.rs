//! From a glTF primitive to a mesh, with only the attributes that its material reads.

use gltf::json::accessor::Type::{self, Scalar, Vec2 as Two, Vec3 as Three, Vec4 as Four};
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use texmath::glam::{Vec2, Vec3, Vec4};

use super::accessor::{Accessor, Data};
use super::lookup::{get, inside, known};
use super::material::{BuiltMaterial, Request};
use crate::error::{LoadError, require};
use crate::mesh::facet_normals;
use crate::model::deform::{Deformer, Influence, MorphTarget};
use crate::model::reader::Reader;
use crate::{Mesh, Primitives};

/// A primitive whose counts are known, and whose vertices have not been read.
pub struct Primitive<'a> {
    data: &'a Data<'a>,
    json: &'a json::mesh::Primitive,
    mode: Mode,
    vertex_count: usize,
    indices: Option<&'a Accessor<'a>>,
}

impl<'a> Primitive<'a> {
    /// Returns `None` if it has no positions, or too few to draw.
    pub fn open(
        data: &'a Data,
        json: &'a json::mesh::Primitive,
    ) -> Result<Option<Self>, LoadError> {
        let Some(&positions) = json.attributes.get(&Checked::Valid(Semantic::Positions)) else {
            return Ok(None);
        };
        json.material.map(|index| get(&data.root.materials, index, "material")).transpose()?;
        let primitive = Self {
            data,
            json,
            mode: known(json.mode, "mode")?,
            vertex_count: data.accessor(positions, "attributes.POSITION", &[Three])?.count,
            indices: json.indices.map(|it| data.accessor(it, "indices", &[Scalar])).transpose()?,
        };
        let (length, corners) = (primitive.index_count(), primitive.corners());
        let is_list = matches!(primitive.mode, Mode::Lines | Mode::Triangles);
        let rule = format_args!("a list of a multiple of {corners} vertices, not of {length}");
        require(!is_list || length % corners == 0, "", rule)?;
        Ok((length >= corners).then_some(primitive))
    }

    fn index_count(&self) -> usize {
        self.indices.map_or(self.vertex_count, |indices| indices.count)
    }

    fn corners(&self) -> usize {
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

    fn attribute(&self, semantic: Semantic) -> Option<Index<json::Accessor>> {
        self.json.attributes.get(&Checked::Valid(semantic)).copied()
    }

    fn has(&self, semantic: Semantic) -> bool {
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

    /// Its mesh, and its deformer if it is skinned or morphed. `joints` is how many its skin has. With `keeps_uvs`, the mesh
    /// has the first uv set even if no map is read on it.
    pub fn read(
        &self,
        finish: &BuiltMaterial,
        keeps_uvs: bool,
        joints: Option<usize>,
    ) -> Result<(Mesh, Option<Deformer>), LoadError> {
        let (pbr, has_normals) = (&finish.pbr, self.has(Semantic::Normals));
        let is_faceted = !pbr.unlit && !has_normals;
        let (mut vertices, indices) = self.vertices(is_faceted)?;
        let positions = self.gather(Semantic::Positions, &[Three], &vertices, Vec3::from)?;
        let unit = |normal: [f32; 3]| Vec3::from(normal).normalize_or(Vec3::Z);
        let normals = match (pbr.unlit, has_normals) {
            (true, _) => Vec::new(),
            (_, true) => self.gather(Semantic::Normals, &[Three], &vertices, unit)?,
            (_, false) => facet_normals(&positions),
        };
        let color = |rgba: [f32; 4]| Vec4::from(rgba).clamp(Vec4::ZERO, Vec4::ONE);
        let mut mesh = Mesh {
            positions,
            normals,
            colors: self.gather(Semantic::Colors(0), &[Four, Three], &vertices, color)?,
            primitives: Primitives::new(self.corners(), indices),
            ..Mesh::default()
        };
        let sets =
            if keeps_uvs && self.has(Semantic::TexCoords(0)) { &[0] } else { &finish.uv_sets[..] };
        for (uvs, &set) in
            [&mut mesh.uvs, &mut mesh.second_uvs, &mut mesh.height_uvs].into_iter().zip(sets)
        {
            *uvs = self.gather(Semantic::TexCoords(set), &[Two], &vertices, Vec2::from)?;
            uvs.resize(vertices.len(), Vec2::ZERO);
        }
        match &pbr.normal_map {
            Some(_) if has_normals && self.has(Semantic::Tangents) => {
                let tangent = |[x, y, z, w]: [f32; 4]| Vec4::new(x, y, z, w.signum());
                mesh.tangents = self.gather(Semantic::Tangents, &[Four], &vertices, tangent)?;
            }
            Some(map) => {
                for copied in mesh.add_tangents(&map.uvs(&mesh))? {
                    vertices.push(vertices[copied as usize]);
                }
            }
            None => {}
        }
        let deformer = Deformer {
            targets: self.targets(&vertices, has_normals)?,
            influences: joints
                .map_or(Ok(Vec::new()), |joints| self.influences(&vertices, joints))?,
            is_faceted,
            ..Deformer::default()
        };
        Ok((mesh, (joints.is_some() || !deformer.targets.is_empty()).then_some(deformer)))
    }

    /// The element of the attributes for each of the mesh's vertices, and the mesh's list of indices.
    fn vertices(&self, is_faceted: bool) -> Result<(Vec<u32>, Vec<u32>), LoadError> {
        let all = |count: usize| (0..count as u32).collect::<Vec<_>>();
        let mut list = self.listed(match self.indices {
            Some(indices) => indices.indices(self.vertex_count, "indices")?,
            None => all(self.vertex_count),
        });
        if is_faceted {
            let indices = all(list.len());
            return Ok((list, indices));
        }
        if self.vertex_count <= list.len() {
            return Ok((all(self.vertex_count), list));
        }
        // Thousands of primitives may each use a little of one large accessor.
        let mut used = list.clone();
        used.sort_unstable();
        used.dedup();
        list.iter_mut().for_each(|index| *index = used.partition_point(|at| at < index) as u32);
        Ok((used, list))
    }

    /// Strips, loops and fans as lists, in the specification's order.
    fn listed(&self, v: Vec<u32>) -> Vec<u32> {
        let each = 0..self.count();
        match self.mode {
            Mode::Points | Mode::Lines | Mode::Triangles => v,
            Mode::LineLoop | Mode::LineStrip => {
                each.flat_map(|i| [v[i], v[(i + 1) % v.len()]]).collect()
            }
            Mode::TriangleStrip => {
                each.flat_map(|i| [v[i], v[i + 1 + i % 2], v[i + 2 - i % 2]]).collect()
            }
            Mode::TriangleFan => each.flat_map(|i| [v[i + 1], v[i + 2], v[0]]).collect(),
        }
    }

    /// An attribute at each of `vertices`, or nothing if it has no such attribute.
    fn gather<const N: usize, T>(
        &self,
        semantic: Semantic,
        shapes: &[Type],
        vertices: &[u32],
        make: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, LoadError> {
        let key = format!("attributes.{}", semantic.to_string());
        self.gather_from(self.attribute(semantic), &key, shapes, vertices, make)
    }

    fn gather_from<const N: usize, T>(
        &self,
        index: Option<Index<json::Accessor>>,
        key: &str,
        shapes: &[Type],
        vertices: &[u32],
        make: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, LoadError> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let accessor = self.data.accessor(index, key, shapes)?;
        let (wanted, found) = (self.vertex_count, accessor.count);
        require(
            found >= wanted,
            key,
            format_args!("one for each of {wanted} positions, not {found}"),
        )?;
        accessor.gather(vertices.iter().copied(), key, make)
    }

    fn targets(&self, vertices: &[u32], has_normals: bool) -> Result<Vec<MorphTarget>, LoadError> {
        let deltas = |index: Option<_>, key| {
            self.data.spend(if index.is_some() { 3 * vertices.len() } else { 0 }, key)?;
            self.gather_from(index, key, &[Three], vertices, Vec3::from)
        };
        let target = |json: &json::mesh::MorphTarget| {
            Ok(MorphTarget {
                positions: deltas(json.positions, "POSITION")?,
                normals: deltas(json.normals.filter(|_| has_normals), "NORMAL")?,
                tangents: deltas(json.tangents.filter(|_| has_normals), "TANGENT")?,
            })
        };
        let targets = self.json.targets.iter().flatten().enumerate();
        targets.map(|(index, json)| target(json).map_err(inside("targets", index))).collect()
    }

    fn influences(
        &self,
        vertices: &[u32],
        joints: usize,
    ) -> Result<Vec<Vec<Influence>>, LoadError> {
        let set = |set| {
            let key = format!("attributes.JOINTS_{set}");
            require(
                self.has(Semantic::Weights(set)),
                &key,
                format_args!("beside a WEIGHTS_{set}"),
            )?;
            self.data.spend(8 * vertices.len(), &key)?;
            let indices = self.gather(Semantic::Joints(set), &[Four], vertices, Vec4::from)?;
            let weights = self.gather(Semantic::Weights(set), &[Four], vertices, Vec4::from)?;
            let pair =
                |(at, weight): (&Vec4, Vec4)| [0, 1, 2, 3].map(|i| (at[i] as u16, weight[i]));
            let pairs: Vec<_> = indices.iter().zip(weights).map(pair).collect();
            let is_stray =
                |&&(joint, weight): &&(u16, f32)| weight > 0.0 && usize::from(joint) >= joints;
            match pairs.as_flattened().iter().find(is_stray) {
                None => Ok(pairs),
                Some((joint, _)) => Err(LoadError::new(
                    &key,
                    format!("joint {joint} is out of range: there are {joints}"),
                )),
            }
        };
        (0..).take_while(|&set| self.has(Semantic::Joints(set))).map(set).collect()
    }
}
