//! What a shader's variables and attributes are bound to.

use std::borrow::Cow;

use texmath::lanes::{IntLanes, Lanes};
use texmath::{AnyTexture, Sampler, ViewDimension};

/// What a variable with a `@binding` holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Resource<'a> {
    /// A uniform or a read-only storage buffer, laid out as WGSL has it.
    Buffer(Cow<'a, [u8]>),
    /// A texture. A row may stand for a `texture_2d`.
    Texture(AnyTexture),
    /// A sampler.
    Sampler(Sampler),
}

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
pub(crate) enum BindingType {
    /// Of at least this many bytes.
    Buffer(usize),
    Texture(ViewDimension),
    Sampler,
}

impl Resource<'_> {
    pub(crate) fn is(&self, kind: BindingType) -> bool {
        match (self, kind) {
            (Self::Buffer(bytes), BindingType::Buffer(least)) => bytes.len() >= least,
            (Self::Texture(texture), BindingType::Texture(dimension)) => {
                texture.dimension() == dimension
                    || (texture.dimension(), dimension) == (ViewDimension::D1, ViewDimension::D2)
            }
            (Self::Sampler(_), BindingType::Sampler) => true,
            _ => false,
        }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        if let Self::Buffer(bytes) = self { bytes } else { &[] }
    }

    /// See [`Op::Size`](crate::ir::Op::Size).
    pub(crate) fn size(&self, axis: u8) -> u32 {
        let Self::Texture(texture) = self else { return self.bytes().len() as u32 };
        texture.extent().extend(texture.level_count())[axis.into()]
    }
}

impl VertexBuffer<'_> {
    /// One component of each lane's element.
    #[inline(always)]
    pub(crate) fn fetch<F: Lanes>(&self, index: F::Int, instance: u32, component: usize) -> F {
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
