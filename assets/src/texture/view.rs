//! Some levels of one layer of another texture.

use texmath::{AnyTexture, ViewDimension};

use super::{ShapeName, Texture, dimension_name};
use crate::error::{LoadError, require};

table! {
    /// `layer` counts a cube's faces if the `shape` is "2d", and whole cubes if it is "cube".
    pub struct View {
        texture: String = String::new(),
        #[serde(with = "ShapeName")]
        shape: ViewDimension = ViewDimension::D2,
        layer: u32 = 0,
        first_level: u32 = 0,
        levels: Option<u32> = None,
    }
}

impl View {
    /// `viewed` is the dimension of its texture.
    pub fn check(&self, viewed: ViewDimension) -> Result<(), LoadError> {
        let fits = match self.shape {
            ViewDimension::D2 => viewed.is_array() || viewed.is_cube() || viewed == self.shape,
            ViewDimension::Cube => viewed.is_cube(),
            ViewDimension::D1 | ViewDimension::D3 => viewed == self.shape,
            ViewDimension::D2Array | ViewDimension::CubeArray => false,
        };
        require(
            fits,
            "shape",
            format_args!("that of one layer of a {} texture", dimension_name(viewed)),
        )
    }

    pub fn build(&self, viewed: &Texture) -> Result<Texture, LoadError> {
        let faces = if self.shape.is_cube() { 6 } else { 1 };
        let first_face = self.layer.saturating_mul(faces);
        let end = self
            .levels
            .map_or(viewed.level_count(), |count| self.first_level.saturating_add(count));
        let view = AnyTexture::from(viewed).view(
            self.shape,
            self.first_level..end,
            first_face..first_face.saturating_add(faces),
        );
        view.map(Texture::from).map_err(|error| LoadError::new("", error))
    }
}
