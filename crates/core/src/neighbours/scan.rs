//! Tests a vector of balls against runs of rows, and turns what it finds into passes.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::prelude::*;

use super::consecutive::ConsecutivePairs;
use crate::base::gather::Passes;
use crate::base::wide::{BLOCK, Wide, WideInt, counting_from, load, splat, splat_int};
use crate::model::balls::Columns;

/// A lane has a bit for each candidate. The sign bit is left alone.
const MASK_BITS: usize = 31;
/// The masks that are merged at once. Three lines need six, where a vector straddles two.
const MOST_MASKS: usize = 6;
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

    /// A pair is two entries. `None` if that was too much.
    pub fn spend(&self, entries: usize) -> Option<()> {
        self.entries.fetch_add(entries, Relaxed);
        (!self.is_exceeded()).then_some(())
    }

    pub fn is_exceeded(&self) -> bool {
        self.entries.load(Relaxed) / 2 > self.limit
    }
}

/// For each lane, a bit for each near ball among the rows from `first` on.
#[derive(Clone, Copy)]
struct Found<S: Simd> {
    bits: WideInt<S>,
    first: i32,
}

/// The vector of balls that is looking for neighbours.
#[derive(Clone, Copy)]
struct Seekers<S: Simd> {
    first_row: usize,
    anchor: [Wide<S>; 2],
    radius: Wide<S>,
    /// The rows that they have been given without a search, or else their own.
    partners: [WideInt<S>; 2],
}

pub(super) struct Scanner<'a, S: Simd> {
    simd: S,
    anchors: [&'a [f32]; 2],
    radii: &'a [f32],
    /// That of every ball that it will meet, if they have only one.
    shared_radius: Option<f32>,
    /// Balls are near if their anchors are closer than their radii and this.
    margin: f32,
    pub passes: &'a mut Passes,
    budget: &'a Budget,
    /// The entries that the budget has yet to hear of, for each lane; and the places when it last did.
    unreported: WideInt<S>,
    reported_places: usize,
    seekers: Seekers<S>,
    found: [Found<S>; MOST_MASKS],
    masks: usize,
}

