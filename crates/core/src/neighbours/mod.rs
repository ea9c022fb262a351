//! Which balls are near each other: the grid, its batches, and each batch's neighbour list.
//!
//! The lists hold every pair that could touch while each ball stays within a *skin* of its anchor. They are made again
//! when balls have moved too far, or when the edit log says so. Nothing else invalidates them.

pub(crate) mod grid;
pub(crate) mod hash;
mod levels;
pub(crate) mod list;
pub(crate) mod outliers;
mod scan;
mod search;
pub(crate) mod shear;
mod sort;

use fearless_simd::dispatch;

use grid::Grid;
use list::{Borrowed, NeighbourList};
use scan::Budget;
use search::Search;
use shear::ShearHistory;
use sort::Sorter;

use crate::base::error::{ErrorKind, Result, error};
use crate::base::limits;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::base::wide::LANES;
use crate::model::Model;
use crate::model::balls::Balls;
use crate::model::edits::{Edit, EditLog};
use crate::model::settings::Broadphase;

/// Anchors are set this many substeps ahead of their balls…
const LEAD_SUBSTEPS: f32 = 8.0;
/// …but no further than this share of the skin.
const LEAD_SHARE: f32 = 0.9;

/// What the lists are good for. Later is worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Validity {
    Current,
    /// Just loaded: the anchors are right, and the lists will come out as they were.
    Restored,
    /// Balls have moved so far that the lists could miss a contact.
    Drifted,
    /// Balls, links or materials have changed.
    #[default]
    Edited,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Neighbours {
    pub grid: Grid,
    /// One for each batch of the grid.
    pub lists: Vec<NeighbourList>,
    /// No filed ball is further than this from its anchor.
    pub drift: f32,
    pub sorts: u64,
    validity: Validity,
    sorter: Sorter,
    shear: Vec<ShearHistory>,
}

impl Neighbours {
    /// As they were when a snapshot was taken, but for the lists themselves.
    pub fn restored(was_current: bool, shear: ShearHistory) -> Self {
        let validity = if was_current {
            Validity::Restored
        } else {
            Validity::Edited
        };
        Self {
            validity,
            shear: vec![shear],
            ..Self::default()
        }
    }

    pub fn validity(&self, edits: EditLog) -> Validity {
        let changes_pairs = [
            Edit::Balls,
            Edit::Pins,
            Edit::Links,
            Edit::Materials,
            Edit::Broadphase,
        ];
        if edits.has_any(&changes_pairs) {
            Validity::Edited
        } else {
            self.validity
        }
    }

    /// Sorts the balls, and lists their pairs again.
    pub fn rebuild(
        &mut self,
        model: &mut Model,
        workers: Workers,
        dt: f32,
        observe: Observer<'_>,
    ) -> Result<()> {
        self.validity = self.validity(model.edits);
        let naive = model.settings.broadphase == Broadphase::Naive;
        let only_drifted = self.validity == Validity::Drifted;
        if !only_drifted {
            levels::plan_levels(&model.balls.sizes, naive, &mut self.grid.levels);
        }
        observe(Phase::Sort);
        self.remember_shear(workers);
        self.move_anchors(&mut model.balls, workers, dt);
        if naive && only_drifted {
            // The naive search has no use for an order, only for the rows to be packed.
            self.sorter
                .source
                .iter_mut()
                .zip(0..)
                .for_each(|(source, row)| *source = row);
        } else {
            self.sorter.sort(workers, &mut self.grid, &mut model.balls);
        }
        observe(Phase::Search);
        let outcome = self.list_pairs(model, workers);
        observe(Phase::Serial);
        self.note_borrowed_blocks();
        self.shear.iter_mut().for_each(ShearHistory::clear);
        self.validity = if outcome.is_ok() {
            Validity::Current
        } else {
            Validity::Edited
        };
        self.sorts += u64::from(outcome.is_ok());
        outcome
    }

    /// For each row, the row that its ball had before the last sort.
    pub fn rows_before_sort(&self) -> &[u32] {
        &self.sorter.source
    }

    /// Reads how far the balls have moved, and decides whether the lists will do for another substep.
    pub fn review_drift(&mut self, model: &Model, workers: Workers, dt: f32) {
        let colliding = self.lists.iter().filter(|list| list.skin.is_finite());
        self.drift = colliding.fold(0.0, |most, list| list.drift.furthest.max(most));
        let columns = model.balls.columns.view();
        if !self.drift_is_finite()
            || model.settings.broadphase == Broadphase::Naive
            || outliers::could_miss_a_contact(workers, &self.grid, &mut self.lists, &columns, dt)
        {
            self.validity = Validity::Drifted;
        }
    }

