//! The `nodes` table of a scene file.

use texmath::glam::Vec3;

use crate::pose::{Between, Rotation};
use crate::table::Named;

table! {
    pub struct NodeEntry {
        mesh: Option<String> = None,
        material: Option<String> = None,
        model: Option<String> = None,
        enabled: bool = true,
        views: Option<Vec<String>> = None,
        order: Option<i32> = None,
        translation: Vec3 = Vec3::ZERO,
        rotation: Rotation = Rotation::default(),
        scale: Vec3 = Vec3::ONE,
        between: Option<Between> = None,
        fractal: Fractal = Fractal::default(),
        children: Named<NodeEntry> = Named::new(),
    }
}

table! {
    /// The contents of a node are replaced by a copy in each of `cells`, `level` times over.
    pub struct Fractal {
        level: u32 = 0,
        divisions: u32 = 1,
        cells: Vec<Vec3> = Vec::new(),
    }
}
