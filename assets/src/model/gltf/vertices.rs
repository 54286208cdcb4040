//! From a glTF primitive to a mesh, with only the attributes that its material reads.

use gltf::json::accessor::Type::{self, Vec2 as Two, Vec3 as Three, Vec4 as Four};
use gltf::json::mesh::Semantic;
use texmath::glam::{Vec2, Vec3, Vec4};

use super::accessor::Accessor;
use super::draco::{Decoded, Stream};
use super::lookup::inside;
use super::material::BuiltMaterial;
use super::primitive::Primitive;
use super::supplement::Attributes;
use crate::error::{LoadError, require};
use crate::mesh::facet_normals;
use crate::model::deform::{Deformer, Influence, MorphTarget};
use crate::{Mesh, Primitives};

/// Where a mesh's vertices come from.
struct Vertices<'a> {
    primitive: &'a Primitive<'a>,
    decoded: Option<Decoded<'a>>,
    /// How many elements each attribute has.
    count: usize,
    /// The element of the attributes for each of the mesh's vertices.
    elements: Vec<u32>,
}

/// The mesh, and its deformer if it is skinned or morphed. `joints` is how many its skin has. With
/// `keeps_uvs`, the mesh has the first uv set even if no map is read on it.
pub fn read(
    primitive: &Primitive,
    material: &BuiltMaterial,
    keeps_uvs: bool,
    joints: Option<usize>,
) -> Result<(Mesh, Option<Deformer>), LoadError> {
    let (pbr, has_normals) = (&material.pbr, primitive.has(Semantic::Normals));
    let is_faceted = !pbr.unlit && !has_normals;
    let (mut vertices, indices) = Vertices::new(primitive, is_faceted)?;
    let color = |rgba: [f32; 4]| Vec4::from(rgba).clamp(Vec4::ZERO, Vec4::ONE);
    let mut mesh = Mesh {
        positions: vertices.gather(Semantic::Positions, &[Three], Vec3::from)?,
        colors: vertices.gather(Semantic::Colors(0), &[Four, Three], color)?,
        primitives: Primitives::new(primitive.corners(), indices),
        ..Mesh::default()
    };
    let keeps_uvs = keeps_uvs && primitive.has(Semantic::TexCoords(0));
    let sets = if keeps_uvs { &[0] } else { &material.uv_sets[..] };
    for (uvs, &set) in mesh.uv_sets_mut().into_iter().zip(sets) {
        *uvs = vertices.gather(Semantic::TexCoords(set), &[Two], Vec2::from)?;
        uvs.resize(vertices.elements.len(), Vec2::ZERO);
    }
    if is_faceted {
        mesh.normals = facet_normals(&mesh.positions);
    } else if !pbr.unlit {
        let unit = |normal: Vec4| normal.truncate().normalize_or_zero();
        mesh.normals = vertices.directions(Semantic::Normals, Three, unit)?;
        vertices.copy(mesh.mend_normals());
    }
    if let Some(map) = &pbr.normal_map {
        let supplied = if has_normals { vertices.tangents(&mesh.normals)? } else { None };
        match supplied {
            Some(tangents) => mesh.tangents = tangents,
            None => vertices.copy(mesh.add_tangents(&map.uvs(&mesh))?),
        }
    }
    let target = |(index, target)| vertices.target(target, sets).map_err(inside("targets", index));
    let deformer = Deformer {
        targets: primitive.targets.iter().enumerate().map(target).collect::<Result<_, _>>()?,
        influences: joints.map_or(Ok(Vec::new()), |joints| vertices.influences(joints))?,
        is_faceted,
        ..Deformer::default()
    };
    Ok((mesh, (joints.is_some() || !deformer.targets.is_empty()).then_some(deformer)))
}

impl<'a> Vertices<'a> {
    /// With the mesh's list of indices.
    fn new(primitive: &'a Primitive, is_faceted: bool) -> Result<(Self, Vec<u32>), LoadError> {
        let decoded = primitive.draco.as_ref().map(Stream::decode).transpose()?;
        let (count, mut list) = match &decoded {
            Some(decoded) => (decoded.vertex_count(), decoded.indices()),
            None => (primitive.vertex_count, primitive.list()?),
        };
        let all = |count: usize| (0..count as u32).collect::<Vec<_>>();
        let elements = if is_faceted {
            let indices = all(list.len());
            std::mem::replace(&mut list, indices)
        } else if count <= list.len() {
            all(count)
        } else {
            // Thousands of primitives may each use a little of one large accessor.
            let mut used = list.clone();
            used.sort_unstable();
            used.dedup();
            list.iter_mut().for_each(|index| *index = used.partition_point(|at| at < index) as u32);
            used
        };
        Ok((Self { primitive, decoded, count, elements }, list))
    }

    /// Follows the mesh, which has added a copy of each of these `vertices`.
    fn copy(&mut self, vertices: Vec<u32>) {
        for vertex in vertices {
            self.elements.push(self.elements[vertex as usize]);
        }
    }

