//! What a shader's variables and attributes are bound to.

use std::borrow::Cow;

use texmath::glam::IVec3;
use texmath::lanes::{IntLanes, Lanes, Vector3, Vector4};
use texmath::{
    D1, D2, D3, Dimension, Filter, Grid, Sampler, Shape, Texture, Texture1d, Texture2d, Texture3d,
    TextureCube,
};

use super::op::Sampling;
use super::registers::{Register, Registers};
use crate::replay::Detail;

/// What a variable with a `@binding` holds.
#[derive(Clone, Debug)]
pub enum Resource<'a> {
    /// A uniform or a read-only storage buffer, laid out as WGSL has it.
    Buffer(Cow<'a, [u8]>),
    /// A texture.
    Texture(AnyTexture<'a>),
    /// A sampler.
    Sampler(Sampler),
}

/// A texture of any shape.
#[derive(Clone, Copy, Debug)]
pub enum AnyTexture<'a> {
    /// For a `texture_2d`, of which it is the only row.
    D1(&'a Texture1d),
    /// For a `texture_2d`.
    D2(&'a Texture2d),
    /// For a `texture_3d`.
    D3(&'a Texture3d),
    /// For a `texture_cube`.
    Cube(&'a TextureCube),
}

/// Evaluates `$body` with `$inner` as the texture in its own type.
macro_rules! any_shape {
    ($texture:expr, |$inner:ident| $body:expr) => {
        match $texture {
            AnyTexture::D1($inner) => $body,
            AnyTexture::D2($inner) => $body,
            AnyTexture::D3($inner) => $body,
            AnyTexture::Cube($inner) => $body,
        }
    };
}
pub(crate) use any_shape;

/// What a vertex input reads. Components that it lacks are 0, and 1 for the fourth.
#[derive(Clone, Copy, Debug)]
pub struct VertexBuffer<'a> {
    /// From the first element's first component on.
    pub words: &'a [f32],
    /// The words from one element to the next.
    pub stride: usize,
    /// The components of an element.
    pub components: usize,
    /// Whether it has an element for each instance, and not for each vertex.
    pub per_instance: bool,
}

/// What a variable has to be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Of at least this many bytes.
    Buffer(usize),
    Texture(Shape),
    Sampler,
}

impl Resource<'_> {
    pub(super) fn is(&self, kind: Kind) -> bool {
        match (self, kind) {
            (Self::Buffer(bytes), Kind::Buffer(least)) => bytes.len() >= least,
            (Self::Texture(AnyTexture::D1(_) | AnyTexture::D2(_)), Kind::Texture(Shape::D2))
            | (Self::Texture(AnyTexture::D3(_)), Kind::Texture(Shape::D3))
            | (Self::Texture(AnyTexture::Cube(_)), Kind::Texture(Shape::Cube))
            | (Self::Sampler(_), Kind::Sampler) => true,
            _ => false,
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        if let Self::Buffer(bytes) = self { bytes } else { &[] }
    }

    /// See [`Op::Size`](super::op::Op::Size).
    pub(super) fn size(&self, axis: u8) -> u32 {
        let Self::Texture(texture) = self else { return self.bytes().len() as u32 };
        any_shape!(texture, |texture| texture.level_extent(0).extend(texture.level_count()))
            [axis.into()]
    }
}

impl VertexBuffer<'_> {
    /// One component of each lane's element.
    #[inline(always)]
    pub(super) fn fetch<F: Lanes>(&self, index: F::Int, instance: u32, component: usize) -> F {
        if component >= self.components || self.words.is_empty() {
            return F::splat(f32::from(component == 3));
        }
        let index = if self.per_instance { F::Int::splat(instance as i32) } else { index };
        let word = index * F::Int::splat(self.stride as i32) + F::Int::splat(component as i32);
        F::with_bits(
            F::Int::gather_coherent::<1, 1>(bytemuck::cast_slice(self.words), &(word << 2), 0)[0]
                [0],
        )
    }
}

/// A [`Sampling`] with its resources looked up.
#[derive(Clone, Copy)]
pub(crate) struct Read<'a> {
    pub texture: AnyTexture<'a>,
    pub sampler: Sampler,
    pub offset: Option<IVec3>,
}

