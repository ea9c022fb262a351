//! Hands the batches to the threads. A sweep writes only its own balls, so all can run at once.

use std::cell::RefCell;

use fearless_simd::dispatch;

use super::batch::{BatchBuffers, BatchState, Sweep};
use super::liquid::{DensitySweep, LiquidSettings, diffuse};
use super::plan::Planner;
use super::records::{Part, Recorder, Tables};
use super::substep::{Shared, Substep};
use crate::base::mail::Mail;
use crate::base::parallel::{Split, Workers};
use crate::base::transpose::Quad;
use crate::model::balls::Columns;
use crate::neighbours::Neighbours;

thread_local! {
    static BUFFERS: RefCell<BatchBuffers> = RefCell::default();
}

/// What the batches are to do.
#[derive(Clone, Copy)]
pub(super) enum Stage<'a> {
    FindPressures(&'a LiquidSettings),
    CollideAndMove,
}

/// All the batches, and who is to do them.
pub(super) struct Batches<'a> {
    pub columns: Columns<&'a mut [f32]>,
    pub neighbours: &'a mut Neighbours,
    pub planner: &'a mut Planner,
    pub states: &'a mut [BatchState],
    pub workers: Workers,
}

impl Batches<'_> {
    /// The extra passes of viscosity, over the run of batches that have wet pairs and are not all asleep.
    pub fn diffuse(
        self,
        records: &mut Tables<Vec<Quad>>,
        substep: &Substep,
        settings: &LiquidSettings,
    ) {
        let Neighbours { grid, lists, .. } = &*self.neighbours;
        let planner = &*self.planner;
        let takes_part = |batch: usize| !lists[batch].wet.is_empty() && !planner.is_still(batch);
        let mut chosen = (0..lists.len()).filter(|&batch| takes_part(batch));
        let Some(first) = chosen.next() else {
            return;
        };
        let tasks = &mut self.states[first..=chosen.next_back().unwrap_or(first)];
        let rows = grid.start_of(first)..grid.start_of(first + tasks.len());
        let start_of = |task: usize| grid.start_of(first + task);
        let mut columns = self.columns.split(rows.end).0.split(rows.start).1;
        let level = self.workers.instructions.0;
        for _ in 1..settings.viscous_passes {
            let own = columns.each_mut().map(|column, _| &mut **column);
            let all = records.view();
            self.workers.each_with_rows(&mut *tasks, start_of, own, |task, _, mut own| {
                let batch = first + task;
                let are_alike = planner.plans[batch].likeness.is_some();
                if takes_part(batch) {
                    dispatch!(level, simd => diffuse(simd, &lists[batch], &mut own, all, settings, are_alike));
                }
            });
            let own = (
                columns.each_mut().map(|column, _| &mut **column),
                &mut records.motions[rows.clone()],
            );
            self.workers
                .each_with_rows(&mut *tasks, start_of, own, |task, _, (own, motions)| {
                    let recorder = Recorder {
                        list: &lists[first + task],
                        substep,
                        writes_details: false,
                    };
                    if takes_part(first + task) {
                        dispatch!(level, simd => recorder.write_motions(simd, &own.cut(), 0..own.len(), motions));
                    }
                });
        }
    }

    /// `patched` has what the patch's pairs add to the densities.
    pub fn find_pressures(
        self,
        shared: &Shared<'_>,
        settings: &LiquidSettings,
        patched: &Mail<f32>,
        pressures: Part<'_>,
    ) {
        let Neighbours { grid, lists, .. } = &*self.neighbours;
        self.workers.each_with_rows(
            self.states,
            |batch| grid.start_of(batch),
            (self.columns, pressures),
            |batch, state, (own, pressures)| {
                let list = &lists[batch];
                if !list.any_drops && batch < grid.batches.len() {
                    return state.wet.clear();
                }
                let plan = &self.planner.plans[batch];
                if self.planner.statuses[batch].is_settled() && plan.has_still_surroundings {
                    return;
                }
                BUFFERS.with_borrow_mut(|buffers| {
                    let sweep = DensitySweep {
                        shared,
                        settings,
                        plan,
                        list,
                        state: &mut state.wet,
                        own,
                        buffers,
                    };
                    dispatch!(shared.level, simd => sweep.run(simd, patched, pressures));
                });
            },
        );
    }

    pub fn collide_and_move(self, shared: &Shared<'_>, next: Tables<Part<'_>>) {
        let Neighbours {
            grid,
            lists,
            drifts,
            ..
        } = self.neighbours;
        let Planner {
            statuses, plans, ..
        } = self.planner;
        let listed = grid.listed_batches();
        self.workers.each_with_rows(
            (
                (&mut lists[..], &mut drifts[..]),
                (&mut statuses[..], self.states),
            ),
            |batch| grid.start_of(batch),
            (self.columns, next),
            |batch, ((list, drift), (status, state)), (mut own, next)| {
                let balls = grid
                    .batches
                    .get(batch)
                    .map_or(own.len(), |it| it.balls().len());
                let is_left_to_links = || shared.detached.count_among(list.rows.clone()) == balls;
                if batch >= listed && is_left_to_links() {
                    return state.observations.forget_impulses();
                }
                let sweep = Sweep {
                    shared,
                    plan: &plans[batch],
                    list,
                    drift,
                    state,
                    own: &mut own,
                    status: *status,
                };
                let after = BUFFERS.with_borrow_mut(|buffers| sweep.run(next, buffers));
                // A write would take the line from the cache of the thread that plans.
                if after != *status {
                    *status = after;
                }
            },
        );
    }
}
