//! Turns eight records of four fields into four vectors, and back.

use fearless_simd::{f32x4, prelude::*};

use super::wide::Wide;

/// Transposes the 4 × 4 block in the low halves, and the one in the high halves.
#[inline(always)]
fn transpose_halves<S: Simd>([a, b, c, d]: [Wide<S>; 4]) -> [Wide<S>; 4] {
    let simd = a.simd;
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [a, b, c, d] = avx::transpose_halves(avx2, [a.into(), b.into(), c.into(), d.into()]);
        return [
            a.simd_into(simd),
            b.simd_into(simd),
            c.simd_into(simd),
            d.simd_into(simd),
        ];
    }
    let a = a.split();
    let b = b.split();
    let c = c.split();
    let d = d.split();
    let low = transpose_quads([a.0, b.0, c.0, d.0]);
    let high = transpose_quads([a.1, b.1, c.1, d.1]);
    let join = |index: usize| simd.combine_f32x4(low[index], high[index]);
    [join(0), join(1), join(2), join(3)]
}

#[inline(always)]
fn transpose_quads<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let (ac_low, ac_high) = a.interleave(c);
    let (bd_low, bd_high) = b.interleave(d);
    let (first, second) = ac_low.interleave(bd_low);
    let (third, fourth) = ac_high.interleave(bd_high);
    [first, second, third, fourth]
}

/// Four fields from eight records.
#[inline(always)]
pub(crate) fn from_quads<S: Simd>([a, b, c, d, e, f, g, h]: [f32x4<S>; 8]) -> [Wide<S>; 4] {
    transpose_halves([a.combine(e), b.combine(f), c.combine(g), d.combine(h)])
}

/// Eight records from four fields.
#[inline(always)]
pub(crate) fn to_quads<S: Simd>(fields: [Wide<S>; 4]) -> [f32x4<S>; 8] {
    let [a, b, c, d] = transpose_halves(fields);
    let a = a.split();
    let b = b.split();
    let c = c.split();
    let d = d.split();
    [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1]
}

/// `[f(0), …, f(7)]`, unrolled in place: a closure would not inherit the caller's instruction set.
macro_rules! eight {
    ($lane:ident => $value:expr) => {
        $crate::base::records::eight!(@ $lane, $value, 0 1 2 3 4 5 6 7)
    };
    (@ $lane:ident, $value:expr, $($index:literal)*) => {
        [$({ let $lane: usize = $index; $value }),*]
    };
}
pub(crate) use eight;

#[cfg(target_arch = "x86_64")]
mod avx {
    use std::arch::x86_64::{__m256, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn transpose_halves(avx2: Avx2, rows: [__m256; 4]) -> [__m256; 4] {
            let [a, b, c, d] = rows;
            let ab_low = _mm256_unpacklo_ps(a, b);
            let ab_high = _mm256_unpackhi_ps(a, b);
            let cd_low = _mm256_unpacklo_ps(c, d);
            let cd_high = _mm256_unpackhi_ps(c, d);
            [
                _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
                _mm256_shuffle_ps::<0xee>(ab_low, cd_low),
                _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
                _mm256_shuffle_ps::<0xee>(ab_high, cd_high),
            ]
        }
    );
}
