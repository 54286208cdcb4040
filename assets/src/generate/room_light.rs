//! A light map for the inside of a box, on a cube mesh's second uv set.

use texmath::glam::{UVec2, Vec2, Vec3};
use texmath::{Format, ViewDimension};

use super::{Generator, smoothstep};
use crate::Texture;
use crate::error::{LoadError, require, require_within};
use crate::mesh::{CUBE_FACES, Cube, LIGHT_MAP_GRID, LIGHT_MAP_MARGIN};
use crate::texture::paint;

table! {
    /// The light of some lamps, with the soft shadows of some balls, and ambient light that fades
    /// in corners. Each face is `side` texels square.
    pub struct RoomLight {
        side: u32 = 128,
        room: Vec3 = Vec3::ONE,
        ambient: Vec3 = Vec3::ZERO,
        lamps: Vec<Lamp> = Vec::new(),
        balls: Vec<Ball> = Vec::new(),
    }
}

table! {
    pub struct Lamp {
        position: Vec3 = Vec3::ZERO,
        color: Vec3 = Vec3::ONE,
        radius: f32 = 1.0,
    }
}

table! {
    pub struct Ball {
        centre: Vec3 = Vec3::ZERO,
        radius: f32 = 1.0,
    }
}

impl Ball {
    /// The share of the light from `lamp` that passes it on the way to `point`.
    fn passes(&self, point: Vec3, lamp: Vec3) -> f32 {
        let way = (lamp - point).normalize_or_zero();
        let along = (self.centre - point).dot(way).clamp(0.0, lamp.distance(point));
        let penumbra = 0.12 * along + 0.01 * self.radius;
        smoothstep(-penumbra, penumbra, (point + way * along).distance(self.centre) - self.radius)
    }

    /// The share of ambient light at `point` that it leaves: 1 less the form factor of a sphere.
    fn leaves(&self, point: Vec3, normal: Vec3) -> f32 {
        let offset = self.centre - point;
        let size = (self.radius * self.radius / offset.length_squared()).min(1.0);
        1.0 - size * normal.dot(offset.normalize_or_zero()).max(0.0)
    }
}

impl RoomLight {
    fn light(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let direct = self.lamps.iter().map(|lamp| {
            let offset = lamp.position - point;
            let arriving = texmath::formulas::lighting::attenuation(offset.length(), lamp.radius);
            let unshadowed: f32 =
                self.balls.iter().map(|ball| ball.passes(point, lamp.position)).product();
            lamp.color
                * (texmath::shading::diffuse(normal, offset.normalize_or_zero())
                    * arriving
                    * unshadowed)
        });
        // The distance to the walls on each axis. A wall does not shade itself.
        let clearance = (self.room / 2.0 - point.abs()) / self.room.min_element() + normal.abs();
        let corners = clearance
            .map(|distance| 0.45 + 0.55 * smoothstep(-0.1, 0.3, distance))
            .element_product();
        let open: f32 = self.balls.iter().map(|ball| ball.leaves(point, normal)).product();
        direct.sum::<Vec3>() + self.ambient * (corners * open)
    }
}

impl Generator for RoomLight {
    fn check(&self) -> Result<(), LoadError> {
        require_within(self.side, "side", 1..=1024)?;
        require(self.room.min_element() > 0.0, "room", "above 0 on each axis")?;
        let are_valid =
            |radii: Vec<f32>| radii.len() <= 16 && radii.iter().all(|&radius| radius > 0.0);
        let rule = "at most 16, each with a radius above 0";
        require(are_valid(self.lamps.iter().map(|lamp| lamp.radius).collect()), "lamps", rule)?;
        require(are_valid(self.balls.iter().map(|ball| ball.radius).collect()), "balls", rule)
    }

    fn build(&self) -> Texture {
        let room = Cube { size: self.room, inside: true };
        paint(
            ViewDimension::D2,
            (LIGHT_MAP_GRID * self.side).extend(1),
            Format::Rgba16Float,
            |point| {
                let at = point.truncate() * LIGHT_MAP_GRID.as_vec2();
                let face = CUBE_FACES[at.as_uvec2().dot(UVec2::new(1, LIGHT_MAP_GRID.x)) as usize];
                let place = (at.fract() - LIGHT_MAP_MARGIN) / (1.0 - 2.0 * LIGHT_MAP_MARGIN);
                self.light(room.point(face, place.clamp(Vec2::ZERO, Vec2::ONE)), face[0])
                    .extend(1.0)
            },
        )
    }
}
