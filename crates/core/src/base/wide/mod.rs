//! Vectors, as wide as the processor's. Only exactly rounded operations are used, and each lane minds one ball, so all
//! instruction sets give the same bits.

mod extremes;

use fearless_simd::prelude::*;

pub(crate) use extremes::{max, min};

/// Rows come in *blocks* of this many, which is a whole number of vectors on every processor.
pub(crate) const BLOCK: usize = 16;
/// The lanes of the narrowest vector.
pub(crate) const NARROWEST: usize = 4;

pub(crate) type Wide<S> = <S as Simd>::f32s;
pub(crate) type WideInt<S> = <S as Simd>::i32s;
pub(crate) type Mask<S> = <S as Simd>::mask32s;

/// The lanes of a vector: 4, 8 or 16.
#[inline(always)]
pub(crate) const fn width<S: Simd>() -> usize {
    <Wide<S> as SimdBase<S>>::LEN
}

/// Where each vector starts among this many rows.
#[inline(always)]
pub(crate) fn vectors<S: Simd>(rows: usize) -> impl Iterator<Item = usize> + Clone {
    (0..rows / width::<S>()).map(|vector| vector * width::<S>())
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> Wide<S> {
    Wide::<S>::splat(simd, value)
}

#[inline(always)]
pub(crate) fn splat_int<S: Simd>(simd: S, value: i32) -> WideInt<S> {
    WideInt::<S>::splat(simd, value)
}

#[inline(always)]
pub(crate) fn no_lanes<S: Simd>(simd: S) -> Mask<S> {
    Mask::<S>::splat(simd, false)
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, column: &[f32], at: usize) -> Wide<S> {
    Wide::<S>::from_slice(simd, &column[at..at + width::<S>()])
}

#[inline(always)]
pub(crate) fn load_int<S: Simd>(simd: S, column: &[i32], at: usize) -> WideInt<S> {
    WideInt::<S>::from_slice(simd, &column[at..at + width::<S>()])
}

/// From a column that is empty unless it is in use.
#[inline(always)]
pub(crate) fn load_or<S: Simd>(simd: S, column: &[f32], at: usize, otherwise: f32) -> Wide<S> {
    if column.is_empty() {
        splat(simd, otherwise)
    } else {
        load(simd, column, at)
    }
}

#[inline(always)]
pub(crate) fn load_pair<S: Simd>(
    simd: S,
    columns: &[impl AsRef<[f32]>; 2],
    at: usize,
) -> [Wide<S>; 2] {
    [
        load(simd, columns[0].as_ref(), at),
        load(simd, columns[1].as_ref(), at),
    ]
}

#[inline(always)]
pub(crate) fn store<S: Simd, V: SimdBase<S>>(vector: V, column: &mut [V::Element], at: usize) {
    vector.store_slice(&mut column[at..at + V::LEN]);
}

#[inline(always)]
pub(crate) fn add_to<S: Simd, V: SimdFloat<S, Element = f32>>(
    column: &mut [f32],
    at: usize,
    more: V,
) {
    let place = &mut column[at..at + V::LEN];
    (V::from_slice(more.token(), place) + more).store_slice(place);
}

/// The values where they are above zero, and zero elsewhere, even for NaN.
#[inline(always)]
pub(crate) fn positive<S: Simd, V: SimdFloat<S, Element = f32>>(values: V) -> V {
    max(values, V::splat(values.token(), 0.0))
}

/// The values where the mask holds, and zero elsewhere.
#[inline(always)]
pub(crate) fn only<S: Simd, V: SimdFloat<S, Element = f32>>(mask: V::Mask, values: V) -> V {
    let simd = values.token();
    if V::LEN == BLOCK {
        return mask.select(values, V::splat(simd, 0.0));
    }
    // Without mask registers, a select would take two instructions.
    let bits =
        <V::Mask as SimdMask<S>>::Ints::from_slice(simd, bytemuck::cast_slice(values.as_slice()));
    let kept = mask.to_vector() & bits;
    V::from_slice(simd, bytemuck::cast_slice(kept.as_slice()))
}

/// The lanes in which a mask holds.
#[inline(always)]
pub(crate) fn lanes<S: Simd>(mask: impl SimdMask<S>) -> impl Iterator<Item = usize> {
    set_bits(mask.to_bitmask())
}

/// The indices of the set bits.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// `first`, and the numbers that follow it.
#[inline(always)]
pub(crate) fn counting_from<S: Simd>(simd: S, first: usize) -> WideInt<S> {
    const NUMBERS: [i32; BLOCK] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    load_int(simd, &NUMBERS, 0) + first as i32
}

/// Each lane gets the value of the one before it. The first gets the last of `before`.
#[inline(always)]
pub(crate) fn shifted<S: Simd, V: SimdBase<S>>(before: V, vector: V) -> V {
    match V::LEN {
        4 => before.slide::<3>(vector),
        8 => before.slide::<7>(vector),
        _ => before.slide::<15>(vector),
    }
}

/// The lanes, where a loop can index them. A vector that is indexed itself has to stay in memory.
#[inline(always)]
pub(crate) fn spilled<S: Simd, V: SimdBase<S, Element = f32>>(vector: V) -> [f32; BLOCK] {
    let mut lanes = [0.0; BLOCK];
    store(vector, &mut lanes, 0);
    lanes
}
