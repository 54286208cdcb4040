//! What a vertex stage's inputs read.

use texmath::lanes::{IntLanes, Lanes, MAX_LANES, outlined};
use texmath::{Format, SampleType};

/// What a vertex input of floats reads. Components that it lacks are 0, and 1 for the fourth.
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

/// The same in any of WebGPU's vertex formats. Past the end it reads zeros, or its last word.
#[derive(Clone, Copy, Debug)]
pub struct VertexAttribute<'a> {
    /// From the first element's attribute on.
    pub bytes: &'a [u8],
    /// The bytes from one element to the next.
    pub stride: u32,
    /// That of a texel which starts with the same components.
    pub format: Format,
    /// How many of those it has.
    pub components: u8,
    /// Whether it has an element for each instance, and not for each vertex.
    pub per_instance: bool,
}

impl<'a> From<VertexBuffer<'a>> for VertexAttribute<'a> {
    fn from(VertexBuffer { words, stride, components, per_instance }: VertexBuffer<'a>) -> Self {
        Self {
            bytes: bytemuck::cast_slice(words),
            stride: 4 * stride as u32,
            format: Format::Rgba32Float,
            components: if words.is_empty() { 0 } else { components.min(4) as u8 },
            per_instance,
        }
    }
}

impl VertexAttribute<'_> {
    /// One component of each lane's element.
    #[inline(always)]
    pub(crate) fn fetch<F: Lanes>(&self, index: F::Int, instance: u32, component: usize) -> F {
        if component >= self.components.into() {
            let is_float = self.format.sample_type() == SampleType::Float;
            let one = if is_float { 1.0 } else { f32::from_bits(1) };
            return F::splat(if component == 3 { one } else { 0.0 });
        }
        let index = if self.per_instance { F::Int::splat(instance as i32) } else { index };
        let offsets = index * F::Int::splat(self.stride as i32);
        let has_words = self.format.bytes_per_texel() == 4 * self.format.channels();
        if has_words && self.bytes.len() >= 4 {
            let offsets = offsets + F::Int::splat(4 * component as i32);
            return F::with_bits(F::Int::gather_coherent::<1, 1>(self.bytes, &offsets, 0)[0][0]);
        }
        outlined!({
            let (mut low, mut high) = ([0; MAX_LANES], [0; MAX_LANES]);
            offsets.store(&mut low);
            for (low, high) in low.iter_mut().zip(&mut high).take(F::COUNT) {
                [*low, *high] = self.words_at(*low as u32);
            }
            let (low, high) = (F::Int::load(&low), F::Int::load(&high));
            self.format.unpack::<F>([low, high, low, high]).to_array()[component]
        })
    }

    /// A packed element has at most 8 bytes, and need not be aligned to a word.
    #[inline(always)]
    fn words_at(&self, offset: u32) -> [i32; 2] {
        let rest = self.bytes.get(offset as usize..).unwrap_or_default();
        let padded = || std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0));
        bytemuck::cast::<[u8; 8], _>(rest.first_chunk().copied().unwrap_or_else(padded))
    }
}
