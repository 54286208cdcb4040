//! Sampling whole slices of points on SIMD.

use super::storage::Storage;
use super::{Cube, D1, D2, D3, Sampler, Texture};
use crate::lanes::{Lanes, Vector3};
use crate::slices::{Block, Formula, LengthMismatch, Packed, fill, rows, rows_mut};

macro_rules! sample_slice {
    ($D:ident, $N:literal) => {
        impl Texture<$D> {
            /// Writes [`sample_level`](Self::sample_level) at each point to `colors`, using SIMD.
            pub fn sample_slice(
                &self,
                sampler: &Sampler,
                points: &[impl Packed<$N>],
                lod: f32,
                colors: &mut [impl Packed<4>],
            ) -> Result<(), LengthMismatch> {
                self.sample_rows(sampler, rows(points, colors)?, lod, rows_mut(colors));
                Ok(())
            }

            fn sample_rows(
                &self,
                sampler: &Sampler,
                points: &[[f32; $N]],
                lod: f32,
                colors: &mut [[f32; 4]],
            ) {
                fill(colors, Samples { storage: &self.storage, sampler, points, lod });
            }
        }
    };
}

sample_slice!(D1, 1);
sample_slice!(D2, 2);
sample_slice!(D3, 3);
sample_slice!(Cube, 3);

struct Samples<'a, const N: usize> {
    storage: &'a Storage,
    sampler: &'a Sampler,
    points: &'a [[f32; N]],
    lod: f32,
}

impl<const N: usize> Formula<4> for Samples<'_, N> {
    #[inline(always)]
    fn at<F: Lanes>(&self, block: Block) -> [F; 4] {
        let mut point = [F::splat(0.0); 3];
        point[..N].copy_from_slice(&block.load(self.points));
        let point = Vector3::from_array(point);
        self.storage.sample(self.sampler, point, F::splat(self.lod), None).to_array()
    }
}
