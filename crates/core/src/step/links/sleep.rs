//! Sleeping islands stay packed, but their links have no mass and their nodes are fixed. A tile of only those is skipped.

use fearless_simd::dispatch;
use glam::Vec2;

use super::tile::TILE_NODES;
use super::{LinkContext, LinkSolver, ends_run};
use crate::base::parallel::Workers;
use crate::base::transpose::Quad;
use crate::model::Model;
use crate::model::balls::NONE;
use crate::neighbours::Neighbours;
use crate::notes::Notes;
use crate::step::sleep::islands;

/// When in a substep nodes wake.
#[derive(Clone, Copy, Default)]
pub(super) struct Waking {
    /// What gravity does in a first pass.
    pub gain: Vec2,
    /// For how long the batches have already held their balls: zero, or the whole substep.
    pub held_for: f32,
}

impl LinkSolver {
    /// Call it when linked balls may have fallen asleep, or been woken, between frames.
    pub(in crate::step) fn note_sleep(&mut self) {
        self.is_sleep_stale = true;
    }

    /// Before the batches move the balls: whatever is awake and at a solid link wakes the other.
    pub(super) fn wake_early(
        &mut self,
        context: &mut LinkContext<'_>,
        is_still: impl Fn(usize) -> bool,
    ) {
        loop {
            let any_touched = self.finder.wake_touched(context.model);
            context.neighbours.read_edits(&context.model.edits);
            if self.any_woken(context.model, context.neighbours, &is_still) {
                self.wake_islands(context, 0.0);
            } else if !any_touched {
                return;
            }
        }
    }

    /// After the batches and the strikes. The links of a ball that those have woken act in this very substep.
    pub(in crate::step) fn wake_late(
        &mut self,
        context: &mut LinkContext<'_>,
        is_still: impl Fn(usize) -> bool,
    ) {
        if self.any_woken(context.model, context.neighbours, is_still) {
            self.wake_islands(context, context.substep.dt);
            context.neighbours.read_edits(&context.model.edits);
            self.exchange.hold(&self.nodes, ends_run(context.substep));
        }
    }

    /// Those that have a ball that is awake, during a substep. `held_for` is as in [`Waking`].
    fn wake_islands(&mut self, context: &mut LinkContext<'_>, held_for: f32) {
        let gain = self.first_pass(context.substep).gain;
        let waking = Waking { gain, held_for };
        self.follow_sleep(context.model, context.notes, waking, context.workers);
        let nodes = &mut self.nodes;
        self.exchange
            .find_rows(nodes, context.model, context.notes, context.neighbours);
    }

    /// Whether the ball of a sleeping node has been woken. `is_still` tells of a batch that none of its own has.
    fn any_woken(
        &self,
        model: &Model,
        neighbours: &Neighbours,
        is_still: impl Fn(usize) -> bool,
    ) -> bool {
        if self.asleep == 0 {
            return false;
        }
        let batches = neighbours.lists.iter().zip(&neighbours.drifts).enumerate();
        batches
            .filter(|&(batch, (_, drift))| drift.is_disturbed || !is_still(batch))
            .flat_map(|(_, (list, _))| self.exchange.asleep.among(list.rows.clone()))
            .any(|row| !model.balls.columns.is_asleep(row))
    }

    /// Wakes the whole island of each ball that is awake, and has every node follow its ball.
    pub(super) fn follow_sleep(
        &mut self,
        model: &mut Model,
        notes: &Notes,
        waking: Waking,
        workers: Workers,
    ) {
        self.is_sleep_stale = false;
        let balls = &model.balls;
        let slots = self.nodes.balls[..self.nodes.linked]
            .iter()
            .map(|ball| ball.slot);
        let rows = slots
            .filter(|&slot| slot != NONE)
            .map(|slot| balls.directory.row(slot));
        let (asleep, awake): (Vec<_>, Vec<_>) = rows.partition(|&row| balls.columns.is_asleep(row));
        if asleep.is_empty() && self.asleep == 0 {
            self.any_awake = true;
            return;
        }
        islands::wake_linked(model, awake);

        self.tiles.iter_mut().for_each(|tile| tile.is_asleep = true);
        (self.asleep, self.any_awake) = (0, false);
        for node in 0..self.nodes.linked {
            let slot = self.nodes.balls[node].slot;
            if slot == NONE {
                continue;
            }
            let row = model.balls.directory.row(slot);
            if model.balls.columns.is_asleep(row) {
                self.freeze(model, node, row);
                self.asleep += 1;
                continue;
            }
            if self.nodes.balls[node].is_asleep {
                self.thaw(model, notes, node, row, waking);
            }
            self.tiles[node / TILE_NODES].is_asleep = false;
            self.any_awake = true;
        }
        self.exchange.forget_rows();
        self.restart_tiles(workers);
    }

    /// Measures the links between the nodes' starts.
    pub(super) fn restart_tiles(&mut self, workers: Workers) {
        self.workers(workers).each(&mut self.tiles[..], |_, tile| {
            if !tile.is_asleep {
                dispatch!(workers.instructions.0, simd => tile.restart(simd, &self.nodes.balls))
            }
        });
    }

    fn freeze(&mut self, model: &Model, node: usize, row: usize) {
        self.nodes.fix(node);
        self.nodes.balls[node].is_asleep = true;
        self.nodes.balls[node].start = model.balls.columns.exact_position(row);
        self.tiles[node / TILE_NODES].set_masses(node, |_| 0.0);
    }

    /// It goes on from where it slept.
    fn thaw(&mut self, model: &mut Model, notes: &Notes, node: usize, row: usize, waking: Waking) {
        let columns = &mut model.balls.columns;
        // What its links had been taken to balance acts again, as they do.
        let imbalance = notes.imbalance(row);
        let nodes = &mut self.nodes;
        nodes.balls[node].is_asleep = false;
        if columns.inverse_mass[row] > 0.0 {
            let velocity = columns.velocity(row);
            columns.set_velocity(row, velocity + imbalance * waking.held_for);
            nodes.columns.inverse_mass[node] = columns.inverse_mass[row];
            nodes.columns.falls[node] = 1.0;
            if !model.bodies.is_ghost(nodes.balls[node].slot) {
                nodes.columns.room[node] = 0.0;
            }
            nodes.extras[node].clearance = Default::default();
            let velocity = velocity + waking.gain;
            nodes.motion[node] = Quad([0.0, 0.0, velocity.x, velocity.y]);
        }
        let mass = |link: usize| self.places[link].signed_mass(&model.links.records[link]);
        self.tiles[node / TILE_NODES].set_masses(node, mass);
    }
}
