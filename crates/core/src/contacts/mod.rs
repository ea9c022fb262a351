//! Contacts between balls: which pairs are near, and how hard they push.

pub(crate) mod birth;
pub(crate) mod gather;
pub(crate) mod memory;
pub(crate) mod rule;
pub(crate) mod search;

use std::ops::Range;

use crate::group::Material;
use crate::simd::LANES;

/// The lists hold local numbers times this, which is where a ball's sums start, and half of where its record does.
pub(crate) const STRIDE: usize = 4;

/// Whole vectors of another batch's balls that this batch's pairs reach. The other batch always has a later colour.
#[derive(Clone, Debug)]
pub(crate) struct Guests {
    pub batch: usize,
    pub rows: Range<usize>,
    /// The local number of the first.
    pub local: usize,
}

/// One batch's pairs of balls that may touch before the next sort.
///
/// Balls have local numbers: the batch's own first, then its guests. A pair's first ball is one of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pairs {
    pub rows: Range<usize>,
    pub guests: Vec<Guests>,
    pub len: usize,
    /// Longer than `len`, and padded to whole vectors with a ball that touches nothing.
    pub first: Vec<u32>,
    pub second: Vec<u32>,
    /// Empty while all balls share a material.
    pub friction: Vec<[f32; LANES]>,
    pub restitution: Vec<[f32; LANES]>,
    /// How far each contact has been sheared while it held. Empty in a world without friction.
    pub shear: Vec<[f32; LANES]>,
}

impl Pairs {
    /// Own balls and guests. This is also the number of the padding ball.
    pub fn local_count(&self) -> usize {
        self.guests.last().map_or(self.rows.len(), |guests| guests.local + guests.rows.len())
    }

    #[inline]
    fn row(&self, local: usize) -> usize {
        if local < self.rows.len() {
            return self.rows.start + local;
        }
        let guests = &self.guests[self.guests.partition_point(|guests| guests.local <= local) - 1];
        guests.rows.start + local - guests.local
    }

    #[inline]
    pub fn rows_of(&self, pair: usize) -> [usize; 2] {
        [self.rows.start + self.first[pair] as usize / STRIDE, self.row(self.second[pair] as usize / STRIDE)]
    }

    pub fn iter(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.len).map(|pair| self.rows_of(pair))
    }

    pub fn vector_count(&self) -> usize {
        self.len.div_ceil(LANES)
    }

    pub fn retain(&mut self, keep: impl Fn([usize; 2]) -> bool) {
        let mut kept = 0;
        for pair in 0..self.len {
            if keep(self.rows_of(pair)) {
                (self.first[kept], self.second[kept]) = (self.first[pair], self.second[pair]);
                kept += 1;
            }
        }
        self.len = kept;
    }

    pub fn pad(&mut self) {
        let (nobody, end) = ((self.local_count() * STRIDE) as u32, self.len.next_multiple_of(LANES));
        for list in [&mut self.first, &mut self.second] {
            list.resize(list.len().max(end), 0);
            list[self.len..end].fill(nobody);
        }
    }

    pub fn mix_materials(&mut self, material_of: impl Fn(usize) -> Material) {
        let count = self.vector_count();
        self.friction.resize(count, [0.0; LANES]);
        self.restitution.resize(count, [0.0; LANES]);
        for pair in 0..self.len {
            let [a, b] = self.rows_of(pair).map(&material_of);
            let mixed = a.mixed(b);
            self.friction.as_flattened_mut()[pair] = mixed.friction;
            self.restitution.as_flattened_mut()[pair] = mixed.restitution;
        }
    }
}
