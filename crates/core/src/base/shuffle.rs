//! Lets each lane pick any of two registers' values. That is far cheaper than fetching them from memory one by one.

use fearless_simd::prelude::*;

use super::wide::{Flags, Floats, Words};

/// Takes the lowest set bit out of each lane, and returns its number; for an empty lane, −127.
#[inline(always)]
fn pop_lowest<S: Simd>(masks: &mut Words<S>) -> Words<S> {
    let rest = *masks & (*masks - 1);
    let lowest: Floats<S> = (*masks ^ rest).cast_signed().to_float();
    *masks = rest;
    (lowest.to_bits() >> 23) - 127
}

/// Does that four times, and returns the numbers as bytes, one round after the other.
#[inline(always)]
pub(crate) fn pop_four<S: Simd>(masks: &mut Words<S>) -> S::i8s {
    let [a, b, c, d] = [
        pop_lowest::<S>(masks),
        pop_lowest::<S>(masks),
        pop_lowest::<S>(masks),
        pop_lowest::<S>(masks),
    ];
    a.narrow(b).narrow(c.narrow(d)).cast_signed()
}

/// Reads one round of those bytes: the lanes that have a number, and the numbers.
#[inline(always)]
pub(crate) fn widen<S: Simd>(simd: S, numbers: &[i8]) -> (Flags<S>, Words<S>) {
    let numbers = &numbers[..Floats::<S>::LEN];
    let numbers = S::i32s::from_fn(simd, |lane| numbers[lane].into());
    (numbers.simd_ge(0), numbers.cast_unsigned())
}

/// For each lane, the value at its index. Indices wrap around.
#[inline(always)]
pub(crate) fn pick<S: Simd>(simd: S, [low, high]: [Floats<S>; 2], indices: Words<S>) -> Floats<S> {
    #[cfg(target_arch = "x86_64")]
    {
        use bytemuck::{cast_slice, pod_read_unaligned as read};

        let low = cast_slice(low.as_slice());
        let high = cast_slice(high.as_slice());
        let indices = cast_slice(indices.as_slice());
        if let (16, Some(avx512)) = (Floats::<S>::LEN, simd.level().as_avx512()) {
            return Floats::<S>::from_slice(
                simd,
                cast_slice(&[x86::pick_of_32(
                    avx512,
                    read(low),
                    read(high),
                    read(indices),
                )]),
            );
        } else if let (8, Some(avx2)) = (Floats::<S>::LEN, simd.level().as_avx2()) {
            return Floats::<S>::from_slice(
                simd,
                cast_slice(&[x86::pick_of_16(avx2, read(low), read(high), read(indices))]),
            );
        }
    }
    let bytes = (indices & (2 * Floats::<S>::LEN as u32 - 1)) * 0x0404_0404 + 0x0302_0100;
    low.concat_swizzle_dyn(high, bytes.bitcast::<S::u8s>())
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn pick_of_32(avx512: Avx512, low: __m512, high: __m512, indices: __m512i) -> __m512 {
            _mm512_permutex2var_ps(low, indices, high)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn pick_of_16(avx2: Avx2, low: __m256, high: __m256, indices: __m256i) -> __m256 {
            let is_high = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indices));
            _mm256_blendv_ps(
                _mm256_permutevar8x32_ps(low, indices),
                _mm256_permutevar8x32_ps(high, indices),
                is_high,
            )
        }
    );
}
