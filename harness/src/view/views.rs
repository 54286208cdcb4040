//! What a scene file says about its views. They are numbered as in a draw list, where 0 is `[camera]`.

use assets::{Camera, Document, DrawList, Projection, Scene};
use serde_json::Value;
use texmath::glam::UVec2;

pub struct SceneViews<'a> {
    pub scene: &'a Scene,
    /// What the scene draws at time 0.
    pub list: DrawList,
    written: &'a Value,
    resolved: Value,
}

impl<'a> SceneViews<'a> {
    pub fn new(scene: &'a Scene, document: &'a Document) -> Self {
        let (written, resolved) = (document.written(), document.resolved());
        Self { scene, list: scene.at(0.0, UVec2::ONE), written, resolved }
    }

    /// The name of a view in `[views]`. The camera has none.
    pub fn name(&self, view: usize) -> Option<&String> {
        self.names().nth(view.checked_sub(1)?)
    }

    /// What the file has at `key` of a view, if it has that key.
    pub fn written(&self, view: usize, key: &str) -> Option<&Value> {
        self.name(view)
            .map_or(&self.written["camera"], |name| &self.written["views"][name])
            .get(key)
    }

    /// If the mesh of this name is a `frustum`, the view that it outlines.
    pub fn outlined_by(&self, mesh: &str) -> Option<usize> {
        let mesh = &self.resolved["meshes"][mesh];
        (mesh["type"] == "frustum").then(|| self.view_of(mesh))
    }

    /// The views that the shape of some mesh depends on.
    pub fn shaping_meshes(&self) -> impl Iterator<Item = usize> {
        let meshes = self.resolved["meshes"].as_object().into_iter().flat_map(|all| all.values());
        let shaped =
            meshes.filter(|mesh| mesh["type"] == "frustum" || mesh["after_projection"] == true);
        shaped.map(|mesh| self.view_of(mesh))
    }

    fn view_of(&self, mesh: &Value) -> usize {
        self.names().position(|name| mesh["view"] == *name).map_or(0, |index| index + 1)
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.resolved["views"].as_object().into_iter().flat_map(|all| all.keys())
    }
}

pub fn is_perspective(camera: &Camera) -> bool {
    camera.projection == Projection::Perspective
}
