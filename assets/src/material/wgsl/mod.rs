//! A material that is a WGSL file. `docs/shaders.md` describes what reaches it.

mod attribute;
mod buffer;
mod names;
mod parse;
mod reflect;
mod vertex;

use std::path::PathBuf;
use std::sync::Arc;

use texmath::raster::{Compare, Cull};
use texmath_wgsl::Parsed;
#[doc(hidden)]
pub use texmath_wgsl::without_comments;

pub use self::attribute::{Attribute, AttributeData};
pub use self::buffer::Buffer;
#[doc(hidden)]
pub use self::names::declared_dimension;
pub(crate) use self::names::require_texture;
use super::Raster;
use crate::Primitives;
use crate::table::Named;

table! {
    /// The user's own shader. Everything is given by its name in the file.
    pub struct Wgsl {
        /// The shader's path.
        file: PathBuf = PathBuf::new(),
        /// Its vertex entry point, if it has several. If it has none, one is made for it.
        vertex: Option<String> = None,
        /// Its fragment entry point, if it has several.
        fragment: Option<String> = None,
        /// The contents of its uniform and storage buffers.
        uniforms: toml::Table = toml::Table::new(),
        /// The values of its overrides.
        overrides: toml::Table = toml::Table::new(),
        /// The scene's texture for each of its own that has another name.
        textures: Named<String> = Named::new(),
        /// The same for samplers. One that the scene lacks is trilinear and repeats.
        samplers: Named<String> = Named::new(),
        /// The same for vertex attributes.
        attributes: Named<String> = Named::new(),
        /// Whether it covers the frame, as the scene's `sky`, and takes no mesh.
        whole_frame: bool = false,
        /// How its primitives are drawn on a mesh.
        raster: Raster = Raster::default(),
        /// The checked shader, once the scene has been loaded.
        #[serde(skip)]
        loaded: Option<Arc<Module>> = None,
    }
}

/// A WGSL file that has been read and checked against its material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module {
    /// The file, followed by `texmath`'s functions if it uses any, and a vertex stage if it needs one.
    pub parsed: Arc<Parsed>,
    /// The names of the vertex and the fragment entry point.
    pub entry_points: [String; 2],
    /// By name, or by `@id` for one that has it.
    pub overrides: Vec<(String, f64)>,
    /// The variables that those entry points use.
    pub bindings: Vec<Binding>,
    /// The vertex stage's inputs, with their locations.
    pub attributes: Vec<(u32, Attribute)>,
    /// What is drawn in place of a mesh, if it covers the frame.
    pub primitives: Option<Primitives>,
}

/// A variable with a `@binding`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// Its name in the file.
    pub name: String,
    /// Its `@group`.
    pub group: u32,
    /// Its `@binding`.
    pub binding: u32,
    /// What it holds.
    pub contents: Contents,
}

/// What a [`Binding`] holds.
#[derive(Clone, Debug)]
pub enum Contents {
    /// A `var<uniform>`.
    Uniform(Buffer),
    /// A `var<storage>`.
    Storage(Buffer),
    /// The name of a [texture](crate::Scene::texture).
    Texture(String),
    /// The name of a [sampler](crate::Scene::sampler).
    Sampler(Option<String>),
}

impl Wgsl {
    pub(crate) fn raster(&self) -> Raster {
        let behind_all = Raster {
            cull: Cull::None,
            depth_compare: Compare::LessEqual,
            depth_write: Some(false),
            ..self.raster
        };
        if self.whole_frame { behind_all } else { self.raster }
    }
}

impl Module {
    /// Whether a buffer holds a model matrix, so that each instance needs a draw of its own.
    pub(crate) fn is_per_object(&self) -> bool {
        self.bindings.iter().any(|binding| match &binding.contents {
            Contents::Uniform(buffer) | Contents::Storage(buffer) => buffer.is_per_object(),
            _ => false,
        })
    }
}
