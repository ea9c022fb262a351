//! Carries each contact's shear across a sort. Without it friction would act as viscosity, and heaps would creep flat.
//!
//! Which lanes hold a contact cannot be predicted, so these loops work from masks rather than branch on each.

use std::cell::RefCell;
use std::ops::Range;

use super::list::{FIRST_OWN, NeighbourList};
use crate::base::wide::{LANES, lanes};

const USUAL: usize = 4;

/// How far a contact has slid while it held, and how far it has rolled.
pub(crate) type Shear = [f32; 2];

thread_local! {
    static SOURCES: RefCell<Vec<u32>> = RefCell::default();
}

/// A ball's first few sheared contacts with balls in later rows. A gap has row 0, which is never a later row.
#[derive(Clone, Copy, Debug, Default)]
struct Held {
    partners: [u32; USUAL],
    shear: [Shear; USUAL],
    count: u32,
}

/// The sheared contacts of a run of rows, under the lower row of each.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShearHistory {
    rows: Range<usize>,
    held: Vec<Held>,
    /// Those beyond the usual number, in order.
    others: Vec<([usize; 2], Shear)>,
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
    pub fn insert(&mut self, [low, high]: [usize; 2], shear: Shear) {
        let held = &mut self.held[low - self.rows.start];
        match held.count as usize {
            free @ ..USUAL => (held.partners[free], held.shear[free]) = (high as u32, shear),
            _ => self.others.push(([low, high], shear)),
        }
        held.count += 1;
    }

    #[inline(always)]
    fn find(&self, low: usize, high: u32) -> Shear {
        let held = &self.held[low - self.rows.start];
        let matching = |at: usize| {
            bytemuck::cast::<Shear, u64>(held.shear[at])
                & u64::from(held.partners[at] == high).wrapping_neg()
        };
        let bits = (0..USUAL).fold(0, |bits, at| bits | matching(at));
        if held.count as usize > USUAL && bits == 0 {
            let found = self
                .others
                .binary_search_by_key(&[low, high as usize], |&(rows, _)| rows);
            return found.map_or([0.0; 2], |at| self.others[at].1);
        }
        bytemuck::cast(bits)
    }

    pub fn iter(&self) -> impl Iterator<Item = ([usize; 2], Shear)> {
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
    /// Visits the rows of each pair that holds some shear, with that shear in the world's units.
    #[inline(always)]
    pub(super) fn visit_shear(&self, mut visit: impl FnMut([usize; 2], Shear)) {
        if self.shear.is_empty() {
            return;
        }
        let unit = 1.0 / self.scale();
        for (pass, &block) in self.blocks.iter().enumerate() {
            let first_row = self.row(block as usize * LANES);
            let others = self.passes.indices(pass);
            let shear = &self.shear[pass];
            let roll = self.roll.get(pass).unwrap_or(&[0.0; LANES]);
            let counts = |lane: usize| {
                (others[lane] as usize >= FIRST_OWN) & ((shear[lane] != 0.0) | (roll[lane] != 0.0))
            };
            let held = (0..LANES).fold(0, |bits, lane| bits | u64::from(counts(lane)) << lane);
            for lane in lanes(held) {
                let own = first_row + lane;
                let other = self.row(others[lane] as usize);
                visit(
                    [own.min(other), own.max(other)],
                    [shear[lane], roll[lane]].map(|held| held * unit * unit),
                );
            }
        }
    }

    /// Looks up each pair's shear, given the row that each ball had when the histories were made.
    #[inline(always)]
    pub(super) fn recall_shear(&mut self, histories: &[ShearHistory], source: &[u32], rolls: bool) {
        let mut sources = SOURCES.take();
        sources.clear();
        sources.resize(FIRST_OWN, 0);
        sources.extend_from_slice(&source[self.rows.clone()]);
        for run in &self.halo {
            sources.extend_from_slice(&source[run.rows.clone()]);
        }
        let scale = self.scale();
        let mut history = &ShearHistory::default();
        self.shear.clear();
        for pass in 0..self.passes.len() {
            let mut shear = [0.0; LANES];
            let mut roll = [0.0; LANES];
            for entry in self.entries_in(pass) {
                let low = sources[entry.own].min(sources[entry.other]) as usize;
                let high = sources[entry.own].max(sources[entry.other]);
                if !history.rows.contains(&low) {
                    let owner = histories.partition_point(|history| history.rows.end <= low);
                    // A newborn ball has no history.
                    let Some(owner) = histories.get(owner) else {
                        continue;
                    };
                    history = owner;
                }
                let lane = entry.own % LANES;
                [shear[lane], roll[lane]] =
                    history.find(low, high).map(|held| held * scale * scale);
            }
            self.shear.push(shear);
            self.roll.extend(rolls.then_some(roll));
        }
        SOURCES.set(sources);
    }
}
