//! Making the draw list of one moment: posing, placing and sorting.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use texmath::glam::UVec2;
use texmath::raster::State;

use super::{Attached, Scene};
use crate::camera::{Camera, View, Viewpoint};
use crate::draw_list::{Draw, DrawList, Instance, Side};
use crate::graph::Drawable;
use crate::material::Layer;
use crate::model::Pose;

impl Scene {
    /// The scene at `seconds`, for a frame of this `size` in pixels.
    pub fn at(&self, seconds: f64, size: UVec2) -> DrawList {
        self.through(&self.cameras, seconds, size)
    }

    /// As [`at`](Self::at), with a camera moved to `viewpoint` if there is one.
    pub fn seen_from(&self, viewpoint: Option<&Viewpoint>, seconds: f64, size: UVec2) -> DrawList {
        let Some((leader, to)) = viewpoint.and_then(|it| Some((self.cameras.get(it.view)?, it)))
        else {
            return self.at(seconds, size);
        };
        let moved: Vec<_> =
            self.cameras.iter().map(|camera| camera.following(leader, to)).collect();
        self.through(&moved, seconds, size)
    }

    fn through(&self, cameras: &[Camera], seconds: f64, size: UVec2) -> DrawList {
        let size = size.max(UVec2::ONE);
        let mut views: Vec<_> = cameras.iter().map(|camera| camera.view(size)).collect();
        let mut lights: Vec<_> = self.lights.values().map(|light| light.at(seconds)).collect();
        let poses: Vec<_> = self.models.iter().map(|model| model.rig.pose(seconds)).collect();
        let mut posed = BTreeMap::new();
        for (model, pose) in self.models.iter().zip(&poses) {
            let deformed = model.rig.deformed(pose, &self.meshes()[model.first_mesh..]);
            posed
                .extend(deformed.into_iter().map(|(index, mesh)| (model.first_mesh + index, mesh)));
            for (item, motion) in model.motions(pose) {
                match item {
                    Attached::Camera => views[0] = cameras[0].moved(motion).view(size),
                    Attached::Light(index) => lights[index] = lights[index].moved(motion),
                }
            }
        }
        let (instances, draws) = self.draws(seconds, &poses, &views);
        DrawList {
            seconds,
            size,
            views,
            background: self.background,
            clear_depth: self.clear_depth,
            ambient: self.ambient,
            ground: self.ground,
            lights,
            instances,
            draws,
            posed,
        }
    }

    fn draws(&self, seconds: f64, poses: &[Pose], views: &[View]) -> (Vec<Instance>, Vec<Draw>) {
        let (mut placed, mut sorted) = (Vec::new(), Vec::new());
        self.graph.visit(seconds, poses, |index, transform| {
            let Drawable { mesh, view, order, layer, state, side, .. } =
                self.graph.drawables[index];
            let instance = Instance::new(transform, side);
            let centre = self.centres.get(mesh).copied().unwrap_or_default();
            let distance = || transform.transform_point3(centre).distance(views[view].eye);
            // The bits of a positive float rise with it. At one distance, back faces come first.
            let nearness = if layer == Layer::Blended { !distance().to_bits() } else { 0 };
            let batch = (Reverse(instance.cull(state.cull)), index as u32);
            // A two-sided surface shows its back first if it blends, and otherwise last.
            let is_late = (side == Side::Back) != (layer == Layer::Blended);
            sorted.push(((order, layer, nearness, is_late), batch, placed.len() as u32));
            placed.push(instance);
        });
        sorted.sort_unstable();

        let mut end = 0;
        let is_instanced = |index: u32| {
            let material = &self.materials()[self.graph.drawables[index as usize].material];
            !material.module().is_some_and(|module| module.is_per_object())
        };
        let draws = sorted.chunk_by(|a, b| a.1 == b.1 && is_instanced(a.1.1)).map(|run| {
            let (Reverse(cull), index) = run[0].1;
            let Drawable { mesh, material, view, state, .. } = self.graph.drawables[index as usize];
            end += run.len() as u32;
            let instances = end - run.len() as u32..end;
            Draw { mesh, material, view, state: State { cull, ..state }, instances }
        });
        (sorted.iter().map(|&(.., index)| placed[index as usize]).collect(), draws.collect())
    }
}
