//! What the nodes draw. All is counted against the limits first, and each mesh is read once.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use super::accessor::Data;
use super::instancing::Instances;
use super::lookup::{get, inside};
use super::material::Materials;
use super::primitive::Primitive;
use super::vertices;
use crate::error::{LoadError, require};
use crate::limits::{GEOMETRY, MAX_NODES, MAX_PRIMITIVES};
use crate::model::deform::Deformer;
use crate::model::reader::Reader;
use crate::model::track::Property;
use crate::model::{MAX_VERTICES, Model, Part};
use crate::parallel;

/// A primitive, to be read into one of the model's meshes.
struct Job<'a> {
    primitive: Primitive<'a>,
    /// The index of its glTF mesh, and its index among the primitives of that mesh.
    place: [usize; 2],
    material: usize,
    node: usize,
    skin: Option<usize>,
}

/// Gives `model` the meshes, parts and deformers of the nodes that are `shown`.
pub fn build(
    data: &Data,
    shown: &[usize],
    materials: &mut Materials,
    reader: &mut Reader,
    model: &mut Model,
) -> Result<(), LoadError> {
    let jobs = plan(data, shown, materials, reader, model)?;
    let drawn: u64 =
        model.rig.parts.iter().map(|part| jobs[part.mesh].primitive.count() as u64).sum();
    let rule = format_args!("at most {MAX_PRIMITIVES} triangles, lines and points, not {drawn}");
    require(drawn as f64 <= MAX_PRIMITIVES, "meshes", rule)?;
    let vertices: u64 = jobs.iter().map(|job| job.primitive.max_vertices() as u64).sum();
    let rule = format_args!("at most {MAX_VERTICES} vertices, not {vertices}");
    require(vertices <= MAX_VERTICES, "meshes", rule)?;
    let unpacked =
        jobs.iter().map(|job| job.primitive.unpacked_size()).fold(0, u64::saturating_add);
    GEOMETRY.check(unpacked, data.stored).map_err(|cause| LoadError::new("meshes", cause))?;

    let (made, skins, keeps_uvs) = (&materials.made, &model.rig.skins, !materials.are_read());
    let read = |job: &Job| {
        let joints = job.skin.map(|skin| skins[skin].joints.len());
        vertices::read(&job.primitive, &made[job.material], keeps_uvs, joints)
            .map_err(within(job.place))
    };
    let results = parallel::map(&jobs, read);
    for (job, result) in jobs.iter().zip(results) {
        let (mesh, deformer) = result?;
        let placed =
            |it| Deformer { mesh: model.meshes.len(), node: job.node, skin: job.skin, ..it };
        model.rig.deformers.extend(deformer.map(placed));
        model.meshes.push(mesh);
    }
    Ok(())
}

fn within([mesh, primitive]: [usize; 2]) -> impl FnOnce(LoadError) -> LoadError {
    move |problem| inside("meshes", mesh)(inside("primitives", primitive)(problem))
}

/// Adds the parts to `model`, and returns a job for each mesh that they refer to.
fn plan<'a>(
    data: &'a Data,
    shown: &[usize],
    materials: &mut Materials,
    reader: &mut Reader,
    model: &mut Model,
) -> Result<Vec<Job<'a>>, LoadError> {
    let root = data.root;
    let (mut drawing, mut count) = (Vec::new(), 0.0);
    for &node in shown {
        let Some(mesh) = root.nodes[node].mesh.map(|mesh| mesh.value()) else { continue };
        let instances = Instances::of(data, &root.nodes[node]).map_err(inside("nodes", node))?;
        let copies = instances.as_ref().map_or(1, |instances| instances.count);
        count += copies as f64 * root.meshes[mesh].primitives.len().max(1) as f64;
        drawing.extend((copies > 0).then_some((node, mesh, instances)));
    }
    let rule = format_args!(
        "at most {MAX_NODES} with a copy for each primitive and instance, not {count}"
    );
    require(count <= MAX_NODES, "nodes", rule)?;

    let tracks = model.rig.clips.iter().flat_map(|clip| &clip.tracks);
    let morphing: HashSet<_> = tracks
        .filter(|track| track.property == Property::Weights)
        .map(|track| track.node)
        .collect();
    let (mut jobs, mut planned) = (Vec::<Job>::new(), HashMap::new());
    for (node, mesh, instances) in drawing {
        let json = &root.nodes[node];
        let skin = json.skin.map(|skin| get(&root.skins, skin, "skin").map(|_| skin.value()));
        let skin = skin.transpose().map_err(inside("nodes", node))?;
        // Nodes share a mesh unless they deform it differently.
        let key =
            (mesh, skin, (json.weights.is_some() || morphing.contains(&node)).then_some(node));
        if let Entry::Vacant(unplanned) = planned.entry(key) {
            let first = jobs.len();
            for index in 0..root.meshes[mesh].primitives.len() {
                let place = [mesh, index];
                let Some(primitive) = Primitive::open(data, place).map_err(within(place))? else {
                    continue;
                };
                let material = materials.number(primitive.request(), reader)?;
                primitive.warn(&materials.made[material], mesh, reader);
                let skin = skin.filter(|_| primitive.has_joints());
                jobs.push(Job { primitive, place, material, node, skin });
            }
            unplanned.insert(first..jobs.len());
        }
        let transforms = instances.map(|instances| instances.transforms(data));
        let transforms = transforms.transpose().map_err(inside("nodes", node))?;
        for mesh in planned[&key].clone() {
            let (rig, Job { skin, material, .. }) = (&mut model.rig, &jobs[mesh]);
            // Only its joints move a skinned mesh.
            let parent = skin.map_or(node, |skin| rig.skins[skin].node);
            let nodes = match &transforms {
                Some(all) => all.iter().map(|&each| rig.add_node(Some(parent), each)).collect(),
                None => vec![parent],
            };
            rig.parts.extend(nodes.into_iter().map(|node| Part {
                node,
                mesh,
                material: *material,
            }));
        }
    }
    Ok(jobs)
}
