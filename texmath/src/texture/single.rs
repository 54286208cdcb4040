//! The sampler for one point.
//!
//! Nothing here is generic or inlined, so it is compiled in this crate, and stays fast when the
//! caller's crate is not optimised.

use glam::{Vec3, Vec4};

use super::fetch::Integers;
use super::filter::Detail;
use super::storage::Storage;
use super::{Sampler, ViewDimension};
use crate::lanes::{Vector3, Vector4};

impl Storage {
    /// The point comes in registers. Read back from memory, it would wait for the last sample's texels.
    #[inline(never)]
    pub fn sample_one(&self, sampler: &Sampler, x: f32, y: f32, z: f32, w: f32, lod: f32) -> Vec4 {
        if !self.is_common || sampler.has_border() {
            return self.sample_one_offset(sampler, Vector4 { x, y, z, w }, lod, None);
        }
        let (mut values, rest) = ([x, y, lod, 1.0], [0.0; 2]);
        self.blend_patches::<f32, true>(
            &mut values,
            ViewDimension::D2,
            sampler,
            rest,
            Detail::Level,
            None,
        );
        values.into()
    }

    #[inline(never)]
    pub fn sample_one_offset(
        &self,
        sampler: &Sampler,
        point: Vector4<f32>,
        lod: f32,
        offset: Option<Vec3>,
    ) -> Vec4 {
        self.sample(sampler, point, lod, offset).into()
    }

    #[inline(never)]
    pub fn sample_one_bias(
        &self,
        sampler: &Sampler,
        point: Vector4<f32>,
        steps: [Vector3<f32>; 2],
        bias: f32,
        offset: Option<Vec3>,
    ) -> Vec4 {
        self.sample_footprint(self.dimension, sampler, point, steps, Some(bias), offset).into()
    }

    #[inline(never)]
    pub fn compare_one(
        &self,
        sampler: &Sampler,
        point: Vector4<f32>,
        lod: f32,
        reference: f32,
    ) -> f32 {
        self.compare(sampler, point, lod, reference, None)
    }

    #[inline(never)]
    pub fn lod_one(&self, point: Vector3<f32>, steps: [Vector3<f32>; 2]) -> f32 {
        self.lod(self.dimension, point, steps)
    }

    #[inline(never)]
    pub fn load_one(&self, texel: Vector3<f32>, level: u32, integers: Integers) -> Vec4 {
        self.load_texel(texel, level as f32, integers).into()
    }

    #[inline(never)]
    pub fn gather_one(
        &self,
        sampler: &Sampler,
        point: Vector4<f32>,
        offset: Vec3,
        integers: Integers,
    ) -> [Vec4; 4] {
        self.gather(sampler, point, offset, integers).map(Vec4::from)
    }

    #[inline(never)]
    pub fn gather_compare_one(
        &self,
        sampler: &Sampler,
        point: Vector4<f32>,
        reference: f32,
        offset: Vec3,
    ) -> Vec4 {
        self.gather_compare(sampler, point, reference, offset).into()
    }
}
