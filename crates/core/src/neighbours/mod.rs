//! Which balls are near each other: the grid, its batches, and each batch's neighbour list.
//!
//! The lists hold every pair that could touch while each ball stays within a *skin* of its anchor. Balls that leave it,
//! and those that have been added or edited, find their other pairs afresh in each substep. When that has become dearer
//! than a sort, or the edit log calls for one, the lists are made again. Nothing else invalidates them.

mod anchors;
mod batches;
mod consecutive;
mod contents;
pub(crate) mod drift;
pub(crate) mod grid;
pub(crate) mod hash;
mod levels;
pub(crate) mod list;
pub(crate) mod lookout;
pub(crate) mod materials;
pub(crate) mod patch;
mod rebuild;
mod reorder;
mod scan;
mod search;
pub(crate) mod shear;
mod sort;
mod visit;
mod wet;

use fearless_simd::dispatch;

use drift::{Drift, FURTHEST, squared_drift};
use grid::Grid;
use list::NeighbourList;
use lookout::{Lookout, unfiled_paths};
use patch::{FoundPairs, Patch};
use shear::{ShearHistory, Sheared};
use sort::Sorter;

use crate::base::error::Result;
use crate::base::mail::Mail;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::base::rows::RowSet;
use crate::base::tree::Tree;
use crate::model::Model;
use crate::model::balls::Columns;
use crate::model::edits::{Edit, EditLog};
use crate::model::settings::Broadphase;
use crate::notes::Notes;

// What things cost, in substeps of one ball. Measured on the dam break.
const SORT_COST: usize = 5;
const SORT_OVERHEAD: usize = 400;
const LOOK_COST: usize = 12;
const PATCHED_PAIR_COST: usize = 8;

/// Lists that have served for this many substeps are followed by ones with a thin skin, until those serve for fewer than that.
const GOES_THIN: usize = 128;
const STAYS_THIN: usize = 40;

/// No more balls than this, or than one in this many, look around for themselves.
const MOST_LOOKING: usize = 4096;
const RAREST_LOOKING: usize = 8;
/// Looking around is worth other threads from this many balls on.
const PARALLEL_LOOKING: usize = 24;
/// And going over batches from this many on.
pub(crate) const PARALLEL_BATCHES: usize = 4;

/// What it has cost to put off the next sort.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Debt {
    pub substeps: usize,
    pub total: usize,
    /// The pairs in the last patch.
    pub pairs: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Neighbours {
    pub grid: Grid,
    /// One for each batch of the grid, and one with no pairs for the unfiled rows.
    pub lists: Vec<NeighbourList>,
    /// For each list.
    pub drifts: Vec<Drift>,
    pub patch: Patch,
    /// The paths of the unfiled balls in this substep.
    pub unfiled: Tree,
    /// No filed ball that collides is further than this from its anchor, or will be after a substep of `dt`.
    pub drift: f32,
    pub dt: f32,
    pub debt: Debt,
    pub sorts: u64,
    pub has_thin_skin: bool,
    /// Whether so many balls are fast that none looks around.
    is_swamped: bool,
    is_current: bool,
    sorter: Sorter,
    history: ShearHistory,
    /// What each batch of the coarser levels has found for the finer ones, while the lists are made.
    sent: Mail<usize>,
    /// The rows of the balls that may pass through a neighbour, while the lists are made.
    suspects: RowSet,
    /// The foreign pairs of all lists.
    foreign: usize,
}

impl Neighbours {
    /// Without lists, which will take this shear when they are made.
    pub fn with_shear(contacts: impl Iterator<Item = Sheared>) -> Self {
        let mut neighbours = Self::default();
        neighbours.history.add(contacts);
        neighbours
    }

    /// Whether the lists hold for the balls that are filed.
    pub fn is_current(&self, edits: &EditLog) -> bool {
        self.is_current && !edits.has(Edit::Pairs)
    }

    /// Readies the lists and the patch for a substep. It leaves the rows padded to a whole block.
    pub fn refresh(
        &mut self,
        model: &mut Model,
        notes: &mut Notes,
        workers: Workers,
        dt: f32,
        observe: Observer<'_>,
    ) -> Result<()> {
        model.balls.trim();
        notes.follow_rows(&mut model.balls);
        if std::mem::replace(&mut self.dt, dt) != dt {
            self.disturb_all();
        }
        if self.needs_sort(model, workers, observe) {
            self.rebuild(model, notes, workers, observe)?;
        }
        self.is_swamped = self.is_crowded(model);
        if !self.is_swamped {
            self.unfile_strays(model);
        }
        model.balls.pad();
        notes.follow_rows(&mut model.balls);
        self.cover_unfiled(model);
        self.measure_drift(model, workers, observe);
        self.find_patch(model, workers, observe);
        Ok(())
    }

