//! The programmable stages.

use texmath::glam::{Mat4, Vec2, Vec3, Vec4};
use texmath::lanes::{Builtins, Exact, IntLanes, Lanes, Mask, Vector2, Vector3, Vector4};
use texmath::{Dimension, Grid, Sampler, Texture};

use crate::{Fragment, FragmentBatch, Gradient, Needs};

/// A vertex and a fragment shader. Its fields are its uniforms, buffers and textures.
///
/// Both stages run on many lanes at once. Mark them, and all that they call, `#[inline(always)]`:
/// see [`texmath::lanes`]. Some lanes are dead and may hold anything, and no lane's result may
/// depend on another's, except through derivatives.
pub trait Shader: Sync {
    /// What it asks of the pipeline. This must not change during a frame.
    fn needs(&self) -> Needs;

    /// Fills in `varyings` and returns the position in clip space, with depth from 0 to w.
    fn vertex<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        vertex: Vertex<F>,
        varyings: &mut [Vector4<F>],
    ) -> Vector4<F>;

    /// Returns a linear colour with straight alpha.
    fn fragment<F: Lanes>(
        &self,
        cx: &mut impl Context<F>,
        fragment: &mut Fragment<F>,
    ) -> Vector4<F>;

    /// Shades many vectors. A shader with a cost for each call, such as an interpreter, can replace this.
    #[inline(always)]
    fn fragments<F: Lanes>(&self, cx: &mut impl Context<F>, batch: &mut FragmentBatch) {
        for index in 0..batch.vector_count::<F>() {
            let mut fragment = batch.fragment(index);
            // Otherwise the compiler copies every uniform to the stack, a vector for each, before the loop.
            let color = std::hint::black_box(self).fragment(cx, &mut fragment);
            batch.finish(index, &fragment, color);
        }
    }

    /// Itself, if it runs WGSL.
    #[cfg(feature = "wgsl")]
    #[doc(hidden)]
    #[inline(always)]
    fn interpreter(&self) -> Option<&crate::wgsl::Interpreter<'_>> {
        None
    }
}

/// All that a shader does in which GPUs differ. Rendering passes [`Exact`], which costs nothing;
/// [replay](crate::replay) passes a context that moves each result as far as a GPU may.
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

    /// Whether any lane is set, to skip work that no lane needs. Replay tells inexact calls apart by
    /// their order, so there it is always true.
    fn any(&self, mask: F::Mask) -> bool;

    /// Gives a value of the fragment stage a name, for a pixel's [story](crate::replay::Story).
    /// Only its first four components count.
    #[inline(always)]
    fn name(&mut self, _name: &str, _value: &[F]) {}

    /// Whether anything takes note of names, to skip work that is done only for one.
    #[inline(always)]
    fn wants_names(&self) -> bool {
        false
    }

    /// `matrix * vector`, which a GPU may sum in any order. Use it on the way to the clip position,
    /// where that rounding moves edges.
    fn transform(&mut self, matrix: &Mat4, vector: Vector4<F>) -> Vector4<F>;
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

    #[inline(always)]
    fn transform(&mut self, matrix: &Mat4, vector: Vector4<F>) -> Vector4<F> {
        Vector4::splat(matrix.x_axis) * vector.x
            + Vector4::splat(matrix.y_axis) * vector.y
            + Vector4::splat(matrix.z_axis) * vector.z
            + Vector4::splat(matrix.w_axis) * vector.w
    }
}

/// Which vertices the vertex stage is working on.
#[derive(Clone, Copy, Debug)]
pub struct Vertex<F: Lanes> {
    /// Each lane's index into the vertex buffers.
    pub index: F::Int,
    /// The instance, which all lanes share.
    pub instance: u32,
}

impl<F: Lanes> Vertex<F> {
    /// Each lane's element of `buffer`, which is under 4 GiB. An index past the end reads some other
    /// value of the buffer, as on a GPU.
    ///
    /// # Panics
    /// If the buffer is empty.
    #[inline(always)]
    pub fn fetch<A: Attribute>(&self, buffer: &[A]) -> A::Lanes<F> {
        A::gather(bytemuck::cast_slice(buffer), self.index * F::Int::splat(size_of::<A>() as i32))
    }
}

/// What a vertex buffer can hold: [`Vec2`], [`Vec3`] or [`Vec4`].
pub trait Attribute: bytemuck::Pod {
    /// One of these in each lane.
    type Lanes<F: Lanes>;

    /// The value at each lane's byte offset.
    fn gather<F: Lanes>(bytes: &[u8], offsets: F::Int) -> Self::Lanes<F>;
}

impl Attribute for Vec2 {
    type Lanes<F: Lanes> = Vector2<F>;

    #[inline(always)]
    fn gather<F: Lanes>(bytes: &[u8], offsets: F::Int) -> Vector2<F> {
        let [x, y] = F::Int::gather(bytes, &offsets);
        Vector2::new(F::with_bits(x), F::with_bits(y))
    }
}

impl Attribute for Vec3 {
    type Lanes<F: Lanes> = Vector3<F>;

    #[inline(always)]
    fn gather<F: Lanes>(bytes: &[u8], offsets: F::Int) -> Vector3<F> {
        let [z] = F::Int::gather(bytes, &(offsets + F::Int::splat(8)));
        Vec2::gather(bytes, offsets).extend(F::with_bits(z))
    }
}

impl Attribute for Vec4 {
    type Lanes<F: Lanes> = Vector4<F>;

    #[inline(always)]
    fn gather<F: Lanes>(bytes: &[u8], offsets: F::Int) -> Vector4<F> {
        let [x, y, z, w] = F::Int::gather(bytes, &offsets);
        Vector4::new(F::with_bits(x), F::with_bits(y), F::with_bits(z), F::with_bits(w))
    }
}
