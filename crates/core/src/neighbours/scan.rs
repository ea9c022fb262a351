//! Tests blocks of balls against runs of rows, and turns what it finds into passes.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::prelude::*;

use crate::base::gather::Passes;
use crate::base::wide::{LANES, Wide, WideInt, lane_numbers};
use crate::model::balls::Columns;

/// A lane has a bit for each candidate. The sign bit is left alone.
const MASK_BITS: usize = 31;
/// The masks that are merged at once. Two lines need four, where a block straddles two.
const MOST_MASKS: usize = 6;
/// Within a line, a pair is listed under the ball that is further back along a direction with this slope. No row of a
/// crystal that rests on a floor or a wall lies square to it, so each of its balls gets three pairs and no lane is idle.
const SLOPE: f32 = 0.27;
/// Balls that are level along that direction go by their rows, times this.
const TIE_BREAK: f32 = 1.0 / (1u128 << 100) as f32;
/// A scanner reports to the budget after this many entries.
const REPORT_EVERY: usize = 1 << 16;

/// Whether two filed balls are near enough to be listed, given the sum of their skins. [`Scanner::scan`] rounds alike.
#[inline(always)]
pub(super) fn is_listed(rows: &Columns<&[f32]>, [a, b]: [usize; 2], margin: f32) -> bool {
    let reach = (rows.radius[a] + rows.radius[b]) + margin;
    rows.anchor(a).distance_squared(rows.anchor(b)) < reach * reach
}

/// The pairs that all the batches together may list.
pub(super) struct Budget {
    pub limit: usize,
    entries: AtomicUsize,
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            entries: 0.into(),
        }
    }

    /// `None` if that was too much.
    pub fn spend(&self, entries: usize) -> Option<()> {
        self.entries.fetch_add(entries, Relaxed);
        (!self.is_exceeded()).then_some(())
    }

    pub fn is_exceeded(&self) -> bool {
        self.entries.load(Relaxed) > self.limit
    }
}

/// Eight rows, of which those in `balls` look for neighbours.
#[derive(Clone)]
pub(super) struct Seekers {
    pub first_row: usize,
    pub balls: Range<usize>,
    /// What to add to their rows to get their local numbers.
    pub to_local: i32,
}

/// For each lane, a bit for each near ball among those from the local number `first` on.
#[derive(Clone, Copy)]
struct Found<S: Simd> {
    bits: WideInt<S>,
    first: i32,
}

pub(super) struct Scanner<'a, S: Simd> {
    simd: S,
    /// The anchors across the lines and along them.
    anchors: [&'a [f32]; 2],
    radii: &'a [f32],
    /// Balls are near if their anchors are closer than their radii and this.
    margin: f32,
    blocks: &'a mut Vec<u32>,
    passes: &'a mut Passes,
    budget: &'a Budget,
    /// The entries that the budget has yet to hear of, for each lane; and the passes when it last did.
    unreported: WideInt<S>,
    reported_passes: usize,
    found: [Found<S>; MOST_MASKS],
    masks: usize,
}

