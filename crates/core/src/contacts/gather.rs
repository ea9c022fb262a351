//! Runs the contact rule over a batch's windows, and sums the results for each ball.
//!
//! Fetching contacts and solving them are two short loops over a block. As one loop, its chain of dependent steps
//! is too long for the processor to overlap one pass with the next.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::{Pairs, Windows};
use super::rule::{self, Contact, FRINGE, Rule};
use crate::rows::Columns;
use crate::simd::shuffle::{pick, pop_lowest};
use crate::simd::{Flags, Floats, LANES, Words, lanes, load, only, splat};

/// What a contact needs to know of both balls: x, y, vx, vy, reach and the two weights.
const FIELDS: usize = 7;
/// A block is solved once it has this many passes. One more window can add 32.
const BLOCK: usize = 24;
/// How far away a lane's neighbour is once it has no more.
const NOWHERE: f32 = 1e15;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; LANES]);

/// What the contacts of a vector of balls add up to: the impulse's x and y, their number, and their overlap.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Sums(pub [[f32; LANES]; 4]);

impl Sums {
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()).for_each(|(sum, share)| *sum += share);
    }
}

/// A thread's tables, indexed by local number.
#[derive(Default)]
pub(crate) struct Tables {
    /// The fields, then one over each ball's fringe, in columns of equal length.
    columns: Vec<CacheLine>,
    pub sums: Vec<Sums>,
    /// The places of the hard strikes, in order, with their closing speeds.
    pub strikes: Vec<(usize, f32)>,
}

/// Passes that have been fetched and are yet to be solved.
struct Block<S: Simd> {
    contacts: [Contact<S>; BLOCK + 32],
    tiles: [u32; BLOCK + 32],
    len: usize,
    /// The place of the first.
    place: usize,
}

/// `[f(0), …, f(6)]`, unrolled in place: a closure would not inherit the caller's instruction set.
macro_rules! each_field {
    ($field:ident => $value:expr) => { each_field!(@ $field, $value, 0 1 2 3 4 5 6) };
    (@ $field:ident, $value:expr, $($index:literal)*) => { [$({ let $field: usize = $index; $value }),*] };
}

#[inline(always)]
fn read<S: Simd>(simd: S, values: &[f32], at: usize) -> Floats<S> {
    Floats::<S>::from_slice(simd, &values[at..][..Floats::<S>::LEN])
}

impl Tables {
    /// Makes room for this many balls, and zeroes their sums.
    #[inline(always)]
    pub fn prepare(&mut self, balls: usize) {
        // The last window may start at the last ball. An odd length keeps the columns out of each other's cache sets.
        let lines = (FIELDS + 1) * ((balls / LANES + 2) | 1);
        self.columns.resize(self.columns.len().max(lines), CacheLine::default());
        let stride = self.columns.len() / (FIELDS + 1);
        self.columns.chunks_exact_mut(stride).for_each(|column| column[balls / LANES] = CacheLine::default());
        self.sums.clear();
        self.sums.resize(balls / LANES, Sums::default());
    }

    /// Fills in balls from this local number on, with positions measured from `origin` to keep their precision.
    #[inline(always)]
    pub fn pack<S: Simd>(&mut self, simd: S, rows: &Columns<&[f32]>, origin: [f32; 2], local: usize) {
        let (rows, stride) = (rows.vectors(), self.columns.len() / (FIELDS + 1));
        for at in 0..rows.radius.len() {
            let [spring_weight, damper_weight] = rule::weights(load(simd, &rows.inverse_mass[at]), load(simd, &rows.crowd[at]));
            let fields = [
                (load(simd, &rows.anchor[0][at]) - origin[0]) + load(simd, &rows.offset[0][at]),
                (load(simd, &rows.anchor[1][at]) - origin[1]) + load(simd, &rows.offset[1][at]),
                load(simd, &rows.velocity[0][at]),
                load(simd, &rows.velocity[1][at]),
                load(simd, &rows.reach[at]),
                spring_weight,
                damper_weight,
                splat(simd, 1.0 / FRINGE) / load(simd, &rows.radius[at]),
            ];
            for (column, field) in fields.into_iter().enumerate() {
                field.store_array(&mut self.columns[column * stride + local / LANES + at].0);
            }
        }
    }

    /// Adds each ball's contacts to its sums.
    #[inline(always)]
    pub fn gather<S: Simd>(&mut self, simd: S, rule: &Rule, pairs: &mut Pairs) {
        let nothing = Contact::new([Floats::<S>::splat(simd, 0.0); FIELDS]);
        let mut block = Block { contacts: [nothing; BLOCK + 32], tiles: [0; BLOCK + 32], len: 0, place: 0 };
        let mut next_window = 0;
        while next_window < pairs.windows.list.len() {
            next_window = self.fetch(simd, &pairs.windows, next_window, &mut block);
            match (rule.any_friction, rule.any_bounce || rule.impact_threshold.is_some()) {
                (false, false) => self.solve::<S, false, false>(simd, *rule, &block, pairs),
                (false, true) => self.solve::<S, false, true>(simd, *rule, &block, pairs),
                (true, false) => self.solve::<S, true, false>(simd, *rule, &block, pairs),
                (true, true) => self.solve::<S, true, true>(simd, *rule, &block, pairs),
            }
            block.place += block.len * Floats::<S>::LEN;
        }
    }

