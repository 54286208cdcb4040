//! Wavefront OBJ, with its MTL files. `tobj` parses the geometry, from statements that are tidied first.

mod feed;
mod library;
mod map;
mod material;
mod mtl;
mod polygon;
mod statements;

use std::borrow::Cow;
use std::collections::BTreeMap;

use texmath::formulas::color::srgb_to_linear;
use texmath::glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};
use texmath::lanes::{Builtins, Exact};
use texmath::raster::Cull;

use self::feed::{Batch, FaceKind, Smoothing};
use self::library::Library;
use super::centre::far_centre;
use super::maps::Maps;
use super::reader::Reader;
use super::{Model, ModelEntry, Part, default_material};
use crate::error::LoadError;
use crate::folder::text;
use crate::material::Pbr;
use crate::parallel;
use crate::{Mesh, Primitives};

pub fn read(
    bytes: Cow<[u8]>,
    source: &ModelEntry,
    name: &str,
    reader: &mut Reader,
) -> Result<Model, LoadError> {
    let (batches, libraries) = feed::parse(&text(&bytes), reader)?;
    drop(bytes);
    let mut groups = BTreeMap::<FaceKind, Vec<Batch>>::new();
    for batch in batches {
        groups.entry(batch.kind.clone()).or_default().push(batch);
    }

    let used =
        groups.keys().filter_map(|kind| kind.material.as_deref().filter(|_| source.materials));
    let library = Library::read(&libraries, &used.collect(), reader)?;
    let (mut model, mut maps) = (Model::default(), Maps::new(name));
    let positions = groups.values().flatten().flat_map(|batch| vectors(&batch.parsed.positions));
    let origin = far_centre(positions).unwrap_or(DVec3::ZERO);
    let node = model.rig.add_node(None, DAffine3::from_translation(origin));
    for (index, kind) in groups.keys().enumerate() {
        let named = kind.material.as_ref().filter(|_| source.materials);
        let found = named.map(|name| library.material(name, kind.has_uvs, &mut maps, reader));
        let plain = || Pbr {
            color: if kind.has_colors { Vec3::ONE } else { default_material().color },
            ..default_material()
        };
        let mut pbr = found.transpose()?.flatten().unwrap_or_else(plain);
        pbr.unlit |= kind.corners < 3;
        pbr.raster.cull = if kind.corners < 3 { Cull::Back } else { Cull::None };
        model.materials.push(Pbr { vertex_colors: kind.has_colors, ..pbr });
        model.rig.parts.push(Part { node, mesh: index, material: index });
    }
    let crease = Exact.sin_cos(source.crease_degrees.clamp(0.0, 180.0).to_radians()).1;
    let groups = groups.into_iter().zip(&model.materials);
    let meshes =
        parallel::map(groups, |((kind, batches), pbr)| mesh(&kind, batches, pbr, crease, origin));
    model.meshes = meshes.into_iter().collect::<Result<_, _>>()?;
    let transparencies = maps.finish(&mut model)?;
    material::follow_alpha(&mut model.materials, &transparencies, reader);
    Ok(model)
}

/// `crease` is the cosine of the sharpest edge that is smoothed where the file does not say. Positions
/// are taken from `origin`.
fn mesh(
    kind: &FaceKind,
    batches: Vec<Batch>,
    pbr: &Pbr,
    crease: f32,
    origin: DVec3,
) -> Result<Mesh, LoadError> {
    let (mut mesh, mut indices) = (Mesh::default(), Vec::new());
    for Batch { parsed, line, .. } in batches {
        let first = mesh.positions.len();
        mesh.positions.extend(vectors(&parsed.positions).map(|at| (at - origin).as_vec3()));
        if !mesh.positions[first..].iter().all(|position| position.is_finite()) {
            let message =
                format!("line {line}: a face from here on has a position that is not finite");
            return Err(LoadError::new("", message));
        }
        mesh.normals
            .extend(vectors(&parsed.normals).map(|normal| normal.as_vec3().normalize_or_zero()));
        // OBJ's v runs up the image.
        let uvs = parsed.texcoords.chunks_exact(2).map(|uv| DVec2::from_slice(uv).as_vec2());
        mesh.uvs
            .extend(uvs.map(|uv| if uv.is_finite() { uv.with_y(1.0 - uv.y) } else { Vec2::ZERO }));
        mesh.colors.extend(vectors(&parsed.vertex_color).map(|color| color.as_vec3().extend(1.0)));

        let own = parsed.indices.iter().map(|index| index + first as u32);
        if kind.corners < 3 || parsed.face_arities.is_empty() {
            indices.extend(own);
        } else {
            polygon::triangulate(
                &mesh.positions,
                &own.collect::<Vec<_>>(),
                &parsed.face_arities,
                &mut indices,
            );
        }
    }
    mesh.primitives = Primitives::new(kind.corners, indices);
    decode_colors(&mut mesh);

    match kind.smoothing {
        _ if kind.has_normals => _ = mesh.mend_normals(),
        _ if pbr.unlit => {}
        Smoothing::Off => mesh.add_facet_normals(),
        Smoothing::Unspecified => mesh.add_smooth_normals(crease),
        Smoothing::Group(_) => mesh.add_smooth_normals(f32::NEG_INFINITY),
    }
    if let Some(map) = pbr.normal_map.as_ref().filter(|_| !pbr.unlit) {
        mesh.add_tangents(&map.uvs(&mesh))?;
    }
    Ok(mesh)
}

fn vectors(numbers: &[f64]) -> impl Iterator<Item = DVec3> {
    numbers.chunks_exact(3).map(DVec3::from_slice)
}

/// Scanners write sRGB, from 0 to 1 or from 0 to 255.
fn decode_colors(mesh: &mut Mesh) {
    let white = if mesh.colors.iter().any(|color| color.max_element() > 1.5) { 255.0 } else { 1.0 };
    for color in &mut mesh.colors {
        let codes =
            if color.is_finite() { (color.truncate() / white).saturate() } else { Vec3::ONE };
        *color = codes.map(srgb_to_linear).extend(1.0);
    }
}
