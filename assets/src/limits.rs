//! Limits on the size of a frame, which scene files and models are both held to.

/// The most nodes, counting each copy that a fractal or a model makes.
pub const MAX_NODES: f64 = 4e6;
/// The most triangles, lines and points.
pub const MAX_PRIMITIVES: f64 = 1e8;
