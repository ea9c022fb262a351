//! Turns one record of four numbers for each lane into four vectors, and back.

use bytemuck::Zeroable;
use fearless_simd::{f32x4, prelude::*};
use glam::Vec4;

use super::wide::{NARROWEST, Wide, width};

/// A record of four numbers.
#[derive(Clone, Copy, Debug, Default, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Quad(pub [f32; 4]);

impl Quad {
    /// All four are written, because a read of the whole has to wait for a write of a part.
    #[inline(always)]
    pub fn add(&mut self, more: Vec4) {
        self.0 = (Vec4::from(self.0) + more).into();
    }
}

/// Four fields, from the record that `quad` gives for each lane.
#[inline(always)]
pub(crate) fn from_quads<'a, S: Simd>(simd: S, quad: impl Fn(usize) -> &'a Quad) -> [Wide<S>; 4] {
    let rows = [
        side_by_side(simd, &quad, 0),
        side_by_side(simd, &quad, 1),
        side_by_side(simd, &quad, 2),
        side_by_side(simd, &quad, 3),
    ];
    transpose_squares::<S>(rows)
}

/// Four fields, from the records that start at `at`.
#[inline(always)]
pub(crate) fn load_quads<S: Simd>(simd: S, table: &[Quad], at: usize) -> [Wide<S>; 4] {
    let quads = &table[at..at + width::<S>()];
    from_quads(simd, |lane| &quads[lane])
}

/// The reverse.
#[inline(always)]
pub(crate) fn store_quads<S: Simd>(simd: S, fields: [Wide<S>; 4], table: &mut [Quad], at: usize) {
    let quads = &mut table[at..at + width::<S>()];
    for (row, vector) in transpose_squares::<S>(fields).into_iter().enumerate() {
        for (square, numbers) in vector.as_slice().as_chunks().0.iter().enumerate() {
            f32x4::load_array_ref(simd, numbers)
                .store_array(&mut quads[NARROWEST * square + row].0);
        }
    }
}

/// Writes four fields to the record that `places` has for each lane.
#[inline(always)]
pub(crate) fn to_quads<S: Simd>(simd: S, fields: [Wide<S>; 4], table: &mut [Quad], places: &[u32]) {
    for (row, vector) in transpose_squares::<S>(fields).into_iter().enumerate() {
        for (square, numbers) in vector.as_slice().as_chunks().0.iter().enumerate() {
            let place = places[NARROWEST * square + row] as usize;
            f32x4::load_array_ref(simd, numbers).store_array(&mut table[place].0);
        }
    }
}

/// The records of every fourth lane from `first` on, in one vector.
#[inline(always)]
fn side_by_side<'a, S: Simd>(simd: S, quad: &impl Fn(usize) -> &'a Quad, first: usize) -> Wide<S> {
    let one = f32x4::load_array_ref(simd, &quad(first).0);
    if width::<S>() == 4 {
        return Wide::<S>::from_slice(simd, one.as_slice());
    }
    let two = one.combine(f32x4::load_array_ref(simd, &quad(first + 4).0));
    if width::<S>() == 8 {
        return Wide::<S>::from_slice(simd, two.as_slice());
    }
    let third = f32x4::load_array_ref(simd, &quad(first + 8).0);
    let fourth = f32x4::load_array_ref(simd, &quad(first + 12).0);
    Wide::<S>::from_slice(simd, two.combine(third.combine(fourth)).as_slice())
}

/// Transposes the 4 × 4 square in the first four lanes, that in the next four, and so on.
#[inline(always)]
fn transpose_squares<S: Simd>(rows: [Wide<S>; 4]) -> [Wide<S>; 4] {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if width::<S>() > NARROWEST {
        return x86::transpose_squares(rows[0].token(), rows);
    }
    let [a, b, c, d] = rows;
    let (ac_low, ac_high) = a.interleave(c);
    let (bd_low, bd_high) = b.interleave(d);
    let (first, second) = ac_low.interleave(bd_low);
    let (third, fourth) = ac_high.interleave(bd_high);
    [first, second, third, fourth]
}

/// Only x86 has vectors of more than one square.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::{f32x8, f32x16, prelude::*};

    use crate::base::wide::Wide;

    /// Calls a kernel on the processor's own type for the rows.
    macro_rules! natively {
        ($kernel:ident($token:ident, $rows:ident as $vector:ident), $simd:ident) => {{
            let [a, b, c, d] = $kernel(
                $token,
                [
                    $vector::from_slice($simd, $rows[0].as_slice()).into(),
                    $vector::from_slice($simd, $rows[1].as_slice()).into(),
                    $vector::from_slice($simd, $rows[2].as_slice()).into(),
                    $vector::from_slice($simd, $rows[3].as_slice()).into(),
                ],
            );
            [
                Wide::<S>::from_slice($simd, $vector::simd_from($simd, a).as_slice()),
                Wide::<S>::from_slice($simd, $vector::simd_from($simd, b).as_slice()),
                Wide::<S>::from_slice($simd, $vector::simd_from($simd, c).as_slice()),
                Wide::<S>::from_slice($simd, $vector::simd_from($simd, d).as_slice()),
            ]
        }};
    }

    #[inline(always)]
    pub fn transpose_squares<S: Simd>(simd: S, rows: [Wide<S>; 4]) -> [Wide<S>; 4] {
        match (simd.level().as_avx512(), simd.level().as_avx2()) {
            (Some(avx512), _) => natively!(four_squares(avx512, rows as f32x16), simd),
            (None, Some(avx2)) => natively!(two_squares(avx2, rows as f32x8), simd),
            (None, None) => unreachable!("other instruction sets have four lanes"),
        }
    }

    fearless_simd::kernel!(
        #[inline(always)]
        fn two_squares(avx2: Avx2, rows: [__m256; 4]) -> [__m256; 4] {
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

    fearless_simd::kernel!(
        #[inline(always)]
        fn four_squares(avx512: Avx512, rows: [__m512; 4]) -> [__m512; 4] {
            let [a, b, c, d] = rows;
            let ab_low = _mm512_unpacklo_ps(a, b);
            let ab_high = _mm512_unpackhi_ps(a, b);
            let cd_low = _mm512_unpacklo_ps(c, d);
            let cd_high = _mm512_unpackhi_ps(c, d);
            [
                _mm512_shuffle_ps::<0x44>(ab_low, cd_low),
                _mm512_shuffle_ps::<0xee>(ab_low, cd_low),
                _mm512_shuffle_ps::<0x44>(ab_high, cd_high),
                _mm512_shuffle_ps::<0xee>(ab_high, cd_high),
            ]
        }
    );
}