    /// What `read` makes of an attribute and its key, or nothing if there is no such attribute.
    fn attribute<T>(
        &self,
        semantic: Semantic,
        shapes: &[Type],
        read: impl FnOnce(&Accessor, &str) -> Result<Vec<T>, LoadError>,
    ) -> Result<Vec<T>, LoadError> {
        let name = semantic.to_string();
        let Some(index) = self.primitive.attribute(semantic) else { return Ok(Vec::new()) };
        let key = format!("attributes.{name}");
        let accessor = self.primitive.data.accessor(index, &key, shapes)?;
        let width = accessor.shape.multiplicity();
        let decoded = self.decoded.as_ref().map_or(Ok(None), |it| it.attribute(&name, width))?;
        let decoded =
            decoded.as_ref().map(|(values, are_integers)| accessor.over(values, *are_integers));
        let accessor = decoded.as_ref().unwrap_or(accessor);
        self.check_count(accessor, &key)?;
        read(accessor, &key)
    }

    fn check_count(&self, accessor: &Accessor, key: &str) -> Result<(), LoadError> {
        let (wanted, found) = (self.count, accessor.count);
        require(
            found >= wanted,
            key,
            format_args!("one for each of {wanted} positions, not {found}"),
        )
    }

    fn gather<const N: usize, T>(
        &self,
        semantic: Semantic,
        shapes: &[Type],
        make: impl Fn([f32; N]) -> T,
    ) -> Result<Vec<T>, LoadError> {
        self.attribute(semantic, shapes, |it, key| {
            it.gather(self.elements.iter().copied(), key, make)
        })
    }

    /// As [`gather`](Self::gather), but they need not be finite: exporters divide by the zero area of a sliver.
    fn directions<T>(
        &self,
        semantic: Semantic,
        shape: Type,
        make: impl Fn(Vec4) -> T,
    ) -> Result<Vec<T>, LoadError> {
        self.attribute(semantic, &[shape], |accessor, _| {
            Ok(self.elements.iter().map(|&element| make(accessor.get(element).into())).collect())
        })
    }

    /// The file's tangents, unless none of them has a direction.
    fn tangents(&self, normals: &[Vec3]) -> Result<Option<Vec<Vec4>>, LoadError> {
        let sound = |it: Vec4| (it.is_finite() && it.truncate() != Vec3::ZERO).then_some(it);
        let tangents = self.directions(Semantic::Tangents, Four, sound)?;
        let mend = |(tangent, normal): (&Option<Vec4>, &Vec3)| match tangent {
            Some(tangent) => tangent.with_w(tangent.w.signum()),
            None => normal.any_orthonormal_vector().extend(1.0),
        };
        Ok(tangents
            .iter()
            .any(Option::is_some)
            .then(|| tangents.iter().zip(normals).map(mend).collect()))
    }

    /// `uv_sets` has the n of the `TEXCOORD_n` in each of the mesh's uv sets.
    fn target(&self, target: &Attributes, uv_sets: &[u32]) -> Result<MorphTarget, LoadError> {
        let mut morph = MorphTarget {
            positions: self.deltas(target, "POSITION", &[Three], Vec4::truncate)?,
            colors: self.deltas(target, "COLOR_0", &[Four, Three], |color| color)?,
            ..MorphTarget::default()
        };
        if self.primitive.has(Semantic::Normals) {
            morph.normals = self.deltas(target, "NORMAL", &[Three], Vec4::truncate)?;
            morph.tangents = self.deltas(target, "TANGENT", &[Three], |tangent| tangent)?;
        }
        for (uvs, set) in morph.uvs.iter_mut().zip(uv_sets) {
            *uvs = self
                .deltas(target, &format!("TEXCOORD_{set}"), &[Two], |uv| Vec2::new(uv.x, uv.y))?;
        }
        Ok(morph)
    }

    /// What `target` adds to the attribute of this `name`. A fourth component that it lacks is 0.
    fn deltas<T>(
        &self,
        target: &Attributes,
        name: &str,
        shapes: &[Type],
        make: fn(Vec4) -> T,
    ) -> Result<Vec<T>, LoadError> {
        let Some(&index) = target.get(name) else { return Ok(Vec::new()) };
        let data = self.primitive.data;
        data.spend(size_of::<T>() / size_of::<f32>() * self.elements.len(), name)?;
        let accessor = data.accessor(index, name, shapes)?;
        self.check_count(accessor, name)?;
        let kept = Vec4::ONE.with_w(if accessor.shape == Four { 1.0 } else { 0.0 });
        accessor.gather(self.elements.iter().copied(), name, |delta| make(Vec4::from(delta) * kept))
    }

    fn influences(&self, joints: usize) -> Result<Vec<Vec<Influence>>, LoadError> {
        let set = |set| {
            let key = format!("attributes.JOINTS_{set}");
            let rule = format_args!("beside a WEIGHTS_{set}");
            require(self.primitive.has(Semantic::Weights(set)), &key, rule)?;
            self.primitive.data.spend(8 * self.elements.len(), &key)?;
            let indices = self.gather(Semantic::Joints(set), &[Four], Vec4::from)?;
            let weights = self.gather(Semantic::Weights(set), &[Four], Vec4::from)?;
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
        (0..).take_while(|&set| self.primitive.has(Semantic::Joints(set))).map(set).collect()
    }
}
