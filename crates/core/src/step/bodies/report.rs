//! What the bodies' contacts have to tell: impacts, the forces on balls and obstacles, and what the next frame starts from.

use glam::{DVec2, Vec2};

use super::guest_contacts::GuestContact;
use super::look::Opponent;
use super::movers::Movers;
use super::pairs::{Pairs, PiecePair, Tally};
use super::touch::{BodyMemory, BodyTouch, Party, PartyKind};
use crate::base::ids::{self, BallId, BodyId, LinkId, ObstacleId};
use crate::model::Model;
use crate::model::bodies::PlacedBody;
use crate::model::event::{Impact, Target};
use crate::step::report::{Observations, wall_target};
use crate::step::substep::Substep;
use crate::step::supports::Support;

impl Party {
    /// What a program knows it as, at a point.
    pub(crate) fn target(self, model: &Model, point: DVec2) -> Option<Target> {
        Some(match self.kind {
            PartyKind::Body => Target::Link(
                model.bodies.list[model.bodies.index(BodyId(self.id)).ok()?].side_near(point),
            ),
            PartyKind::Obstacle => Target::Obstacle(ObstacleId(self.id)),
            PartyKind::Ball => Target::Ball(BallId(self.id)),
            PartyKind::Container => Target::Container,
            PartyKind::Link => Target::Link(LinkId(self.id)),
        })
    }
}

/// The impacts of a frame so far. There is one for each two things, with all the momentum that they have traded since.
#[derive(Clone, Debug, Default)]
pub(super) struct Blows(Vec<([Party; 2], Impact)>);

impl Blows {
    /// `begins` gives the impact, if this contact is hard enough to be one.
    fn add(&mut self, parties: [Party; 2], impulse: f32, begins: impl FnOnce() -> Option<Impact>) {
        match self
            .0
            .binary_search_by_key(&parties, |&(parties, _)| parties)
        {
            Ok(at) => self.0[at].1.impulse += impulse,
            Err(at) => self
                .0
                .splice(
                    at..at,
                    begins().map(|impact| (parties, Impact { impulse, ..impact })),
                )
                .for_each(drop),
        }
    }

    pub fn report(&mut self, seen: &mut Observations) {
        seen.impacts
            .extend(self.0.drain(..).map(|(_, impact)| impact));
    }
}

fn whole(body: &PlacedBody) -> Party {
    Party::new(PartyKind::Body, body.id.0, 0_u32)
}

fn is_reported(model: &Model, speed: f32) -> bool {
    model
        .settings
        .impact_threshold
        .is_some_and(|threshold| speed >= threshold && speed > 0.0)
}

/// After a substep.
pub(super) fn report_guest(
    contact: &GuestContact,
    model: &Model,
    substep: &Substep,
    blows: &mut Blows,
    seen: &mut Observations,
) {
    let GuestContact {
        law, party, point, ..
    } = contact;
    let is_wall = matches!(party.kind, PartyKind::Obstacle | PartyKind::Container);
    let obstacle = (party.kind == PartyKind::Obstacle).then_some(contact.other);
    if let Some(obstacle) = obstacle {
        seen.push_obstacle(obstacle, -law.impulse().as_dvec2(), *point);
    }
    if !substep.keeps_supports && model.settings.impact_threshold.is_none() {
        return;
    }
    let body = model
        .bodies
        .list
        .get(contact.other as usize)
        .filter(|_| !is_wall);
    let (slot, target, sign) = match (body, party.kind) {
        (Some(body), PartyKind::Link) => (
            body.corner_near(*point),
            Target::Link(LinkId(party.id)),
            -1.0,
        ),
        (Some(body), _) => (
            model.balls.slots[contact.row],
            Target::Link(body.side(party.part as usize)),
            1.0,
        ),
        (None, _) => (
            model.balls.slots[contact.row],
            wall_target(&model.walls, obstacle),
            1.0,
        ),
    };
    let (ball, normal) = (model.balls.directory.details(slot).id, law.normal * sign);
    if substep.keeps_supports {
        let force = law.impulse() * sign;
        seen.supports.push(Support {
            ball,
            target,
            point: *point,
            normal,
            force,
        });
    }
    if let Some(body) = body.filter(|_| model.settings.impact_threshold.is_some()) {
        let other = if party.kind == PartyKind::Link {
            party.whole()
        } else {
            Party::new(PartyKind::Ball, ball.0, 0_u32)
        };
        blows.add([whole(body), other], law.push, || {
            let (speed, point) = (contact.closing, point.as_vec2());
            is_reported(model, speed).then_some(Impact {
                ball,
                target,
                speed,
                point,
                normal,
                impulse: 0.0,
            })
        });
    }
}

