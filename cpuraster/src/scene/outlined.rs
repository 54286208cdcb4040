//! Steps that have one copy for each lane type, however many shaders take them.
//!
//! Reading a varying or a vertex is a lot of code, and an inlined copy is compiled for every SIMD
//! level, to render and to replay. So only plain surfaces, which most pixels are, inline theirs.

use assets::material::Interpolation;
use texmath::formulas::color::srgb_to_linear;
use texmath::lanes::{Lanes, Vector3, Vector4};

use crate::{Attribute, Fragment, Gradient, Vertex};

#[inline(always)]
fn interpolate<F: Lanes>(
    fragment: &Fragment<F>,
    location: usize,
    interpolation: Interpolation,
) -> Gradient<Vector4<F>> {
    match interpolation {
        Interpolation::Perspective => fragment.varying_with_gradient(location),
        Interpolation::Affine => fragment.affine_varying(location),
        Interpolation::Flat => Gradient {
            value: fragment.flat_varying(location),
            dx: Vector4::zero(),
            dy: Vector4::zero(),
        },
    }
}

/// A varying, with its derivatives.
#[inline(always)]
pub fn read<F: Lanes>(
    fragment: &Fragment<F>,
    location: usize,
    interpolation: Interpolation,
) -> Gradient<Vector4<F>> {
    F::vectorize(
        #[inline(always)]
        || interpolate(fragment, location, interpolation),
    )
}

/// A varying alone.
#[inline(always)]
pub fn value<F: Lanes>(
    fragment: &Fragment<F>,
    location: usize,
    interpolation: Interpolation,
) -> Vector4<F> {
    F::vectorize(
        #[inline(always)]
        || interpolate(fragment, location, interpolation).value,
    )
}

/// [`Vertex::fetch`].
#[inline(always)]
pub fn fetch<F: Lanes, A: Attribute>(vertex: Vertex<F>, buffer: &[A]) -> A::Lanes<F> {
    F::vectorize(
        #[inline(always)]
        || vertex.fetch(buffer),
    )
}

/// The linear colour that an sRGB frame stores as these `codes`, from 0 to 1.
#[inline(always)]
pub fn decode<F: Lanes>(codes: Vector3<F>) -> Vector3<F> {
    F::vectorize(
        #[inline(always)]
        || Vector3::new(srgb_to_linear(codes.x), srgb_to_linear(codes.y), srgb_to_linear(codes.z)),
    )
}
