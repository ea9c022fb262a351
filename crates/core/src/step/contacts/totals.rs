//! What the contacts of a vector of balls add up to.

use fearless_simd::prelude::*;

use crate::base::wide::{Mask, Wide, WideInt, shifted, splat, splat_int};

/// In the records' units.
#[derive(Clone, Copy)]
pub(super) struct Totals<S: Simd> {
    pub push: [Wide<S>; 2],
    pub contacts: WideInt<S>,
    pub overlap: Wide<S>,
    pub turn: Wide<S>,
}

impl<S: Simd> Totals<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self {
            push: [splat(simd, 0.0); 2],
            contacts: splat_int(simd, 0),
            overlap: splat(simd, 0.0),
            turn: splat(simd, 0.0),
        }
    }
}

/// What the last vector's balls did to those of the next rows. Its last lane is for the first ball of this vector.
pub(super) struct Handover<S: Simd> {
    push: [Wide<S>; 2],
    /// −1 where the contact counts for the next ball.
    counts: WideInt<S>,
    overlap: Wide<S>,
}

impl<S: Simd> Handover<S> {
    /// For a batch's first vector.
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self {
            push: [splat(simd, 0.0); 2],
            counts: splat_int(simd, 0),
            overlap: splat(simd, 0.0),
        }
    }

    /// To totals of only the contacts with the next rows, adds those with the rows before: the same, a lane further on.
    #[inline(always)]
    pub fn react(&mut self, totals: &mut Totals<S>, counts_for_next: Mask<S>) {
        let now = Self {
            push: totals.push,
            counts: counts_for_next.to_vector(),
            overlap: totals.overlap,
        };
        totals.push[0] -= shifted(self.push[0], now.push[0]);
        totals.push[1] -= shifted(self.push[1], now.push[1]);
        totals.contacts -= shifted(self.counts, now.counts);
        totals.overlap += shifted(self.overlap, now.overlap);
        *self = now;
    }
}
