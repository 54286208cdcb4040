//! Both renderers get what is prepared here, so no comparison of the two can see a mistake in it.

mod bad_input;
mod draw_list;
mod meshes;
mod textures;

use std::path::Path;

use texmath_assets::{Scene, SceneError, Setting};

/// The least that can be drawn, on lines 1 to 4.
const PLAIN: &str = r#"version = 1
meshes.shape = { type = "cube" }
materials.paint = { type = "surface" }
nodes.thing = { mesh = "shape", material = "paint" }
"#;

fn settings(texts: &[&str]) -> Vec<Setting> {
    texts.iter().map(|text| text.parse().unwrap()).collect()
}

/// [`PLAIN`], with `more` from line 5 on.
fn try_plain(more: &str, changes: &[&str]) -> Result<Scene, SceneError> {
    Scene::from_toml("test", &format!("{PLAIN}{more}"), Path::new(""), &settings(changes))
}

fn plain(changes: &[&str]) -> Scene {
    try_plain("", changes).unwrap()
}

fn built_in(name: &str, changes: &[&str]) -> Scene {
    Scene::load(name, &settings(changes)).unwrap()
}
