//! Sorts the balls, and lists their pairs again.

use fearless_simd::dispatch;

use super::anchors::Lead;
use super::drift::Drift;
use super::levels::plan_levels;
use super::list::NeighbourList;
use super::scan::Budget;
use super::search::PairSearch;
use super::shear::{reversed, rows_of};
use super::{GOES_THIN, Neighbours, STAYS_THIN};
use crate::base::error::{ErrorKind, Result, error};
use crate::base::limits;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::base::rows::RowSet;
use crate::base::wide::set_bits;
use crate::model::Model;
use crate::model::balls::SizeHistogram;
use crate::model::settings::Broadphase;
use crate::notes::Notes;

/// Anchors are set this many substeps ahead of their balls…
const LEAD_SUBSTEPS: f32 = 8.0;
/// …but no further than this share of the skin.
const LEAD_SHARE: f32 = 0.9;

impl Neighbours {
    pub fn rebuild(
        &mut self,
        model: &mut Model,
        notes: &mut Notes,
        workers: Workers,
        observe: Observer<'_>,
    ) -> Result<()> {
        observe(Phase::Serial);
        let naive = model.settings.broadphase == Broadphase::Naive;
        let long = if self.has_thin_skin {
            STAYS_THIN
        } else {
            GOES_THIN
        };
        self.has_thin_skin = self.debt.substeps >= long;
        plan_levels(
            &model.balls.sizes,
            naive,
            self.has_thin_skin,
            &mut self.grid.levels,
        );
        let colliding = self.grid.levels.iter().filter(|level| !level.non_colliding);
        let thinnest = colliding.map(|level| level.skin).reduce(f32::min);
        let lead = Lead {
            seconds: LEAD_SUBSTEPS * self.dt,
            furthest: LEAD_SHARE * thinnest.unwrap_or(0.0),
        };
        self.history.take_from(&mut self.lists);
        let patched = self.patch.shear.drain(..);
        self.history
            .add(patched.flat_map(|contact| [contact, reversed(contact)]));
        self.sorter
            .sort(workers, &mut self.grid, model, notes, Some(lead), observe);
        self.debt = Default::default();
        self.list_pairs(model, workers, observe)
    }

    /// Makes the lists of an earlier sort again, from the rows as that left them. Returns whether the rows fit.
    pub fn repeat_sort(&mut self, model: &mut Model, workers: Workers) -> bool {
        let columns = &model.balls.columns;
        let mut sizes = SizeHistogram::default();
        for row in (0..columns.len()).filter(|&row| columns.radius[row] > 0.0) {
            sizes.count(&columns.get(row), 1);
        }
        let slots = model.balls.slots.clone();
        plan_levels(&sizes, false, self.has_thin_skin, &mut self.grid.levels);
        self.sorter.sort(
            workers,
            &mut self.grid,
            model,
            &mut Notes::default(),
            None,
            &mut |_| {},
        );
        slots == model.balls.slots && self.list_pairs(model, workers, &mut |_| {}).is_ok()
    }

