//! Reading texels with no filter: loads and gathers.

use glam::Vec3;

use super::filter::out_of_line;
use super::storage::Storage;
use super::{Sampler, ViewDimension};
use crate::lanes::{IntLanes, Lanes, Vector3, Vector4};

/// From a point to its four texels: bottom left, bottom right, top right and top left.
const CORNERS: [[f32; 2]; 4] = [[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]];

/// What the channels of an integer format are read as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Integers {
    /// The nearest floats.
    Numbers,
    Bits,
}

impl Storage {
    /// The `texel` of a `level`. All are whole numbers, and are clamped to those that there are.
    #[inline(always)]
    pub fn load_texel<F: Lanes>(
        &self,
        texel: Vector3<F>,
        level: F,
        integers: Integers,
    ) -> Vector4<F> {
        let (size, center) = (self.levels.size(level), texel + Vector3::splat(Vec3::splat(0.5)));
        let z = if self.dimension == ViewDimension::D2Array { texel.z } else { center.z / size.z };
        let point = Vector3::new(center.x / size.x, center.y / size.y, z);
        self.nearest(&Sampler::NEAREST_CLAMP, point.into(), level, None, integers)
    }

    /// The texels of a bilinear sample are the nearest ones to four points half a texel away.
    #[inline(always)]
    pub fn gather<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector4<F>,
        offset: Vec3,
        integers: Integers,
    ) -> [Vector4<F>; 4] {
        let nearest = Sampler { lod_min: 0.0, ..sampler.unfiltered() };
        let mut texels = [Vector4::zero(); 4];
        for (texel, [x, y]) in texels.iter_mut().zip(CORNERS) {
            let offset = Some(offset + Vec3::new(x, y, 0.0));
            *texel = self.nearest(&nearest, point, F::splat(0.0), offset, integers);
        }
        texels
    }

    /// Whether `reference` passes the sampler's test against each texel of a [gather](Self::gather).
    #[inline(always)]
    pub fn gather_compare<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector4<F>,
        reference: F,
        offset: Vec3,
    ) -> Vector4<F> {
        let mut tests = [reference; 4];
        for (test, texel) in
            tests.iter_mut().zip(self.gather(sampler, point, offset, Integers::Numbers))
        {
            *test = self.test(sampler, reference, texel.x);
        }
        Vector4::from_array(tests)
    }

    /// A sample through a sampler that does not filter.
    #[inline(always)]
    fn nearest<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector4<F>,
        level: F,
        offset: Option<Vec3>,
        integers: Integers,
    ) -> Vector4<F> {
        if integers == Integers::Numbers || !self.layout.is_integer() {
            return self.sample(sampler, point, level, offset);
        }
        out_of_line::<F, _>(
            #[inline(always)]
            || {
                let mut texel = [F::splat(1.0); 4];
                let inside = self.visit_patches(
                    self.dimension,
                    sampler,
                    sampler.has_border(),
                    (point, level, offset),
                    #[inline(always)]
                    |patch| self.blend(&mut texel, &patch),
                );
                self.spread(&mut texel, F::with_bits(F::Int::splat(1)));
                let border = self.border(sampler).map(|number| f32::from_bits(number as u32));
                let (texel, border) = (Vector4::from_array(texel), Vector4::splat(border.into()));
                if let Some(inside) = inside {
                    Vector4::select(inside.is_above_zero(), texel, border)
                } else {
                    texel
                }
            },
        )
    }
}
