//! Spheres, planes, boxes and cylinders.

use texmath::formulas::spherical::uv_to_direction;
use texmath::formulas::tbn::sphere_tangent;
use texmath::glam::{UVec2, Vec2, Vec3, vec2, vec3};
use texmath::lanes::Exact;

use super::{Mesh, Patches, Vertex};
use crate::error::{LoadError, require, require_within};

const MAX_DIVISIONS: u32 = 2048;

/// The outward normal and the tangent of each face of a cube.
pub const CUBE_FACES: [[Vec3; 2]; 6] = [
    [Vec3::X, Vec3::NEG_Z],
    [Vec3::NEG_X, Vec3::Z],
    [Vec3::Y, Vec3::X],
    [Vec3::NEG_Y, Vec3::X],
    [Vec3::Z, Vec3::X],
    [Vec3::NEG_Z, Vec3::NEG_X],
];
/// A cube's second uv set gives each face a cell of this grid, row by row.
pub const LIGHT_MAP_GRID: UVec2 = UVec2::new(3, 2);
/// The share of a cell that is left on each side of its face, so that filtering stays in the cell.
pub const LIGHT_MAP_MARGIN: f32 = 1.0 / 32.0;

table! {
    /// The unit sphere, in this many bands of latitude and twice as many of longitude.
    pub struct Sphere {
        tessellation: u32 = 32,
    }
}

impl Sphere {
    pub fn count(&self) -> Result<u32, LoadError> {
        require_within(self.tessellation, "tessellation", 2..=MAX_DIVISIONS)?;
        Ok(4 * self.tessellation * (self.tessellation - 1))
    }

    pub fn build(&self) -> Mesh {
        let (mut patches, rings, segments) =
            (Patches::default(), self.tessellation, 2 * self.tessellation);
        patches.grid(segments, rings, |segment, ring| {
            let (v, is_pole) = (ring as f32 / rings as f32, ring == 0 || ring == rings);
            // A pole has a copy for each triangle, midway along its base.
            let u = (segment as f32 + if is_pole { 0.5 } else { 0.0 }) / segments as f32;
            let height_uv = vec2(if is_pole || segment == segments { 0.0 } else { u }, v);
            let normal = match is_pole {
                true => vec3(0.0, 1.0 - 2.0 * v, 0.0),
                false => uv_to_direction(&mut Exact, height_uv.into()).into(),
            };
            let tangent = sphere_tangent(&mut Exact, u).into();
            Vertex { height_uv, ..Vertex::new(normal, normal, tangent, vec2(u, v)) }
        });
        patches.finish()
    }
}

choice! {
    pub enum Facing {
        Y,
        Z,
    }
}

table! {
    /// A rectangle about the origin, with u along +x. Its second uv set always runs from 0 to 1.
    pub struct Plane {
        size: Vec2 = Vec2::ONE,
        facing: Facing = Facing::Y,
        divisions: u32 = 1,
        uv_min: Vec2 = Vec2::ZERO,
        uv_max: Vec2 = Vec2::ONE,
    }
}

impl Plane {
    pub fn count(&self) -> Result<u32, LoadError> {
        require(self.size.min_element() > 0.0, "size", "above 0 on each axis")?;
        require_within(self.divisions, "divisions", 1..=MAX_DIVISIONS)?;
        Ok(2 * self.divisions * self.divisions)
    }

    pub fn build(&self) -> Mesh {
        let normal = if self.facing == Facing::Y { Vec3::Y } else { Vec3::Z };
        let (mut patches, span) = (Patches::default(), self.uv_max - self.uv_min);
        patches.grid(self.divisions, self.divisions, |column, row| {
            let second_uv = vec2(column as f32, row as f32) / self.divisions as f32;
            let position = across([normal, Vec3::X], (second_uv - 0.5) * self.size);
            let vertex = Vertex::new(position, normal, Vec3::X, self.uv_min + second_uv * span);
            let tangent = (Vec3::X * span.x.signum()).extend(span.signum().element_product());
            Vertex { second_uv, tangent, ..vertex }
        });
        patches.finish()
    }
}