    fn needs_sort(&mut self, model: &Model, workers: Workers, observe: Observer<'_>) -> bool {
        if !self.is_current(&model.edits) || model.settings.broadphase == Broadphase::Naive {
            return true;
        }
        self.read_edits(&model.edits);
        self.measure_drift(model, workers, observe);
        let sort = SORT_COST * self.grid.len() + SORT_OVERHEAD;
        let cost = LOOK_COST * self.looking(model)
            + PATCHED_PAIR_COST * self.debt.pairs
            + model.balls.vacated;
        self.debt.substeps += 1;
        self.debt.total += cost;
        // A rising cost is cut off once it passes the mean since the last sort, with that sort counted in. A steady one is
        // borne until it has come to two sorts.
        cost.saturating_mul(self.debt.substeps) > sort + self.debt.total
            || self.debt.total > 2 * sort
            || (self.debt.substeps == GOES_THIN && !self.has_thin_skin)
    }

    /// How many balls have to look around.
    pub fn looking(&self, model: &Model) -> usize {
        let outliers = self.drifts.iter().map(|drift| drift.outliers as usize);
        outliers.sum::<usize>() + model.balls.unfiled().len()
    }

    /// Whether every ball that collides has its neighbours in its list, while both are within their skins.
    pub fn are_lists_whole(&self) -> bool {
        self.foreign == 0 && self.unfiled.items.is_empty()
    }

    /// Whether too many balls have to look around.
    pub fn is_crowded(&self, model: &Model) -> bool {
        self.looking(model) > MOST_LOOKING.max(self.grid.len() / RAREST_LOOKING)
    }

    /// Tells the lists which of their balls have changed.
    pub fn read_edits(&mut self, edits: &EditLog) {
        if edits.has(Edit::Balls) {
            self.disturb_all();
        }
        edits.rows.iter().for_each(|&row| self.disturb(row));
    }

    pub fn disturb_all(&mut self) {
        self.drifts.iter_mut().for_each(Drift::disturb);
    }

    /// Tells the lists that a ball has changed.
    pub fn disturb(&mut self, row: usize) {
        if let Some(drift) = self.drifts.get_mut(self.grid.batch_of_row(row)) {
            drift.disturb();
        }
    }

    /// Tells them that these balls have been moved a little, and nothing else of them changed. Unless it `ends_frame`, a batch
    /// that has no outliers is not measured again.
    pub fn note_moves(
        &mut self,
        rows: &RowSet,
        columns: &Columns<&[f32]>,
        ends_frame: bool,
        workers: Workers,
    ) {
        for (list, drift) in self.lists.iter().zip(&mut self.drifts) {
            if rows.count_among(list.rows.clone()) > 0 {
                drift.is_stale |= ends_frame;
                let own = columns.slice(list.rows.clone());
                list.note_moves(rows, &own, self.dt, drift, workers);
            }
        }
    }

    /// Tells them that these balls have been moved by any amount.
    pub fn mark_stale(&mut self, rows: &RowSet) {
        self.drifts_of(rows).for_each(|drift| drift.is_stale = true);
    }

    /// Tells them that more than their motion has changed.
    pub fn disturb_rows(&mut self, rows: &RowSet) {
        self.drifts_of(rows).for_each(Drift::disturb);
    }

    /// Those of the batches that have any of these rows.
    fn drifts_of(&mut self, rows: &RowSet) -> impl Iterator<Item = &mut Drift> {
        let batches = self.lists.iter().zip(&mut self.drifts);
        batches
            .filter_map(|(list, drift)| rows.blocks_among(list.rows.clone()).next().map(|_| drift))
    }

    /// The patch changes the densities of the sleepers in its wet pairs, so their batches are not as they were.
    pub fn disturb_wet_sleepers(&mut self, columns: &Columns<&[f32]>) {
        let found = self.patch.found.iter().filter(|_| self.patch.wet > 0);
        for &row in found.flat_map(|found| found.wet.as_flattened()) {
            if columns.is_asleep(row) {
                self.drifts[self.grid.batch_of_row(row)].disturb();
            }
        }
    }

    /// Gives the unfiled rows their list.
    pub fn cover_unfiled(&mut self, model: &Model) {
        if let Some((list, drift)) = self.lists.last_mut().zip(self.drifts.last_mut()) {
            list.rows = model.balls.unfiled();
            *drift = Drift::default();
            if !list.rows.is_empty() {
                drift.disturb();
            }
        }
    }

    /// Brings `drift` up to date.
    pub fn measure_drift(&mut self, model: &Model, workers: Workers, observe: Observer<'_>) {
        self.measure_lists(self.grid.batches.len(), model, workers, observe);
        let listed = &self.drifts[..self.grid.listed_batches()];
        self.drift = listed.iter().fold(0.0, |most, it| it.furthest.max(most));
    }

