//! Placing a camera with a click.

use texmath::glam::{DVec2, UVec2, Vec3, Vec3Swizzles};

use super::{Document, Kind, Knob};
use crate::mesh::MeshSource;
use crate::{Scene, View, file};

/// An orthographic view that draws the `frustum` of another, whose `position` and `target` are
/// both `[settings]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    view: usize,
    /// The key and the height of each.
    position: (String, f32),
    target: (String, f32),
}

impl Plan {
    pub(super) fn find(scene: &Scene, document: &Document) -> Option<Self> {
        let model_meshes = scene.meshes().len() - scene.graph.meshes.len();
        scene.graph.drawables.iter().find_map(|drawable| {
            let made = scene.graph.meshes[drawable.mesh.checked_sub(model_meshes)?]?;
            let mesh = document.file.meshes.values().nth(made.0)?;
            let MeshSource::Frustum(frustum) = mesh else { return None };
            let shown = document.view_index(frustum.view.as_ref());
            let point = |key, value: Vec3| {
                let name = file::reference(document.camera_value(shown, key)?)?;
                Some((format!("settings.{name}"), value.y))
            };
            let plan = Self {
                view: drawable.view,
                position: point("position", scene.cameras[shown].position)?,
                target: point("target", scene.cameras[shown].target)?,
            };
            (!scene.cameras[plan.view].is_perspective()).then_some(plan)
        })
    }

    /// What moves the camera to `pixel` of a frame of `size` with these `views`, if the plan is there.
    pub fn place_position(&self, pixel: UVec2, size: UVec2, views: &[View]) -> Option<Knob> {
        place(&self.position, pixel, size, &views[self.view])
    }

    /// Likewise for the point that the camera looks at.
    pub fn place_target(&self, pixel: UVec2, size: UVec2, views: &[View]) -> Option<Knob> {
        place(&self.target, pixel, size, &views[self.view])
    }
}

/// The point keeps its height, and is rounded to thousandths.
fn place((key, height): &(String, f32), pixel: UVec2, size: UVec2, view: &View) -> Option<Knob> {
    let [start, end] = view.scissor(size);
    let device = ((pixel.as_dvec2() + 0.5) / size.as_dvec2() * 2.0 - 1.0) * DVec2::new(1.0, -1.0);
    let world_from_clip = view.clip_from_world.as_dmat4().inverse();
    let [near, far] = [0.0, 1.0].map(|depth| world_from_clip.project_point3(device.extend(depth)));
    let on_level = near.lerp(far, (f64::from(*height) - near.y) / (far.y - near.y));
    let ground = ((on_level.xz() * 1000.0).round() / 1000.0).as_vec2();
    (pixel.cmpge(start).all() && pixel.cmplt(end).all() && ground.is_finite())
        .then(|| Knob { key: key.clone(), kind: Kind::Vector(vec![ground.x, *height, ground.y]) })
}
