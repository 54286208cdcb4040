//! Phong's model with maps, and the day and night of a planet.
//!
//! Its [points](point) are prepared, and then coloured. A term is skipped where it would be multiplied
//! by zero in every lane.

mod material;
mod point;
mod shader;

pub use self::material::SurfaceShader;
