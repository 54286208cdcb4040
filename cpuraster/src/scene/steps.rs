//! Steps that have one copy for each lane type, however many shaders take them.
//!
//! Reading a vertex is a lot of code, and an inlined copy is compiled for every SIMD
//! level. So only surfaces, which most vertices are, inline theirs.

use texmath::formulas::color::srgb_to_linear;
use texmath::lanes::{Lanes, Vector3, outlined};

use crate::{Attribute, Vertex};

/// [`Vertex::fetch`].
#[inline(always)]
pub fn fetch<F: Lanes, A: Attribute>(vertex: Vertex<F>, buffer: &[A]) -> A::Lanes<F> {
    outlined!(vertex.fetch(buffer))
}

/// The linear colour that an sRGB frame stores as these `codes`, from 0 to 1.
#[inline(always)]
pub fn decode<F: Lanes>(codes: Vector3<F>) -> Vector3<F> {
    outlined!(Vector3::new(
        srgb_to_linear(codes.x),
        srgb_to_linear(codes.y),
        srgb_to_linear(codes.z)
    ))
}
