//! Sorts the balls, and lists their pairs again.

use fearless_simd::dispatch;

use super::Neighbours;
use super::anchors::Lead;
use super::drift::FURTHEST;
use super::levels::plan_levels;
use super::list::{Borrowed, NeighbourList};
use super::scan::Budget;
use super::search::Search;
use super::shear::ShearHistory;
use crate::base::error::{ErrorKind, Result, error};
use crate::base::limits;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::base::wide::LANES;
use crate::model::Model;
use crate::model::balls::SizeHistogram;
use crate::model::settings::Broadphase;

/// Anchors are set this many substeps ahead of their balls…
const LEAD_SUBSTEPS: f32 = 8.0;
/// …but no further than this share of the skin.
const LEAD_SHARE: f32 = 0.9;

impl Neighbours {
    pub fn rebuild(
        &mut self,
        model: &mut Model,
        workers: Workers,
        observe: Observer<'_>,
    ) -> Result<()> {
        observe(Phase::Sort);
        let naive = model.settings.broadphase == Broadphase::Naive;
        plan_levels(&model.balls.sizes, naive, &mut self.grid.levels);
        let thinnest = self.skins().reduce(f32::min).unwrap_or(0.0);
        let lead = Lead {
            seconds: LEAD_SUBSTEPS * self.dt,
            furthest: LEAD_SHARE * thinnest,
        };
        self.remember_shear(workers);
        self.sorter
            .sort(workers, &mut self.grid, &mut model.balls, Some(lead));
        self.patch.shear.clear();
        self.debt = Default::default();
        observe(Phase::Search);
        self.list_pairs(model, workers)
    }

    /// Makes the lists of an earlier sort again, from the rows as that left them. Returns whether the rows fit.
    pub fn repeat_sort(&mut self, model: &mut Model, workers: Workers) -> bool {
        let columns = &model.balls.columns;
        let mut sizes = SizeHistogram::default();
        for row in (0..columns.len()).filter(|&row| columns.radius[row] > 0.0) {
            sizes.count(&columns.get(row), 1);
        }
        let slots = model.balls.slots.clone();
        plan_levels(&sizes, false, &mut self.grid.levels);
        self.sorter
            .sort(workers, &mut self.grid, &mut model.balls, None);
        slots == model.balls.slots && self.list_pairs(model, workers).is_ok()
    }

    fn skins(&self) -> impl Iterator<Item = f32> {
        self.grid
            .levels
            .iter()
            .filter(|level| !level.non_colliding)
            .map(|level| level.skin)
    }

    fn remember_shear(&mut self, workers: Workers) {
        // After a snapshot is loaded there may be no lists yet, and the shear comes from the file.
        if self.patch.shear.is_empty() && self.lists.iter().all(|list| list.shear.is_empty()) {
            return;
        }
        self.shear
            .resize_with(self.lists.len(), ShearHistory::default);
        workers.each(&mut self.shear, |index, history| {
            let list = &self.lists[index];
            history.refill(list.rows.clone(), |history| {
                dispatch!(workers.instructions.0, _ => {
                    list.visit_shear(|rows, shear| history.insert(rows, shear))
                });
                let patched = self
                    .patch
                    .shear
                    .iter()
                    .filter(|(rows, _)| list.rows.contains(&rows[0]));
                patched.for_each(|&(rows, shear)| history.insert(rows, shear));
            });
        });
    }

    fn list_pairs(&mut self, model: &Model, workers: Workers) -> Result<()> {
        let grid = &self.grid;
        let budget =
            Budget::new(limits::PAIRS + limits::PAIRS_PER_BALL * model.balls.directory.live);
        let search = Search {
            workers,
            grid,
            rows: model.balls.columns.by_reach(),
            budget,
        };
        let thickest_skin = self.skins().fold(0.0, f32::max);
        self.lists
            .resize_with(grid.batches.len() + 1, NeighbourList::default);
        let (filed, unfiled) = self.lists.split_at_mut(grid.batches.len());
        unfiled[0].reset(grid.len()..grid.len());
        unfiled[0].skin = f32::INFINITY;
        workers.each(filed, |index, list| {
            let batch = &grid.batches[index];
            let level = &grid.levels[batch.level];
            list.skin = if level.non_colliding {
                f32::INFINITY
            } else {
                level.skin
            };
            list.range = 2.0 * (level.largest_radius + (1.0 + FURTHEST) * thickest_skin);
            if model.settings.broadphase == Broadphase::Naive && !level.non_colliding {
                search.naively(batch, list);
            } else {
                search.through_grid(batch, list);
            }
            drop_pairs_that_cannot_touch(list, model);
            if !search.rows.reach.is_empty() {
                dispatch!(workers.instructions.0, simd => {
                    list.part_wet_pairs(simd, &model.balls.columns.view())
                });
            }
            list.mix_materials(model, |row| row);
            dispatch!(workers.instructions.0, simd => {
                list.convert_anchors(simd, &search.rows);
                list.weigh(simd, search.rows.inverse_mass);
                list.measure_drift(simd, &search.rows.slice(list.rows.clone()), self.dt);
                if model.groups.any_friction() {
                    list.recall_shear(
                        &self.shear,
                        &self.sorter.source,
                        model.groups.any_rolling_friction(),
                    );
                }
            });
        });
        let budget = search.budget;
        self.note_borrowed_blocks();
        self.shear.iter_mut().for_each(ShearHistory::clear);
        self.is_current = !budget.is_exceeded();
        self.sorts += 1;
        if self.is_current {
            return Ok(());
        }
        let cause = format!(
            "so many balls overlap that the pairs of them pass the limit of {}",
            budget.limit
        );
        Err(error(
            ErrorKind::Limit,
            format!("{cause}; spread the balls out, or add them over time"),
        ))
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

fn drop_pairs_that_cannot_touch(list: &mut NeighbourList, model: &Model) {
    let Model {
        balls,
        links,
        groups,
        ..
    } = model;
    let any_ignored = groups.any_ignored();
    // Two pinned balls cannot push each other.
    if any_ignored || !links.is_empty() || balls.pinned > 1 {
        let is_suspect =
            |row: usize| any_ignored || balls.is_pinned(row) || links.may_hold(balls.slots[row]);
        list.retain(is_suspect, |rows| model.may_touch(rows));
    }
}
