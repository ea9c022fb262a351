//! Carries each contact's shear across a sort. Without it friction would act as viscosity, and heaps would creep flat.

use std::ops::Range;

use super::Pairs;

const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Held {
    partner: u32,
    shear: f32,
    next: u32,
}

/// The sheared contacts of a run of rows, chained under the lower row of each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    rows: Range<usize>,
    heads: Vec<u32>,
    held: Vec<Held>,
}

impl Memory {
    pub fn reset(&mut self, rows: Range<usize>) {
        self.heads.clear();
        self.heads.resize(rows.len(), END);
        self.held.clear();
        self.rows = rows;
    }

    #[inline]
    pub fn insert(&mut self, [low, high]: [usize; 2], shear: f32) {
        let next = std::mem::replace(&mut self.heads[low - self.rows.start], self.held.len() as u32);
        self.held.push(Held { partner: high as u32, shear, next });
    }

    pub fn keep(&mut self, pairs: &Pairs) {
        self.reset(pairs.rows.clone());
        pairs.sheared().for_each(|(rows, shear)| self.insert(rows, shear));
    }

    #[inline]
    fn chain(&self, row: usize) -> impl Iterator<Item = &Held> {
        let first = self.held.get(self.heads[row - self.rows.start] as usize);
        std::iter::successors(first, |held| self.held.get(held.next as usize))
    }

    pub fn iter(&self) -> impl Iterator<Item = ([usize; 2], f32)> {
        self.rows
            .clone()
            .flat_map(move |row| self.chain(row).map(move |held| ([row, held.partner as usize], held.shear)))
    }
}

impl Pairs {
    /// The rows of each pair that holds some shear, and that shear.
    pub fn sheared(&self) -> impl Iterator<Item = ([usize; 2], f32)> {
        let held = self.entries().take_while(|_| !self.shear.is_empty());
        let held = held.filter(|entry| entry.own < entry.other && self.shear[entry.place] != 0.0);
        held.map(|entry| (self.rows_of(entry), self.shear[entry.place]))
    }

    /// Looks up each pair's shear, given the row that each ball had when the memories were made.
    pub fn recall(&mut self, memories: &[Memory], source: &[u32]) {
        let mut shear = std::mem::take(&mut self.shear);
        shear.clear();
        shear.resize(self.place_count(), 0.0);
        if let Some(mut memory) = memories.first() {
            self.entries().for_each(|entry| {
                let [a, b] = self.rows_of(entry).map(|row| source[row]);
                let (low, high) = (a.min(b) as usize, a.max(b));
                if !memory.rows.contains(&low) {
                    let Some(owner) = memories.get(memories.partition_point(|memory| memory.rows.end <= low)) else {
                        return;
                    };
                    memory = owner;
                }
                shear[entry.place] = memory.chain(low).find(|held| held.partner == high).map_or(0.0, |held| held.shear);
            });
        }
        self.shear = shear;
    }
}
