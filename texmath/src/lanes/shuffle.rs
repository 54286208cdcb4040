//! Operations across lanes that are one x86 instruction each, and that `fearless_simd` does not offer.

use fearless_simd::prelude::*;
use fearless_simd::{i32x4, i32x16};

#[cfg(target_arch = "x86_64")]
use self::x86::*;
use super::{TABLE, WIDTH};

/// The even and the odd words of each 128-bit block of `a`, followed by those of that block of `b`.
#[inline(always)]
pub(super) fn deinterleave_blocks<S: Simd>(
    simd: S,
    a: i32x16<S>,
    b: i32x16<S>,
) -> (i32x16<S>, i32x16<S>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        let [even, odd] = deinterleave_512(avx512, a.into(), b.into());
        return (even.simd_into(simd), odd.simd_into(simd));
    } else if let Some(avx2) = simd.level().as_avx2() {
        let ((a0, a1), (b0, b1)) = (a.split(), b.split());
        let [even0, odd0] = deinterleave_256(avx2, a0.into(), b0.into());
        let [even1, odd1] = deinterleave_256(avx2, a1.into(), b1.into());
        return (join(simd, even0, even1), join(simd, odd0, odd1));
    }
    let (mut even, mut odd) = (a, b);
    for start in (0..WIDTH).step_by(4) {
        let block = start..start + 4;
        let a = i32x4::from_slice(simd, &a.as_slice()[block.clone()]);
        let (x, y) = a.deinterleave(i32x4::from_slice(simd, &b.as_slice()[block.clone()]));
        x.store_slice(&mut even.as_mut_slice()[block.clone()]);
        y.store_slice(&mut odd.as_mut_slice()[block]);
    }
    (even, odd)
}

/// The entry of `table` at the low four bits of each index.
#[inline(always)]
#[allow(unused_variables, reason = "other architectures index lane by lane")]
pub(super) fn lookup<S: Simd>(simd: S, table: &[i32; TABLE], mut indices: i32x16<S>) -> i32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return lookup_512(avx512, i32x16::from_slice(simd, table).into(), indices.into())
            .simd_into(simd);
    } else if let Some(avx2) = simd.level().as_avx2() {
        let ((low, high), (first, second)) =
            (i32x16::from_slice(simd, table).split(), indices.split());
        let halves = [low.into(), high.into()];
        return join(
            simd,
            lookup_256(avx2, halves, first.into()),
            lookup_256(avx2, halves, second.into()),
        );
    }
    for index in indices.as_mut_slice() {
        *index = table[*index as usize % TABLE];
    }
    indices
}

/// [`IntLanes::firsts`](super::IntLanes::firsts), if there is an instruction for it.
#[inline(always)]
#[allow(unused_variables, reason = "other architectures have none")]
pub(super) fn firsts<S: Simd>(simd: S, values: i32x16<S>) -> Option<u64> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return Some(firsts_512(avx512, values.into()).into());
    }
    None
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use core::arch::x86_64::*;

    use fearless_simd::i32x16;
    use fearless_simd::prelude::*;

    #[inline(always)]
    pub fn join<S: Simd>(simd: S, low: __m256i, high: __m256i) -> i32x16<S> {
        fearless_simd::i32x8::simd_from(simd, low)
            .combine(fearless_simd::i32x8::simd_from(simd, high))
    }

    const EVEN: i32 = 0b10_00_10_00;
    const ODD: i32 = 0b11_01_11_01;

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn deinterleave_512(_proof: Avx512, a: __m512i, b: __m512i) -> [__m512i; 2] {
            let (a, b) = (_mm512_castsi512_ps(a), _mm512_castsi512_ps(b));
            let (even, odd) = (_mm512_shuffle_ps(a, b, EVEN), _mm512_shuffle_ps(a, b, ODD));
            [_mm512_castps_si512(even), _mm512_castps_si512(odd)]
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn deinterleave_256(_proof: Avx2, a: __m256i, b: __m256i) -> [__m256i; 2] {
            let (a, b) = (_mm256_castsi256_ps(a), _mm256_castsi256_ps(b));
            let (even, odd) = (_mm256_shuffle_ps(a, b, EVEN), _mm256_shuffle_ps(a, b, ODD));
            [_mm256_castps_si256(even), _mm256_castps_si256(odd)]
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn lookup_512(_proof: Avx512, table: __m512i, indices: __m512i) -> __m512i {
            _mm512_permutexvar_epi32(indices, table)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn lookup_256(_proof: Avx2, halves: [__m256i; 2], indices: __m256i) -> __m256i {
            let low = _mm256_castsi256_ps(_mm256_permutevar8x32_epi32(halves[0], indices));
            let high = _mm256_castsi256_ps(_mm256_permutevar8x32_epi32(halves[1], indices));
            let is_high = _mm256_castsi256_ps(_mm256_slli_epi32(indices, 28));
            _mm256_castps_si256(_mm256_blendv_ps(low, high, is_high))
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn firsts_512(_proof: Avx512, values: __m512i) -> u16 {
            let earlier = _mm512_conflict_epi32(values);
            _mm512_testn_epi32_mask(earlier, earlier)
        }
    );
}
