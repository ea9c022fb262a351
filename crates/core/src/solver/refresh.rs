//! Sorts the balls and lists their pairs again, once the old lists could miss a contact.

use fearless_simd::dispatch;

use super::task::Task;
use super::{Lists, Observer, Phase, strays};
use crate::contacts::Guests;
use crate::contacts::memory::Memory;
use crate::contacts::search::Budget;
use crate::error::{ErrorKind, Result, error};
use crate::limits;
use crate::links::solid::Surroundings;
use crate::parallel::Crew;
use crate::rows::{GONE, Rows};
use crate::settings::Broadphase;
use crate::world::World;

/// Anchors are set this many substeps ahead of their balls…
const LEAD_SUBSTEPS: f32 = 8.0;
/// …but no further than this share of the leeway.
const LEAD_SHARE: f32 = 0.9;

impl World {
    pub(crate) fn refresh_lists(&mut self, crew: Crew, observe: Observer<'_>) -> Result<()> {
        let edited = self.solver.lists != Lists::Stale;
        let any_newborn = self.solver.settled < self.rows.len();
        if edited {
            self.absorb_edits();
        }
        observe(Phase::Sort);
        self.remember_shear(crew);
        // The naive solver has no use for an order, only for the rows to be packed.
        self.sort_balls(crew, edited || self.broadphase == Broadphase::Grid);
        observe(Phase::Search);
        let outcome = self.list_pairs(crew);
        observe(Phase::Serial);
        self.address_inboxes();
        self.solver.memories.iter_mut().for_each(Memory::clear);
        if self.links.edited {
            self.links.pack(&self.roster, &self.rows.columns.view());
        } else {
            self.links.follow_sort(crew, &self.roster);
        }
        if outcome.is_err() {
            // Nothing is known to have room, so the next attempt treats every ball as newborn.
            self.solver.settled = 0;
            self.solver.lists = Lists::Edited;
            return outcome;
        }
        if any_newborn {
            observe(Phase::Search);
            self.make_room_for_newborn(crew);
            observe(Phase::Serial);
        }
        self.solver.settled = self.rows.len();
        self.solver.lists = Lists::Fresh;
        self.solver.sorts += 1;
        Ok(())
    }

    fn absorb_edits(&mut self) {
        if let Some(new_slots) = self.roster.compact() {
            self.rows
                .slot
                .iter_mut()
                .filter(|slot| **slot != GONE)
                .for_each(|slot| *slot = new_slots[*slot as usize]);
            self.links.compact(|slot| new_slots[slot as usize]);
        }
        self.walls.locate_solids();
        for row in self.solver.settled..self.rows.len() {
            self.move_out_of_walls(row);
        }
        self.census.plan(
            self.broadphase == Broadphase::Naive,
            &mut self.solver.grid.levels,
        );
    }

    fn move_out_of_walls(&mut self, row: usize) {
        let columns = &mut self.rows.columns;
        let slot = self.rows.slot[row];
        if slot == GONE || columns.inverse_mass[row] == 0.0 {
            return;
        }
        let position = columns.exact_position(row);
        let radius = columns.radius[row].into();
        let group = self.roster.entry(slot).group;
        let outside = self.walls.way_out(position, radius, |body| {
            self.groups.touch(group, body.group)
        });
        let free = self.walls.contained(outside.unwrap_or(position), radius);
        if free != position {
            columns.place(row, free.as_vec2());
        }
    }

    fn remember_shear(&mut self, crew: Crew) {
        let solver = &mut self.solver;
        // After a snapshot is loaded there are no tasks yet, and the memories come from the file.
        if solver.tasks.iter().any(|task| !task.pairs.shear.is_empty()) {
            solver
                .memories
                .resize_with(solver.tasks.len(), Memory::default);
            crew.each(&mut solver.memories, |index, memory| {
                let pairs = &solver.tasks[index].pairs;
                memory.refill(
                    pairs.rows.clone(),
                    |memory| dispatch!(crew.instructions.0, simd => pairs.remember(simd, memory)),
                );
            });
        }
    }

    fn sort_balls(&mut self, crew: Crew, reorder: bool) {
        let lead = LEAD_SUBSTEPS * self.dt();
        let solver = &mut self.solver;
        let rows = &mut self.rows;
        let leeways = solver
            .grid
            .levels
            .iter()
            .filter(|level| !level.ghosts)
            .map(|level| level.leeway);
        let ahead = (
            lead,
            LEAD_SHARE * leeways.clone().reduce(f32::min).unwrap_or(0.0),
        );
        let restored = solver.lists == Lists::Restored;
        solver.drift = if restored {
            strays::FURTHEST * leeways.fold(0.0, f32::max)
        } else {
            0.0
        };
        solver
            .sorter
            .anchor(crew, &mut solver.grid, rows, (!restored).then_some(ahead));
        if reorder {
            solver
                .sorter
                .sort(crew, &mut solver.grid, rows, &self.roster);
        } else {
            solver
                .sorter
                .source
                .iter_mut()
                .zip(0..)
                .for_each(|(source, row)| *source = row);
        }
    }

