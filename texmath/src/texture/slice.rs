//! Sampling whole slices of points on SIMD.

use super::storage::Storage;
use super::{Cube, CubeArray, D1, D2, D2Array, D3, Sampler, Texture};
use crate::lanes::{Lanes, Vector4};
use crate::slices::{Block, Formula, LengthMismatch, Packed, fill, rows, rows_mut};

macro_rules! sample_slices {
    ($($D:ident: $N:literal),*) => {$(
        impl Texture<$D> {
            /// Writes [`sample_level`](Self::sample_level) at each point to `colors`, using SIMD.
            pub fn sample_slice(
                &self,
                sampler: &Sampler,
                points: &[impl Packed<$N>],
                lod: f32,
                colors: &mut [impl Packed<4>],
            ) -> Result<(), LengthMismatch> {
                self.sample_rows(sampler, rows(points, colors)?, Details::Level(lod), rows_mut(colors));
                Ok(())
            }

            /// As [`sample_slice`](Self::sample_slice), with a level of detail for each point.
            pub fn sample_level_each(
                &self,
                sampler: &Sampler,
                points: &[impl Packed<$N>],
                lods: &[f32],
                colors: &mut [impl Packed<4>],
            ) -> Result<(), LengthMismatch> {
                let (points, lods) = (rows(points, colors)?, rows(lods, colors)?);
                self.sample_rows(sampler, points, Details::Levels(lods), rows_mut(colors));
                Ok(())
            }

            /// Writes [`sample_grad`](Self::sample_grad) at each point, with its own gradients, to `colors`, using SIMD.
            pub fn sample_grad_each<P: Packed<$N>>(
                &self,
                sampler: &Sampler,
                points: &[P],
                dx: &[P],
                dy: &[P],
                colors: &mut [impl Packed<4>],
            ) -> Result<(), LengthMismatch> {
                let (points, dx, dy) = (rows(points, colors)?, rows(dx, colors)?, rows(dy, colors)?);
                self.sample_rows(sampler, points, Details::Gradients([dx, dy]), rows_mut(colors));
                Ok(())
            }

            #[inline(never)]
            fn sample_rows(&self, sampler: &Sampler, points: &[[f32; $N]], details: Details<$N>, colors: &mut [[f32; 4]]) {
                fill(colors, Samples { storage: &self.storage, sampler, points, details });
            }
        }
    )*};
}

sample_slices!(D1: 1, D2: 2, D2Array: 3, D3: 3, Cube: 3, CubeArray: 4);

/// What sets the level of detail of each point.
enum Details<'a, const N: usize> {
    Level(f32),
    Levels(&'a [[f32; 1]]),
    Gradients([&'a [[f32; N]]; 2]),
}

struct Samples<'a, const N: usize> {
    storage: &'a Storage,
    sampler: &'a Sampler,
    points: &'a [[f32; N]],
    details: Details<'a, N>,
}

impl<const N: usize> Formula<4> for Samples<'_, N> {
    #[inline(always)]
    fn at<F: Lanes>(&self, block: Block) -> [F; 4] {
        let (storage, point) = (self.storage, padded::<F, N>(block, self.points));
        let lod = match self.details {
            Details::Level(lod) => F::splat(lod),
            Details::Levels(lods) => block.load::<F, 1>(lods)[0],
            Details::Gradients([dx, dy]) => {
                let steps = [padded(block, dx).xyz(), padded(block, dy).xyz()];
                return storage
                    .sample_footprint(storage.dimension, self.sampler, point, steps, None, None)
                    .to_array();
            }
        };
        storage.sample(self.sampler, point, lod, None).to_array()
    }
}

#[inline(always)]
fn padded<F: Lanes, const N: usize>(block: Block, points: &[[f32; N]]) -> Vector4<F> {
    let mut point = [F::splat(0.0); 4];
    point[..N].copy_from_slice(&block.load(points));
    Vector4::from_array(point)
}
