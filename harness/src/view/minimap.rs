//! Placing a camera with a click.

use assets::{Document, View};
use texmath::glam::{DVec2, UVec2, Vec3, Vec3Swizzles};

use super::parameter::{Parameter, ParameterValue};
use super::views::{SceneViews, is_perspective};

/// An orthographic view that draws the `frustum` of another, whose `position` and `target` are
/// both `[settings]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Minimap {
    view: usize,
    /// The key of each in `[settings]`, and its height.
    position: (String, f32),
    target: (String, f32),
}

impl Minimap {
    pub fn find(views: &SceneViews) -> Option<Self> {
        let cameras = views.scene.cameras();
        let mut draws = views.list.draws.iter().filter(|draw| !is_perspective(&cameras[draw.view]));
        draws.find_map(|draw| {
            let shown = views.outlined_by(views.scene.mesh_name(draw.mesh)?)?;
            let point = |key, value: Vec3| {
                let name = Document::reference(views.written(shown, key)?)?;
                Some((format!("settings.{name}"), value.y))
            };
            Some(Self {
                view: draw.view,
                position: point("position", cameras[shown].position)?,
                target: point("target", cameras[shown].target)?,
            })
        })
    }

    /// What moves the camera to `pixel` of a frame of `size` with these `views`, if the minimap is there.
    pub fn place_position(&self, pixel: UVec2, size: UVec2, views: &[View]) -> Option<Parameter> {
        place(&self.position, pixel, size, &views[self.view])
    }

    /// Likewise for the point that the camera looks at.
    pub fn place_target(&self, pixel: UVec2, size: UVec2, views: &[View]) -> Option<Parameter> {
        place(&self.target, pixel, size, &views[self.view])
    }
}

/// The point keeps its height, and is rounded to thousandths.
fn place(
    (key, height): &(String, f32),
    pixel: UVec2,
    size: UVec2,
    view: &View,
) -> Option<Parameter> {
    let [start, end] = view.scissor(size);
    let device = ((pixel.as_dvec2() + 0.5) / size.as_dvec2() * 2.0 - 1.0) * DVec2::new(1.0, -1.0);
    let world_from_clip = view.clip_from_world.as_dmat4().inverse();
    let [near, far] = [0.0, 1.0].map(|depth| world_from_clip.project_point3(device.extend(depth)));
    let on_level = near.lerp(far, (f64::from(*height) - near.y) / (far.y - near.y));
    let ground = ((on_level.xz() * 1000.0).round() / 1000.0).as_vec2();
    (pixel.cmpge(start).all() && pixel.cmplt(end).all() && ground.is_finite()).then(|| Parameter {
        key: key.clone(),
        value: ParameterValue::Vector(vec![ground.x, *height, ground.y]),
    })
}
