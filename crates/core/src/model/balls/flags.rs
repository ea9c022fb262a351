//! Each ball's flags. They lie in the bits of a float, so that they are sorted and saved with its other columns.

use std::ops::{Deref, DerefMut};

use fearless_simd::prelude::*;

use super::columns::Columns;
use crate::base::wide::{Mask, WideInt, load_int, store};

/// Room has yet to be made for it.
pub(crate) const NEWBORN: i32 = 1;
pub(crate) const ASLEEP: i32 = 1 << 1;
/// It sleeps as part of an island, and wakes with that.
pub(crate) const IN_ISLAND: i32 = 1 << 2;
/// Its `imbalance` has been measured since it fell asleep there.
pub(crate) const WEIGHED: i32 = 1 << 3;

// What it has done in the present window of frames.
pub(crate) const TOO_FAST: i32 = 1 << 4;
/// It has gone backwards, and forwards: along x, along y, and in turning. Standing still counts as both.
pub(crate) const WAYS: [[i32; 2]; 3] = [[1 << 5, 1 << 6], [1 << 7, 1 << 8], [1 << 9, 1 << 10]];
pub(crate) const ALL_WAYS: i32 = 0b11_1111 << 5;

/// The timer: two bits that count the windows that have ended since it last went anywhere. It stops when it is full.
pub(crate) const TICK: i32 = 1 << 11;
pub(crate) const TIMER: i32 = 3 * TICK;

#[inline(always)]
pub(crate) fn to_float(flags: i32) -> f32 {
    f32::from_bits(flags.cast_unsigned())
}

/// Whether all of these flags are set in a value of the column.
#[inline(always)]
pub(crate) fn are_set(value: f32, flags: i32) -> bool {
    value.to_bits().cast_signed() & flags == flags
}

/// Those of a vector of balls.
#[inline(always)]
pub(crate) fn load_flags<S: Simd>(simd: S, column: &[f32], at: usize) -> WideInt<S> {
    load_int(simd, bytemuck::cast_slice(column), at)
}

#[inline(always)]
pub(crate) fn store_flags<S: Simd>(flags: WideInt<S>, column: &mut [f32], at: usize) {
    store(flags, bytemuck::cast_slice_mut(column), at);
}

/// The balls of a vector that have all of these flags.
#[inline(always)]
pub(crate) fn having<S: Simd>(simd: S, column: &[f32], at: usize, flags: i32) -> Mask<S> {
    (load_flags(simd, column, at) & flags).simd_eq(flags)
}

impl<C: Deref<Target = [f32]>> Columns<C> {
    #[inline]
    pub fn has(&self, row: usize, flags: i32) -> bool {
        are_set(self.flags[row], flags)
    }

    #[inline]
    pub fn is_asleep(&self, row: usize) -> bool {
        self.has(row, ASLEEP)
    }

    #[inline]
    pub fn is_newborn(&self, row: usize) -> bool {
        self.has(row, NEWBORN)
    }
}

impl<C: DerefMut<Target = [f32]>> Columns<C> {
    #[inline]
    pub fn set_flags(&mut self, row: usize, flags: i32) {
        self.flags[row] = to_float(flags);
    }

    /// Wakes a ball, or starts its timer again.
    #[inline]
    pub fn wake(&mut self, row: usize) {
        self.set_flags(row, if self.is_newborn(row) { NEWBORN } else { 0 });
    }
}
