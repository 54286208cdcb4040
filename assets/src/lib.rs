//! What is drawn: scene files, the meshes and textures that they describe, and the built-in scenes.
//!
//! A [`Scene`] is loaded once, and gives a [`DrawList`] for any time. Both renderers get the same
//! meshes, mip chains and matrices from here.
//!
//! ```
//! use texmath_assets::Scene;
//!
//! let scene = Scene::load("koch", &["nodes.koch.fractal.level=2".parse()?])?;
//! assert_eq!(scene.at(0.0, 16.0 / 9.0).instances.len(), 144);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builtin;
mod draw_list;
mod error;
mod file;
mod generate;
mod graph;
pub mod material;
mod mesh;
mod scene;
mod textures;

pub use builtin::{BUILT_IN, BuiltIn};
pub use draw_list::{Draw, DrawList, Instance, Light, MAX_LIGHTS};
pub use error::SceneError;
pub use file::Setting;
pub use file::model::Target;
pub use mesh::Mesh;
pub use scene::{BoundMap, Scene};