    /// Measures those of the first `count` that have changed.
    fn measure_lists(
        &mut self,
        count: usize,
        model: &Model,
        workers: Workers,
        observe: Observer<'_>,
    ) {
        let drifts = &mut self.drifts[..count];
        let stale = drifts.iter().filter(|drift| drift.is_stale).count();
        if stale == 0 {
            return;
        }
        observe(Phase::Search);
        let columns = model.balls.columns.view();
        let workers = workers.parallel_if(stale >= PARALLEL_BATCHES);
        workers.each((&mut self.lists[..count], drifts), |_, (list, drift)| {
            if drift.is_stale {
                dispatch!(workers.instructions.0, simd => {
                    list.measure_drift(simd, &columns.slice(list.rows.clone()), self.dt, drift)
                });
            }
        });
        observe(Phase::Serial);
    }

    /// Whether the motion of every ball is. The rows must be padded.
    pub fn is_finite(&mut self, model: &Model, workers: Workers, observe: Observer<'_>) -> bool {
        self.measure_lists(self.lists.len(), model, workers, observe);
        self.drifts.iter().all(|drift| drift.furthest.is_finite())
    }

    /// Takes the balls that have gone too far for the lists' precision out of the grid.
    fn unfile_strays(&mut self, model: &mut Model) {
        for (list, drift) in self.lists.iter().zip(&mut self.drifts) {
            if drift.outliers == 0 || drift.furthest <= FURTHEST * list.skin {
                continue;
            }
            let furthest = FURTHEST * list.skin;
            for &row in &list.outliers {
                if squared_drift(&model.balls.columns.view(), row, self.dt) > furthest * furthest {
                    model.balls.unfile(row);
                    drift.disturb();
                }
            }
        }
    }

    fn lookout<'a>(&'a self, model: &'a Model, dt: f32) -> Lookout<'a> {
        Lookout {
            model,
            columns: model.balls.columns.by_reach(),
            grid: &self.grid,
            drift: self.drift,
            measured_for: self.dt,
            dt,
        }
    }

    pub fn find_patch(&mut self, model: &Model, workers: Workers, observe: Observer<'_>) {
        self.unfiled.refill(unfiled_paths(model, self.dt));
        self.patch.clear_totals();
        self.debt.pairs = 0;
        let looking = if self.is_swamped {
            0
        } else {
            self.looking(model)
        };
        if looking + self.foreign == 0 {
            return;
        }
        observe(Phase::Patch);
        let mut found = std::mem::take(&mut self.patch.found);
        found.resize_with(self.lists.len(), FoundPairs::default);
        let coarse = self.grid.coarse_batches();
        let lookout = self.lookout(model, self.dt);
        let columns = model.balls.columns.view();
        let workers = workers.parallel_if(looking >= PARALLEL_LOOKING);
        workers.each(&mut found[..], |batch, found| {
            found.clear();
            let list = &self.lists[batch];
            if batch == self.grid.batches.len() && looking > 0 {
                dispatch!(workers.instructions.0, simd => {
                    lookout.for_unfiled(simd, &self.unfiled, &mut found.contacts)
                });
            } else if self.drifts[batch].outliers > 0 && looking > 0 {
                dispatch!(workers.instructions.0, simd => {
                    lookout.for_outliers(simd, list, &mut found.contacts)
                });
            }
            found.unlisted = found.contacts.len();
            if batch < coarse {
                let collide = |rows: [usize; 2]| rows.iter().all(|&row| columns.collides(row));
                let foreign = list.foreign.iter().copied();
                let near = foreign.filter(|&rows| lookout.comes_near(rows) && collide(rows));
                found.contacts.extend(near);
            }
            found.classify(&columns, self.dt);
        });
        observe(Phase::Serial);
        self.patch.found = found;
        self.debt.pairs = self.patch.add_up();
    }

    /// Between frames: the rows of at least every pair that touches. The lists must be current.
    pub fn pairs(&self, model: &Model, workers: Workers) -> impl Iterator<Item = [usize; 2]> {
        let lookout = self.lookout(model, 0.0);
        let mut unlisted = Vec::new();
        dispatch!(workers.instructions.0, simd => {
            for list in &self.lists {
                lookout.for_outliers(simd, list, &mut unlisted);
            }
            lookout.for_unfiled(simd, &Tree::new(unfiled_paths(model, 0.0)), &mut unlisted);
        });
        self.lists
            .iter()
            .flat_map(NeighbourList::pairs)
            .chain(unlisted)
    }

    /// Each contact that holds some shear and is not in the patch, from both sides.
    pub fn sheared(&self) -> impl Iterator<Item = Sheared> {
        let listed = self.lists.iter().flat_map(NeighbourList::sheared);
        listed.chain(self.history.unlisted().iter().copied())
    }
}
