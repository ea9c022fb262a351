//! Runs the contact rule over a batch's pairs, and sums the results for each ball.
//!
//! Fetching, the rule and summing are three short loops over a block of pairs. As one loop, its chain of
//! dependent steps is too long for the processor to overlap one vector with the next.

use fearless_simd::{f32x4, prelude::*};

use super::rule::{self, Contact, Rule};
use super::{Pairs, STRIDE};
use crate::rows::Columns;
use crate::simd::{LANES, Wide, eight, lanes, load, max, only, splat, to_quads, transpose};

/// Vectors of pairs in a block.
const BLOCK: usize = 32;
/// Any place that fits in 16 bits is inside tables of this many balls, so small batches need no bounds checks.
const SMALL_BATCH: usize = (1 << 16) / STRIDE + 1;

/// What a contact needs to know of a ball, in one vector: x, y, vx, vy, reach, its two weights, and a spare.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Record([f32; LANES]);

impl Record {
    pub const NOBODY: Self = Self([0.0, 0.0, 0.0, 0.0, -1e15, 1.0, 1.0, 0.0]);
}

/// What a ball's contacts add up to: the impulse's x and y, the number of contacts, and their overlap.
pub(crate) type Sum = [f32; 4];

/// A thread's tables, indexed by local number.
#[derive(Default)]
pub(crate) struct Tables {
    pub records: Vec<Record>,
    pub sums: Vec<Sum>,
    /// The hard strikes, as (pair, closing speed).
    pub strikes: Vec<(usize, f32)>,
    fields: Vec<[Record; 7]>,
    shares: Vec<[Sum; LANES]>,
}

impl Tables {
    /// Makes room for this many balls, and zeroes their sums.
    #[inline(always)]
    pub fn prepare(&mut self, balls: usize) {
        let balls = balls + LANES;
        if self.records.len() < balls {
            self.records.resize(balls.max(SMALL_BATCH), Record::default());
            self.sums.resize(self.records.len(), Sum::default());
            self.fields.resize(BLOCK, Default::default());
            self.shares.resize(BLOCK, Default::default());
        }
        self.sums[..balls].fill(Sum::default());
    }

    /// Adds every pair's impulse to the sums of its two balls.
    #[inline(always)]
    pub fn gather<S: Simd>(&mut self, simd: S, rule: &Rule, pairs: &mut Pairs) {
        let (count, small) = (pairs.vector_count(), pairs.local_count() < SMALL_BATCH - 1);
        for start in (0..count).step_by(BLOCK) {
            let block = start..count.min(start + BLOCK);
            let ends = [&pairs.first.as_chunks().0[block.clone()], &pairs.second.as_chunks().0[block.clone()]];
            if small {
                fetch(simd, ends, |place| usize::from(place as u16), &self.records[..SMALL_BATCH], &mut self.fields);
            } else {
                fetch(simd, ends, |place| place as usize, &self.records, &mut self.fields);
            }
            match (rule.any_friction, rule.any_bounce || rule.impact_threshold.is_some()) {
                (false, false) => self.solve::<S, false, false>(simd, *rule, pairs, block.clone()),
                (false, true) => self.solve::<S, false, true>(simd, *rule, pairs, block.clone()),
                (true, false) => self.solve::<S, true, false>(simd, *rule, pairs, block.clone()),
                (true, true) => self.solve::<S, true, true>(simd, *rule, pairs, block.clone()),
            }
            let ends = [&pairs.first.as_chunks().0[block.clone()], &pairs.second.as_chunks().0[block]];
            if small {
                spread(simd, ends, |place| usize::from(place as u16), &self.shares, &mut self.sums[..SMALL_BATCH]);
            } else {
                spread(simd, ends, |place| place as usize, &self.shares, &mut self.sums);
            }
        }
    }

