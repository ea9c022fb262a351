//! Eight lanes on every processor. Only exactly rounded operations are used, so all instruction sets give the same bits.

use fearless_simd::{Level, f32x4, f32x8, mask32x8, prelude::*};

pub(crate) const LANES: usize = 8;
pub(crate) type Wide<S> = f32x8<S>;
pub(crate) type Mask<S> = mask32x8<S>;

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
            [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2), best.as_sse2().map(Level::Sse2)]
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
pub(crate) fn max<S: Simd>(a: Wide<S>, b: Wide<S>) -> Wide<S> {
    a.simd_gt(b).select(a, b)
}

#[inline(always)]
pub(crate) fn min<S: Simd>(a: Wide<S>, b: Wide<S>) -> Wide<S> {
    a.simd_lt(b).select(a, b)
}

/// The values where the mask holds, and zero elsewhere.
#[inline(always)]
pub(crate) fn only<S: Simd>(mask: Mask<S>, values: Wide<S>) -> Wide<S> {
    mask.select(values, splat(values.simd, 0.0))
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

/// Transposes the 4 × 4 block in the low halves, and the one in the high halves.
#[inline(always)]
pub(crate) fn transpose_halves<S: Simd>([a, b, c, d]: [Wide<S>; 4]) -> [Wide<S>; 4] {
    let simd = a.simd;
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let [a, b, c, d] = avx::transpose_halves(avx2, [a.into(), b.into(), c.into(), d.into()]);
        return [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)];
    }
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    let (low, high) = (transpose_quads([a.0, b.0, c.0, d.0]), transpose_quads([a.1, b.1, c.1, d.1]));
    let join = |index: usize| simd.combine_f32x4(low[index], high[index]);
    [join(0), join(1), join(2), join(3)]
}

#[inline(always)]
fn transpose_quads<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [first, second, third, fourth]
}

/// Turns eight records of eight fields into eight fields of eight records, or back.
#[inline(always)]
pub(crate) fn transpose<S: Simd>([a, b, c, d, e, f, g, h]: [Wide<S>; 8]) -> [Wide<S>; 8] {
    let (a, b, c, d, e, f, g, h) =
        (a.split(), b.split(), c.split(), d.split(), e.split(), f.split(), g.split(), h.split());
    let low = transpose_halves([a.0.combine(e.0), b.0.combine(f.0), c.0.combine(g.0), d.0.combine(h.0)]);
    let high = transpose_halves([a.1.combine(e.1), b.1.combine(f.1), c.1.combine(g.1), d.1.combine(h.1)]);
    [low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]]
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
    let (a, b, c, d) = (a.split(), b.split(), c.split(), d.split());
    [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1]
}

/// `[f(0), …, f(7)]`, unrolled in place: a closure would not inherit the caller's instruction set.
macro_rules! eight {
    ($lane:ident => $value:expr) => {
        $crate::simd::eight!(@ $lane, $value, 0 1 2 3 4 5 6 7)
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
            let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            [
                _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
                _mm256_shuffle_ps::<0xee>(ab_low, cd_low),
                _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
                _mm256_shuffle_ps::<0xee>(ab_high, cd_high),
            ]
        }
    );
}
