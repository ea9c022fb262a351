//! Carries each contact's shear across a sort. Without it friction would act as viscosity, and heaps would creep flat.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::list::{NeighbourList, Shears};
use crate::base::gather::{Gather, Passes};
use crate::base::rows::RowSet;
use crate::base::wide::{BLOCK, load, load_int, only, splat, store, width};

/// How far a contact has slid while it held, and how far it has rolled, as one of its balls sees that.
pub(crate) type Shear = [f32; 2];
/// The rows of that ball and of the other, with the shear in the world's units.
pub(crate) type Sheared = ([usize; 2], Shear);

/// The same contact as the other ball sees it.
pub(crate) fn reversed(([own, other], [slide, roll]): Sheared) -> Sheared {
    ([other, own], [slide, -roll])
}

impl Shears {
    /// Each contact of one ball, with the other's row. Some are only empty lanes, and have none.
    #[inline(always)]
    fn of<'a>(
        &'a self,
        contacts: &'a Passes,
        scale: f32,
        row: usize,
    ) -> impl Iterator<Item = (usize, Shear)> {
        let unit = 1.0 / scale;
        contacts.lane_of(row).map(move |entry| {
            let shear = [&self.slide, &self.roll].map(|column| column.get(entry.place));
            let shear = shear.map(|held| held.map_or(0.0, |held| held * unit * unit));
            (entry.other, shear)
        })
    }
}

/// What is kept of a list while its successor is made.
#[derive(Clone, Debug, Default)]
struct FormerList {
    rows: Range<usize>,
    contacts: Passes,
    shears: Shears,
    scale: f32,
}

/// The sheared contacts, by the rows that their balls had before a sort.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShearHistory {
    lists: Vec<FormerList>,
    /// Those that no list had, in order, and the rows that have any.
    unlisted: Vec<Sheared>,
    has_unlisted: RowSet,
}

impl ShearHistory {
    pub fn add(&mut self, contacts: impl Iterator<Item = Sheared>) {
        self.unlisted.extend(contacts);
        self.unlisted.sort_unstable_by_key(rows_of);
        for &([own, _], _) in &self.unlisted {
            self.has_unlisted.insert(own);
        }
    }