impl<'a, S: Simd> Scanner<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        rows: &Columns<&'a [f32]>,
        shared_radius: Option<f32>,
        margin: f32,
        passes: &'a mut Passes,
        budget: &'a Budget,
    ) -> Self {
        let zero = splat_int(simd, 0);
        Self {
            simd,
            anchors: rows.anchor,
            radii: rows.radius,
            shared_radius,
            margin,
            passes,
            budget,
            unreported: zero,
            reported_places: 0,
            seekers: Seekers {
                first_row: 0,
                anchor: [splat(simd, 0.0); 2],
                radius: splat(simd, 0.0),
                partners: [zero; 2],
            },
            found: [Found {
                bits: zero,
                first: 0,
            }; MOST_MASKS],
            masks: 0,
        }
    }

    /// Goes on to the vector that starts at this row.
    #[inline(always)]
    pub fn begin(&mut self, first_row: usize) {
        if first_row.is_multiple_of(BLOCK) {
            self.passes.add_block();
        }
        let [xs, ys] = self.anchors;
        self.seekers = Seekers {
            first_row,
            anchor: [
                load(self.simd, xs, first_row),
                load(self.simd, ys, first_row),
            ],
            radius: load(self.simd, self.radii, first_row),
            partners: [counting_from(self.simd, first_row); 2],
        };
    }

    /// Gives the vector its first two passes.
    #[inline(always)]
    pub fn add_consecutive(&mut self, pairs: &ConsecutivePairs) {
        let first_row = self.seekers.first_row;
        let partners @ [next, before] = pairs.partners(self.simd, first_row);
        self.passes.push(self.simd, first_row, next);
        self.passes.push(self.simd, first_row, before);
        self.unreported += next - before;
        self.seekers.partners = partners;
    }

    /// Notes which candidates are near each of these balls of the vector. `None` means that the budget is exceeded.
    #[inline(always)]
    pub fn scan(&mut self, balls: &Range<usize>, candidates: Range<usize>) -> Option<()> {
        let own_rows = counting_from(self.simd, self.seekers.first_row);
        let seeks = own_rows.simd_ge(balls.start as i32) & own_rows.simd_lt(balls.end as i32);
        let mut first = candidates.start;
        while first < candidates.end {
            let part = first..(first + MASK_BITS).min(candidates.end);
            let mut bits = self.near_bits(part.clone()) & seeks.to_vector();
            if part.start <= balls.end && balls.start <= part.end {
                let [next, before] = self.seekers.partners;
                bits &= !(bit(self.simd, own_rows - first as i32)
                    | bit(self.simd, next - first as i32)
                    | bit(self.simd, before - first as i32));
            }
            self.found[self.masks] = Found {
                bits,
                first: first as i32,
            };
            self.masks += usize::from(bits.simd_gt(0).any_true());
            if self.masks == MOST_MASKS {
                self.add_passes()?;
            }
            first = part.end;
        }
        Some(())
    }

    #[inline(always)]
    fn near_bits(&self, candidates: Range<usize>) -> WideInt<S> {
        let [x, y] = self.seekers.anchor;
        let xs = &self.anchors[0][candidates.clone()];
        let others = xs.iter().zip(&self.anchors[1][candidates.clone()]);
        let mut bits = splat_int(self.simd, 0);
        // True is −1, so each of these shifts a one in.
        if let Some(radius) = self.shared_radius {
            let reach = (radius + radius) + self.margin;
            for (&other_x, &other_y) in others.rev() {
                let (dx, dy) = (x - other_x, y - other_y);
                bits = bits + bits - (dx * dx + dy * dy).simd_lt(reach * reach).to_vector();
            }
        } else {
            for ((&other_x, &other_y), &radius) in others.zip(&self.radii[candidates]).rev() {
                let (dx, dy) = (x - other_x, y - other_y);
                let reach = (self.seekers.radius + radius) + self.margin;
                bits = bits + bits - (dx * dx + dy * dy).simd_lt(reach * reach).to_vector();
            }
        }
        bits
    }

    /// Lists what has been noted.
    #[inline(always)]
    pub fn add_passes(&mut self) -> Option<()> {
        let masks = std::mem::take(&mut self.masks);
        // With their number known, the masks stay in registers.
        match masks {
            0 => return Some(()),
            1..=3 => self.take_bits::<3>(masks),
            _ => self.take_bits::<MOST_MASKS>(masks),
        }
        if self.passes.places() - self.reported_places > REPORT_EVERY {
            self.report()
        } else {
            Some(())
        }
    }

    /// In each pass, every lane takes the lowest bit from the first of its masks that has one.
    #[inline(always)]
    fn take_bits<const MOST: usize>(&mut self, masks: usize) {
        let simd = self.simd;
        let zero = splat_int(simd, 0);
        let first_row = self.seekers.first_row;
        let own_rows = counting_from(simd, first_row);
        // For each lane, a queue of its masks that have any bit, each with its first row.
        let mut queue = [[zero; 2]; MOST];
        for found in self.found[..masks].iter().rev() {
            let joins = found.bits.simd_gt(0);
            let mut entering = [found.bits, splat_int(simd, found.first)];
            for place in &mut queue {
                let leaving = *place;
                *place = [
                    joins.select(entering[0], leaving[0]),
                    joins.select(entering[1], leaving[1]),
                ];
                entering = leaving;
            }
        }
        let mut entries = zero;
        loop {
            let [bits, first] = queue[0];
            let has_one = bits.simd_gt(0);
            if !has_one.any_true() {
                break;
            }
            let others = has_one.select(first + lowest_bit::<S>(bits), own_rows);
            self.passes.push(simd, first_row, others);
            entries -= has_one.to_vector();
            queue[0][0] = bits & (bits - 1);
            let is_done = queue[0][0].simd_eq(0);
            for place in 0..MOST {
                let behind = if place + 1 < MOST {
                    queue[place + 1]
                } else {
                    [zero; 2]
                };
                queue[place][0] = is_done.select(behind[0], queue[place][0]);
                queue[place][1] = is_done.select(behind[1], queue[place][1]);
            }
        }
        self.unreported += entries;
    }

    #[inline(always)]
    pub fn report(&mut self) -> Option<()> {
        let entries = self.unreported.reduce_sum() as usize;
        self.unreported = splat_int(self.simd, 0);
        self.reported_places = self.passes.places();
        self.budget.spend(entries)
    }
}

// A float's exponent turns a power of two into its number and back, with instructions that every processor has.
const EXPONENT_SHIFT: u32 = 23;
const EXPONENT_BIAS: i32 = 127;

/// The number of the lowest bit that is set.
#[inline(always)]
fn lowest_bit<S: Simd>(bits: WideInt<S>) -> WideInt<S> {
    let lowest: Wide<S> = (bits & -bits).to_float();
    (lowest.to_bits() >> EXPONENT_SHIFT).cast_signed() - EXPONENT_BIAS
}

/// The bit with this number, if a mask has it.
#[inline(always)]
fn bit<S: Simd>(simd: S, number: WideInt<S>) -> WideInt<S> {
    let exists = number.simd_ge(0) & number.simd_lt(MASK_BITS as i32);
    let exponent = exists.select(number + EXPONENT_BIAS, splat_int(simd, 0));
    Wide::<S>::from_bits(exponent.cast_unsigned() << EXPONENT_SHIFT).to_int()
}
