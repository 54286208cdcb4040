//! Bricks and cobblestones. Both tile.

use texmath::glam::{IVec2, UVec2, UVec3, Vec2, Vec3, vec2, vec3};
use texmath::{Format, ViewDimension};

use super::noise::turbulence;
use super::{Generator, MAX_SIDE, smoothstep};
use crate::Texture;
use crate::error::{LoadError, require_within};
use crate::procedural::random;
use crate::texture::paint;

/// Noise about 0 that tiles, with this many features across.
fn grain(uv: Vec2, cells: u32, seed: u32) -> f32 {
    turbulence(uv.extend(0.0), UVec3::new(cells, cells, 1), 3, seed) - 0.5
}

table! {
    /// Courses of bricks, each half a brick along from the last.
    pub struct Bricks {
        size: u32 = 512,
        columns: u32 = 4,
        rows: u32 = 8,
        colors: [Vec3; 2] = [vec3(0.45, 0.13, 0.07), vec3(0.6, 0.3, 0.16)],
        mortar: Vec3 = vec3(0.55, 0.52, 0.46),
        seed: u32 = 0,
    }
}

impl Generator for Bricks {
    fn check(&self) -> Result<(), LoadError> {
        require_within(self.size, "size", 1..=MAX_SIDE)?;
        require_within(self.columns, "columns", 1..=self.size)?;
        require_within(self.rows, "rows", 1..=self.size)
    }

    fn build(&self) -> Texture {
        let counts = vec2(self.columns as f32, self.rows as f32);
        paint(ViewDimension::D2, UVec2::splat(self.size).extend(1), Format::Rgba8Srgb, |point| {
            let uv = point.truncate();
            let at = uv * counts + Vec2::X * (0.5 * (uv.y * counts.y).floor());
            // In heights of a brick.
            let to_edge = ((0.5 - (at.fract() - 0.5).abs()) / counts).min_element() * counts.y;
            let pick = random([self.seed, at.x as u32 % self.columns, at.y as u32]);
            let brick =
                self.colors[0].lerp(self.colors[1], pick) * (1.0 + 0.5 * grain(uv, 16, self.seed));
            let color = self.mortar.lerp(brick, smoothstep(0.04, 0.08, to_edge));
            (color * (1.0 + 0.4 * grain(uv, 64, self.seed))).extend(1.0)
        })
    }
}

table! {
    /// Rounded stones in earth: their colours, or their heights. The pattern is laid `repeat` times
    /// each way, but every stone's height and tilt are its own.
    pub struct Cobbles {
        size: u32 = 512,
        stones: u32 = 6,
        repeat: u32 = 1,
        heights: bool = false,
        seed: u32 = 0,
    }
}

/// The stone that is nearest to a point. Lengths are in stones.
struct Stone {
    cell: IVec2,
    from_centre: Vec2,
    to_edge: f32,
}

impl Cobbles {
    /// A number in [0, 1) for a cell of a grid that repeats after `period`.
    fn pick(&self, cell: IVec2, period: u32, property: u32) -> f32 {
        let cell = cell.rem_euclid(IVec2::splat(period as i32)).as_uvec2();
        random([self.seed, property, cell.x, cell.y])
    }

    /// The Voronoi cell of a jittered grid, with its corners rounded by a smooth minimum.
    fn stone(&self, point: Vec2) -> Stone {
        let sites: [_; 9] = std::array::from_fn(|index| {
            let cell =
                point.floor().as_ivec2() + IVec2::new(index as i32 % 3, index as i32 / 3) - 1;
            let jitter = vec2(self.pick(cell, self.stones, 0), self.pick(cell, self.stones, 1));
            (cell, point - (cell.as_vec2() + 0.17 + 0.66 * jitter))
        });
        let nearest =
            sites.iter().min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()));
        let (cell, from_centre) = *nearest.expect("there are nine");
        let edges = sites.iter().filter(|site| site.0 != cell).map(|&(_, from_other)| {
            from_centre.midpoint(from_other).dot((from_other - from_centre).normalize())
        });
        let to_edge = edges.fold(1.0_f32, |least, edge| {
            let overlap = (1.0 - (least - edge).abs() / 0.25).max(0.0);
            least.min(edge) - overlap * overlap * 0.0625
        });
        Stone { cell, from_centre, to_edge }
    }

    fn color(&self, uv: Vec2, stone: &Stone) -> Vec3 {
        let pick = |property| self.pick(stone.cell, self.stones, property);
        let rock =
            vec3(0.3, 0.32, 0.36).lerp(vec3(0.52, 0.38, 0.26), pick(2)) * (0.65 + 0.6 * pick(3));
        let (blotches, specks) =
            (grain(uv, 2 * self.stones, self.seed), grain(uv, 16 * self.stones, self.seed));
        let earth = vec3(0.06, 0.05, 0.035)
            .lerp(vec3(0.04, 0.075, 0.02), smoothstep(-0.05, 0.15, blotches));
        earth.lerp(rock * (1.0 + 0.6 * blotches), smoothstep(0.01, 0.06, stone.to_edge))
            * (1.0 + 0.8 * specks)
    }

    fn height(&self, uv: Vec2, stone: &Stone) -> f32 {
        let stones = self.stones * self.repeat;
        let pick = |property| self.pick(stone.cell, stones, property) - 0.5;
        let top = 0.6 + 0.3 * pick(4) + 0.7 * vec2(pick(5), pick(6)).dot(stone.from_centre);
        let below_crown = 1.0 - ((stone.to_edge - 0.015) / 0.33).clamp(0.0, 1.0);
        top * (1.0 - below_crown * below_crown * below_crown)
            + 0.1
            + 0.12 * grain(uv, 3 * stones, self.seed)
    }
}

impl Generator for Cobbles {
    fn check(&self) -> Result<(), LoadError> {
        require_within(self.size, "size", 1..=MAX_SIDE)?;
        require_within(self.stones, "stones", 1..=256)?;
        require_within(self.repeat, "repeat", 1..=256)
    }

    fn build(&self) -> Texture {
        let format = if self.heights { Format::R16Float } else { Format::Rgba8Srgb };
        paint(ViewDimension::D2, UVec2::splat(self.size).extend(1), format, |point| {
            let (uv, repeat) = (point.truncate(), self.repeat as f32);
            let stone = self.stone(uv * repeat * self.stones as f32);
            let color = if self.heights {
                Vec3::X * self.height(uv, &stone)
            } else {
                self.color(uv * repeat, &stone)
            };
            color.extend(1.0)
        })
    }
}
