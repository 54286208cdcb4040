//! The classic ways to put a texel on a lit fragment. Alpha is straight, not premultiplied.
//!
//! The fourth way, replace, is the texel itself.

use crate::lanes::{Lanes, Vector4};

/// The product of the two, alpha included.
#[inline(always)]
pub fn modulate<F: Lanes>(fragment: Vector4<F>, texel: Vector4<F>) -> Vector4<F> {
    fragment * texel
}

/// The texel painted on as far as its alpha says. The fragment keeps its own alpha.
#[inline(always)]
pub fn decal<F: Lanes>(fragment: Vector4<F>, texel: Vector4<F>) -> Vector4<F> {
    fragment.xyz().mix(texel.xyz(), texel.w).extend(fragment.w)
}

/// The texel over the fragment (Porter and Duff, 1984). If both are clear, the fragment stays.
#[inline(always)]
pub fn composite<F: Lanes>(fragment: Vector4<F>, texel: Vector4<F>) -> Vector4<F> {
    let alpha = texel.w + fragment.w * texel.w.complement();
    let share = texel.w / alpha.max(F::splat(f32::MIN_POSITIVE));
    fragment.xyz().mix(texel.xyz(), share).extend(alpha)
}
