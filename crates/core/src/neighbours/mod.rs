//! Which balls are near each other: the grid, its batches, and each batch's neighbour list.
//!
//! The lists hold every pair that could touch while each ball stays within a *skin* of its anchor. Balls that leave it,
//! and those that have been added or edited, find their other pairs afresh in each substep. When that has become dearer
//! than a sort, or the edit log calls for one, the lists are made again. Nothing else invalidates them.

mod anchors;
mod batches;
pub(crate) mod drift;
pub(crate) mod grid;
pub(crate) mod hash;
mod levels;
pub(crate) mod list;
pub(crate) mod lookout;
pub(crate) mod patch;
mod rebuild;
mod scan;
mod search;
pub(crate) mod shear;
mod sort;
pub(crate) mod wet;

use fearless_simd::dispatch;

use drift::{FURTHEST, squared_drift};
use grid::Grid;
use list::NeighbourList;
use lookout::{Lookout, unfiled_paths};
use patch::Patch;
use shear::{Shear, ShearHistory};
use sort::Sorter;

use crate::base::error::Result;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::base::tree::{Bounds, Tree};
use crate::model::Model;
use crate::model::edits::{Edit, EditLog};
use crate::model::settings::Broadphase;
use std::ops::Range;

// What things cost, in substeps of one ball. Measured on the dam break.
const SORT_COST: usize = 4;
const SORT_OVERHEAD: usize = 400;
const LOOK_COST: usize = 12;
const PATCHED_PAIR_COST: usize = 8;

/// No more balls than this, or than one in this many, look around for themselves.
const MOST_LOOKING: usize = 4096;
const RAREST_LOOKING: usize = 8;
/// Looking around is worth other threads from this many balls on.
const PARALLEL_LOOKING: usize = 48;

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
    pub patch: Patch,
    /// The same for wet pairs.
    pub wet_patch: Patch,
    /// The paths of the unfiled balls in this substep.
    pub unfiled: Tree,
    /// No filed ball that collides is further than this from its anchor, or will be after a substep of `dt`.
    pub drift: f32,
    pub dt: f32,
    pub debt: Debt,
    pub sorts: u64,
    /// Whether so many balls are fast that none looks around.
    is_swamped: bool,
    is_current: bool,
    sorter: Sorter,
    shear: Vec<ShearHistory>,
    /// For each list, what its balls found.
    found: Vec<Vec<[usize; 2]>>,
}

impl Neighbours {
    /// Without lists, which will take this shear when they are made.
    pub fn with_shear(shear: ShearHistory) -> Self {
        Self {
            shear: vec![shear],
            ..Self::default()
        }
    }

    /// Whether the lists hold for the balls that are filed.
    pub fn is_current(&self, edits: &EditLog) -> bool {
        self.is_current && !edits.has(Edit::Pairs)
    }

    /// Readies the lists and the patch for a substep. It leaves the rows padded to a whole block.
    pub fn refresh(
        &mut self,
        model: &mut Model,
        workers: Workers,
        dt: f32,
        observe: Observer<'_>,
    ) -> Result<()> {
        observe(Phase::Search);
        model.balls.trim();
        if std::mem::replace(&mut self.dt, dt) != dt {
            self.disturb_all();
        }
        if self.needs_sort(model, workers) {
            self.rebuild(model, workers, observe)?;
        }
        self.is_swamped = self.is_crowded(model);
        if !self.is_swamped {
            self.unfile_strays(model);
        }
        model.balls.pad();
        self.cover_unfiled(model);
        self.measure_drift(model, workers);
        self.find_patch(model, workers);
        Ok(())
    }

    fn needs_sort(&mut self, model: &Model, workers: Workers) -> bool {
        if !self.is_current(&model.edits) || model.settings.broadphase == Broadphase::Naive {
            return true;
        }
        self.read_edits(&model.edits);
        self.measure_drift(model, workers);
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
    }

    /// How many balls have to look around.
    fn looking(&self, model: &Model) -> usize {
        self.lists
            .iter()
            .map(|list| list.drift.outliers.len())
            .sum::<usize>()
            + model.balls.unfiled().len()
    }