    /// Takes what the lists hold. They get its old buffers in return.
    pub(super) fn take_from(&mut self, lists: &mut [NeighbourList]) {
        self.lists.resize_with(lists.len(), FormerList::default);
        for (former, list) in self.lists.iter_mut().zip(lists) {
            former.rows = list.rows.clone();
            former.scale = list.scale;
            if !list.shears.slide.is_empty() {
                std::mem::swap(&mut former.contacts, &mut list.contacts);
                std::mem::swap(&mut former.shears, &mut list.shears);
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.lists.iter_mut().for_each(|list| list.shears.clear());
        self.unlisted.clear();
        self.has_unlisted.clear();
    }

    pub(super) fn unlisted(&self) -> &[Sheared] {
        &self.unlisted
    }

    /// Visits at least the sheared contacts of one ball. `near` is a guess at its list, and is left as the right one.
    #[inline(always)]
    fn visit(&self, row: usize, near: &mut usize, mut visit: impl FnMut(usize, Shear)) {
        let has_row = |list: &FormerList| list.rows.contains(&row);
        if !self.lists.get(*near).is_some_and(has_row) {
            *near = self.lists.partition_point(|list| list.rows.end <= row);
        }
        let list = self.lists.get(*near);
        if let Some(list) = list.filter(|list| !list.shears.slide.is_empty()) {
            for (other, shear) in list.shears.of(&list.contacts, list.scale, row) {
                visit(other, shear);
            }
        }
        if self.has_unlisted.contains(row) {
            let first = self.unlisted.partition_point(|&([own, _], _)| own < row);
            let own = self.unlisted[first..].iter();
            for &([_, other], shear) in own.take_while(|&&([own, _], _)| own == row) {
                visit(other, shear);
            }
        }
    }

    pub(super) fn find(&self, [own, other]: [usize; 2]) -> Shear {
        let mut found = [0.0; 2];
        self.visit(own, &mut 0, |row, shear| {
            if row == other && shear != [0.0; 2] {
                found = shear;
            }
        });
        found
    }
}

/// One sheared contact for each lane of a vector.
#[derive(Clone, Copy)]
struct Recalled {
    partners: [i32; BLOCK],
    shear: [[f32; BLOCK]; 2],
}

const NOTHING_RECALLED: Recalled = Recalled {
    partners: [-1; BLOCK],
    shear: [[0.0; BLOCK]; 2],
};

thread_local! {
    static RECALLED: RefCell<Vec<Recalled>> = RefCell::default();
}

impl NeighbourList {
    /// Each contact that holds some shear, from both sides.
    pub(super) fn sheared(&self) -> impl Iterator<Item = Sheared> {
        let rows = self.rows.clone().filter(|_| !self.shears.slide.is_empty());
        rows.flat_map(|row| {
            let all = self.shears.of(&self.contacts, self.scale, row);
            let held = all.filter(|&(_, shear)| shear != [0.0; 2]);
            held.map(move |(other, shear)| ([row, other], shear))
        })
    }

    /// Looks up each contact's shear. `source` has the row that each ball had when the history was made.
    #[inline(always)]
    pub(super) fn recall_shear<S: Simd>(
        &mut self,
        simd: S,
        history: &ShearHistory,
        source: &[u32],
        rolls: bool,
    ) {
        let places = self.contacts.places();
        self.shears.slide.reset(places);
        self.shears.roll.reset(if rolls { places } else { 0 });
        let mut recalled = RECALLED.take();
        let mut near = 0;
        for first in self.rows.clone().step_by(width::<S>()) {
            let rubs = |pass: Gather<'_, S>| self.materials.friction.acts_at(simd, pass.place);
            if !self.contacts.of(simd, first).any(rubs) {
                continue;
            }
            recall(
                history,
                &source[first..][..width::<S>()],
                &mut near,
                &mut recalled,
            );
            for pass in self.contacts.of(simd, first) {
                let mut partners = [0; BLOCK];
                for (lane, partner) in partners[..width::<S>()].iter_mut().enumerate() {
                    *partner = source[pass.row(lane)] as i32;
                }
                let partners = load_int(simd, &partners, 0);
                let mut slide = splat(simd, 0.0);
                let mut roll = splat(simd, 0.0);
                for one in &recalled {
                    let is_it = partners.simd_eq(load_int(simd, &one.partners, 0));
                    slide = is_it.select(load(simd, &one.shear[0], 0), slide);
                    roll = is_it.select(load(simd, &one.shear[1], 0), roll);
                }
                // A kernel may pass over pairs without friction, so they must hold nothing.
                let rubs = self.materials.friction.load(simd, pass.place).simd_gt(0.0);
                let (slide, roll) = (only(rubs, slide), only(rubs, roll));
                store(
                    slide * self.scale * self.scale,
                    &mut self.shears.slide,
                    pass.place,
                );
                if rolls {
                    store(
                        roll * self.scale * self.scale,
                        &mut self.shears.roll,
                        pass.place,
                    );
                }
            }
        }
        RECALLED.set(recalled);
    }
}

/// Lays out the sheared contacts that the balls in these former rows had, a lane for each ball.
#[inline(always)]
fn recall(history: &ShearHistory, rows: &[u32], near: &mut usize, recalled: &mut Vec<Recalled>) {
    recalled.clear();
    for (lane, &row) in rows.iter().enumerate() {
        let mut count = 0;
        history.visit(row as usize, near, |other, shear| {
            if count == recalled.len() {
                recalled.push(NOTHING_RECALLED);
            }
            // Which contacts hold cannot be predicted, so each is written, and one that does not is written over.
            let place = &mut recalled[count];
            let holds = (shear[0] != 0.0) | (shear[1] != 0.0);
            place.partners[lane] = if holds { other as i32 } else { -1 };
            [place.shear[0][lane], place.shear[1][lane]] = shear;
            count += usize::from(holds);
        });
    }
}

/// What they are sorted by.
pub(crate) fn rows_of(&(rows, _): &Sheared) -> [usize; 2] {
    rows
}