    fn list_pairs(&mut self, model: &Model, workers: Workers, observe: Observer<'_>) -> Result<()> {
        let search = PairSearch {
            workers,
            grid: &self.grid,
            rows: model.balls.columns.by_reach(),
            budget: Budget::new(
                limits::PAIRS + limits::PAIRS_PER_BALL * model.balls.directory.live,
            ),
        };
        let grid = search.grid;
        let count = grid.batches.len();
        self.lists.resize_with(count + 1, NeighbourList::default);
        self.lists[count].reset(grid.len()..grid.len(), 0);
        self.drifts.resize(count + 1, Drift::default());
        self.drifts.iter_mut().for_each(Drift::disturb);
        let coarse = grid.coarse_batches();

        find_suspects(model, grid.listed_rows(), &mut self.suspects);

        observe(Phase::Search);
        self.sent.send_from(coarse, |outboxes| {
            workers.each(
                (&mut self.lists[..coarse], outboxes),
                |index, (list, outbox)| {
                    list.reset(grid.batches[index].rows.clone(), grid.listed_rows());
                    outbox.refill(|outbox| {
                        search.in_finer_levels(&grid.batches[index], list, outbox);
                    });
                },
            );
        });
        let tasks = (&mut self.lists[..count], &mut self.drifts[..count]);
        workers.each(tasks, |index, (list, drift)| {
            let batch = &grid.batches[index];
            if index >= coarse {
                list.reset(batch.rows.clone(), grid.listed_rows());
            }
            let level = &grid.levels[batch.level];
            list.largest_radius = level.largest_radius;
            if !level.non_colliding {
                list.skin = level.skin;
                list.scale = level.scale;
                match model.settings.broadphase {
                    Broadphase::Naive => search.naively(index, list),
                    Broadphase::Grid => search.through_grid(index, list, &self.sent),
                }
                list.find_mixed(grid, index, search.rows.radius);
                prepare_contacts(list, &search, model, &self.suspects);
            }
            let rolls = list.materials.rolling_friction.acts() && !search.rows.spin.is_empty();
            dispatch!(workers.instructions.0, simd => {
                list.measure_drift(simd, &search.rows.slice(list.rows.clone()), self.dt, drift);
                if list.is_listed() {
                    list.convert_anchors(simd, &search.rows);
                }
                if list.materials.friction.acts() {
                    list.recall_shear(simd, &self.history, &self.sorter.source, rolls);
                }
            });
        });

        observe(Phase::Serial);
        let budget = search.budget;
        self.recall_foreign_shear(model);
        self.history.clear();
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

    /// Foreign pairs stay in the patch from sort to sort, under new rows.
    fn recall_foreign_shear(&mut self, model: &Model) {
        let coarse = &self.lists[..self.grid.coarse_batches()];
        self.foreign = coarse.iter().map(|list| list.foreign.len()).sum();
        if model.balls.columns.friction.is_empty() {
            return;
        }
        for &rows in coarse.iter().flat_map(|list| &list.foreign) {
            let shear = self
                .history
                .find(rows.map(|row| self.sorter.source[row] as usize));
            if shear != [0.0; 2] {
                self.patch.shear.push((rows, shear));
            }
        }
        self.patch.shear.sort_unstable_by_key(rows_of);
    }
}

/// Those of the first `count` rows whose balls may pass through one that their group touches. Both of such a pair are among them.
fn find_suspects(model: &Model, count: usize, suspects: &mut RowSet) {
    let Model { balls, bodies, .. } = model;
    suspects.clear();
    if count == 0 {
        return;
    }
    let marks = bodies.iter().flat_map(|body| &body.marks);
    let held = marks.filter(|mark| mark.is_solid()).map(|mark| mark.slot);
    let slots = model.links.linked_slots().chain(held);
    let rows = slots.map(|slot| balls.directory.row(slot));
    suspects.extend(rows.filter(|&row| row < count));
    let ends = model.joints.all.values().flat_map(|joint| joint.ends);
    suspects.extend(ends.filter_map(|end| model.row_of_end(end)));
    // Two pinned balls cannot push each other.
    if balls.pinned > 1 {
        suspects.extend((0..count).filter(|&row| balls.is_pinned(row)));
    }
}

/// Turns the pairs that are near into those that act, with their materials.
fn prepare_contacts(
    list: &mut NeighbourList,
    search: &PairSearch<'_>,
    model: &Model,
    suspects: &RowSet,
) {
    let Model { balls, groups, .. } = model;
    let contents = search.grid.contents_of(list.reads.iter().copied());
    let any_ignored = set_bits(contents.groups).any(|group| groups.list[group].ignores != 0);
    if any_ignored || suspects.count_among(list.rows.clone()) > 0 {
        let is_suspect = |row: usize| any_ignored || suspects.contains(row);
        list.retain(is_suspect, |rows| model.may_touch(rows));
    }
    list.any_drops = contents.any_drops;
    list.groups = contents.groups;
    if contents.any_drops {
        list.part_wet_pairs(&balls.columns.view(), contents.any_solids);
        if !model.walls.obstacles.is_empty() {
            list.part_by_walls(model);
        }
    }
    list.materials
        .mix(&list.contacts, contents.groups, model.roster());
}