    /// Whether that is too many.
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
        self.lists.iter_mut().for_each(NeighbourList::disturb);
    }

    /// Tells the lists that a ball has changed.
    pub fn disturb(&mut self, row: usize) {
        let batch = self.grid.batch_of_row(row);
        let Some(list) = self.lists.get_mut(batch) else {
            return;
        };
        list.disturb();
        for index in 0..list.borrowed.len() {
            let borrower = self.lists[batch].borrowed[index].by;
            self.lists[borrower].is_disturbed = true;
        }
    }

    /// Gives the unfiled rows their list.
    pub fn cover_unfiled(&mut self, model: &Model) {
        if let Some(list) = self.lists.last_mut() {
            list.reset(model.balls.unfiled());
        }
    }

    /// Brings `drift` up to date.
    pub fn measure_drift(&mut self, model: &Model, workers: Workers) {
        let columns = model.balls.columns.view();
        let filed = &mut self.lists[..self.grid.batches.len()];
        let stale = filed.iter().filter(|list| list.drift.is_stale).count();
        if stale > 0 {
            workers.parallel_if(stale > 4).each(filed, |_, list| {
                if list.drift.is_stale {
                    dispatch!(workers.instructions.0, simd => {
                        list.measure_drift(simd, &columns.slice(list.rows.clone()), self.dt)
                    });
                }
            });
        }
        let colliding = filed.iter().filter(|list| list.skin.is_finite());
        self.drift = colliding.fold(0.0, |most, list| list.drift.furthest.max(most));
    }

    /// Whether the motion of every ball is. The rows must be padded.
    pub fn is_finite(&mut self, model: &Model, workers: Workers) -> bool {
        self.measure_drift(model, workers);
        if let Some(list) = self.lists.last_mut().filter(|list| list.drift.is_stale) {
            dispatch!(workers.instructions.0, simd => {
                list.measure_drift(simd, &model.balls.columns.slice(list.rows.clone()), self.dt)
            });
        }
        self.lists
            .iter()
            .all(|list| list.drift.furthest.is_finite())
    }

    /// Takes the balls that have gone too far for the lists' precision out of the grid.
    fn unfile_strays(&mut self, model: &mut Model) {
        for batch in 0..self.grid.batches.len() {
            let furthest = FURTHEST * self.lists[batch].skin;
            if self.lists[batch].drift.furthest <= furthest {
                continue;
            }
            for index in 0..self.lists[batch].drift.outliers.len() {
                let row = self.lists[batch].drift.outliers[index];
                if squared_drift(&model.balls.columns.view(), row, self.dt) > furthest * furthest {
                    model.balls.unfile(row);
                    self.disturb(row);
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

    pub fn find_patch(&mut self, model: &Model, workers: Workers) {
        self.unfiled.refill(unfiled_paths(model, self.dt));
        self.patch.pairs.clear();
        let looking = self.looking(model);
        if looking > 0 && !self.is_swamped {
            let mut found = std::mem::take(&mut self.found);
            found.resize_with(self.lists.len(), Vec::new);
            let lookout = self.lookout(model, self.dt);
            workers
                .parallel_if(looking >= PARALLEL_LOOKING)
                .each(&mut found, |batch, found| {
                    dispatch!(workers.instructions.0, simd => {
                        if batch < self.grid.batches.len() {
                            lookout.for_outliers(simd, &self.lists[batch], found);
                        } else {
                            lookout.for_unfiled(simd, &self.unfiled, found);
                        }
                    })
                });
            found
                .iter_mut()
                .for_each(|found| self.patch.pairs.append(found));
            self.found = found;
        }
        self.debt.pairs = self.patch.pairs.len();
        self.wet_patch.pairs.clear();
        if !model.balls.columns.reach.is_empty() {
            let is_wet =
                |rows: &&[usize; 2]| rows.iter().any(|&row| model.balls.columns.is_drop(row));
            self.wet_patch
                .pairs
                .extend(self.patch.pairs.iter().filter(is_wet));
            self.patch.pairs.retain(|&rows| !model.are_drops(rows));
            dispatch!(workers.instructions.0, simd => {
                self.wet_patch.lay_out_wet(simd, model)
            });
        }
        dispatch!(workers.instructions.0, simd => {
            self.patch.lay_out(simd, model, self.dt)
        });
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

    /// During a substep: visits runs of rows that hold at least every ball that collides, and whose path reaches into the box.
    #[inline]
    pub fn visit(&self, bounds: Bounds, mut visit: impl FnMut(Range<usize>)) {
        self.grid.visit(
            bounds.map(|corner| corner.as_vec2()),
            self.drift,
            false,
            &mut visit,
        );
        self.unfiled
            .visit(bounds, |_, &(_, row)| visit(row..row + 1));
    }

    /// Between frames: visits runs of rows that hold at least every ball that reaches into the box.
    pub fn visit_all(&self, model: &Model, bounds: Bounds, mut visit: impl FnMut(Range<usize>)) {
        self.grid.visit(
            bounds.map(|corner| corner.as_vec2()),
            self.drift,
            true,
            &mut visit,
        );
        visit(self.grid.len()..model.balls.row_count());
    }

    /// Visits the rows of each listed contact that holds some shear, with that shear.
    pub fn visit_shear(&self, mut visit: impl FnMut([usize; 2], Shear)) {
        for list in &self.lists {
            list.visit_shear(&mut visit);
        }
        for (rows, shear) in self.shear.iter().flat_map(ShearHistory::iter) {
            visit(rows, shear);
        }
    }
}
