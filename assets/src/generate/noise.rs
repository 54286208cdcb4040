//! Smooth noise from a hash, so that it depends on nothing but its arguments.

use texmath::glam::{IVec3, UVec3, Vec3};
use texmath::{Format, ViewDimension};

use super::{Generator, MAX_SIDE};
use crate::Texture;
use crate::error::{LoadError, require, require_within};
use crate::procedural::random;
use crate::texture::check_format;
use crate::texture::paint;

/// Value noise in [0, 1), with features one unit apart, which repeats after `period`.
fn noise(point: Vec3, period: IVec3, seed: u32) -> f32 {
    let (low, t) = (point.floor().as_ivec3().rem_euclid(period), point - point.floor());
    let (high, t) =
        (IVec3::select((low + 1).cmpeq(period), IVec3::ZERO, low + 1), t * t * (3.0 - 2.0 * t));
    let mix = |a: f32, b: f32, t: f32| a + (b - a) * t;
    let corner = |x: i32, y: i32, z: i32| random([seed, z as u32, y as u32, x as u32]);
    let row = |y, z| mix(corner(low.x, y, z), corner(high.x, y, z), t.x);
    let slice = |z| mix(row(low.y, z), row(high.y, z), t.y);
    if t.z == 0.0 { slice(low.z) } else { mix(slice(low.z), slice(high.z), t.z) }
}

/// The mean of `octaves` of noise, each twice as fine and half as strong as the last, in [0, 1).
/// It has `cells` features along each axis of the unit cube, and then repeats.
pub fn turbulence(point: Vec3, cells: UVec3, octaves: u32, seed: u32) -> f32 {
    let layer = |octave: u32| {
        let period = (cells << octave).as_ivec3();
        noise(point * period.as_vec3(), period, seed.wrapping_add(octave)) / (2 << octave) as f32
    };
    (0..octaves).map(layer).sum::<f32>() / (1.0 - ((1 << octaves) as f32).recip())
}

table! {
    /// Grey noise that tiles, on as many axes as `size` has.
    pub struct Noise {
        size: Vec<u32> = vec![256, 256],
        cell: u32 = 16,
        octaves: u32 = 1,
        format: Format = Format::R8,
        seed: u32 = 0,
    }
}

impl Generator for Noise {
    fn check(&self) -> Result<(), LoadError> {
        require((1..=3).contains(&self.size.len()), "size", "a list of 1, 2 or 3 sides")?;
        let longest = if self.dimension() == ViewDimension::D3 { 256 } else { MAX_SIDE };
        self.size.iter().try_for_each(|&side| require_within(side, "size", 1..=longest))?;
        require(self.cell > 0, "cell", "at least 1")?;
        require_within(self.octaves, "octaves", 1..=8)?;
        check_format(self.format)
    }

    fn build(&self) -> Texture {
        let size =
            UVec3::from_array(std::array::from_fn(|axis| *self.size.get(axis).unwrap_or(&1)));
        let cells = (size / self.cell).max(UVec3::ONE);
        paint(self.dimension(), size, self.format, |point| {
            Vec3::splat(turbulence(point, cells, self.octaves, self.seed)).extend(1.0)
        })
    }

    fn dimension(&self) -> ViewDimension {
        match self.size.len() {
            1 => ViewDimension::D1,
            2 => ViewDimension::D2,
            _ => ViewDimension::D3,
        }
    }
}
