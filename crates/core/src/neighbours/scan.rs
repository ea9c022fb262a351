//! Tests blocks of balls against runs of rows, and turns what it finds into passes.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::prelude::*;

use super::list::Span;
use crate::base::gather::Passes;
use crate::base::wide::{LANES, Wide, WideInt, lane_numbers};
use crate::model::balls::Columns;

/// A lane has a bit for each candidate. The sign bit is left alone.
const MASK_BITS: usize = 31;
/// The masks that are merged into one span. Three lines need four at most, even where a block straddles two.
const MOST_MASKS: usize = 6;
/// A scanner reports to the budget after this many entries.
const REPORT_EVERY: usize = 1 << 16;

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
        self.entries.load(Relaxed) / 2 > self.limit
    }
}

/// Some rows, and what to add to them to get their local numbers.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub start: i32,
    pub end: i32,
    pub to_local: i32,
}

impl Run {
    #[inline(always)]
    pub fn new(rows: Range<usize>, to_local: i32) -> Self {
        Self {
            start: rows.start as i32,
            end: rows.end as i32,
            to_local,
        }
    }
}

/// For each lane, a bit for each near ball among those from the local number `first` on.
#[derive(Clone, Copy)]
struct Found<S: Simd> {
    bits: WideInt<S>,
    first: i32,
}

pub(super) struct Scanner<'a, S: Simd> {
    simd: S,
    rows: &'a Columns<&'a [f32]>,
    /// Balls are near if their anchors are closer than their radii and this.
    margin: f32,
    spans: &'a mut Vec<Span>,
    passes: &'a mut Passes,
    budget: &'a Budget,
    /// The entries that the budget has yet to hear of, for each lane; and the passes when it last did.
    unreported: WideInt<S>,
    reported_passes: usize,
    found: [Found<S>; MOST_MASKS],
}

impl<'a, S: Simd> Scanner<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        rows: &'a Columns<&'a [f32]>,
        margin: f32,
        (spans, passes): (&'a mut Vec<Span>, &'a mut Passes),
        budget: &'a Budget,
    ) -> Self {
        let zero = WideInt::splat(simd, 0);
        Self {
            simd,
            rows,
            margin,
            spans,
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

    /// Lists the neighbours of the block at this row, for those of its lanes that are in `balls`.
    /// `None` means that the budget is exceeded.
    #[inline(always)]
    pub fn scan(&mut self, block: usize, balls: Run, candidates: &[Run]) -> Option<()> {
        let simd = self.simd;
        let [xs, ys] = self.rows.anchor;
        let radii = self.rows.radius;
        let x = Wide::from_slice(simd, &xs[block..][..LANES]);
        let y = Wide::from_slice(simd, &ys[block..][..LANES]);
        let own_reach = Wide::from_slice(simd, &radii[block..][..LANES]) + self.margin;
        let own_rows = lane_numbers(simd) + block as i32;
        let is_ball = (own_rows.simd_ge(balls.start) & own_rows.simd_lt(balls.end)).to_vector();
        let local_block = (block as i32 + balls.to_local) as u32 / LANES as u32;

        let mut count = 0;
        for run in candidates {
            let mut first = run.start as usize;
            while first < run.end as usize {
                let part = first..(first + MASK_BITS).min(run.end as usize);
                let others = xs[part.clone()]
                    .iter()
                    .zip(&ys[part.clone()])
                    .zip(&radii[part.clone()]);
                let mut bits = WideInt::splat(simd, 0);
                for ((&other_x, &other_y), &other_radius) in others.rev() {
                    let dx = x - other_x;
                    let dy = y - other_y;
                    let reach = own_reach + other_radius;
                    // True is −1, so this shifts a one in.
                    bits = bits + bits - (dx * dx + dy * dy).simd_lt(reach * reach).to_vector();
                }
                bits &= is_ball & !bit(own_rows - first as i32);
                self.found[count] = Found {
                    bits,
                    first: first as i32 + run.to_local,
                };
                count += usize::from(bits.simd_gt(0).any_true());
                if count == MOST_MASKS {
                    self.add_span(local_block, count)?;
                    count = 0;
                }
                first = part.end;
            }
        }
        self.add_span(local_block, count)
    }

    /// In each pass, every lane takes the lowest bit from the first of its masks that has one.
    #[inline(always)]
    fn add_span(&mut self, block: u32, masks: usize) -> Option<()> {
        let zero = WideInt::splat(self.simd, 0);
        let before = self.passes.len();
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
            self.passes.push((first + lowest_bit(chosen)) & !looking);
            self.unreported -= !looking;
        }
        let passes = (self.passes.len() - before) as u32;
        if passes > 0 {
            self.spans.push(Span { block, passes });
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

// A float's exponent converts between a power of two and its number, with instructions that every processor has.
const EXPONENT_SHIFT: u32 = 23;
const EXPONENT_BIAS: i32 = 127;

/// The bit with this number, or none if a mask has no such bit.
#[inline(always)]
fn bit<S: Simd>(number: WideInt<S>) -> WideInt<S> {
    let exists = number.simd_ge(0) & number.simd_lt(MASK_BITS as i32);
    let power = ((number + EXPONENT_BIAS) << EXPONENT_SHIFT) & exists.to_vector();
    Wide::from_bits(power.cast_unsigned()).to_int()
}

/// The number of the lowest bit that is set.
#[inline(always)]
fn lowest_bit<S: Simd>(bits: WideInt<S>) -> WideInt<S> {
    let lowest: Wide<S> = (bits & -bits).to_float();
    (lowest.to_bits() >> EXPONENT_SHIFT).cast_signed() - EXPONENT_BIAS
}
