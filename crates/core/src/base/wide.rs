//! Vectors. Only exactly rounded operations are used, so all instruction sets give the same bits.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

/// The same on every processor, so that sums across lanes are too. A *block* is this many consecutive rows.
pub(crate) const LANES: usize = 8;
pub(crate) type Wide<S> = f32x8<S>;
pub(crate) type WideInt<S> = i32x8<S>;
pub(crate) type Mask<S> = mask32x8<S>;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> Wide<S> {
    Wide::splat(simd, value)
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32; LANES]) -> Wide<S> {
    Wide::load_array_ref(simd, values)
}

/// One block of a pair of columns.
#[inline(always)]
pub(crate) fn load_pair<S: Simd>(
    simd: S,
    columns: &[impl AsRef<[[f32; LANES]]>; 2],
    block: usize,
) -> [Wide<S>; 2] {
    [
        load(simd, &columns[0].as_ref()[block]),
        load(simd, &columns[1].as_ref()[block]),
    ]
}

#[inline(always)]
pub(crate) fn add_to<S: Simd>(sums: &mut [f32; LANES], more: Wide<S>) {
    (load(more.simd, sums) + more).store_array(sums);
}

/// Processors' own min and max disagree about signed zeros and NaN. Those of x86 are the ones defined below.
#[inline(always)]
fn is_x86<S: Simd>(simd: S) -> bool {
    cfg!(any(target_arch = "x86", target_arch = "x86_64")) && !simd.level().is_fallback()
}

/// `a` if it is greater, and otherwise `b`. So a NaN in `a` is dropped.
#[inline(always)]
pub(crate) fn max<S: Simd>(a: Wide<S>, b: Wide<S>) -> Wide<S> {
    if is_x86(a.simd) {
        a.max(b)
    } else {
        a.simd_gt(b).select(a, b)
    }
}

/// `a` if it is less, and otherwise `b`.
#[inline(always)]
pub(crate) fn min<S: Simd>(a: Wide<S>, b: Wide<S>) -> Wide<S> {
    if is_x86(a.simd) {
        a.min(b)
    } else {
        a.simd_lt(b).select(a, b)
    }
}

/// The values where the mask holds, and zero elsewhere.
#[inline(always)]
pub(crate) fn only<S: Simd>(mask: Mask<S>, values: Wide<S>) -> Wide<S> {
    Wide::from_bits(values.to_bits() & mask.to_vector().cast_unsigned())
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

/// 0, 1, 2 and so on.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> WideInt<S> {
    WideInt::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}
