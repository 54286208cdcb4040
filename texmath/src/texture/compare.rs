//! Depth comparison: each texel is compared, and the results are filtered.

use glam::Vec3;

use super::format::Numeric;
use super::patch::Patch;
use super::storage::Storage;
use super::{Sampler, filter::out_of_line};
use crate::lanes::{IntLanes, Lanes, Vector4};
use crate::raster::Compare;

impl Storage {
    /// The share of a sample at `point` and `lod` in which `reference` passes the sampler's test.
    #[inline(always)]
    pub fn compare<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector4<F>,
        lod: F,
        reference: F,
        offset: Option<Vec3>,
    ) -> F {
        out_of_line::<F, _>(
            #[inline(always)]
            || {
                let (right, below) = (self.stored.bytes() as i32, self.row_bytes as i32);
                let mut lit = F::splat(0.0);
                let inside = self.visit_patches(
                    self.dimension,
                    sampler,
                    sampler.has_border(),
                    (point, lod, offset),
                    #[inline(always)]
                    |patch| {
                        let mut tests = [F::splat(0.0); 4];
                        for (test, step) in tests.iter_mut().zip([0, right, below, below + right]) {
                            let mut texel = [F::splat(1.0); 4];
                            self.blend(
                                &mut texel,
                                &Patch::of_texel(patch.top + F::Int::splat(step)),
                            );
                            self.spread(&mut texel, F::splat(1.0));
                            *test = self.test(sampler, reference, texel[0]);
                        }
                        let [a, b, c, d] = tests;
                        let own = a
                            .mix(b, patch.right_weight)
                            .mix(c.mix(d, patch.right_weight), patch.bottom_weight);
                        lit = if let Some(weight) = patch.weight {
                            lit.mix(own, weight)
                        } else {
                            own
                        };
                    },
                );
                let Some(inside) = inside else { return lit };
                self.test(sampler, reference, F::splat(self.border(sampler)[0])).mix(lit, inside)
            },
        )
    }

    /// 1 where `reference` passes the sampler's test against `depth`, and otherwise 0.
    #[inline(always)]
    pub fn test<F: Lanes>(&self, sampler: &Sampler, reference: F, depth: F) -> F {
        // Vulkan, "Depth Compare Operation".
        let reference =
            if self.layout.numeric == Numeric::Unorm { reference.saturate() } else { reference };
        let compare = sampler.compare.unwrap_or(Compare::LessEqual);
        F::splat(1.0).or_zero(compare.passes(reference, depth))
    }
}
