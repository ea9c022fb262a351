//! The greater and the lesser of two vectors. Processors' own disagree about signed zeros and NaN, so these are x86's everywhere.

#[cfg(not(target_feature = "simd128"))]
pub(crate) use native::{max, min};
#[cfg(target_feature = "simd128")]
pub(crate) use wasm::{max, min};

#[cfg(not(target_feature = "simd128"))]
mod native {
    use fearless_simd::prelude::*;

    #[inline(always)]
    fn is_x86<S: Simd>(simd: S) -> bool {
        cfg!(any(target_arch = "x86", target_arch = "x86_64")) && !simd.level().is_fallback()
    }

    /// `a` if it is greater, and otherwise `b`. So a NaN in `a` is dropped.
    #[inline(always)]
    pub(crate) fn max<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: V) -> V {
        if is_x86(a.token()) {
            a.max(b)
        } else {
            a.simd_gt(b).select(a, b)
        }
    }

    /// `a` if it is less, and otherwise `b`.
    #[inline(always)]
    pub(crate) fn min<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: V) -> V {
        if is_x86(a.token()) {
            a.min(b)
        } else {
            a.simd_lt(b).select(a, b)
        }
    }
}

/// It has both as single instructions, with the operands the other way round. A select would take four.
#[cfg(target_feature = "simd128")]
mod wasm {
    use std::arch::wasm32::{f32x4_pmax, f32x4_pmin, v128};

    use fearless_simd::{f32x4, prelude::*};

    #[inline(always)]
    pub(crate) fn max<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: V) -> V {
        by_fours(a, b, |a, b| f32x4_pmax(b, a))
    }

    #[inline(always)]
    pub(crate) fn min<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: V) -> V {
        by_fours(a, b, |a, b| f32x4_pmin(b, a))
    }

    #[inline(always)]
    fn by_fours<S: Simd, V: SimdFloat<S, Element = f32>>(
        mut a: V,
        b: V,
        instruction: impl Fn(v128, v128) -> v128,
    ) -> V {
        let simd = a.token();
        for first in (0..V::LEN / 4).map(|four| 4 * four) {
            let four_of =
                |vector: V| f32x4::from_slice(simd, &vector.as_slice()[first..first + 4]).into();
            let result = f32x4::simd_from(simd, instruction(four_of(a), four_of(b)));
            result.store_slice(&mut a.as_mut_slice()[first..first + 4]);
        }
        a
    }
}
