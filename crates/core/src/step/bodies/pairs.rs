//! The pairs of pieces, and of pieces and walls, that may touch in this frame.
//!
//! Each is looked at when the frame begins, and again whenever its parties have moved as far as that look allowed: across
//! their gap, or for the life of their manifold. So a calm heap is looked at once, and a fast plank in every step.

use glam::{Vec2, Vec3};

use super::blocks::{Blocks, Constraint, Lane, Point};
use super::look::{Load, Look, Moment, Opponent, Scene, visit_opponents};
use super::movers::{GROUND, Movers};
use super::pieces::{MARGIN, Pieces, at_rim};
use super::touch::{BodyMemory, BodyTouch};
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::model::balls::NONE;
use crate::physics::body::manifold::Manifold;

const PIECES_PER_TASK: usize = 64;

/// What a pair has done in this frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    /// On the opponent, and its moment about the body's centre.
    pub impulse: Vec3,
    /// The fastest meeting, with its arm and normal.
    pub hardest: (f32, Vec2, Vec2),
}

impl Tally {
    #[inline]
    pub fn add(&mut self, constraint: &Constraint<f32>, manifold: &Manifold) {
        let Manifold { normal, points, .. } = *manifold;
        let push = constraint.pushed[0] + constraint.pushed[1];
        if push > 0.0 {
            let arm = points[0].lerp(points[1], constraint.pushed[1] / push);
            let impulse = normal * push + normal.perp() * constraint.gripped;
            self.impulse += impulse.extend(arm.perp_dot(impulse));
            if constraint.hardest > self.hardest.0 {
                self.hardest = (constraint.hardest, arm, normal);
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct PiecePair {
    pub piece: u32,
    pub opponent: Opponent,
    pub movers: [u32; 2],
    /// The next pair of the same piece.
    next: u32,
    /// It keeps its lane until the frame ends, even if it loses its manifold.
    pub lane: Option<Lane>,
    pub manifold: Option<Manifold>,
    pub thickness: f32,
    /// Up to its last look.
    pub tally: Tally,
}

/// When a pair has to be looked at again.
#[derive(Clone, Copy, Debug)]
struct Watch {
    movers: [u32; 2],
    /// At its last look: the time, the travel of the second less that of the first, and what the rim of each had turned by.
    elapsed: f32,
    travel: Vec2,
    turned: [f32; 2],
    wall_speed: f32,
    allowance: f32,
}

impl Watch {
    #[inline]
    fn new(look: &Look<'_>, scene: Scene<'_>, found: &Result<Manifold, f32>) -> Self {
        let [own, other] = look
            .movers
            .map(|mover| rim_travel(scene.model, scene.movers, mover, 0.0));
        Self {
            movers: look.movers,
            elapsed: scene.moment.elapsed,
            travel: (other - own).truncate(),
            turned: [own.z, other.z],
            wall_speed: look.wall_velocity(Vec2::ZERO).abs().element_sum() + look.wall_swirl(),
            allowance: found.map_or_else(|gap| gap, |_| look.life()),
        }
    }

    /// `ahead` has how far each mover will have gone at this time.
    #[inline]
    fn is_due(&self, ahead: &[Vec3], time: f32) -> bool {
        let [own, other] = self.movers.map(|mover| ahead[mover as usize]);
        let moved = ((other - own).truncate() - self.travel).abs().element_sum();
        let turned = (own.z - self.turned[0]).abs() + (other.z - self.turned[1]).abs();
        moved + turned + self.wall_speed * (time - self.elapsed) > self.allowance
    }
}

/// How far a body will have gone in this frame after so much more time, with its turning counted at the rim.
#[inline]
fn rim_travel(model: &Model, movers: &Movers, mover: u32, time: f32) -> Vec3 {
    let body = model
        .bodies
        .list
        .get(movers.starts[mover as usize].body as usize);
    body.map_or(Vec3::ZERO, |body| {
        at_rim(body, movers.travel(mover) + movers.velocity(mover) * time)
    })
}

/// A pair after its first look.
#[derive(Clone, Debug)]
struct Sighting {
    pair: PiecePair,
    watch: Watch,
}

/// What one task has found. It has a constraint for each pair with a manifold.
#[derive(Clone, Debug, Default)]
struct Sightings {
    pairs: Vec<Sighting>,
    constraints: Vec<Constraint<f32>>,
}

impl Sightings {
    #[inline]
    fn look(&mut self, scene: Scene<'_>, piece: usize, opponent: Opponent, known: &[BodyTouch]) {
        let look = Look::new(scene, piece, opponent);
        let found = look.manifold();
        if let Ok(manifold) = &found {
            let mut constraint = look.constraint(manifold);
            let party = look.party();
            if let Some(touch) = known.iter().find(|touch| touch.other == party) {
                let load = Load {
                    normal: touch.normal,
                    arms: touch.arms,
                    pushes: touch.pushes.map(|force| force * scene.moment.dt),
                    grip: touch.grip * scene.moment.dt,
                    closing: [0.0; 2],
                    is_spent: touch.is_spent,
                };
                load.hand_to(&mut constraint, manifold);
            }
            self.constraints.push(constraint);
        }
        self.pairs.push(Sighting {
            watch: Watch::new(&look, scene, &found),
            pair: PiecePair {
                piece: piece as u32,
                opponent,
                movers: look.movers,
                next: NONE,
                lane: None,
                manifold: found.ok(),
                thickness: look.thickness,
                tally: Tally::default(),
            },
        });
    }
}

fn known_of<'a>(scene: Scene<'a>, piece: usize) -> &'a [BodyTouch] {
    let piece = &scene.pieces.list[piece];
    scene
        .memory
        .of_piece(scene.model.bodies.list[piece.body as usize].id, piece.index)
}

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
    tasks: Vec<Sightings>,
    /// For each mover, as [`rim_travel`] after this step.
    ahead: Vec<Vec3>,
    strayed: Vec<u32>,
    unseen: Vec<(usize, Opponent)>,
    /// The least thickness of any body.
    thinnest: f32,
}

/// All that the pairs read, apart from their own.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    pub model: &'a Model,
    pub movers: &'a Movers,
    pub memory: &'a BodyMemory,
    pub moment: Moment,
}

