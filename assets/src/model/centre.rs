//! Bringing a model that is far from the origin to where f32 can draw it.

use std::collections::HashSet;

use texmath::glam::{DAffine3, DVec3, Vec3};

use super::Model;
use crate::Mesh;

/// At this many of its radii from the origin, a step of f32 is 1/256 of a pixel of a model that is
/// 1,024 pixels wide. That is the step to which vertices are snapped.
const FAR: f64 = 64.0;

/// The centre of the bounds of `points`, if that is far from the origin for their size.
pub fn far_centre(points: impl IntoIterator<Item = DVec3>) -> Option<DVec3> {
    let widen = |[low, high]: [DVec3; 2], point| [low.min(point), high.max(point)];
    let [low, high] = points.into_iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], widen);
    let centre = low.midpoint(high);
    (centre.length() > FAR * low.distance(high) / 2.0).then_some(centre)
}

impl Model {
    /// If it is far from the origin at time 0, moves its centre there.
    pub(super) fn centre(&mut self) {
        let Self { rig, meshes, .. } = self;
        let pose = rig.pose(0.0);
        let bounds = rig.measure(&pose, meshes, Mesh::bounds);
        let shown = rig.parts.iter().filter(|part| !pose.hides(part.node));
        let corners = shown.flat_map(|part| {
            let (transform, [low, high]) = (pose.transform(part.node), bounds[part.mesh]);
            (0..8).map(move |bits| {
                let is_high = [1, 2, 4].map(|bit| bits & bit != 0);
                transform.transform_point3(Vec3::select(is_high.into(), high, low).into())
            })
        });
        if let Some(centre) = far_centre(corners) {
            rig.origin = centre;
            self.centre_meshes();
        }
    }

    /// Where the vertices themselves are far out, a vertex stage would lose their low bits in bringing
    /// them back. So a node takes over that distance.
    fn centre_meshes(&mut self) {
        let Self { rig, meshes, .. } = self;
        let skinned = rig.deformers.iter().filter(|deformer| deformer.skin.is_some());
        let skinned: HashSet<_> = skinned.map(|deformer| deformer.mesh).collect();
        let shift = |(index, mesh): (usize, &mut Mesh)| {
            let centre = far_centre(mesh.bounds().map(DVec3::from));
            let centre = centre.filter(|_| !skinned.contains(&index))?.as_vec3();
            mesh.positions.iter_mut().for_each(|position| *position -= centre);
            Some(DAffine3::from_translation(centre.into()))
        };
        let shifts: Vec<_> = meshes.iter_mut().enumerate().map(shift).collect();
        for index in 0..rig.parts.len() {
            let part = rig.parts[index];
            if let Some(shift) = shifts[part.mesh] {
                rig.parts[index].node = rig.add_node(Some(part.node), shift);
            }
        }
    }
}
