//! The textures that materials read.

use texmath::glam::Vec2;

table! {
    /// A texture, as one material reads it. [`Scene::bind`](crate::Scene::bind) looks up the names.
    pub struct Map {
        /// The texture's name.
        texture: String = String::new(),
        /// The sampler's name. Without one it is trilinear and repeats.
        sampler: Option<String> = None,
        /// What uv is multiplied by.
        scale: Vec2 = Vec2::ONE,
        /// If not, the material is drawn as if it had no such map.
        enabled: bool = true,
    }
}

/// What a map is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is described at its field")]
pub enum Slot {
    Color,
    Opacity,
    Specular,
    Normal,
    Height,
    Night,
    Shadow,
    Light,
    Noise,
    Sky,
}

impl Slot {
    /// Every slot, in the order of their declaration.
    pub const ALL: [Self; 10] = [
        Self::Color,
        Self::Opacity,
        Self::Specular,
        Self::Normal,
        Self::Height,
        Self::Night,
        Self::Shadow,
        Self::Light,
        Self::Noise,
        Self::Sky,
    ];

    /// Its name in lower case.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The shape of its textures. An unlit material's colour map may also be 1D.
    pub fn shape(self) -> texmath::Shape {
        match self {
            Self::Noise => texmath::Shape::D3,
            Self::Sky => texmath::Shape::Cube,
            _ => texmath::Shape::D2,
        }
    }
}
