//! Hands the batches to the threads, colour by colour.

use std::cell::RefCell;

use fearless_simd::dispatch;

use super::batch::{Batch, BatchBuffers, BatchState, OtherColours};
use super::liquid::LiquidSettings;
use super::substep::Shared;
use crate::base::parallel::{Split, Workers};
use crate::model::balls::Columns;
use crate::neighbours::Neighbours;

thread_local! {
    pub(super) static BUFFERS: RefCell<BatchBuffers> = RefCell::default();
}

/// What the batches are to do.
#[derive(Clone, Copy)]
pub(super) enum Stage<'a> {
    FindPressures(&'a LiquidSettings),
    /// Each moves its balls while they are still in the cache.
    CollideAndMove,
}

pub(super) fn step_batches(
    stage: Stage<'_>,
    shared: &Shared<'_>,
    columns: Columns<&mut [f32]>,
    neighbours: &mut Neighbours,
    states: &mut [BatchState],
    workers: Workers,
) {
    let unfiled = neighbours.grid.batches.len()..neighbours.lists.len();
    let mut later = columns;
    for colour in neighbours.grid.colours.iter().chain([&unfiled]) {
        // A batch writes only its own balls, and reads only those of later colours, so none needs a lock.
        let (earlier, states) = states[..colour.end].split_at_mut(colour.start);
        let lists = &mut neighbours.lists[colour.clone()];
        let end = lists[lists.len() - 1].rows.end;
        let rows;
        (rows, later) = later.split(end - lists[0].rows.start);
        let others = &OtherColours {
            earlier,
            later: later.view(),
            first_later_row: end,
        };
        workers.each_with_output(lists, states, rows, |list, state, own| {
            if own.len() == 0 {
                return state.observations.obstacle_impulses.clear();
            }
            BUFFERS.with_borrow_mut(|buffers| {
                let mut batch = Batch {
                    shared,
                    others,
                    workers,
                    list,
                    state,
                    own,
                    buffers,
                };
                match stage {
                    Stage::FindPressures(settings) => dispatch!(workers.instructions.0, simd => {
                        batch.find_pressures(simd, settings)
                    }),
                    Stage::CollideAndMove => {
                        dispatch!(workers.instructions.0, simd => batch.step(simd))
                    }
                }
            });
        });
    }
}
