//! Carries each contact's shear across a sort. Without it friction would act as viscosity, and heaps would creep flat.
//!
//! Which lanes hold a contact cannot be predicted, so these loops work from masks rather than branch on each.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::list::{Entry, NeighbourList};
use crate::base::shuffle::widen;
use crate::base::wide::{Floats, Words, lanes};

const USUAL: usize = 4;

thread_local! {
    static SOURCES: RefCell<Vec<u32>> = RefCell::default();
}

/// A ball's first few sheared contacts with balls in later rows. A gap has row 0, which is never a later row.
#[derive(Clone, Copy, Debug, Default)]
struct Held {
    partners: [u32; USUAL],
    shear: [f32; USUAL],
    count: u32,
}

/// The sheared contacts of a run of rows, under the lower row of each.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShearHistory {
    rows: Range<usize>,
    held: Vec<Held>,
    /// Those beyond the usual number, in order.
    others: Vec<([usize; 2], f32)>,
}

impl ShearHistory {
    pub fn clear(&mut self) {
        self.refill(0..0, |_| {});
    }

    /// Forgets everything, and takes what `fill` inserts.
    #[inline(always)]
    pub fn refill(&mut self, rows: Range<usize>, fill: impl FnOnce(&mut Self)) {
        self.held.clear();
        self.held.resize(rows.len(), Held::default());
        self.others.clear();
        self.rows = rows;
        fill(self);
        self.others.sort_unstable_by_key(|&(rows, _)| rows);
    }

    #[inline(always)]
    pub fn insert(&mut self, [low, high]: [usize; 2], shear: f32) {
        let held = &mut self.held[low - self.rows.start];
        match held.count as usize {
            free @ ..USUAL => (held.partners[free], held.shear[free]) = (high as u32, shear),
            _ => self.others.push(([low, high], shear)),
        }
        held.count += 1;
    }

    #[inline(always)]
    fn find(&self, low: usize, high: u32) -> f32 {
        let held = &self.held[low - self.rows.start];
        let matching = |at: usize| {
            held.shear[at].to_bits() & u32::from(held.partners[at] == high).wrapping_neg()
        };
        let bits = (0..USUAL).fold(0, |bits, at| bits | matching(at));
        if held.count as usize > USUAL && bits == 0 {
            let found = self
                .others
                .binary_search_by_key(&[low, high as usize], |&(rows, _)| rows);
            return found.map_or(0.0, |at| self.others[at].1);
        }
        f32::from_bits(bits)
    }

    pub fn iter(&self) -> impl Iterator<Item = ([usize; 2], f32)> {
        let usual = self.rows.clone().zip(&self.held).flat_map(|(row, held)| {
            let contacts = held
                .partners
                .into_iter()
                .zip(held.shear)
                .take(held.count as usize);
            contacts.map(move |(partner, shear)| ([row, partner as usize], shear))
        });
        usual.chain(self.others.iter().copied())
    }
}

impl NeighbourList {
    /// The rows of each pair that holds some shear, and that shear.
    pub fn sheared(&self) -> impl Iterator<Item = ([usize; 2], f32)> {
        let held = self.entries().take_while(|_| !self.shear.is_empty());
        let held = held.filter(|entry| entry.own < entry.other && self.shear[entry.place] != 0.0);
        held.map(|entry| (self.rows_of(entry), self.shear[entry.place]))
    }

    /// Inserts those pairs.
    #[inline(always)]
    pub fn remember<S: Simd>(&self, simd: S, memory: &mut ShearHistory) {
        let width = Floats::<S>::LEN;
        // The lists may have been made with other instructions.
        if width != self.lanes || self.shear.is_empty() {
            return self
                .sheared()
                .for_each(|(rows, shear)| memory.insert(rows, shear));
        }
        for (window, places) in self.spans() {
            let own = Words::<S>::from_fn(simd, |lane| lane as u32) + window.tile;
            for first in places.step_by(width) {
                let (listed, picks) = widen(simd, &self.windows.picks[first..]);
                let others = picks + window.start;
                let shear = Floats::<S>::from_slice(simd, &self.shear[first..][..width]);
                for lane in lanes((listed & own.simd_lt(others) & !shear.simd_eq(0.0)).to_bitmask())
                {
                    let own = window.tile as usize + lane;
                    let place = first + lane;
                    let other = window.start as usize + self.windows.picks[place] as usize;
                    memory.insert(self.rows_of(Entry { own, other, place }), self.shear[place]);
                }
            }
        }
    }

    /// Looks up each pair's shear, given the row that each ball had when the memories were made.
    #[inline(always)]
    pub fn recall<S: Simd>(&mut self, simd: S, memories: &[ShearHistory], source: &[u32]) {
        let mut shear = std::mem::take(&mut self.shear);
        let mut sources = SOURCES.take();
        shear.clear();
        shear.resize(self.place_count(), 0.0);
        sources.clear();
        sources.extend_from_slice(&source[self.rows.clone()]);
        self.halo
            .iter()
            .for_each(|halo| sources.extend_from_slice(&source[halo.rows.clone()]));
        let mut memory = &ShearHistory::default();
        for (window, places) in self.spans() {
            for first in places.step_by(Floats::<S>::LEN) {
                let picks = &self.windows.picks[first..];
                for lane in lanes(widen(simd, picks).0.to_bitmask()) {
                    let a = sources[window.tile as usize + lane];
                    let b = sources[window.start as usize + picks[lane] as usize];
                    let low = a.min(b) as usize;
                    if !memory.rows.contains(&low) {
                        // A newborn ball has no memory.
                        let Some(owner) =
                            memories.get(memories.partition_point(|memory| memory.rows.end <= low))
                        else {
                            continue;
                        };
                        memory = owner;
                    }
                    shear[first + lane] = memory.find(low, a.max(b));
                }
            }
        }
        self.shear = shear;
        SOURCES.set(sources);
    }
}
