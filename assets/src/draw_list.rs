//! A scene at one moment: all that a renderer needs for a frame.

use std::ops::Range;

use texmath::glam::{Affine3A, Mat3, Mat3A, Mat4, Vec3, Vec4, camera, vec3};

use crate::Scene;
use crate::error::{Problem, require};
use crate::file::model;
use crate::graph::Drawable;
use crate::material::{Faces, Layer};

/// The most lights that a scene can have.
pub const MAX_LIGHTS: usize = 8;

/// The draws of one frame, in order, and what they share.
#[derive(Clone, Debug)]
pub struct DrawList {
    /// The camera's view and projection.
    pub clip_from_world: Mat4,
    /// Takes (x, y, 1) in normalised device coordinates to the direction that is seen there.
    pub ray_from_device: Mat3,
    /// The camera's position.
    pub eye: Vec3,
    /// The colour where nothing is drawn.
    pub background: Vec3,
    /// The light that comes from everywhere.
    pub ambient: Vec3,
    /// At most [`MAX_LIGHTS`].
    pub lights: Vec<Light>,
    /// The instances of all draws.
    pub instances: Vec<Instance>,
    /// Opaque draws, then the sky, then blended ones from back to front.
    pub draws: Vec<Draw>,
}

/// Some instances of one mesh in one material.
#[derive(Clone, Debug)]
pub struct Draw {
    /// An index into [`Scene::meshes`].
    pub mesh: usize,
    /// An index into [`Scene::materials`].
    pub material: usize,
    /// Which sides are drawn.
    pub faces: Faces,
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
    pub normal_columns: [Vec4; 3],
}

impl Instance {
    fn new(transform: Affine3A) -> Self {
        // The cofactors are the inverse transpose, times the determinant.
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
        let columns = [y.cross(z), z.cross(x), x.cross(y)];
        let handedness = x.dot(columns[0]).signum();
        let scale =
            handedness / columns[0].abs().max(columns[1].abs()).max(columns[2].abs()).max_element();
        Self {
            world_from_object: transform.into(),
            normal_columns: columns.map(|c| (c * scale).extend(handedness)),
        }
    }

    fn is_mirrored(&self) -> bool {
        self.normal_columns[0].w < 0.0
    }
}

/// A light. Laid out as a GPU reads it.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Light {
    /// Where it is, with w = 1; or the unit direction toward it, with w = 0.
    pub position: Vec4,
    /// Its colour times its intensity.
    pub color: Vec3,
    /// The distance at which a point light is half as bright.
    pub radius: f32,
}

impl Light {
    /// Whether it has a position, and not only a direction.
    pub fn is_point(&self) -> bool {
        self.position.w != 0.0
    }

    pub(crate) fn new(light: model::Light) -> Result<Self, Problem> {
        Ok(match light {
            model::Light::Directional { to_light, color, intensity } => {
                require(to_light.try_normalize().is_some(), "to_light", "a direction, not zero")?;
                Self {
                    position: to_light.normalize().extend(0.0),
                    color: color * intensity,
                    radius: 0.0,
                }
            }
            model::Light::Point { position, radius, color, intensity } => {
                require(radius > 0.0, "radius", "above 0")?;
                Self { position: position.extend(1.0), color: color * intensity, radius }
            }
        })
    }
}

impl Scene {
    /// The scene at `seconds`, for a frame whose width over its height is `aspect`.
    pub fn at(&self, seconds: f64, aspect: f32) -> DrawList {
        let model::Camera { position: eye, target, up, fov_degrees, near, far } = self.camera;
        let view = camera::rh::view::look_at_mat4(eye, target, up);
        let projection =
            camera::rh::proj::directx::perspective(fov_degrees.to_radians(), aspect, near, far);
        let half_extent = vec3(projection.x_axis.x.recip(), projection.y_axis.y.recip(), -1.0);

        let mut placed = Vec::new();
        self.graph.visit(seconds, &mut |drawable, transform| {
            placed.push((drawable, Instance::new(transform)))
        });
        let (instances, draws) = self.sort_into_draws(&placed, eye);
        DrawList {
            clip_from_world: projection * view,
            ray_from_device: Mat3::from_mat4(view).transpose() * Mat3::from_diagonal(half_extent),
            eye,
            background: self.background,
            ambient: self.ambient,
            lights: self.lights.values().copied().collect(),
            instances,
            draws,
        }
    }

    fn sort_into_draws(
        &self,
        placed: &[(Drawable, Instance)],
        eye: Vec3,
    ) -> (Vec<Instance>, Vec<Draw>) {
        let key = |(index, (drawable, instance)): (usize, &(Drawable, Instance))| {
            let material = &self.materials()[drawable.material];
            let distance = instance.world_from_object.w_axis.truncate().distance(eye);
            // The bits of a positive float rise with it. At one distance, back faces come first.
            let nearness = if material.layer() == Layer::Blended { !distance.to_bits() } else { 0 };
            (
                (material.layer(), nearness),
                (material.faces(instance.is_mirrored()), *drawable),
                index,
            )
        };
        let mut order: Vec<_> = placed.iter().enumerate().map(key).collect();
        order.sort_unstable();

        let mut end = 0;
        let draws = order.chunk_by(|a, b| a.1 == b.1).map(|run| {
            let (faces, Drawable { mesh, material }) = run[0].1;
            end += run.len() as u32;
            Draw { mesh, material, faces, instances: end - run.len() as u32..end }
        });
        (order.iter().map(|&(.., index)| placed[index].1).collect(), draws.collect())
    }
}
