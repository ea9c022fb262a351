//! A pair of pieces, or a piece and a wall, that may touch in this frame.
//!
//! It is looked at when it is found, and again whenever its parties have moved as far as that look allowed: across their gap,
//! or for the life of their manifold. So a calm heap is looked at once a frame, and a fast plank in every step.

use glam::{Vec2, Vec3};

use super::blocks::{Blocks, Constraint, Lane, Point};
use super::load::Load;
use super::look::Look;
use super::opponents::{Opponent, Scene};
use super::pieces::MARGIN;
use super::touch::BodyTouch;
use crate::model::balls::NONE;
use crate::model::bodies::figure::Face;
use crate::physics::body::manifold::Manifold;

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
    pub next: u32,
    /// It keeps its lane until the frame ends, even if it loses its manifold.
    pub lane: Option<Lane>,
    pub manifold: Option<Manifold>,
    pub thickness: f32,
    /// Up to its last look.
    pub tally: Tally,
}

/// When a pair has to be looked at again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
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
        let [own, other] = look.movers.map(|mover| scene.movers.rim_travel(mover, 0.0));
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
    pub fn is_due(&self, ahead: &[Vec3], time: f32) -> bool {
        let [own, other] = [
            ahead[self.movers[0] as usize],
            ahead[self.movers[1] as usize],
        ];
        let moved = ((other - own).truncate() - self.travel).abs().element_sum();
        let turned = (own.z - self.turned[0]).abs() + (other.z - self.turned[1]).abs();
        moved + turned + self.wall_speed * (time - self.elapsed) > self.allowance
    }
}

/// One task's looks.
#[derive(Clone, Debug, Default)]
pub(super) struct Looker {
    /// The pairs that it has found.
    pub new: Vec<(PiecePair, Watch)>,
    /// Each with the place of its pair: among those, or among all if it was known.
    pub constraints: Vec<(usize, Constraint<f32>)>,
    /// Whether the bodies of one are about to break it.
    pub is_violated: bool,
    faces: [Vec<Face>; 2],
}

impl Looker {
    #[inline]
    fn send(
        &mut self,
        place: usize,
        look: &Look<'_>,
        manifold: &Manifold,
        load: Option<Load>,
        dt: f32,
    ) {
        let mut constraint = look.constraint(manifold);
        let is_broken =
            |point: &Point<f32>| point.closing * dt - point.gap.max(0.0) > MARGIN * look.thickness;
        self.is_violated |= constraint.points.iter().any(is_broken);
        if let Some(load) = load {
            load.hand_to(&mut constraint, manifold);
        }
        self.constraints.push((place, constraint));
    }

    /// `known` has what the piece touched in the last frame.
    pub fn look_first(
        &mut self,
        scene: Scene<'_>,
        piece: usize,
        opponent: Opponent,
        known: &[BodyTouch],
    ) {
        let look = Look::new(scene, piece, opponent);
        let found = look.manifold(&mut self.faces);
        if let Ok(manifold) = &found {
            let (party, dt) = (look.party(), scene.moment.dt);
            let load = known
                .iter()
                .find(|touch| touch.other == party)
                .map(|touch| Load {
                    normal: touch.normal,
                    arms: touch.arms,
                    pushes: touch.pushes.map(|force| force * dt),
                    grip: touch.grip * dt,
                    closing: [0.0; 2],
                    is_spent: touch.is_spent,
                });
            self.send(self.new.len(), &look, manifold, load, dt);
        }
        let pair = PiecePair {
            piece: piece as u32,
            opponent,
            movers: look.movers,
            next: NONE,
            lane: None,
            manifold: found.ok(),
            thickness: look.thickness,
            tally: Tally::default(),
        };
        self.new.push((pair, Watch::new(&look, scene, &found)));
    }

    #[inline(never)]
    pub fn look_again(
        &mut self,
        scene: Scene<'_>,
        blocks: &Blocks,
        place: usize,
        pair: &mut PiecePair,
        watch: &mut Watch,
    ) {
        if pair.manifold.is_some() && watch.elapsed == scene.moment.elapsed {
            return;
        }
        let look = Look::new(scene, pair.piece as usize, pair.opponent);
        let found = look.manifold(&mut self.faces);
        *watch = Watch::new(&look, scene, &found);
        let before = pair
            .lane
            .zip(std::mem::replace(&mut pair.manifold, found.ok()));
        let load = before.map(|(lane, manifold)| {
            let constraint = blocks.read(lane);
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
        match found {
            Ok(manifold) => self.send(place, &look, &manifold, load, scene.moment.dt),
            Err(_) => self
                .constraints
                .extend(load.map(|_| (place, Constraint::default()))),
        }
    }
}
