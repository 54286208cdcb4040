//! Textures whose every texel can be told from its table.

use texmath::glam::{UVec2, UVec3, Vec3, Vec4};
use texmath::{Format, ViewDimension};

use super::{Generator, MAX_SIDE};
use crate::Texture;
use crate::error::{LoadError, require, require_within};
use crate::procedural::hue;
use crate::texture::paint;
use crate::texture::{ShapeName, check_format};

table! {
    /// Linear colours with alpha, row by row. The format keeps the channels that it has.
    pub struct Texels {
        rows: Vec<Vec<Vec4>> = Vec::new(),
        format: Format = Format::Rgba8Srgb,
    }
}

impl Generator for Texels {
    fn check(&self) -> Result<(), LoadError> {
        let width = self.rows.first().map_or(0, Vec::len);
        let fits = |side| (1..=MAX_SIDE as usize).contains(&side);
        let is_grid =
            fits(width) && fits(self.rows.len()) && self.rows.iter().all(|row| row.len() == width);
        require(
            is_grid,
            "rows",
            format_args!("from 1 to {MAX_SIDE} rows of one length, also from 1 to {MAX_SIDE}"),
        )?;
        check_format(self.format)
    }

    fn build(&self) -> Texture {
        let size = UVec3::new(self.rows[0].len() as u32, self.rows.len() as u32, 1);
        paint(ViewDimension::D2, size, self.format, |point| {
            let texel = point * size.as_vec3();
            self.rows[texel.y as usize][texel.x as usize]
        })
    }
}

table! {
    /// A board of `squares` squares a side, with the first of the linear `colors` at the top left.
    pub struct Checker {
        size: u32 = 256,
        squares: u32 = 8,
        colors: [Vec3; 2] = [Vec3::ONE, Vec3::ZERO],
    }
}

impl Generator for Checker {
    fn check(&self) -> Result<(), LoadError> {
        require_within(self.size, "size", 1..=MAX_SIDE)?;
        require_within(self.squares, "squares", 1..=self.size)
    }

    fn build(&self) -> Texture {
        paint(ViewDimension::D2, UVec2::splat(self.size).extend(1), Format::Rgba8Srgb, |point| {
            self.colors[parity(point, UVec2::splat(self.squares))].extend(1.0)
        })
    }
}

/// 0 or 1, for the square of a board that `point` is in.
fn parity(point: Vec3, squares: UVec2) -> usize {
    (point.truncate() * squares.as_vec2()).as_uvec2().element_sum() as usize % 2
}

table! {
    /// A whole mip chain, whose levels each have their own hue, with light and dark texels in turn.
    pub struct Pyramid {
        levels: u32 = 8,
        #[serde(with = "ShapeName")]
        shape: ViewDimension = ViewDimension::D2,
        contrast: f32 = 0.5,
    }
}

impl Generator for Pyramid {
    fn check(&self) -> Result<(), LoadError> {
        require(
            matches!(self.shape, ViewDimension::D1 | ViewDimension::D2),
            "shape",
            "\"1d\" or \"2d\"",
        )?;
        require_within(self.contrast, "contrast", 0.0..=1.0)?;
        require_within(self.levels, "levels", 1..=MAX_SIDE.ilog2() + 1)
    }

    fn build(&self) -> Texture {
        let size = |level: u32| {
            let side = 1 << (self.levels - 1 - level);
            UVec3::new(side, if self.shape == ViewDimension::D1 { 1 } else { side }, 1)
        };
        let level = |level| {
            let (color, size) = (hue(level as f32 / 8.5), size(level));
            let texel = |point| {
                (color * (1.0 - self.contrast * parity(point, size.truncate()) as f32)).extend(1.0)
            };
            paint(self.shape, size, Format::Rgba8Srgb, texel).level_bytes(0)
        };
        let levels: Vec<_> = (0..self.levels).map(level).collect();
        let levels: Vec<_> = levels.iter().map(Vec::as_slice).collect();
        Texture::from_levels(self.shape, size(0), Format::Rgba8Srgb, &levels)
            .expect("the levels halve")
    }

    fn dimension(&self) -> ViewDimension {
        self.shape
    }
}