    pub fn drift_is_finite(&self) -> bool {
        self.lists
            .iter()
            .all(|list| list.drift.furthest.is_finite())
    }

    /// Visits the rows of each contact that holds some shear, with that shear.
    pub fn visit_shear(&self, mut visit: impl FnMut([usize; 2], f32)) {
        for list in &self.lists {
            list.visit_shear(&mut visit);
        }
        for (rows, shear) in self.shear.iter().flat_map(ShearHistory::iter) {
            visit(rows, shear);
        }
    }

    fn remember_shear(&mut self, workers: Workers) {
        // After a snapshot is loaded there are no lists yet, and the shear comes from the file.
        if self.lists.iter().all(|list| list.shear.is_empty()) {
            return;
        }
        self.shear
            .resize_with(self.lists.len(), ShearHistory::default);
        workers.each(&mut self.shear, |index, history| {
            let list = &self.lists[index];
            history.refill(
                list.rows.clone(),
                |history| dispatch!(workers.instructions.0, _ => list.visit_shear(|rows, shear| history.insert(rows, shear))),
            );
        });
    }

    fn move_anchors(&mut self, balls: &mut Balls, workers: Workers, dt: f32) {
        let colliding = self.grid.levels.iter().filter(|level| !level.non_colliding);
        let skins = colliding.map(|level| level.skin);
        let thinnest = skins.clone().reduce(f32::min).unwrap_or(0.0);
        let thickest = skins.fold(0.0, f32::max);
        let restored = self.validity == Validity::Restored;
        let ahead = (!restored).then_some((LEAD_SUBSTEPS * dt, LEAD_SHARE * thinnest));
        self.drift = if restored {
            outliers::FURTHEST * thickest
        } else {
            0.0
        };
        self.sorter.anchor(workers, &mut self.grid, balls, ahead);
    }

    fn list_pairs(&mut self, model: &Model, workers: Workers) -> Result<()> {
        let Model {
            balls,
            links,
            groups,
            ..
        } = model;
        let budget = Budget::new(limits::PAIRS + limits::PAIRS_PER_BALL * balls.directory.live);
        let any_ignored = groups.any_ignored();
        // Two pinned balls cannot push each other.
        let filtered = any_ignored || links.live > 0 || balls.pinned > 1;
        let grid = &self.grid;
        let search = Search {
            workers,
            grid,
            rows: balls.columns.view(),
            budget,
        };
        let thickest_skin = grid
            .levels
            .iter()
            .map(|level| level.skin)
            .fold(0.0, f32::max);
        self.lists
            .resize_with(grid.batches.len(), NeighbourList::default);
        workers.each(&mut self.lists, |index, list| {
            let batch = &grid.batches[index];
            let level = &grid.levels[batch.level];
            list.skin = if level.non_colliding { f32::INFINITY } else { level.skin };
            list.range = 2.0 * (level.largest_radius + (1.0 + outliers::FURTHEST) * thickest_skin);
            if model.settings.broadphase == Broadphase::Naive && !level.non_colliding {
                search.naively(batch, list);
            } else {
                search.through_grid(batch, list);
            }
            if filtered {
                let is_suspect = |row: usize| any_ignored || balls.is_pinned(row) || links.may_hold(balls.slots[row]);
                list.retain(is_suspect, |rows| model.may_touch(rows));
            }
            if groups.are_mixed() {
                list.mix_materials(|row| groups.material(balls.details(row).group));
            } else {
                list.friction.clear();
                list.restitution.clear();
            }
            if groups.any_friction() {
                dispatch!(workers.instructions.0, _ => list.recall_shear( &self.shear, &self.sorter.source));
            } else {
                list.shear.clear();
            }
        });
        if search.budget.is_exceeded() {
            let cause = format!(
                "so many balls overlap that the pairs of them pass the limit of {}",
                search.budget.limit
            );
            let remedy = "spread the balls out, or add them over time";
            return Err(error(ErrorKind::Limit, format!("{cause}; {remedy}")));
        }
        Ok(())
    }

    /// Tells each batch which of its balls are in the halos of others.
    fn note_borrowed_blocks(&mut self) {
        let lists = &mut self.lists;
        lists.iter_mut().for_each(|list| list.borrowed.clear());
        for by in 0..lists.len() {
            for index in 0..lists[by].halo.len() {
                let run = lists[by].halo[index].clone();
                let first_in_halo = (run.local - lists[by].first_halo()) / LANES;
                let owner = &mut lists[run.batch];
                let first = (run.rows.start - owner.rows.start) / LANES;
                let blocks = first..first + run.rows.len() / LANES;
                owner.borrowed.push(Borrowed {
                    by,
                    first_in_halo,
                    blocks,
                });
            }
        }
    }
}
