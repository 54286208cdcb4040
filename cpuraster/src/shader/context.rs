//! The calls through which a shader samples, and names its values.

use texmath::glam::Mat4;
use texmath::lanes::{Builtins, Exact, Lanes, Mask, Vector4};
use texmath::{Dimension, Grid, Sampler, Texture};

use crate::Gradient;

/// A shader's way to textures and built-in functions. Rendering passes [`Exact`], which costs nothing.
/// A judge passes one that records each call, so that it can replay the shader.
pub trait Context<F: Lanes>: Builtins<F> {
    /// WGSL's `textureSample` and `textureSampleGrad`.
    fn sample<D: Dimension>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: Gradient<D::Points<F>>,
    ) -> Vector4<F>;

    /// WGSL's `textureSampleLevel`.
    fn sample_level<D: Dimension>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: D::Points<F>,
        lod: F,
    ) -> Vector4<F>;

    /// WGSL's `textureSampleLevel` with an offset in texels.
    fn sample_level_offset<D: Grid>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: D::Points<F>,
        lod: F,
        offset: D::Texel,
    ) -> Vector4<F>;

    /// Whether any lane is set, to skip work that no lane needs. When a shader is recorded it is always true.
    fn any(&self, mask: F::Mask) -> bool;

    /// Gives a value of the fragment stage a name, for a pixel's history.
    /// Only its first four components count.
    #[inline(always)]
    fn name(&mut self, _name: &str, _value: &[F]) {}

    /// Whether anything takes note of names, to skip work that is done only for one.
    #[inline(always)]
    fn wants_names(&self) -> bool {
        false
    }

    /// `matrix * vector`.
    #[inline(always)]
    fn transform(&mut self, matrix: &Mat4, vector: Vector4<F>) -> Vector4<F> {
        Vector4::splat(matrix.x_axis) * vector.x
            + Vector4::splat(matrix.y_axis) * vector.y
            + Vector4::splat(matrix.z_axis) * vector.z
            + Vector4::splat(matrix.w_axis) * vector.w
    }
}

impl<F: Lanes> Context<F> for Exact {
    #[inline(always)]
    fn any(&self, mask: F::Mask) -> bool {
        mask.any()
    }

    #[inline(always)]
    fn sample<D: Dimension>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: Gradient<D::Points<F>>,
    ) -> Vector4<F> {
        texture.sample_grad_lanes(sampler, point.value, point.dx, point.dy)
    }

    #[inline(always)]
    fn sample_level<D: Dimension>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: D::Points<F>,
        lod: F,
    ) -> Vector4<F> {
        texture.sample_lanes(sampler, point, lod)
    }

    #[inline(always)]
    fn sample_level_offset<D: Grid>(
        &mut self,
        texture: &Texture<D>,
        sampler: &Sampler,
        point: D::Points<F>,
        lod: F,
        offset: D::Texel,
    ) -> Vector4<F> {
        texture.sample_level_offset_lanes(sampler, point, lod, offset)
    }
}
