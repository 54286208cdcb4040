//! What is drawn: scene files, the meshes and textures that they describe, glTF and OBJ models, and the built-in scenes.
//!
//! A [`Scene`] is loaded once, and gives a [`DrawList`] for any time, with its meshes, mip chains
//! and matrices ready to draw.
//!
//! ```
//! use texmath_assets::Scene;
//!
//! let scene = Scene::load("koch", &["settings.level=2".parse()?])?;
//! assert_eq!(scene.at(0.0, [320, 180].into()).instances.len(), 144);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[macro_use]
mod table;

mod builtin;
mod cache;
mod camera;
mod deserialize;
mod draw_list;
mod error;
mod export;
mod file;
mod folder;
mod font;
mod generate;
mod graph;
mod light;
mod limits;
mod load;
pub mod material;
mod mesh;
mod model;
mod parallel;
mod path_name;
mod pose;
mod procedural;
mod scene;
mod texture;
mod watcher;

pub use builtin::{BUILT_IN, BuiltIn};
pub use camera::{Camera, Projection, View, Viewpoint};
pub use draw_list::{Draw, DrawList, Instance};
pub use error::SceneError;
pub use export::Export;
pub use file::{Setting, Target};
pub use light::{Light, Lighting, MAX_LIGHTS};
pub use load::{Document, Loader, scenes_in};
pub use mesh::{Mesh, Primitives};
pub use path_name::path_name;
pub use scene::{BoundMap, Parts, Scene};
pub use texture::Texture;
