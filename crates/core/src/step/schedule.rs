//! Hands the batches to the threads, colour by colour.

use std::cell::RefCell;

use fearless_simd::dispatch;

use super::batch::{Batch, BatchBuffers, BatchOutput, OtherColours};
use super::links::LinkSolver;
use super::substep::{Shared, Substep};
use crate::base::parallel::{Split, Workers};
use crate::model::Model;
use crate::model::balls::Columns;
use crate::neighbours::Neighbours;

thread_local! {
    static BUFFERS: RefCell<BatchBuffers> = RefCell::default();
}

/// All the batches, ready for one pass.
pub(super) struct Batches<'a> {
    workers: Workers,
    shared: Shared<'a>,
    columns: Columns<&'a mut [f32]>,
    neighbours: &'a mut Neighbours,
    outputs: &'a mut [BatchOutput],
}

impl<'a> Batches<'a> {
    pub fn new(
        model: &'a mut Model,
        neighbours: &'a mut Neighbours,
        outputs: &'a mut Vec<BatchOutput>,
        substep: &'a Substep,
        workers: Workers,
    ) -> Self {
        let (shared, columns) = Shared::split(model, substep);
        outputs.resize_with(neighbours.lists.len(), BatchOutput::default);
        Self {
            workers,
            shared,
            columns,
            neighbours,
            outputs,
        }
    }

    /// Each batch moves while its balls are still in the cache.
    pub fn collide_and_move(self) {
        let instructions = self.workers.instructions.0;
        self.collide_then(
            (),
            |batch, ()| dispatch!(instructions, simd => batch.advance(simd)),
        );
    }

    /// Leaves the new velocities with the links.
    pub fn collide(self, links: &mut LinkSolver) {
        let instructions = self.workers.instructions.0;
        links.motion.resize(self.columns.len(), [0.0; 4]);
        self.collide_then(
            &mut links.motion[..],
            |batch, motion| dispatch!(instructions, simd => batch.hand_to_links(simd, motion)),
        );
    }

    /// Takes the velocities from the links, and moves the balls.
    pub fn advance(self, links: &LinkSolver) {
        let Self {
            workers,
            shared,
            columns,
            neighbours,
            outputs,
        } = self;
        workers.each_with_output(
            &mut neighbours.lists,
            outputs,
            columns,
            |list, output, own| {
                BUFFERS.with_borrow_mut(|buffers| {
                    let mut batch = Batch {
                        shared: &shared,
                        list,
                        output,
                        own,
                        buffers,
                    };
                    dispatch!(workers.instructions.0, simd => {
                        batch.take_from_links(simd, links);
                        batch.advance(simd);
                    });
                });
            },
        );
    }

    fn collide_then<D: Split>(self, per_row: D, then: impl Fn(&mut Batch<'_>, D) + Sync) {
        let Self {
            workers,
            shared,
            columns,
            neighbours,
            outputs,
        } = self;
        let mut rest = (columns, per_row);
        for colour in &neighbours.grid.colours {
            // A batch writes only its own balls, and reads only those of later colours, so none needs a lock.
            let (earlier, outputs) = outputs[..colour.end].split_at_mut(colour.start);
            let lists = &mut neighbours.lists[colour.clone()];
            let end = lists[lists.len() - 1].rows.end;
            let rows;
            (rows, rest) = rest.split(end - lists[0].rows.start);
            let others = OtherColours {
                earlier,
                later: rest.0.view(),
                first_later_row: end,
            };
            workers.each_with_output(lists, outputs, rows, |list, output, (own, per_row)| {
                BUFFERS.with_borrow_mut(|buffers| {
                    let mut batch = Batch {
                        shared: &shared,
                        list,
                        output,
                        own,
                        buffers,
                    };
                    collide(workers, &mut batch, &others);
                    then(&mut batch, per_row);
                });
            });
        }
    }
}

/// Not generic, so that the contact loops are compiled only once.
fn collide(workers: Workers, batch: &mut Batch<'_>, others: &OtherColours<'_>) {
    dispatch!(workers.instructions.0, simd => batch.collide(simd, others));
}
