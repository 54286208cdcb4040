//! The ways to move about in a scene.

use assets::{Document, Scene};

use super::camera_group::CameraGroup;
use super::minimap::Minimap;
use super::views::SceneViews;

#[derive(Clone, Debug)]
pub struct Navigation {
    /// The cameras that can be steered, the likeliest first.
    pub groups: Vec<CameraGroup>,
    /// The view, if any, in which a click places another view's camera.
    pub minimap: Option<Minimap>,
}

impl Navigation {
    pub fn new(scene: &Scene, document: &Document) -> Self {
        let views = SceneViews::new(scene, document);
        Self { groups: CameraGroup::all(&views), minimap: Minimap::find(&views) }
    }
}

#[cfg(test)]
mod tests;
