//! Hands the batches to the threads. A sweep writes only its own balls, so all can run at once.

use std::cell::RefCell;

use fearless_simd::dispatch;

use super::batch::{BatchBuffers, BatchState, Sweep};
use super::liquid::{DensityBuffers, DensitySweep, diffuse};
use super::plan::Planner;
use super::records::{Part, RecordDetail, Recorder, Tables};
use super::shared::Shared;
use super::substep::{LiquidSettings, Substep};
use crate::base::mail::Mail;
use crate::base::parallel::Workers;
use crate::base::transpose::Quad;
use crate::neighbours::Neighbours;
use crate::notes::Noted;

thread_local! {
    static BUFFERS: RefCell<BatchBuffers> = RefCell::default();
    static DENSITY_BUFFERS: RefCell<DensityBuffers> = RefCell::default();
}

/// What the batches are to do.
#[derive(Clone, Copy)]
pub(super) enum Stage<'a> {
    FindPressures(&'a LiquidSettings),
    CollideAndMove,
}

/// All the batches, and who is to do them.
pub(super) struct Batches<'a> {
    pub columns: Noted<&'a mut [f32]>,
    pub neighbours: &'a mut Neighbours,
    pub planner: &'a mut Planner,
    pub states: &'a mut [BatchState],
    pub workers: Workers,
}

impl Batches<'_> {
    /// The extra passes of viscosity, over the batches that have wet pairs and are not all asleep.
    pub fn diffuse(
        self,
        records: &mut Tables<Vec<Quad>>,
        substep: &Substep,
        settings: &LiquidSettings,
    ) {
        let Neighbours { grid, lists, .. } = &*self.neighbours;
        let planner = &*self.planner;
        let takes_part = |batch: usize| !lists[batch].wet.is_empty() && !planner.is_still(batch);
        let start_of = |batch: usize| grid.start_of(batch);
        let mut columns = self.columns;
        let level = self.workers.instructions.0;
        if !(0..lists.len()).any(takes_part) {
            return;
        }
        for _ in 1..settings.viscous_passes {
            let own = columns.balls.view_mut();
            let all = records.view();
            self.workers.each_chosen(&mut *self.states, takes_part, start_of, own, |batch, _, mut own| {
                let alike = planner.plans[batch].alike(&lists[batch].mixed);
                dispatch!(level, simd => diffuse(simd, &lists[batch], &mut own, all, settings, alike));
            });
            let motions = Part(&mut records.motions);
            self.workers.each_chosen(&mut *self.states, takes_part, start_of, motions, |batch, _, motions| {
                let list = &lists[batch];
                let recorder = Recorder { list, substep, details: RecordDetail::None };
                let own = columns.slice(list.rows.clone());
                dispatch!(level, simd => recorder.write_motions(simd, &own, 0..own.len(), motions.0));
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
        let may_be_wet = |batch: usize| lists[batch].any_drops || batch == grid.batches.len();
        for (_, state) in self
            .states
            .iter_mut()
            .enumerate()
            .filter(|&(batch, _)| !may_be_wet(batch))
        {
            state.wet.clear();
        }
        let Planner {
            statuses, plans, ..
        } = &*self.planner;
        let is_settled =
            |batch: usize| statuses[batch].is_settled() && plans[batch].has_still_surroundings;
        self.workers.each_chosen(
            self.states,
            |batch| may_be_wet(batch) && !is_settled(batch),
            |batch| grid.start_of(batch),
            (self.columns, pressures),
            |batch, state, (own, pressures)| {
                let list = &lists[batch];
                let plan = &plans[batch];
                DENSITY_BUFFERS.with_borrow_mut(|buffers| {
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
            #[cfg_attr(not(target_family = "wasm"), inline(always))]
            |batch, ((list, drift), (status, state)), (mut own, next)| {
                let balls = grid
                    .batches
                    .get(batch)
                    .map_or(own.len(), |it| it.balls().len());
                let is_left_to_others = || shared.detached.count_among(list.rows.clone()) == balls;
                if batch >= listed && is_left_to_others() {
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