impl<'a, S: Simd> Scanner<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        rows: &Columns<&'a [f32]>,
        across: usize,
        margin: f32,
        (blocks, passes): (&'a mut Vec<u32>, &'a mut Passes),
        budget: &'a Budget,
    ) -> Self {
        let zero = WideInt::splat(simd, 0);
        Self {
            simd,
            anchors: [rows.anchor[across], rows.anchor[1 - across]],
            radii: rows.radius,
            masks: 0,
            margin,
            blocks,
            passes,
            budget,
            unreported: zero,
            reported_passes: 0,
            found: [Found {
                bits: zero,
                first: 0,
            }; MOST_MASKS],
        }
    }

    /// Notes which of these candidates are near. With `SAME_LINE` they will look for the seekers in their turn, so each pair
    /// is noted for only one of its balls. `None` means that the budget is exceeded.
    #[inline(always)]
    pub fn scan<const SAME_LINE: bool>(
        &mut self,
        seekers: &Seekers,
        candidates: Range<usize>,
        to_local: i32,
    ) -> Option<()> {
        let simd = self.simd;
        let [xs, ys] = self.anchors;
        let block = seekers.first_row;
        let x = Wide::from_slice(simd, &xs[block..][..LANES]);
        let y = Wide::from_slice(simd, &ys[block..][..LANES]);
        let radius = Wide::from_slice(simd, &self.radii[block..][..LANES]);
        let own_rows = lane_numbers(simd) + block as i32;
        let seeks = own_rows.simd_ge(seekers.balls.start as i32)
            & own_rows.simd_lt(seekers.balls.end as i32);

        let mut first = candidates.start;
        while first < candidates.end {
            let part = first..(first + MASK_BITS).min(candidates.end);
            let others = xs[part.clone()]
                .iter()
                .zip(&ys[part.clone()])
                .zip(&self.radii[part.clone()]);
            let mut tie_break = (-own_rows + part.end as i32).to_float::<Wide<S>>() * TIE_BREAK;
            let mut bits = WideInt::splat(simd, 0);
            for ((&other_x, &other_y), &other_radius) in others.rev() {
                let dx = x - other_x;
                let dy = y - other_y;
                let reach = (radius + other_radius) + self.margin;
                let mut near = (dx * dx + dy * dy).simd_lt(reach * reach);
                if SAME_LINE {
                    tie_break -= TIE_BREAK;
                    near &= (dx + dy * SLOPE).simd_lt(tie_break);
                }
                // True is −1, so this shifts a one in.
                bits = bits + bits - near.to_vector();
            }
            bits &= seeks.to_vector();
            self.found[self.masks] = Found {
                bits,
                first: first as i32 + to_local,
            };
            self.masks += usize::from(bits.simd_gt(0).any_true());
            if self.masks == MOST_MASKS {
                self.add_passes(seekers)?;
            }
            first = part.end;
        }
        Some(())
    }

    /// Lists what has been noted. In each pass, every lane takes the lowest bit from the first of its masks that has one.
    #[inline(always)]
    pub fn add_passes(&mut self, seekers: &Seekers) -> Option<()> {
        let block = (seekers.first_row as i32 + seekers.to_local) as u32 / LANES as u32;
        let masks = std::mem::take(&mut self.masks);
        let zero = WideInt::splat(self.simd, 0);

        loop {
            let mut looking = !zero;
            let mut chosen = zero;
            let mut first = zero;
            for found in &mut self.found[..masks] {
                let takes = looking & found.bits.simd_gt(0).to_vector();
                chosen |= found.bits & takes;
                first |= takes & found.first;
                found.bits &= found.bits + takes;
                looking ^= takes;
            }
            if !chosen.simd_gt(0).any_true() {
                break;
            }
            let neighbours = (first + lowest_bit(chosen)) & !looking;
            self.passes
                .push(neighbours | (lane_numbers(self.simd) & looking));
            self.blocks.push(block);
            self.unreported -= !looking;
        }

        if (self.passes.len() - self.reported_passes) * LANES > REPORT_EVERY {
            self.report()
        } else {
            Some(())
        }
    }

    #[inline(always)]
    pub fn report(&mut self) -> Option<()> {
        let entries = self.unreported.reduce_sum() as usize;
        self.unreported = WideInt::splat(self.simd, 0);
        self.reported_passes = self.passes.len();
        self.budget.spend(entries)
    }
}

// A float's exponent gives the number of a power of two, with instructions that every processor has.
const EXPONENT_SHIFT: u32 = 23;
const EXPONENT_BIAS: i32 = 127;

/// The number of the lowest bit that is set.
#[inline(always)]
fn lowest_bit<S: Simd>(bits: WideInt<S>) -> WideInt<S> {
    let lowest: Wide<S> = (bits & -bits).to_float();
    (lowest.to_bits() >> EXPONENT_SHIFT).cast_signed() - EXPONENT_BIAS
}