    /// Fills the block from the windows, starting at `first`. Returns the next window.
    #[inline(always)]
    fn fetch<S: Simd>(&self, simd: S, windows: &Windows, first: usize, block: &mut Block<S>) -> usize {
        let (width, stride) = (Floats::<S>::LEN, self.columns.len() / (FIELDS + 1) * LANES);
        let fields = each_field!(field => &bytemuck::cast_slice::<_, f32>(&self.columns)[field * stride..][..stride]);
        let (mut len, mut next) = (0, first);
        for (window, masks) in windows.list[first..].iter().zip(windows.masks[first * width..].chunks_exact(width)) {
            let (tile, start, mut masks) = (window.tile as usize, window.start as usize, Words::<S>::from_slice(simd, masks));
            let own = each_field!(field => read(simd, fields[field], tile));
            let around = each_field!(field => [read(simd, fields[field], start), read(simd, fields[field], start + width)]);
            for _ in 0..window.passes {
                let (listed, index) = (masks.simd_ne(0), pop_lowest::<S>(&mut masks));
                let mut pair = each_field!(field => {
                    let other = pick(simd, around[field], index);
                    if field < 4 { own[field] - other } else { own[field] + other }
                });
                pair[0] = listed.select(pair[0], Floats::<S>::splat(simd, NOWHERE));
                let coincide = (pair[0].to_bits() | pair[1].to_bits()).simd_eq(0);
                if coincide.any_true() {
                    tell_apart(simd, coincide, [tile, start], index, &mut pair);
                }
                (block.contacts[len], block.tiles[len]) = (Contact::new(pair), window.tile);
                len += 1;
            }
            next += 1;
            if len >= BLOCK {
                break;
            }
        }
        block.len = len;
        next
    }

    #[inline(always)]
    fn solve<S: Simd, const FRICTION: bool, const STRIKES: bool>(&mut self, simd: S, rule: Rule, block: &Block<S>, pairs: &mut Pairs) {
        let (width, dt) = (Floats::<S>::LEN, Floats::<S>::splat(simd, rule.dt));
        let per_fringe: &[f32] = bytemuck::cast_slice(&self.columns[self.columns.len() / (FIELDS + 1) * FIELDS..]);
        let (sums, Pairs { friction, restitution, shear, .. }) = (&mut self.sums[..], pairs);
        for (pass, (contact, &tile)) in block.contacts[..block.len].iter().zip(&block.tiles).enumerate() {
            let (tile, place) = (tile as usize, block.place + pass * width);
            let per_fringe = read(simd, per_fringe, tile);
            let (mut push, mut presence) = (contact.push(&rule), contact.presence(dt, per_fringe));
            if STRIKES {
                let restitution = per_pair(simd, restitution, place, rule.material.restitution);
                let (struck, bouncy) = (contact.strikes(&rule), restitution.simd_gt(0.0));
                push = (struck & bouncy).select(contact.bounce(restitution), push);
                // Counting a substep ahead lets a ball that is about to hit two others share its bounce between them.
                presence = only(!(struck & bouncy), contact.presence(bouncy.select(dt + dt, dt), per_fringe));
                if let Some(threshold) = rule.impact_threshold {
                    let speed = -contact.parting();
                    let hard = lanes((struck & speed.simd_ge(threshold)).to_bitmask());
                    self.strikes.extend(hard.map(|lane| (place + lane, speed[lane])));
                }
            }
            let [x, y] = contact.normal();
            let mut impulse = [push * x, push * y];
            if FRICTION {
                let limit = push * per_pair(simd, friction, place, rule.material.friction);
                let (grip, sheared) = contact.grip(&rule, read(simd, shear, place), limit);
                sheared.store_slice(&mut shear[place..][..width]);
                impulse = [impulse[0] - grip * y, impulse[1] + grip * x];
            }
            for (sum, share) in sums[tile / LANES].0.iter_mut().zip([impulse[0], impulse[1], presence, contact.overlap()]) {
                let sum = &mut sum[tile % LANES / width * width..][..width];
                (Floats::<S>::from_slice(simd, sum) + share).store_slice(sum);
            }
        }
    }
}

/// Two balls at one point have no line between them, so they get a tiny one from their local numbers.
#[inline(always)]
fn tell_apart<S: Simd>(simd: S, coincide: Flags<S>, [tile, start]: [usize; 2], index: Words<S>, pair: &mut [Floats<S>; FIELDS]) {
    const TINY: f32 = 1e-18;
    let own = Words::<S>::from_fn(simd, |lane| lane as u32) + tile as u32;
    let other = (index & (2 * Floats::<S>::LEN as u32 - 1)) + start as u32;
    let sign = own.simd_lt(other).select(Floats::<S>::splat(simd, -TINY), Floats::<S>::splat(simd, TINY));
    let scrambled = (own + other) * 0x9e37_79b9;
    let (x, y): (Floats<S>, Floats<S>) = ((scrambled >> 28).to_float(), ((scrambled >> 24) & 15).to_float());
    pair[0] = coincide.select(sign * (x - 7.5), pair[0]);
    pair[1] = coincide.select(sign * (y - 7.5), pair[1]);
}

#[inline(always)]
fn per_pair<S: Simd>(simd: S, values: &[f32], place: usize, shared: f32) -> Floats<S> {
    if values.is_empty() { Floats::<S>::splat(simd, shared) } else { read(simd, values, place) }
}
