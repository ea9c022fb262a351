//! Hints that change only how fast a loop runs.

use fearless_simd::prelude::*;

/// The bytes that a processor fetches at once.
pub(crate) const LINE: usize = 64;

/// Asks for the memory of an item that will soon be needed. An index beyond the end does no harm.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T>(simd: S, items: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        x86::prefetch(sse2, items.as_ptr().wrapping_add(index).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, items, index);
}

/// Has the calling function align its stack. Otherwise a vector that it spills may straddle two lines, or two pages.
#[inline(always)]
pub(crate) fn align_stack() {
    #[repr(align(64))]
    struct Aligned(#[expect(dead_code, reason = "it only takes room")] u8);
    std::hint::black_box(&mut Aligned(0));
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn prefetch(sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T1>(address);
        }
    );
}