impl<'a> Given<'a> {
    fn with(self, pieces: &'a Pieces) -> Scene<'a> {
        let Self {
            model,
            movers,
            memory,
            moment,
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

impl Pairs {
    /// Finds those of the bodies that are awake.
    pub fn refill(&mut self, given: Given<'_>, workers: Workers) {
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
        self.tasks
            .resize_with(count.div_ceil(PIECES_PER_TASK), Sightings::default);
        workers.each(&mut self.tasks[..], |task, found| {
            let pieces = (task * PIECES_PER_TASK..count).take(PIECES_PER_TASK);
            for piece in pieces.filter(|&piece| is_awake(piece)) {
                let known = known_of(scene, piece);
                visit_opponents(scene, piece, |first, opponent| {
                    if first == piece {
                        found.look(scene, first, opponent, known);
                    } else if !is_awake(first) {
                        found.look(scene, first, opponent, known_of(scene, first));
                    }
                });
            }
        });
        (0..self.tasks.len()).for_each(|task| self.take(task, given));
    }

    /// Lists what a task has found.
    fn take(&mut self, task: usize, given: Given<'_>) {
        let mut found = std::mem::take(&mut self.tasks[task]);
        let mut constraints = found.constraints.iter();
        for Sighting { mut pair, watch } in found.pairs.drain(..) {
            pair.next = std::mem::replace(
                &mut self.newest[pair.piece as usize],
                self.list.len() as u32,
            );
            let constraint = pair.manifold.and_then(|_| constraints.next());
            self.list.push(pair);
            self.watches.push(watch);
            if let Some(constraint) = constraint {
                self.constrain(self.list.len() - 1, constraint, given);
            }
        }
        found.constraints.clear();
        self.tasks[task] = found;
    }

    #[inline]
    fn constrain(&mut self, index: usize, constraint: &Constraint<f32>, given: Given<'_>) {
        let (pair, movers) = (&mut self.list[index], self.watches[index].movers);
        let lane = *pair.lane.get_or_insert_with(|| self.blocks.add(movers));
        self.blocks.write(lane, constraint);
        for mover in movers.into_iter().filter(|&mover| mover != GROUND) {
            let start = &given.movers.starts[mover as usize];
            if !start.is_awake {
                self.disturbed.push(start.body);
            }
        }
        let is_broken = |point: &Point<f32>| {
            point.closing * given.moment.dt - point.gap.max(0.0) > MARGIN * pair.thickness
        };
        self.is_violated |= constraint.points.iter().any(is_broken);
    }

    /// Those that a piece comes first in.
    pub fn of_piece(&self, piece: usize) -> impl Iterator<Item = &PiecePair> {
        let first = self.list.get(self.newest[piece] as usize);
        std::iter::successors(first, |pair| self.list.get(pair.next as usize))
    }

    /// Adds the pairs that a body lacks, once it has woken or strayed.
    pub fn seek(&mut self, body: usize, given: Given<'_>) {
        let Given { model, movers, .. } = given;
        let mut found = std::mem::take(&mut self.tasks[0]);
        let mut new = std::mem::take(&mut self.unseen);
        for piece in self.pieces.of_body(body) {
            visit_opponents(given.with(&self.pieces), piece, |first, opponent| {
                if !self.of_piece(first).any(|pair| pair.opponent == opponent) {
                    new.push((first, opponent));
                }
            });
        }
        for (piece, opponent) in new.drain(..) {
            self.pieces.follow_pair(model, movers, piece, opponent);
            let scene = given.with(&self.pieces);
            found.look(scene, piece, opponent, known_of(scene, piece));
        }
        (self.tasks[0], self.unseen) = (found, new);
        self.take(0, given);
    }

    /// Before the bodies move by their velocities: has every pair that may then touch been looked at lately enough.
    pub fn keep_up(&mut self, given: Given<'_>) {
        let Given {
            model,
            movers,
            moment,
            ..
        } = given;
        let mut is_calm = model.walls.top_speed == 0.0;
        self.ahead.clear();
        for (start, mover) in movers.starts.iter().zip(0..) {
            let ahead = rim_travel(model, movers, mover, moment.dt);
            self.ahead.push(ahead);
            // A pair without a contact is at least a margin apart.
            if ahead.abs().element_sum() > 0.5 * MARGIN * self.thinnest {
                is_calm = false;
                if ahead.is_finite() && !self.pieces.allows(start.body as usize, ahead) {
                    let end = rim_travel(model, movers, mover, moment.left);
                    self.pieces
                        .widen(&model.bodies, start.body as usize, ahead, end);
                    self.strayed.push(start.body);
                }
            }
        }
        if is_calm {
            return;
        }
        for index in 0..self.watches.len() {
            if self.watches[index].is_due(&self.ahead, moment.elapsed + moment.dt) {
                self.look_again(index, given);
            }
        }
        if !self.strayed.is_empty() {
            self.pieces.refit(&model.bodies);
        }
        while let Some(body) = self.strayed.pop() {
            self.seek(body as usize, given);
        }
    }

    #[inline(never)]
    fn look_again(&mut self, index: usize, given: Given<'_>) {
        let pair = &mut self.list[index];
        if pair.manifold.is_some() && self.watches[index].elapsed == given.moment.elapsed {
            return;
        }
        self.pieces.follow_pair(
            given.model,
            given.movers,
            pair.piece as usize,
            pair.opponent,
        );
        let scene = given.with(&self.pieces);
        let look = Look::new(scene, pair.piece as usize, pair.opponent);
        let found = look.manifold();
        self.watches[index] = Watch::new(&look, scene, &found);
        let before = pair
            .lane
            .zip(std::mem::replace(&mut pair.manifold, found.ok()));
        let load = before.map(|(lane, manifold)| {
            let constraint = self.blocks.read(lane);
            pair.tally.add(&constraint, &manifold);
            Load {
                normal: manifold.normal,
                arms: manifold.points,
                pushes: constraint.points.map(|point| point.push),
                grip: constraint.grip,
                closing: constraint.points.map(|point| point.closing),
                is_spent: false,
            }
        });
        if let Ok(manifold) = found {
            let mut constraint = look.constraint(&manifold);
            load.inspect(|load| load.hand_to(&mut constraint, &manifold));
            self.constrain(index, &constraint, given);
        } else if let Some((lane, _)) = before {
            self.blocks.write(lane, &Constraint::default());
        }
    }
}

impl Pieces {
    #[inline]
    fn follow_pair(&mut self, model: &Model, movers: &Movers, piece: usize, opponent: Opponent) {
        self.follow(&model.bodies, movers, self.list[piece].body as usize);
        if let Opponent::Piece(other) = opponent {
            self.follow(
                &model.bodies,
                movers,
                self.list[other as usize].body as usize,
            );
        }
    }
}
