//! What the `gltf` crate does not keep of the JSON: transforms in f64, and all attributes of morph targets.

use std::collections::BTreeMap;

use gltf::json::{Accessor, Index};
use serde::Deserialize;

/// Accessors by the names of their attributes.
pub type Attributes = BTreeMap<String, Index<Accessor>>;

/// Its lists match those of the crate's `Root`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Supplement {
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
}

#[derive(Deserialize)]
pub struct Node {
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
}

#[derive(Deserialize)]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
pub struct Primitive {
    pub targets: Option<Vec<Attributes>>,
}
