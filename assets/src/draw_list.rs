//! A scene at one moment: all that is needed to draw a frame.

use std::collections::BTreeMap;
use std::ops::Range;

use texmath::glam::{Affine3A, Mat3A, Mat4, UVec2, Vec3, Vec4};
use texmath::raster::{Cull, State};

use crate::{Light, Mesh, View};

/// The draws of one frame, in order, and what they share.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
    /// What a [`Pbr`](crate::material::Pbr) material gets from below, in place of `ambient`.
    pub ground: Vec3,
    /// At most [`MAX_LIGHTS`](crate::MAX_LIGHTS).
    pub lights: Vec<Light>,
    /// The instances of all draws.
    pub instances: Vec<Instance>,
    /// For each `order` of the nodes: opaque draws, the sky, and blended ones from back to front.
    pub draws: Vec<Draw>,
    /// The meshes that are skinned or morphed, by index.
    pub posed: BTreeMap<usize, Mesh>,
}

/// Some instances of one mesh in one material.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Draw {
    /// An index into [`Scene::meshes`](crate::Scene::meshes).
    pub mesh: usize,
    /// An index into [`Scene::materials`](crate::Scene::materials).
    pub material: usize,
    /// An index into [`DrawList::views`].
    pub view: usize,
    /// The material's state, with the other side culled if the instances are mirrored.
    pub state: State,
    /// A range of [`DrawList::instances`].
    pub instances: Range<u32>,
}

/// Where one copy of a mesh is. Laid out for a vertex buffer.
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
    pub(crate) fn new(transform: Affine3A, side: Side) -> Self {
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
    pub(crate) fn cull(&self, unmirrored: Cull) -> Cull {
        match (unmirrored, self.normal_columns[0].w < 0.0) {
            (Cull::Back, true) => Cull::Front,
            (Cull::Front, true) => Cull::Back,
            (cull, _) => cull,
        }
    }
}

/// A two-sided [`Pbr`](crate::material::Pbr) is drawn once for each side, with the other one culled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Front,
    Back,
}