    fn list_pairs(&mut self, crew: Crew) -> Result<()> {
        let budget = Budget::new(limits::PAIRS + limits::PAIRS_PER_BALL * self.roster.live);
        let any_friction = self.groups.any_friction();
        let any_ignored = self.groups.any_ignored();
        let filtered = any_ignored || self.links.live > 0 || self.census.pinned > 1;
        let mixed = self
            .groups
            .any_material(|material| material != self.groups.material(0));
        let mut tasks = std::mem::take(&mut self.solver.tasks);
        let grid = &self.solver.grid;
        let rows = self.rows.columns.view();
        tasks.resize_with(grid.batches.len(), Task::default);
        crew.each(&mut tasks, |index, Task { pairs, leeway, .. }| {
            let batch = &grid.batches[index];
            let level = &grid.levels[grid.batches[index].level];
            *leeway = if level.ghosts {
                f32::INFINITY
            } else {
                level.leeway
            };
            if self.broadphase == Broadphase::Naive && !level.ghosts {
                pairs.search_naively(crew, batch, 2.0 * level.leeway, &rows, &budget);
            } else {
                pairs.search(crew, grid, batch, &rows, &budget);
            }
            if filtered {
                let is_suspect = |row: usize| {
                    any_ignored
                        || rows.inverse_mass[row] == 0.0
                        || self.links.may_hold(self.rows.slot[row])
                };
                pairs.retain(is_suspect, |rows| self.may_touch(rows));
            }
            if mixed {
                pairs.mix_materials(|row| {
                    self.groups
                        .material(self.roster.entry(self.rows.slot[row]).group)
                });
            } else {
                pairs.friction.clear();
                pairs.restitution.clear();
            }
            if any_friction {
                let memories = &self.solver.memories;
                let source = &self.solver.sorter.source;
                dispatch!(crew.instructions.0, simd => pairs.recall(simd, memories, source));
            } else {
                pairs.shear.clear();
            }
        });
        self.solver.tasks = tasks;
        if budget.is_blown() {
            let limit = budget.limit;
            let remedy = "spread the balls out, or add them over time";
            let message = format!(
                "so many balls overlap that the pairs of them pass the limit of {limit}; {remedy}"
            );
            return Err(error(ErrorKind::Limit, message));
        }
        Ok(())
    }

    #[inline]
    fn may_touch(&self, [a, b]: [usize; 2]) -> bool {
        let slots = [a, b].map(|row| self.rows.slot[row]);
        let columns = &self.rows.columns;
        let first = slots[0].min(slots[1]);
        let second = slots[0].max(slots[1]);
        let group = |slot: u32| {
            if self.groups.list.len() > 1 {
                self.roster.entry(slot).group
            } else {
                0
            }
        };
        columns.inverse_mass[a] + columns.inverse_mass[b] > 0.0
            && self.groups.touch(group(first), group(second))
            && !self
                .links
                .overlap_by_design(first, second, columns.radius[a] + columns.radius[b])
    }

    fn address_inboxes(&mut self) {
        let tasks = &mut self.solver.tasks;
        tasks.iter_mut().for_each(|task| task.inbox.clear());
        for sender in 0..tasks.len() {
            for index in 0..tasks[sender].pairs.guests.len() {
                let Guests { batch, rows, local } = tasks[sender].pairs.guests[index].clone();
                let start = tasks[batch].pairs.rows.start;
                let local = local - tasks[sender].pairs.rows.len();
                tasks[batch].inbox.push(Guests {
                    batch: sender,
                    rows: rows.start - start..rows.end - start,
                    local,
                });
            }
        }
    }

    fn make_room_for_newborn(&mut self, crew: Crew) {
        let Self {
            rows,
            roster,
            groups,
            links,
            walls,
            solver,
            ..
        } = self;
        let source = &solver.sorter.source;
        let settled = solver.settled as u32;
        crew.each(&mut solver.tasks, |_, Task { pairs, cramped, .. }| {
            pairs.visit_cramped(&rows.columns.view(), source, settled, |row, reach| {
                cramped.push((row, reach))
            });
        });
        let mut shrink = |rows: &mut Rows, (row, reach): (usize, f32)| {
            rows.columns.reach[row] = rows.columns.reach[row].min(reach);
            solver.growing = true;
        };
        solver
            .tasks
            .iter_mut()
            .flat_map(|task| task.cramped.drain(..))
            .for_each(|ball| shrink(rows, ball));
        let around = Surroundings {
            rows,
            roster,
            grid: &solver.grid,
            drift: solver.drift,
            groups,
            links,
            walls,
        };
        around
            .crowded_at_birth(|row| source[row] >= settled)
            .into_iter()
            .for_each(|ball| shrink(rows, ball));
    }
}
