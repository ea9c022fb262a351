//! Vectors. Only exactly rounded operations are used, so all instruction sets give the same bits.

use fearless_simd::{f32x16, mask32x16, prelude::*};

/// The same on every processor, so that sums across lanes are too.
pub(crate) const LANES: usize = 16;
pub(crate) type Wide<S> = f32x16<S>;
pub(crate) type Mask<S> = mask32x16<S>;

/// One register, of 4, 8 or 16 lanes, for work in which no lane depends on another.
pub(crate) type Floats<S> = <S as Simd>::f32s;
pub(crate) type Words<S> = <S as Simd>::u32s;
pub(crate) type Flags<S> = <S as Simd>::mask32s;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> Wide<S> {
    Wide::splat(simd, value)
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32; LANES]) -> Wide<S> {
    Wide::load_array_ref(simd, values)
}

// The processors' own min and max disagree about signed zeros and NaN. These compile to them where that is exact.
#[inline(always)]
pub(crate) fn max<S: Simd, V: SimdFloat<S>>(a: V, b: V) -> V {
    a.simd_gt(b).select(a, b)
}

#[inline(always)]
pub(crate) fn min<S: Simd, V: SimdFloat<S>>(a: V, b: V) -> V {
    a.simd_lt(b).select(a, b)
}

/// The values where the mask holds, and zero elsewhere.
#[inline(always)]
pub(crate) fn only<S: Simd, V: SimdFloat<S, Element = f32>>(mask: V::Mask, values: V) -> V {
    mask.select(values, V::splat(values.token(), 0.0))
}

/// The indices of the set bits.
#[inline(always)]
pub(crate) fn lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
