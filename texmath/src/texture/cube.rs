//! What only cube maps have: faces, and their seams.

use bytemuck::Pod;
use glam::{UVec3, Vec2, Vec3};

use super::format::Stored;
use super::storage::{Shared, Storage};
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
    /// Fills the border of each face of one `cube` from the faces that adjoin it.
    pub fn join_faces(&mut self, level: u32, cube: u32) {
        let side = self.size(level).x;
        for face in 6 * cube..6 * cube + 6 {
            for along in 1..=side {
                for [x, y] in [[0, along], [side + 1, along], [along, 0], [along, side + 1]] {
                    let position = UVec3::new(x, y, face);
                    let [from, to] =
                        [over_edge(position, side), position].map(|at| self.texel_range(level, at));
                    Shared::make_mut(&mut self.texels).copy_within(from, to.start);
                }
            }
            for [x, y] in [[0, 0], [side + 1, 0], [0, side + 1], [side + 1, side + 1]] {
                self.fill_corner(level, UVec3::new(x, y, face), side);
            }
        }
    }

    /// Only three texels meet at a corner. Vulkan makes the fourth their mean. Integers are not blended.
    fn fill_corner(&mut self, level: u32, corner: UVec3, side: u32) {
        let inner = corner.with_x(corner.x.clamp(1, side)).with_y(corner.y.clamp(1, side));
        let others = [inner, inner.with_x(corner.x), inner.with_y(corner.y)]
            .map(|position| &self.texels[self.texel_range(level, position)]);
        let (range, mut largest_texel) = (self.texel_range(level, corner), [0; 16]);
        let fourth = &mut largest_texel[..range.len()];
        match self.stored {
            _ if self.layout.is_integer() => fourth.copy_from_slice(others[0]),
            Stored::Unorm8 | Stored::Unorm8x4 => mean(others, fourth, |mean| (mean + 0.5) as u8),
            Stored::Unorm16x4 => mean(others, fourth, |mean| (mean + 0.5) as u16),
            Stored::Float32 | Stored::Float32x4 => mean(others, fourth, |mean| mean as f32),
        }
        Shared::make_mut(&mut self.texels)[range].copy_from_slice(fourth);
    }
}

/// Makes each channel of `texel` the mean of that channel in three others.
fn mean<T: Pod + Into<f64>>(others: [&[u8]; 3], texel: &mut [u8], round: fn(f64) -> T) {
    for (index, channel) in texel.chunks_exact_mut(size_of::<T>()).enumerate() {
        let read = |other: &[u8]| -> f64 {
            bytemuck::pod_read_unaligned::<T>(&other[index * channel.len()..][..channel.len()])
                .into()
        };
        let sum: f64 = others.into_iter().map(read).sum();
        channel.copy_from_slice(bytemuck::bytes_of(&round(sum / 3.0)));
    }
}

/// The texel of another face that lies at `position` in the border. Both are counted from the border.
pub(super) fn over_edge(position: UVec3, side: u32) -> UVec3 {
    let (face, side) = (CubeFace::ALL[position.z as usize % 6], side as f32);
    let on_edge =
        face.direction(((position.truncate().as_vec2() - 0.5) / side).clamp(Vec2::ZERO, Vec2::ONE));
    // Folding by half a texel lands on a texel's centre, where rounding cannot matter.
    let (neighbour, uv) = CubeFace::from_direction(on_edge - face.direction([0.5, 0.5]) / side);
    ((uv * side).as_uvec2() + 1).extend(position.z - face as u32 + neighbour as u32)
}
