//! Moving a scene's cameras without loading it again.

use texmath::glam::{UVec2, Vec3};
use toml::Value;

use super::{Document, is_nameable, numbers, shortest};
use crate::camera::{Camera, Projection};
use crate::material::Layer;
use crate::mesh::{self, MeshSource};
use crate::{Draw, DrawList, Mesh, Scene, Setting};

/// Where a [`Rig`] has been moved to. Its picture's top is toward +y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The rig's [`view`](Rig::view).
    pub view: usize,
    /// Where the eye is.
    pub position: Vec3,
    /// What it looks at, which is not straight above or below it.
    pub target: Vec3,
    /// How far it has zoomed out. It scales an orthographic extent, and brings the near plane in
    /// or moves the far plane out, so that zooming does not clip the target away.
    pub scale: f32,
}

/// A camera, with every other view that differs from it only by its region. They move as one.
#[derive(Clone, Debug, PartialEq)]
pub struct Rig {
    /// The key of its first camera, such as `camera` or `views.floor`.
    pub name: String,
    /// That camera's index in a [`DrawList`].
    pub view: usize,
    /// Where the scene puts its eye.
    pub position: Vec3,
    /// What it looks at.
    pub target: Vec3,
    /// The direction of its picture's top.
    pub up: Vec3,
    /// Half the height of what it sees, at its target.
    pub half_height: f32,
    /// Whether it looks at something from outside, as at a model, and does not stand in a place.
    pub is_outside: bool,
    views: Vec<Written>,
}

/// A camera of the file.
#[derive(Clone, Debug, PartialEq)]
struct Written {
    key: Vec<String>,
    camera: Camera,
    /// The keys that it takes from `[camera]`.
    inherited: Vec<&'static str>,
}

impl Rig {
    /// Those that draw something. A view that a mesh is made from has none, as it cannot move alone.
    pub(super) fn all(scene: &Scene, document: &Document) -> Vec<Self> {
        let (cameras, list) = (&scene.cameras, scene.at(0.0, UVec2::ONE));
        let leader = |view: usize| cameras.iter().position(|each| each.is_with(&cameras[view]));
        let fixed: Vec<_> = document.file.meshes.values().filter_map(MeshSource::view).collect();
        let is_free =
            |view| fixed.iter().all(|&name| leader(document.view_index(name)) != Some(view));
        let draws = |view| list.draws.iter().filter(move |draw| leader(draw.view) == Some(view));

        let views: Vec<_> =
            (0..cameras.len()).map(|view| Written::new(scene, document, view)).collect();
        if !views.iter().flat_map(|view| &view.key).all(|part| is_nameable(part)) {
            return Vec::new();
        }
        let mut leaders: Vec<_> =
            (0..cameras.len()).filter(|&view| is_free(view) && draws(view).count() > 0).collect();
        leaders.sort_by_key(|&view| {
            (!cameras[view].is_perspective(), std::cmp::Reverse(draws(view).count()))
        });
        let rig = |view: usize| {
            let (camera, (position, view_from_world)) = (&cameras[view], cameras[view].pose());
            let [low, high] = bounds(scene, &list, draws(view));
            let is_far_off = position.distance(low.midpoint(high)) > low.distance(high) / 2.0;
            Self {
                name: views[view].key.join("."),
                view,
                position,
                target: camera.target,
                up: view_from_world.row(1).truncate(),
                half_height: camera.half_height(),
                is_outside: is_far_off || !camera.is_perspective(),
                views: views.clone(),
            }
        };
        leaders.into_iter().map(rig).collect()
    }

    /// What makes a scene that is loaded afresh show `viewpoint`, after the settings that this one had.
    pub fn settings(&self, viewpoint: &Viewpoint) -> Vec<Setting> {
        let leader = &self.views[self.view].camera;
        let wanted = |view: &Written| view.camera.following(leader, viewpoint).pose_values();
        let mut settings = Vec::new();
        for view in &self.views {
            let values = wanted(view).into_iter().zip(view.camera.pose_values());
            for (((key, value), (_, own)), (_, shared)) in values.zip(wanted(&self.views[0])) {
                if value != if view.inherited.contains(&key) { shared } else { own } {
                    let outer = view.key.iter().map(String::as_str);
                    settings.push(Setting::new(outer.chain([key]), value));
                }
            }
        }
        settings
    }
}

