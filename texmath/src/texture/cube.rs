//! What only cube maps have: faces, and their seams.

use glam::{UVec2, UVec3, Vec2, Vec3};

use super::convert::mean_of_three;
use super::storage::Storage;
use crate::formulas::cube::{cube_to_direction, direction_to_cube};

/// A face of a cube map, in the order of its layers.
///
/// ```
/// use texmath::CubeFace;
/// use texmath::glam::{Vec2, Vec3};
///
/// let (face, uv) = CubeFace::from_direction([2.0, 1.0, 0.0]);
/// assert_eq!((face, uv), (CubeFace::PositiveX, Vec2::new(0.5, 0.25)));
/// assert_eq!(face.direction(uv), Vec3::new(1.0, 0.5, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CubeFace {
    /// u runs along −z, and v along −y.
    PositiveX,
    /// u runs along +z, and v along −y.
    NegativeX,
    /// u runs along +x, and v along +z.
    PositiveY,
    /// u runs along +x, and v along −z.
    NegativeY,
    /// u runs along +x, and v along −y.
    PositiveZ,
    /// u runs along −x, and v along −y.
    NegativeZ,
}

impl CubeFace {
    /// The faces in the order of their layers.
    pub const ALL: [Self; 6] = [
        Self::PositiveX,
        Self::NegativeX,
        Self::PositiveY,
        Self::NegativeY,
        Self::PositiveZ,
        Self::NegativeZ,
    ];

    /// The face and uv that `direction` points at. It may have any length, and on an edge z beats
    /// y and y beats x. The zero vector gives the centre of +z.
    #[inline]
    pub fn from_direction(direction: impl Into<Vec3>) -> (Self, Vec2) {
        let place = direction_to_cube::<f32>(direction.into().into());
        (Self::ALL[place.z as usize], Vec2::new(place.x, place.y))
    }

    /// The point at `uv` on this face of the cube from −1 to 1. It is not normalized.
    #[inline]
    pub fn direction(self, uv: impl Into<Vec2>) -> Vec3 {
        cube_to_direction::<f32>(uv.into().extend(f32::from(self as u8)).into()).into()
    }
}

impl Storage {
    /// Fills the border of each face from the faces that adjoin it.
    pub fn join_faces(&mut self, level: u32) {
        let side = self.size(level).x;
        for face in CubeFace::ALL {
            for along in 1..=side {
                for [x, y] in [[0, along], [side + 1, along], [along, 0], [along, side + 1]] {
                    let from = self.texel_range(level, over_edge(face, UVec2::new(x, y), side));
                    let to = self.texel_range(level, UVec3::new(x, y, face as u32));
                    self.texels.copy_within(from, to.start);
                }
            }
            for [x, y] in [[0, 0], [side + 1, 0], [0, side + 1], [side + 1, side + 1]] {
                self.fill_corner(level, UVec3::new(x, y, face as u32), side);
            }
        }
    }

    /// Only three texels meet at a corner. Vulkan makes the fourth their mean.
    fn fill_corner(&mut self, level: u32, corner: UVec3, side: u32) {
        let inner = corner.with_x(corner.x.clamp(1, side)).with_y(corner.y.clamp(1, side));
        let others = [inner, inner.with_x(corner.x), inner.with_y(corner.y)]
            .map(|position| &self.texels[self.texel_range(level, position)]);
        let (range, mut largest_texel) = (self.texel_range(level, corner), [0; 16]);
        let mean = &mut largest_texel[..range.len()];
        mean_of_three(self.format.stored(), others, mean);
        self.texels[range].copy_from_slice(mean);
    }
}

/// The texel of another face that lies at `position` in the border of `face`. Both are counted
/// from the border.
pub(super) fn over_edge(face: CubeFace, position: UVec2, side: u32) -> UVec3 {
    let side = side as f32;
    let on_edge = face.direction(((position.as_vec2() - 0.5) / side).clamp(Vec2::ZERO, Vec2::ONE));
    // Folding by half a texel lands on a texel's centre, where rounding cannot matter.
    let (neighbour, uv) = CubeFace::from_direction(on_edge - face.direction([0.5, 0.5]) / side);
    ((uv * side).as_uvec2() + 1).extend(neighbour as u32)
}
