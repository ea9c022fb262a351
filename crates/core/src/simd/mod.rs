//! Vectors. Only exactly rounded operations are used, so all instruction sets give the same bits.

pub(crate) mod quads;
pub(crate) mod shuffle;

use fearless_simd::{Level, f32x16, mask32x16, prelude::*};

/// The same on every processor, so that sums across lanes are too.
pub(crate) const LANES: usize = 16;
pub(crate) type Wide<S> = f32x16<S>;
pub(crate) type Mask<S> = mask32x16<S>;

/// One register, of 4, 8 or 16 lanes, for work in which no lane depends on another.
pub(crate) type Floats<S> = <S as Simd>::f32s;
pub(crate) type Words<S> = <S as Simd>::u32s;
pub(crate) type Flags<S> = <S as Simd>::mask32s;

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(pub(crate) Level);

impl Default for InstructionSet {
    fn default() -> Self {
        Self(Level::new())
    }
}

impl InstructionSet {
    /// All that can run here, the fastest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        let mut levels = vec![best];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        levels.extend(
            [
                best.as_avx2().map(Level::Avx2),
                best.as_sse4_2().map(Level::Sse4_2),
                best.as_sse2().map(Level::Sse2),
            ]
            .into_iter()
            .flatten(),
        );
        levels.push(Level::fallback());
        let mut sets: Vec<Self> = levels.into_iter().map(Self).collect();
        sets.dedup_by_key(|set| set.name());
        sets
    }

    /// Its usual name, in lower case.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "avx512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "sse4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => "sse2",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
            _ => "scalar",
        }
    }
}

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