impl Written {
    fn new(scene: &Scene, document: &Document, view: usize) -> Self {
        let (camera, name) = (scene.cameras[view].clone(), document.view_name(view));
        let keys = camera.pose_values().into_iter().map(|(key, _)| key);
        Self {
            key: name.map_or(vec!["camera".into()], |name| vec!["views".into(), name.clone()]),
            inherited: keys
                .filter(|key| view > 0 && document.camera_value(view, key).is_none())
                .collect(),
            camera,
        }
    }
}

impl Scene {
    /// As [`at`](Self::at), with a rig moved to `viewpoint` if there is one.
    pub fn seen_from(&self, viewpoint: Option<&Viewpoint>, seconds: f64, size: UVec2) -> DrawList {
        let Some((leader, to)) = viewpoint.and_then(|it| Some((self.cameras.get(it.view)?, it)))
        else {
            return self.at(seconds, size);
        };
        let moved: Vec<_> =
            self.cameras.iter().map(|camera| camera.following(leader, to)).collect();
        self.through(&moved, seconds, size)
    }
}

impl Camera {
    pub(super) fn is_perspective(&self) -> bool {
        self.projection == Projection::Perspective
    }

    fn half_height(&self) -> f32 {
        let slope = (self.fov_degrees.to_radians() / 2.0).tan();
        if self.is_perspective() {
            self.position.distance(self.target) * slope
        } else {
            self.extent.y / 2.0
        }
    }

    fn is_with(&self, other: &Self) -> bool {
        *other == Self { region: other.region, ..*self }
    }

    /// This camera, once the rig of `leader` is at `viewpoint`.
    fn following(&self, leader: &Self, viewpoint: &Viewpoint) -> Self {
        let Viewpoint { position, target, scale, .. } = *viewpoint;
        if !self.is_with(leader) {
            return self.clone();
        }
        Self {
            position,
            target,
            up: Vec3::Y,
            yaw_degrees: 0.0,
            pitch_degrees: 0.0,
            extent: if self.is_perspective() { self.extent } else { self.extent * scale },
            near: self.near * scale.min(1.0),
            far: self.far * scale.max(1.0),
            ..*self
        }
    }

    /// Every key that [`following`](Self::following) changes.
    fn pose_values(&self) -> [(&'static str, Value); 8] {
        [
            ("position", numbers(self.position.as_ref())),
            ("target", numbers(self.target.as_ref())),
            ("up", numbers(self.up.as_ref())),
            ("yaw_degrees", shortest(self.yaw_degrees).into()),
            ("pitch_degrees", shortest(self.pitch_degrees).into()),
            ("extent", numbers(self.extent.as_ref())),
            ("near", shortest(self.near).into()),
            ("far", shortest(self.far).into()),
        ]
    }
}

/// The least and the greatest corner of a box about `draws`, without the sky.
fn bounds<'a>(scene: &Scene, list: &DrawList, draws: impl Iterator<Item = &'a Draw>) -> [Vec3; 2] {
    let solid = draws.filter(|draw| scene.materials()[draw.material].layer() != Layer::Sky);
    let ends = solid.flat_map(|draw| {
        let corners = scene.mesh(list, draw.mesh).box_corners();
        draw.instances.clone().flat_map(move |instance| {
            let world_from_object = list.instances[instance as usize].world_from_object;
            mesh::bounds(&corners.map(|corner| world_from_object.transform_point3(corner)))
        })
    });
    mesh::bounds(&ends.collect::<Vec<_>>())
}

impl Mesh {
    /// The corners of its bounding box. Bits 0, 1 and 2 of a corner's index choose the greater x, y and z.
    pub fn box_corners(&self) -> [Vec3; 8] {
        let ends = mesh::bounds(&self.positions);
        std::array::from_fn(|bits| {
            Vec3::new(ends[bits & 1].x, ends[bits >> 1 & 1].y, ends[bits >> 2].z)
        })
    }
}
