//! The cameras that can be steered, and the settings that reproduce where they were steered to.

use assets::material::Layer;
use assets::{Camera, Draw, DrawList, Mesh, Scene, Setting, Viewpoint};
use texmath::glam::Vec3;

use super::parameter::{is_nameable, shortest};
use super::views::{SceneViews, is_perspective};

/// A camera, with every other view that differs from it only by its region. They move as one.
#[derive(Clone, Debug, PartialEq)]
pub struct CameraGroup {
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
    views: Vec<FileCamera>,
}

/// A camera of the file.
#[derive(Clone, Debug, PartialEq)]
struct FileCamera {
    key: String,
    camera: Camera,
    /// The keys that it takes from `[camera]`.
    inherited: Vec<&'static str>,
}

impl CameraGroup {
    /// The groups that draw something. A view that a mesh is made from is left out, since it cannot
    /// move without that mesh being built again.
    pub fn all(file: &SceneViews) -> Vec<Self> {
        let (scene, list, cameras) = (file.scene, &file.list, file.scene.cameras());
        let leader = |view: usize| cameras.iter().position(|each| each.moves_with(&cameras[view]));
        let is_free = |view| file.shaping_meshes().all(|fixed| leader(fixed) != Some(view));
        let draws = |view| list.draws.iter().filter(move |draw| leader(draw.view) == Some(view));
        if !(0..cameras.len()).filter_map(|view| file.name(view)).all(|name| is_nameable(name)) {
            return Vec::new();
        }
        let views: Vec<_> = (0..cameras.len()).map(|view| FileCamera::new(file, view)).collect();
        let mut leaders: Vec<_> =
            (0..cameras.len()).filter(|&view| is_free(view) && draws(view).count() > 0).collect();
        leaders.sort_by_key(|&view| {
            (!is_perspective(&cameras[view]), std::cmp::Reverse(draws(view).count()))
        });
        let group = |view: usize| {
            let (camera, (position, view_from_world)) = (&cameras[view], cameras[view].pose());
            let [low, high] = bounds(scene, list, draws(view));
            let is_far_off = position.distance(low.midpoint(high)) > low.distance(high) / 2.0;
            Self {
                name: views[view].key.clone(),
                view,
                position,
                target: camera.target,
                up: view_from_world.row(1).truncate(),
                half_height: half_height(camera),
                is_outside: is_far_off || !is_perspective(camera),
                views: views.clone(),
            }
        };
        leaders.into_iter().map(group).collect()
    }

    /// What makes a scene that is loaded afresh show `viewpoint`, after the settings that this one had.
    pub fn settings(&self, viewpoint: &Viewpoint) -> Vec<Setting> {
        let leader = &self.views[self.view].camera;
        let wanted = |view: &FileCamera| pose_values(&view.camera.following(leader, viewpoint));
        let mut settings = Vec::new();
        for view in &self.views {
            let values = wanted(view).into_iter().zip(pose_values(&view.camera));
            for (((key, value), (_, own)), (_, shared)) in values.zip(wanted(&self.views[0])) {
                if value != if view.inherited.contains(&key) { shared } else { own } {
                    let key = format!("{}.{key}", view.key);
                    settings.push(match value[..] {
                        [number] => Setting::new(&key, number),
                        _ => Setting::new(&key, value),
                    });
                }
            }
        }
        settings
    }
}

impl FileCamera {
    fn new(file: &SceneViews, view: usize) -> Self {
        let camera = file.scene.cameras()[view].clone();
        let keys = pose_values(&camera).into_iter().map(|(key, _)| key);
        Self {
            key: file.name(view).map_or("camera".into(), |name| format!("views.{name}")),
            inherited: keys.filter(|key| view > 0 && file.written(view, key).is_none()).collect(),
            camera,
        }
    }
}

fn half_height(camera: &Camera) -> f32 {
    let slope = (camera.fov_degrees.to_radians() / 2.0).tan();
    match is_perspective(camera) {
        true => camera.position.distance(camera.target) * slope,
        false => camera.extent.y / 2.0,
    }
}

/// Every key that [`Camera::following`] changes, with its numbers.
fn pose_values(camera: &Camera) -> [(&'static str, Vec<f64>); 8] {
    let values: [(_, &[f32]); 8] = [
        ("position", camera.position.as_ref()),
        ("target", camera.target.as_ref()),
        ("up", camera.up.as_ref()),
        ("yaw_degrees", &[camera.yaw_degrees]),
        ("pitch_degrees", &[camera.pitch_degrees]),
        ("extent", camera.extent.as_ref()),
        ("near", &[camera.near]),
        ("far", &[camera.far]),
    ];
    values.map(|(key, numbers)| (key, numbers.iter().copied().map(shortest).collect()))
}

/// The least and the greatest corner of a box about `draws`, without the sky.
fn bounds<'a>(scene: &Scene, list: &DrawList, draws: impl Iterator<Item = &'a Draw>) -> [Vec3; 2] {
    let solid = draws.filter(|draw| scene.materials()[draw.material].layer() != Layer::Sky);
    let corners = solid.flat_map(|draw| {
        let corners = box_corners(scene.mesh(list, draw.mesh));
        draw.instances.clone().flat_map(move |instance| {
            let world_from_object = list.instances[instance as usize].world_from_object;
            corners.map(|corner| world_from_object.transform_point3(corner))
        })
    });
    corners
        .fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)])
}

/// The corners of a mesh's bounding box. Bits 0, 1 and 2 of a corner's index choose the greater x, y and z.
pub fn box_corners(mesh: &Mesh) -> [Vec3; 8] {
    let ends = mesh.bounds();
    std::array::from_fn(|bits| {
        Vec3::new(ends[bits & 1].x, ends[bits >> 1 & 1].y, ends[bits >> 2].z)
    })
}
