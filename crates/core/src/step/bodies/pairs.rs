//! All the pairs of a frame: finds them, and keeps their constraints up to date as the bodies move.

use glam::Vec3;

use super::blocks::Blocks;
use super::movers::{GROUND, Movers};
use super::opponents::{Moment, Opponent, Scene, visit_opponents};
use super::pair::{Looker, PiecePair, Watch};
use super::pieces::{MARGIN, Pieces};
use super::touch::{BodyMemory, BodyTouch};
use crate::base::order::Order;
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::model::balls::NONE;

const PIECES_PER_TASK: usize = 64;
const PAIRS_PER_TASK: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(super) struct Pairs {
    pub pieces: Pieces,
    pub blocks: Blocks,
    list: Vec<PiecePair>,
    watches: Vec<Watch>,
    /// For each piece, the last pair that it comes first in.
    newest: Vec<u32>,
    /// The sleeping bodies that have been given a contact.
    pub disturbed: Vec<u32>,
    /// Whether a contact has been found that its bodies are about to break.
    pub is_violated: bool,
    /// The least thickness of any body.
    thinnest: f32,
    // Working memory.
    tasks: Vec<Looker>,
    /// How far each mover will have gone after this step.
    ahead: Vec<Vec3>,
    strayed: Vec<u32>,
    unseen: Vec<(usize, Opponent)>,
}

/// All that the pairs read, apart from their own.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    pub model: &'a Model,
    pub movers: &'a Movers,
    pub memory: &'a BodyMemory,
    pub moment: Moment,
    pub workers: Workers,
}

impl<'a> Given<'a> {
    fn with(self, pieces: &'a Pieces) -> Scene<'a> {
        let Self {
            model,
            movers,
            memory,
            moment,
            ..
        } = self;
        Scene {
            model,
            movers,
            pieces,
            memory,
            moment,
        }
    }
}

fn known_of<'a>(scene: Scene<'a>, piece: usize) -> &'a [BodyTouch] {
    let piece = &scene.pieces.list[piece];
    scene
        .memory
        .of_piece(scene.model.bodies.list[piece.body as usize].id, piece.index)
}

/// The first `count`, of which there are then at least as many.
fn first_of(tasks: &mut Vec<Looker>, count: usize) -> &mut [Looker] {
    tasks.resize_with(count.max(tasks.len()), Looker::default);
    &mut tasks[..count]
}

impl Pairs {
    /// Finds those of the bodies that are awake.
    pub fn refill(&mut self, given: Given<'_>) {
        let Given { model, movers, .. } = given;
        self.pieces.refill(
            &model.bodies,
            model.settings.gravity.into(),
            given.moment.left,
        );
        self.blocks.clear(movers.starts.len());
        self.thinnest = model
            .bodies
            .list
            .iter()
            .map(|body| body.figure.thickness)
            .fold(f32::MAX, f32::min);
        self.list.clear();
        self.watches.clear();
        let count = self.pieces.list.len();
        self.newest.clear();
        self.newest.resize(count, NONE);

        let scene = given.with(&self.pieces);
        let is_awake = |piece: usize| movers.is_awake(scene.pieces.list[piece].body as usize);
        let tasks = count.div_ceil(PIECES_PER_TASK);
        given
            .workers
            .each(first_of(&mut self.tasks, tasks), |task, looker| {
                let pieces = (task * PIECES_PER_TASK..count).take(PIECES_PER_TASK);
                for piece in pieces.filter(|&piece| is_awake(piece)) {
                    let known = known_of(scene, piece);
                    visit_opponents(scene, piece, |first, opponent| {
                        if first == piece {
                            looker.look_first(scene, first, opponent, known);
                        } else if !is_awake(first) {
                            looker.look_first(scene, first, opponent, known_of(scene, first));
                        }
                    });
                }
            });
        self.take(tasks, given);
    }

