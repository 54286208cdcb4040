//! What only cube maps have: faces, their seams, and panoramas to make them from.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::f32::consts::PI;

use glam::{UVec2, UVec3, Vec2, Vec3};

use super::convert::mean_of_three;
use super::storage::Storage;
use super::{AddressMode, Sampler, Shape, Texture2d, TextureCube, TextureError};
use crate::formulas::cube::{cube_to_direction, direction_to_cube};
use crate::formulas::spherical::{direction_to_uv, uv_gradient};
use crate::lanes::{Exact, Lanes, Vector3};
use crate::slices::{Block, Formula, fill};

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

impl TextureCube {
    /// A cube map of one level, in the panorama's format, that shows in each direction what an
    /// equirectangular `panorama` shows at that direction's uv. A smaller cube is filtered, not aliased.
    pub fn from_panorama(panorama: &Texture2d, side: u32) -> Result<Self, TextureError> {
        let (format, size) = (panorama.format(), UVec3::new(side, side, 6));
        let mut storage = Storage::new(Shape::Cube, format, size)?;
        // The largest texel, at the centre of a face, spans 2 / side radians.
        let texels_per_turn = panorama.size().x.max(2 * panorama.size().y);
        let mut panorama = Cow::Borrowed(&panorama.storage);
        if texels_per_turn as f32 > PI * side as f32 && panorama.levels.count() == 1 {
            panorama.to_mut().push_mipmaps();
        }

        let texel = 1.0 / side as f32;
        let mut values = Vec::with_capacity(size.element_product() as usize * format.channels());
        let columns: Vec<_> = (0..side).map(|x| [(x as f32 + 0.5) * texel]).collect();
        let mut colors = alloc::vec![[0.0; 4]; columns.len()];
        for face in 0..6_u8 {
            for &[v] in &columns {
                let row = PanoramaRow { panorama: &panorama, columns: &columns, v, face, texel };
                fill(&mut colors, row);
                values.extend(colors.iter().flat_map(|&color| format.parts().0.pick(color)));
            }
        }
        storage.push_values(size, &values);
        Ok(Self::from_storage(storage))
    }
}

/// One row of one face, as a panorama shows it.
struct PanoramaRow<'a> {
    panorama: &'a Storage,
    /// The u of each texel.
    columns: &'a [[f32; 1]],
    v: f32,
    face: u8,
    /// The size of a texel in uv.
    texel: f32,
}

impl Formula<4> for PanoramaRow<'_> {
    #[inline(always)]
    fn at<F: Lanes>(&self, block: Block) -> [F; 4] {
        const SAMPLER: Sampler =
            Sampler { address_v: AddressMode::Clamp, ..Sampler::TRILINEAR_REPEAT };
        let ([u], v) = (block.load::<F, 1>(self.columns), F::splat(self.v));
        let (face, zero) = (F::splat(self.face.into()), F::splat(0.0));
        let direction = cube_to_direction(Vector3::new(u, v, face));
        let right = cube_to_direction(Vector3::new(u + self.texel, v, face)) - direction;
        let down = cube_to_direction(Vector3::new(u, v + self.texel, face)) - direction;
        let steps =
            [uv_gradient(direction, right).extend(zero), uv_gradient(direction, down).extend(zero)];
        let uv = direction_to_uv(&mut Exact, direction).extend(zero);
        self.panorama.sample_footprint(Shape::D2, &SAMPLER, uv, steps, None, None).to_array()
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