/// The end of a frame.
pub(super) struct FrameEnd<'a> {
    pub model: &'a Model,
    pub movers: &'a Movers,
    pub pairs: &'a Pairs,
    /// The length of a step.
    pub dt: f32,
    pub blows: &'a mut Blows,
    pub seen: &'a mut Observations,
}

impl FrameEnd<'_> {
    /// Puts all the contacts in `touches`, with those that sleep from `memory`. Returns the square of the frequency at which
    /// the most loaded would give by its own thickness.
    pub fn collect(&mut self, memory: &BodyMemory, touches: &mut Vec<BodyTouch>) -> f32 {
        let mut heaviest = 0.0_f32;
        for (index, body) in self.model.bodies.list.iter().enumerate() {
            if !self.movers.is_awake(index) {
                touches.extend_from_slice(memory.of_body(body.id));
                continue;
            }
            for piece in self.pairs.pieces.of_body(index) {
                for pair in self.pairs.of_piece(piece) {
                    heaviest = heaviest.max(self.finish(index, pair, touches));
                }
            }
        }
        heaviest
    }

    #[inline]
    fn finish(&mut self, index: usize, pair: &PiecePair, touches: &mut Vec<BodyTouch>) -> f32 {
        let Some(lane) = pair.lane else {
            return 0.0;
        };
        let body = &self.model.bodies.list[index];
        let other = pair.opponent.party(self.model, &self.pairs.pieces);
        let constraint = self.pairs.blocks.read(lane);
        if other.kind == PartyKind::Obstacle || self.model.settings.impact_threshold.is_some() {
            let mut tally = pair.tally;
            pair.manifold
                .inspect(|manifold| tally.add(&constraint, manifold));
            self.report(body, pair, other, tally);
        }
        let Some(manifold) = pair.manifold else {
            return 0.0;
        };
        let is_parting = |mover: u32| self.movers.velocities[mover as usize].0[3] > 0.0;
        let [first, second] = constraint.points;
        let is_spent = first.blow + second.blow > 0.0 || pair.movers.into_iter().any(is_parting);
        let pushes = [first.push / self.dt, second.push / self.dt];
        touches.push(BodyTouch {
            body: body.id,
            piece: self.pairs.pieces.list[pair.piece as usize].index,
            other,
            normal: manifold.normal,
            arms: manifold.points,
            gaps: [first.gap, second.gap],
            pushes,
            grip: constraint.grip / self.dt,
            is_spent,
        });
        // A contact that is undoing an overlap at its greatest speed would do no better if it were stiffer.
        let is_load = !is_spent && first.gap.min(second.gap) > -0.5 * pair.thickness;
        f32::from(is_load) * (pushes[0] / first.mass).max(pushes[1] / second.mass) / pair.thickness
    }

    fn report(&mut self, body: &PlacedBody, pair: &PiecePair, other: Party, tally: Tally) {
        let (model, impulse) = (self.model, tally.impulse.truncate());
        if let Opponent::Segment { obstacle, .. } = pair.opponent {
            let moment = f64::from(tally.impulse.z) + body.position.perp_dot(impulse.as_dvec2());
            self.seen
                .obstacle_impulses
                .push((obstacle, impulse.as_dvec2().extend(moment)));
        }
        let (speed, arm, normal) = tally.hardest;
        if is_reported(model, speed) {
            let point = body.position + arm.as_dvec2();
            let ball = model.balls.directory.details(body.corner_near(point)).id;
            self.blows
                .add([whole(body), other.whole()], impulse.dot(normal), || {
                    let target = other.target(model, point)?;
                    Some(Impact {
                        ball,
                        target,
                        speed,
                        point: point.as_vec2(),
                        normal: -normal,
                        impulse: 0.0,
                    })
                });
        }
    }
}

/// What the bodies that sleep do to obstacles in a frame that lasts `time`.
pub(super) fn report_sleepers(
    model: &Model,
    memory: &BodyMemory,
    is_awake: impl Fn(usize) -> bool,
    time: f32,
    seen: &mut Observations,
) {
    for touch in memory
        .bodies
        .iter()
        .filter(|touch| touch.other.kind == PartyKind::Obstacle)
    {
        let body = model
            .bodies
            .index(touch.body)
            .ok()
            .filter(|&index| !is_awake(index));
        let obstacle = ids::find(&model.walls.obstacles, touch.other.id, |obstacle| {
            obstacle.id
        });
        if let Some((body, obstacle)) = body.zip(obstacle) {
            for (arm, push) in touch.arms.into_iter().zip(touch.pushes) {
                let force: Vec2 = touch.normal * push + touch.normal.perp() * (0.5 * touch.grip);
                let point = model.bodies.list[body].position + arm.as_dvec2();
                seen.push_obstacle(obstacle as u32, (force * time).as_dvec2(), point);
            }
        }
    }
}
