//! Moving all that a draw list shows on the screen.

use assets::DrawList;
use texmath::glam::{Mat3, Mat4, Vec2};

/// Moves all that is drawn by some `pixels`, to the right and down.
pub fn shift(list: &mut DrawList, pixels: Vec2) {
    let step = pixels / list.size.as_vec2() * Vec2::new(2.0, -2.0);
    after_projection(list, Mat4::from_translation(step.extend(0.0)));
}

/// Applies an affine map of device coordinates to every view.
pub fn after_projection(list: &mut DrawList, map: Mat4) {
    let on_screen = Mat3::from_mat4_minor(map, 2, 2);
    for view in &mut list.views {
        view.clip_from_world = map * view.clip_from_world;
        view.ray_from_device *= on_screen.inverse();
    }
}
