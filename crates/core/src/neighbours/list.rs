//! One batch's neighbour list. A pair is listed under both its balls, so that neither has to write to the other.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::grid::Grid;
use super::materials::PairMaterials;
use crate::base::columns::Column;
use crate::base::gather::Passes;
use crate::base::rows::RowSet;
use crate::base::wide::{BLOCK, Wide, WideInt, load, max, min, splat, store, vectors};
use crate::model::balls::Columns;

/// The shear of a list's contacts, by place and in its unit. A column is empty if its kind of friction does not act.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shears {
    pub slide: Column,
    pub roll: Column,
}

impl Shears {
    pub(super) fn clear(&mut self) {
        self.slide.resize(0);
        self.roll.resize(0);
    }
}

/// The balls that a batch's own may touch before the next sort.
#[derive(Clone, Debug, Default)]
pub(crate) struct NeighbourList {
    pub rows: Range<usize>,
    pub contacts: Passes,
    /// The pairs that have a drop in them. Two drops are only here, and a drop and a ball are contacts too.
    pub wet: Passes,
    /// The pairs with much smaller balls, whose records are in another unit. They are solved with the patch.
    pub foreign: Vec<[usize; 2]>,
    /// The batches that its neighbours may be in, with its own.
    pub reads: Vec<usize>,
    /// Whether those have any drop.
    pub any_drops: bool,
    /// A bit for each group that its balls, or those, may be in.
    pub groups: u64,
    /// The reach of most of its balls. It is `None` if they seem to have no such thing.
    pub usual_reach: Option<f32>,
    /// The *mixed* blocks: those that hold or name a ball of another reach. Each is here by its first row within the batch.
    pub mixed: RowSet,
    /// Those of `reads` that may have a ball of the usual reach.
    pub reads_usual: Vec<usize>,
    pub materials: PairMaterials,
    pub shears: Shears,
    /// Records measure lengths in a unit of their own, and this many of those make one of the world's.
    pub scale: f32,
    /// Its balls' anchors in that unit.
    pub anchors: [Vec<i32>; 2],
    /// How far its balls may go from their anchors. Infinite if no list names them.
    pub skin: f32,
    /// The rows of those that have gone further.
    pub outliers: Vec<usize>,
    /// None of its balls that collide is larger.
    pub largest_radius: f32,
}

impl NeighbourList {
    /// Drops all its pairs. The first `listed_rows` of the world may be its neighbours.
    pub(super) fn reset(&mut self, rows: Range<usize>, listed_rows: usize) {
        self.contacts.reset(rows.start, listed_rows);
        self.wet.reset(rows.start, listed_rows);
        self.rows = rows;
        self.foreign.clear();
        self.reads.clear();
        self.outliers.clear();
        self.any_drops = false;
        self.groups = u64::MAX;
        self.usual_reach = None;
        self.mixed.clear();
        self.reads_usual.clear();
        self.materials.clear();
        self.shears.clear();
        self.skin = f32::INFINITY;
        self.largest_radius = f32::INFINITY;
    }

    /// Whether its balls can be anyone's listed neighbours.
    pub fn is_listed(&self) -> bool {
        self.skin.is_finite()
    }

    /// The rows of each contact, in only one of the lists that have it.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let entries = self.contacts.entries();
        let once = entries.filter(|entry| entry.own < entry.other);
        once.map(|entry| [entry.own, entry.other])
            .chain(self.foreign.iter().copied())
    }

    /// `keep` is asked only about pairs of two suspects.
    pub(super) fn retain(
        &mut self,
        is_suspect: impl Fn(usize) -> bool,
        keep: impl Fn([usize; 2]) -> bool,
    ) {
        let stays =
            |rows @ [own, other]: [usize; 2]| !is_suspect(own) || !is_suspect(other) || keep(rows);
        for first in self.contacts.rows().step_by(BLOCK) {
            if (first..first + BLOCK).any(&is_suspect) {
                self.contacts.retain(first, stays);
            }
        }
        self.foreign.retain(|&rows| stays(rows));
    }

    /// Finds the mixed blocks, before the wet pairs are parted from the rest.
    pub(super) fn find_mixed(&mut self, grid: &Grid, batch: usize, reaches: &[f32]) {
        self.usual_reach = grid.batches[batch].contents.usual_reach;
        let Some(usual) = self.usual_reach else {
            return;
        };
        let may_have_usual = |&&read: &&usize| grid.batches[read].contents.may_have(usual);
        self.reads_usual
            .extend(self.reads.iter().filter(may_have_usual));
        if grid.contents_of(self.reads.iter().copied()).shared_radius() == Some(usual) {
            return;
        }
        // Rows that only pad a batch have no reach.
        let is_odd = |row: usize| (reaches[row] != usual) & (reaches[row] > 0.0);
        for first in self.rows.clone().step_by(BLOCK) {
            if (first..first + BLOCK).any(is_odd) || self.contacts.any_in_block(first, is_odd) {
                self.mixed.insert(first - self.rows.start);
            }
        }
    }

    #[inline(always)]
    pub(super) fn convert_anchors<S: Simd>(&mut self, simd: S, columns: &Columns<&[f32]>) {
        for (whole, anchors) in self.anchors.iter_mut().zip(columns.anchor) {
            let anchors = &anchors[self.rows.clone()];
            whole.reserve_exact(anchors.len().saturating_sub(whole.len()));
            whole.resize(anchors.len(), 0);
            for at in vectors::<S>(anchors.len()) {
                store(
                    wrapped(simd, load(simd, anchors, at), self.scale),
                    whole,
                    at,
                );
            }
        }
    }
}

/// A coordinate times `scale`, as a whole number that wraps around. Its precision is the same at any distance.
#[inline(always)]
fn wrapped<S: Simd>(simd: S, coordinate: Wide<S>, scale: f32) -> WideInt<S> {
    const HALF_TURN: f32 = (1u32 << 31) as f32;
    // A float this large is a whole number, so nothing is lost by stopping there.
    let most = splat(simd, 0.5 * HALF_TURN);
    let turns = max(min(coordinate * (0.5 * scale / HALF_TURN), most), -most);
    let whole_turns: Wide<S> = turns.to_int::<WideInt<S>>().to_float();
    let half: WideInt<S> = ((turns - whole_turns) * HALF_TURN).to_int();
    half + half
}
