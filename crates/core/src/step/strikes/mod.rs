//! The strikes of a substep. They keep the books in any order, so each batch takes its own, colour by colour.
//!
//! A pair belongs to the batch of its lower row, and its other ball is in that batch or the next. So the batches of one
//! colour can each write those two without locks. The pairs that reach further go first, in one queue for the world.

mod queue;

use std::cell::RefCell;

use queue::{Outcome, QueueBuffers, StrikeContext, StrikeQueue};

use super::batch::BatchState;
use super::links::LinkSolver;
use super::report::Observations;
use super::substep::Substep;
use crate::base::parallel::Workers;
use crate::base::phase::{Observer, Phase};
use crate::base::rows::RowSet;
use crate::base::split::Split;
use crate::model::Model;
use crate::neighbours::Neighbours;
use crate::neighbours::grid::COLOURS;
use crate::notes::{Noted, Notes};

/// Fewer strikes than this all go in the world's queue, where each can pass its blow on to any ball.
const FEWEST_BY_COLOUR: usize = 64;

thread_local! {
    static BUFFERS: RefCell<QueueBuffers> = RefCell::default();
}

#[derive(Clone, Debug, Default)]
pub(super) struct Strikes {
    world: Outcome,
    /// For each batch of a colour.
    outcomes: Vec<Outcome>,
    /// The rows of the balls that the last substep's strikes have changed.
    pub struck: RowSet,
}

/// The strikes of one substep, in progress.
pub(super) struct Striker<'a> {
    pub model: &'a mut Model,
    pub notes: &'a mut Notes,
    pub neighbours: &'a Neighbours,
    pub batches: &'a mut [BatchState],
    pub links: &'a LinkSolver,
    pub substep: &'a Substep,
    pub workers: Workers,
}

impl Strikes {
    /// `observations` has the pairs that the patch has flagged, and takes what there is to report.
    pub fn run(
        &mut self,
        striker: Striker<'_>,
        observations: &mut Observations,
        observe: Observer<'_>,
    ) {
        let Striker {
            model,
            notes,
            neighbours,
            batches,
            ..
        } = striker;
        self.struck.clear();
        let in_batches = share_out(batches, neighbours, &mut observations.strikes);
        if in_batches + observations.strikes.len() + neighbours.patch.fast.len() == 0 {
            return;
        }
        let (columns, surroundings) = model.split();
        let mut columns = Noted::new(columns, notes);
        let context = StrikeContext {
            substep: striker.substep,
            sweep: striker
                .substep
                .sweep(surroundings.walls, surroundings.roster.groups),
            roster: surroundings.roster,
            neighbours,
            batches,
            links: striker.links,
        };

        let fast = &neighbours.patch.fast;
        if observations.strikes.len() + fast.len() > 0 {
            BUFFERS.with_borrow_mut(|buffers| {
                let own = columns.view_mut();
                StrikeQueue::new(&context, own, 0, buffers, &mut self.world)
                    .run(&observations.strikes, fast);
            });
            observations.strikes.clear();
            observations.take_from(&mut self.world.observations);
            self.struck.extend(self.world.struck.drain(..));
        }
        for colour in (0..COLOURS).filter(|_| in_batches > 0) {
            observe(Phase::Strikes);
            let grid = &neighbours.grid;
            let batch_of = |task: usize| COLOURS * task + colour;
            let tasks = grid.batches_of_colour(colour);
            self.outcomes
                .resize_with(self.outcomes.len().max(tasks), Outcome::default);
            let mut own = columns.view_mut();
            own.take_front(grid.start_of(colour));
            striker.workers.each_with_rows(
                &mut self.outcomes[..tasks],
                |task| grid.start_of(batch_of(task)),
                own,
                |task, outcome, own| {
                    let flagged = &batches[batch_of(task)].observations.strikes;
                    let first_row = grid.start_of(batch_of(task));
                    BUFFERS.with_borrow_mut(|buffers| {
                        StrikeQueue::new(&context, own, first_row, buffers, outcome)
                            .run(flagged, &[]);
                    });
                },
            );
            observe(Phase::Serial);
            for outcome in &mut self.outcomes[..tasks] {
                observations.take_from(&mut outcome.observations);
                if !outcome.struck.is_empty() {
                    self.struck.extend(outcome.struck.drain(..));
                }
            }
        }

        if in_batches > 0 {
            for batch in batches {
                batch.observations.strikes.clear();
            }
        }
    }
}

/// Moves the pairs that their batches cannot take to the world's. Returns how many are left.
fn share_out(
    batches: &mut [BatchState],
    neighbours: &Neighbours,
    world: &mut Vec<[usize; 2]>,
) -> usize {
    let counts = batches.iter().map(|batch| batch.observations.strikes.len());
    let mut left: usize = counts.sum();
    if left == 0 {
        return 0;
    }
    let grid = &neighbours.grid;
    let are_few = left < FEWEST_BY_COLOUR || grid.listed_batches() <= COLOURS;
    // The finest level has only the batches beside its own as neighbours in later rows.
    let suspects = if are_few {
        batches.len()
    } else {
        grid.coarse_batches()
    };
    for (index, batch) in batches[..suspects].iter_mut().enumerate() {
        let end = grid.start_of((index + COLOURS).min(grid.batches.len()));
        let before = world.len();
        let flagged = &mut batch.observations.strikes;
        world.extend(flagged.extract_if(.., |&mut [_, other]| are_few || other >= end));
        left -= world.len() - before;
    }
    left
}
