//! Geometry that is hard on rasterizers. It lies in the x-y plane, and faces +z.

use texmath::glam::{Vec2, Vec3, vec2};

use super::{Mesh, Primitives, Vertex};
use crate::error::{LoadError, require_within};
use crate::procedural::{hue, random};

table! {
    /// Triangles from the origin to every `step` along the rim of a square. With whole numbers
    /// under a pixel-grid camera, all their edges run through pixel centres.
    pub struct Fan {
        radius: u32 = 4,
        step: u32 = 1,
    }
}

impl Fan {
    pub fn count(&self) -> Result<u32, LoadError> {
        require_within(self.radius, "radius", 1..=16_384)?;
        require_within(self.step, "step", 1..=2 * self.radius)?;
        Ok(4 * (2 * self.radius).div_ceil(self.step))
    }

    pub fn build(&self) -> Mesh {
        let radius = self.radius as f32;
        let side = (0..2 * self.radius)
            .step_by(self.step as usize)
            .map(|y| vec2(radius, y as f32 - radius));
        let turns = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let rim: Vec<_> =
            turns.iter().flat_map(|turn| side.clone().map(|point| turn.rotate(point))).collect();

        let count = rim.len() as u32;
        let spoke = |(index, point): (u32, &Vec2)| {
            let shade = if index % 2 == 0 { 1.0 } else { 0.2 };
            Vertex::colored(point.extend(0.0), hue(index as f32 / count as f32) * shade)
        };
        let mut vertices: Vec<_> = (0..).zip(&rim).map(spoke).collect();
        vertices.push(Vertex::colored(Vec3::ZERO, Vec3::ONE));
        let triangles = (0..count).map(|index| [index, (index + 1) % count, count]);
        Mesh::new(&vertices, Primitives::Triangles(triangles.collect()))
    }
}

table! {
    /// Triangles of either winding, strewn over the square from −0.5 to 0.5. Each lies in a box
    /// whose size goes from `smallest` at the left to `largest` at the right.
    pub struct Scatter {
        count: u32 = 100,
        smallest: Vec2 = Vec2::ZERO,
        largest: Vec2 = Vec2::splat(0.1),
        seed: u32 = 0,
    }
}

impl Scatter {
    pub fn count(&self) -> Result<u32, LoadError> {
        require_within(self.count, "count", 1..=1_000_000).map(|()| self.count)
    }

    pub fn build(&self) -> Mesh {
        let corner = |index: u32| {
            let point = |key| {
                vec2(random([self.seed, index / 3, key, 0]), random([self.seed, index / 3, key, 1]))
            };
            let centre = point(3);
            let offset = (point(index % 3) - 0.5) * self.smallest.lerp(self.largest, centre.x);
            Vertex::colored(
                (centre - 0.5 + offset).extend(0.0),
                hue(point(4).x).lerp(Vec3::ONE, 0.1),
            )
        };
        Mesh::unindexed(&(0..3 * self.count).map(corner).collect::<Vec<_>>(), 3)
    }
}