/// The vector that goes right and down a face by `offset`.
fn across([normal, tangent]: [Vec3; 2], offset: Vec2) -> Vec3 {
    tangent * offset.x + tangent.cross(normal) * offset.y
}

table! {
    /// A box about the origin. uv runs from 0 to the size of each face.
    pub struct Cube {
        size: Vec3 = Vec3::ONE,
        inside: bool = false,
    }
}

impl Cube {
    pub fn count(&self) -> Result<u32, LoadError> {
        require(self.size.min_element() > 0.0, "size", "above 0 on each axis")?;
        Ok(12)
    }

    pub fn build(&self) -> Mesh {
        let mut patches = Patches::default();
        for (index, face @ [normal, tangent]) in (0..).zip(CUBE_FACES) {
            let cell = UVec2::new(index % LIGHT_MAP_GRID.x, index / LIGHT_MAP_GRID.x).as_vec2();
            let size =
                vec2(tangent.abs().dot(self.size), tangent.cross(normal).abs().dot(self.size));
            patches.grid(1, 1, |column, row| {
                let place = vec2(column as f32, row as f32);
                let position = self.point(face, place);
                let in_cell = place * (1.0 - 2.0 * LIGHT_MAP_MARGIN) + LIGHT_MAP_MARGIN;
                let second_uv = (cell + in_cell) / LIGHT_MAP_GRID.as_vec2();
                Vertex { second_uv, ..Vertex::new(position, normal, tangent, place * size) }
            });
        }
        patches.finish()
    }

    /// The point at `place`, from 0 to 1, on one of the [`CUBE_FACES`]. From inside, the face with
    /// that normal is on the opposite side.
    pub fn point(&self, face: [Vec3; 2], place: Vec2) -> Vec3 {
        (face[0] * if self.inside { -0.5 } else { 0.5 } + across(face, place - 0.5)) * self.size
    }
}

table! {
    /// A cylinder of radius 1 and height 1 about the y axis. u runs as on a sphere.
    pub struct Cylinder {
        segments: u32 = 64,
        caps: bool = true,
    }
}

impl Cylinder {
    pub fn count(&self) -> Result<u32, LoadError> {
        require_within(self.segments, "segments", 3..=MAX_DIVISIONS)?;
        Ok(self.segments * if self.caps { 4 } else { 2 })
    }

    pub fn build(&self) -> Mesh {
        let mut patches = Patches::default();
        let turn = |segment: u32| (segment % self.segments) as f32 / self.segments as f32;
        let east = |segment| Vec3::from(sphere_tangent(&mut Exact, turn(segment)));
        let outward = |segment| east(segment).cross(Vec3::Y);
        patches.grid(self.segments, 1, |segment, row| {
            let (uv, normal) =
                (vec2(segment as f32 / self.segments as f32, row as f32), outward(segment));
            let vertex = Vertex::new(normal.with_y(0.5 - uv.y), normal, east(segment), uv);
            Vertex { height_uv: uv.with_x(turn(segment)), ..vertex }
        });
        for (side, rim_row) in [(1.0, 1), (-1.0, 0)].into_iter().filter(|_| self.caps) {
            patches.grid(self.segments, 1, |segment, row| {
                let spoke = if row == rim_row { outward(segment) } else { Vec3::ZERO };
                let uv = vec2(spoke.x, spoke.z * side) * 0.5 + 0.5;
                Vertex::new(spoke.with_y(0.5 * side), Vec3::Y * side, Vec3::X, uv)
            });
        }
        patches.finish()
    }
}

/// One triangle that covers the screen, with x and y in normalised device coordinates.
pub fn screen() -> Mesh {
    let corners = [vec3(-1.0, -1.0, 0.0), vec3(3.0, -1.0, 0.0), vec3(-1.0, 3.0, 0.0)];
    Mesh::unindexed(&corners.map(|corner| Vertex::colored(corner, Vec3::ONE)), 3)
}
