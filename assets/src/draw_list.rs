//! A scene at one moment: all that a renderer needs for a frame.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use texmath::glam::{Affine3A, Mat3A, Mat4, UVec2, Vec3, Vec4};
use texmath::raster::{Cull, State};

use crate::camera::Camera;
use crate::graph::{Drawable, Side};
use crate::material::Layer;
use crate::model::{Pose, Rider};
use crate::{Light, Mesh, Scene, View};

/// The draws of one frame, in order, and what they share.
#[derive(Clone, Debug)]
pub struct DrawList {
    /// The scene's time.
    pub seconds: f64,
    /// The frame's width and height in pixels.
    pub size: UVec2,
    /// The camera's, and then the file's other views.
    pub views: Vec<View>,
    /// The colour where nothing is drawn.
    pub background: Vec3,
    /// The depth where nothing is drawn.
    pub clear_depth: f32,
    /// The light that comes from everywhere.
    pub ambient: Vec3,
    /// What a [`Pbr`](crate::material::Pbr) material gets from below, in place of that.
    pub ground: Vec3,
    /// At most [`MAX_LIGHTS`](crate::MAX_LIGHTS).
    pub lights: Vec<Light>,
    /// The instances of all draws.
    pub instances: Vec<Instance>,
    /// For each `order` of the nodes: opaque draws, the sky, and blended ones from back to front.
    pub draws: Vec<Draw>,
    /// The meshes that are skinned or morphed, by index. Only positions, normals and tangents move.
    pub posed: BTreeMap<usize, Mesh>,
}

/// Some instances of one mesh in one material.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Draw {
    /// An index into [`Scene::meshes`].
    pub mesh: usize,
    /// An index into [`Scene::materials`].
    pub material: usize,
    /// An index into [`DrawList::views`].
    pub view: usize,
    /// The material's state, with the other side culled if the instances are mirrored.
    pub state: State,
    /// A range of [`DrawList::instances`].
    pub instances: Range<u32>,
}

/// Where one copy of a mesh is. Laid out as a GPU reads it.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Instance {
    /// For positions and tangents.
    pub world_from_object: Mat4,
    /// The columns of the inverse transpose, for normals. The first one's w is −1 if it mirrors, else 1.
    /// The second one's is −1 if this is the back of a two-sided [`Pbr`](crate::material::Pbr), else 1.
    pub normal_columns: [Vec4; 3],
}

impl Instance {
    fn new(transform: Affine3A, side: Side) -> Self {
        // The cofactors are the inverse transpose, times the determinant.
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
        let columns = [y.cross(z), z.cross(x), x.cross(y)];
        let handedness = x.dot(columns[0]).signum();
        let largest = columns[0].abs().max(columns[1].abs()).max(columns[2].abs()).max_element();
        let scale = handedness / largest.max(f32::MIN_POSITIVE);
        let side = if side == Side::Back { -1.0 } else { 1.0 };
        Self {
            world_from_object: transform.into(),
            normal_columns: [(0, handedness), (1, side), (2, 0.0)]
                .map(|(index, w)| (columns[index] * scale).extend(w)),
        }
    }

    /// Which side to cull, so that a mirror does not turn a mesh inside out.
    fn cull(&self, unmirrored: Cull) -> Cull {
        match (unmirrored, self.normal_columns[0].w < 0.0) {
            (Cull::Back, true) => Cull::Front,
            (Cull::Front, true) => Cull::Back,
            (cull, _) => cull,
        }
    }
}

impl Scene {
    /// The scene at `seconds`, for a frame of this `size` in pixels.
    pub fn at(&self, seconds: f64, size: UVec2) -> DrawList {
        self.through(&self.cameras, seconds, size)
    }

    pub(crate) fn through(&self, cameras: &[Camera], seconds: f64, size: UVec2) -> DrawList {
        let size = size.max(UVec2::ONE);
        let mut views: Vec<_> = cameras.iter().map(|camera| camera.view(size)).collect();
        let mut lights: Vec<_> = self.lights.values().map(|light| light.at(seconds)).collect();
        let poses: Vec<_> = self.models.iter().map(|model| model.rig.pose(seconds)).collect();
        let mut posed = BTreeMap::new();
        for (model, pose) in self.models.iter().zip(&poses) {
            let deformed = model.rig.deformed(pose, &self.meshes()[model.first_mesh..]);
            posed
                .extend(deformed.into_iter().map(|(index, mesh)| (model.first_mesh + index, mesh)));
            for (rider, motion) in model.motions(pose) {
                match rider {
                    Rider::Camera => views[0] = cameras[0].moved(motion).view(size),
                    Rider::Light(index) => lights[index] = lights[index].moved(motion),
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