impl<'a> Read<'a> {
    pub fn new(resources: &[Resource<'a>], sampling: &Sampling) -> Self {
        let Resource::Texture(texture) = resources[sampling.texture as usize] else {
            unreachable!("binding checks each resource's kind")
        };
        let sampler = match sampling.sampler.map(|index| &resources[index as usize]) {
            Some(&Resource::Sampler(Sampler { address_u, address_v, .. }))
                if sampling.is_unfiltered =>
            {
                Sampler { address_v, ..Sampler::new(Filter::Nearest, address_u) }
            }
            Some(&Resource::Sampler(sampler)) => sampler,
            _ => Sampler::NEAREST_CLAMP,
        };
        Self { texture, sampler, offset: sampling.offset.map(IVec3::from) }
    }

    /// What an [`Op::Sample`](super::op::Op::Sample) `reads`.
    #[inline(always)]
    pub fn arguments<F: Lanes>(
        registers: &Registers,
        reads: &[Register],
        lane: usize,
    ) -> (Vector3<F>, Detail<F>) {
        let last = registers.get(reads[reads.len() - 1], lane);
        let detail = match reads.len() {
            4 => Detail::Level(last),
            _ => Detail::Gradients(
                [vector(registers, &reads[3..], lane), vector(registers, &reads[6..], lane)],
                last,
            ),
        };
        (vector(registers, reads, lane), detail)
    }

    #[inline(never)]
    pub fn at<F: Lanes>(
        &self,
        sampler: &Sampler,
        point: Vector3<F>,
        detail: Detail<F>,
    ) -> Vector4<F> {
        F::vectorize(
            #[inline(always)]
            || match (self.texture, self.offset) {
                (AnyTexture::D1(row), Some(by)) => {
                    moved::<F, D1>(row, sampler, point, detail, by.x)
                }
                (AnyTexture::D2(image), Some(by)) => {
                    moved::<F, D2>(image, sampler, point, detail, by.truncate())
                }
                (AnyTexture::D3(volume), Some(by)) => {
                    moved::<F, D3>(volume, sampler, point, detail, by)
                }
                (texture, _) => {
                    any_shape!(texture, |texture| sample(texture, sampler, point, detail))
                }
            },
        )
    }
}

#[inline(always)]
fn vector<F: Lanes>(registers: &Registers, reads: &[Register], lane: usize) -> Vector3<F> {
    Vector3::new(
        registers.get(reads[0], lane),
        registers.get(reads[1], lane),
        registers.get(reads[2], lane),
    )
}

#[inline(always)]
fn sample<F: Lanes, D: Dimension>(
    texture: &Texture<D>,
    sampler: &Sampler,
    point: Vector3<F>,
    detail: Detail<F>,
) -> Vector4<F> {
    match detail {
        Detail::Level(lod) => texture.sample_lanes(sampler, D::truncate(point), lod),
        Detail::Gradients([dx, dy], bias) => texture.sample_bias_lanes(
            sampler,
            D::truncate(point),
            [D::truncate(dx), D::truncate(dy)],
            bias,
        ),
    }
}

#[inline(always)]
fn moved<F: Lanes, D: Grid>(
    texture: &Texture<D>,
    sampler: &Sampler,
    point: Vector3<F>,
    detail: Detail<F>,
    offset: D::Texel,
) -> Vector4<F> {
    let point = D::truncate(point);
    match detail {
        Detail::Level(lod) => texture.sample_level_offset_lanes(sampler, point, lod, offset),
        Detail::Gradients([dx, dy], bias) => {
            let steps = [D::truncate(dx), D::truncate(dy)];
            texture.sample_bias_offset_lanes(sampler, point, steps, bias, offset)
        }
    }
}
