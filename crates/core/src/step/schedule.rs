//! Hands the batches to the threads. A sweep writes only its own balls, so all can run at once.

use std::cell::RefCell;

use fearless_simd::dispatch;

use super::batch::{BatchBuffers, BatchState, Sweep};
use super::liquid::{DensitySweep, LiquidSettings};
use super::plan::Planner;
use super::records::{Part, Tables};
use super::substep::Shared;
use crate::base::mail::Mail;
use crate::base::parallel::Workers;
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
