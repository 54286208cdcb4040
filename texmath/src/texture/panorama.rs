//! Making a cube map of a panorama.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::f32::consts::PI;

use glam::UVec3;

use super::storage::Storage;
use super::{AddressMode, Sampler, Texture2d, TextureCube, TextureError, ViewDimension};
use crate::formulas::cube::cube_to_direction;
use crate::formulas::spherical::{direction_to_uv, uv_gradient};
use crate::lanes::{Exact, Lanes, Vector3};
use crate::slices::{Block, Formula, fill};

impl TextureCube {
    /// A cube map of one level, in the panorama's format, that shows in each direction what an
    /// equirectangular `panorama` shows at that direction's uv. A smaller cube is filtered, not aliased.
    pub fn from_panorama(panorama: &Texture2d, side: u32) -> Result<Self, TextureError> {
        let (format, size) = (panorama.format(), UVec3::new(side, side, 6));
        let mut storage = Storage::new(ViewDimension::Cube, format, size)?;
        // The largest texel, at the centre of a face, spans 2 / side radians.
        let texels_per_turn = panorama.size().x.max(2 * panorama.size().y);
        let mut panorama = Cow::Borrowed(&*panorama.storage);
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
        self.panorama
            .sample_footprint(ViewDimension::D2, &SAMPLER, uv, steps, None, None)
            .to_array()
    }
}