    /// Takes over what this many tasks have found.
    fn take(&mut self, tasks: usize, given: Given<'_>) {
        for (looker, task) in self.tasks[..tasks].iter_mut().zip(0..) {
            let first = if looker.new.is_empty() {
                0
            } else {
                self.list.len()
            };
            for (mut pair, watch) in looker.new.drain(..) {
                pair.next = std::mem::replace(
                    &mut self.newest[pair.piece as usize],
                    self.list.len() as u32,
                );
                self.list.push(pair);
                self.watches.push(watch);
            }
            for (&(place, _), number) in looker.constraints.iter().zip(0..) {
                let PiecePair { lane, movers, .. } = &mut self.list[first + place];
                let lane = *lane.get_or_insert_with(|| {
                    let starts = movers
                        .iter()
                        .filter(|&&it| it != GROUND)
                        .map(|&it| &given.movers.starts[it as usize]);
                    self.disturbed.extend(
                        starts
                            .filter(|start| !start.is_awake)
                            .map(|start| start.body),
                    );
                    self.blocks.add(*movers)
                });
                self.blocks.post(lane, [task, number]);
            }
            self.is_violated |= std::mem::take(&mut looker.is_violated);
        }
        self.blocks.flush(given.workers, |[task, number]| {
            &self.tasks[task as usize].constraints[number as usize].1
        });
        self.tasks[..tasks]
            .iter_mut()
            .for_each(|looker| looker.constraints.clear());
    }

    /// Those that a piece comes first in.
    pub fn of_piece(&self, piece: usize) -> impl Iterator<Item = &PiecePair> {
        let first = self.list.get(self.newest[piece] as usize);
        std::iter::successors(first, |pair| self.list.get(pair.next as usize))
    }

    /// Adds the pairs that these bodies lack, once they have woken or strayed.
    pub fn seek(&mut self, bodies: &[u32], given: Given<'_>) {
        first_of(&mut self.tasks, 1);
        let mut unseen = std::mem::take(&mut self.unseen);
        let scene = given.with(&self.pieces);
        for piece in bodies
            .iter()
            .flat_map(|&body| self.pieces.of_body(body as usize))
        {
            visit_opponents(scene, piece, |first, opponent| {
                if !self.of_piece(first).any(|pair| pair.opponent == opponent) {
                    unseen.push((first, opponent));
                }
            });
        }
        unseen.order();
        unseen.dedup();
        for (piece, opponent) in unseen.drain(..) {
            self.tasks[0].look_first(scene, piece, opponent, known_of(scene, piece));
        }
        self.unseen = unseen;
        self.take(1, given);
    }

    /// Works out how far the bodies are about to have gone. Returns false if that cannot matter to any pair.
    fn look_ahead(
        &mut self,
        Given {
            model,
            movers,
            moment,
            ..
        }: Given<'_>,
    ) -> bool {
        let mut any_moves = model.walls.top_speed > 0.0;
        self.ahead.clear();
        self.ahead.extend(
            (0..movers.starts.len() as u32).map(|mover| movers.rim_travel(mover, moment.dt)),
        );
        // A pair without a contact is at least a margin apart.
        let least = 0.5 * MARGIN * self.thinnest;
        for ((&ahead, start), mover) in self.ahead.iter().zip(&movers.starts).zip(0..) {
            let body = start.body as usize;
            any_moves |= ahead.abs().element_sum() > least;
            if start.is_awake && !self.pieces.allows(body, ahead) && ahead.is_finite() {
                self.pieces.widen(
                    body,
                    &model.bodies.list[body],
                    ahead,
                    movers.rim_travel(mover, moment.left),
                );
                self.strayed.push(start.body);
            }
        }
        any_moves
    }

    /// Before the bodies move by their velocities: has every pair that may then touch been looked at lately enough.
    pub fn keep_up(&mut self, given: Given<'_>) {
        if self.pieces.list.is_empty() || !self.look_ahead(given) {
            return;
        }
        let scene = given.with(&self.pieces);
        let time = given.moment.elapsed + given.moment.dt;
        let tasks = self.list.len().div_ceil(PAIRS_PER_TASK);
        given.workers.each_with_rows(
            first_of(&mut self.tasks, tasks),
            |task| task * PAIRS_PER_TASK,
            (&mut self.list[..], &mut self.watches[..]),
            |task, looker, (pairs, watches)| {
                for (index, watch) in watches.iter_mut().enumerate() {
                    if watch.is_due(&self.ahead, time) {
                        looker.look_again(
                            scene,
                            &self.blocks,
                            task * PAIRS_PER_TASK + index,
                            &mut pairs[index],
                            watch,
                        );
                    }
                }
            },
        );
        self.take(tasks, given);
        if !self.strayed.is_empty() {
            self.pieces.refit();
            let mut strayed = std::mem::take(&mut self.strayed);
            self.seek(&strayed, given);
            strayed.clear();
            self.strayed = strayed;
        }
    }
}