    #[inline(always)]
    fn solve<S: Simd, const FRICTION: bool, const STRIKES: bool>(
        &mut self,
        simd: S,
        rule: Rule,
        pairs: &mut Pairs,
        block: std::ops::Range<usize>,
    ) {
        let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
        for ((fields, shares), vector) in self.fields.iter().zip(&mut self.shares).zip(block) {
            let [dx, dy, dvx, dvy, reach, spring, damper, _] =
                eight!(field => Wide::load_array_ref(simd, &fields[field % 7].0));
            let contact = Contact::new([dx, dy, dvx, dvy, reach, spring, damper]);
            let (mut push, mut counted) = (contact.push(&rule), contact.meets_within(rule.dt));
            if STRIKES {
                let restitution = per_pair(simd, &pairs.restitution, vector, rule.material.restitution);
                let (struck, bouncy) = (contact.strikes(&rule), restitution.simd_gt(0.0));
                push = (struck & bouncy).select(contact.bounce(restitution), push);
                // Counting a substep ahead lets a ball that is about to hit two others share its bounce between them.
                counted = (counted | (contact.meets_within(2.0 * rule.dt) & bouncy)) & !(struck & bouncy);
                if let Some(threshold) = rule.impact_threshold {
                    let hard = lanes((struck & contact.parting.simd_le(-threshold)).to_bitmask());
                    self.strikes.extend(hard.map(|lane| (vector * LANES + lane, -contact.parting[lane])));
                }
            }
            let [x, y] = contact.normal;
            let mut impulse = [push * x, push * y];
            if FRICTION {
                let limit = push * per_pair(simd, &pairs.friction, vector, rule.material.friction);
                let (grip, shear) = contact.grip(&rule, Wide::load_array_ref(simd, &pairs.shear[vector]), limit);
                shear.store_array(&mut pairs.shear[vector]);
                impulse = [impulse[0] - grip * y, impulse[1] + grip * x];
            }
            let quads = to_quads([impulse[0], impulse[1], only(counted, one), max(-contact.gap, zero)]);
            eight!(lane => quads[lane].store_array(&mut shares[lane]));
        }
    }
}

/// Writes whole vectors of records, with positions measured from `origin` to keep their precision.
#[inline(always)]
pub(crate) fn pack<S: Simd>(simd: S, rows: &Columns<&[f32]>, origin: [f32; 2], records: &mut [Record]) {
    let rows = rows.vectors();
    for (at, records) in records.as_chunks_mut::<LANES>().0[..rows.radius.len()].iter_mut().enumerate() {
        let [spring_weight, damper_weight] =
            rule::weights(load(simd, &rows.inverse_mass[at]), load(simd, &rows.crowd[at]));
        let packed = transpose([
            (load(simd, &rows.anchor[0][at]) - origin[0]) + load(simd, &rows.offset[0][at]),
            (load(simd, &rows.anchor[1][at]) - origin[1]) + load(simd, &rows.offset[1][at]),
            load(simd, &rows.velocity[0][at]),
            load(simd, &rows.velocity[1][at]),
            load(simd, &rows.reach[at]),
            spring_weight,
            damper_weight,
            damper_weight,
        ]);
        eight!(lane => packed[lane].store_array(&mut records[lane].0));
    }
}

type Ends<'a> = [&'a [[u32; LANES]]; 2];

#[inline(always)]
fn fetch<S: Simd>(
    simd: S,
    [first, second]: Ends<'_>,
    index: impl Fn(u32) -> usize,
    records: &[Record],
    fields: &mut [[Record; 7]],
) {
    // This gives the differences of the first four fields and the totals of the rest. Times ±1 is exact, so it
    // makes no difference whether the processor fuses the operation.
    let signs = Wide::load_array(simd, [-1.0, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0]);
    let records: &[f32] = bytemuck::cast_slice(records);
    let record = |place: u32| &records[2 * index(place)..2 * index(place) + LANES];
    for ((first, second), fields) in first.iter().zip(second).zip(fields) {
        let combined = transpose(eight!(lane => {
            Wide::from_slice(simd, record(second[lane])).mul_add(signs, Wide::from_slice(simd, record(first[lane])))
        }));
        eight!(field => if let Some(place) = fields.get_mut(field) { combined[field].store_array(&mut place.0) });
    }
}

#[inline(always)]
fn spread<S: Simd>(
    simd: S,
    [first, second]: Ends<'_>,
    index: impl Fn(u32) -> usize,
    shares: &[[Sum; LANES]],
    sums: &mut [Sum],
) {
    let (reaction, sums) = (f32x4::load_array(simd, [-1.0, -1.0, 1.0, 1.0]), sums.as_flattened_mut());
    for ((first, second), shares) in first.iter().zip(second).zip(shares) {
        eight!(lane => {
            let (share, a, b) = (f32x4::load_array_ref(simd, &shares[lane]), index(first[lane]), index(second[lane]));
            (f32x4::from_slice(simd, &sums[a..a + 4]) + share).store_slice(&mut sums[a..a + 4]);
            share.mul_add(reaction, f32x4::from_slice(simd, &sums[b..b + 4])).store_slice(&mut sums[b..b + 4]);
        });
    }
}

#[inline(always)]
fn per_pair<S: Simd>(simd: S, values: &[[f32; LANES]], vector: usize, shared: f32) -> Wide<S> {
    match values.get(vector) {
        Some(values) => load(simd, values),
        None => splat(simd, shared),
    }
}
