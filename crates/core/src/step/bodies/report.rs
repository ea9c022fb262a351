//! What the bodies' contacts have to tell: impacts, the forces on balls and obstacles, and what the next frame starts from.

use glam::{DVec2, Vec2};

use super::guest_contacts::GuestContact;
use super::movers::Movers;
use super::opponents::{Moment, Opponent};
use super::pair::{PiecePair, Tally};
use super::pairs::Pairs;
use super::touch::{BodyMemory, BodyTouch, Party, PartyKind};
use crate::base::ids::{self, BallId, BodyId, LinkId, ObstacleId};
use crate::base::parallel::Workers;
use crate::model::Model;
use crate::model::bodies::PlacedBody;
use crate::model::event::{Impact, Target};
use crate::step::report::{Observations, wall_target};
use crate::step::substep::Substep;
use crate::step::supports::Support;

const BODIES_PER_TASK: usize = 128;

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

fn is_reported(threshold: Option<f32>, speed: f32) -> bool {
    threshold.is_some_and(|threshold| speed >= threshold && speed > 0.0)
}

/// After a substep.
#[inline]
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
    if !substep.keeps_supports && substep.contacts.impact_threshold.is_none() {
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
    let of_ball = Party::new(PartyKind::Ball, ball.0, 0_u32);
    let parties = match (body, party.kind) {
        _ if substep.contacts.impact_threshold.is_none() => None,
        (Some(body), PartyKind::Link) => Some([whole(body), party.whole()]),
        (Some(body), _) => Some([whole(body), of_ball]),
        // The sweep tells of a loose ball at a wall.
        (None, _) => model.bodies.of_slot(slot).map(|_| [of_ball, party.whole()]),
    };
    if let Some(parties) = parties {
        blows.add(parties, law.push, || {
            let (speed, point) = (contact.closing, point.as_vec2());
            is_reported(substep.contacts.impact_threshold, speed).then_some(Impact {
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

/// The contacts as a frame ends.
#[derive(Clone, Copy)]
pub(super) struct FrameEnd<'a> {
    pub model: &'a Model,
    pub movers: &'a Movers,
    pub pairs: &'a Pairs,
    pub moment: Moment,
}

/// What is found for a run of bodies.
#[derive(Clone, Debug, Default)]
struct Collected {
    touches: Vec<BodyTouch>,
    /// With the index of the body.
    tallies: Vec<(usize, Opponent, Tally)>,
    /// The square of the frequency at which the most loaded contact would give by its own thickness.
    heaviest: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Collector(Vec<Collected>);

impl Collector {
    /// Has `memory` keep the contacts, with those that sleep, and reports them. Returns the heaviest load.
    pub fn run(
        &mut self,
        end: FrameEnd<'_>,
        memory: &mut BodyMemory,
        blows: &mut Blows,
        seen: &mut Observations,
        workers: Workers,
    ) -> f32 {
        let bodies = &end.model.bodies.list;
        self.0
            .resize_with(bodies.len().div_ceil(BODIES_PER_TASK), Collected::default);
        workers.each(&mut self.0[..], |task, found| {
            found.heaviest = 0.0;
            for index in (task * BODIES_PER_TASK..bodies.len()).take(BODIES_PER_TASK) {
                if end.movers.is_awake(index) {
                    let pairs = end
                        .pairs
                        .pieces
                        .of_body(index)
                        .flat_map(|piece| end.pairs.of_piece(piece));
                    pairs.for_each(|pair| end.collect(index, pair, found));
                } else {
                    found
                        .touches
                        .extend_from_slice(memory.of_body(bodies[index].id));
                }
            }
        });
        memory.bodies.clear();
        for found in &mut self.0 {
            memory.bodies.append(&mut found.touches);
            for (index, opponent, tally) in found.tallies.drain(..) {
                end.report(&bodies[index], opponent, tally, blows, seen);
            }
        }
        self.0
            .iter()
            .map(|found| found.heaviest)
            .fold(0.0, f32::max)
    }
}

impl FrameEnd<'_> {
    #[inline]
    fn collect(&self, index: usize, pair: &PiecePair, found: &mut Collected) {
        let Some(lane) = pair.lane else {
            return;
        };
        let other = pair.opponent.party(self.model, &self.pairs.pieces);
        let constraint = self.pairs.blocks.read(lane);
        if other.kind == PartyKind::Obstacle || self.moment.impact_threshold.is_some() {
            let mut tally = pair.tally;
            pair.manifold
                .inspect(|manifold| tally.add(&constraint, manifold));
            found.tallies.push((index, pair.opponent, tally));
        }
        let Some(manifold) = pair.manifold else {
            return;
        };
        let is_parting = |mover: u32| self.movers.velocities[mover as usize].0[3] > 0.0;
        let [first, second] = constraint.points;
        let is_spent = first.blow + second.blow > 0.0 || pair.movers.into_iter().any(is_parting);
        let pushes = [first.push / self.moment.dt, second.push / self.moment.dt];
        found.touches.push(BodyTouch {
            body: self.model.bodies.list[index].id,
            piece: self.pairs.pieces.list[pair.piece as usize].index,
            other,
            normal: manifold.normal,
            arms: manifold.points,
            gaps: [first.gap, second.gap],
            pushes,
            grip: constraint.grip / self.moment.dt,
            is_spent,
        });
        if !is_spent {
            let load = (pushes[0] / first.mass).max(pushes[1] / second.mass) / pair.thickness;
            found.heaviest = found.heaviest.max(load);
        }
    }

    fn report(
        &self,
        body: &PlacedBody,
        opponent: Opponent,
        tally: Tally,
        blows: &mut Blows,
        seen: &mut Observations,
    ) {
        let (model, impulse) = (self.model, tally.impulse.truncate());
        if let Opponent::Segment { obstacle, .. } = opponent {
            let moment = f64::from(tally.impulse.z) + body.position.perp_dot(impulse.as_dvec2());
            seen.obstacle_impulses
                .push((obstacle, impulse.as_dvec2().extend(moment)));
        }
        let (speed, arm, normal) = tally.hardest;
        if is_reported(self.moment.impact_threshold, speed) {
            let other = opponent.party(model, &self.pairs.pieces);
            let point = body.position + arm.as_dvec2();
            let ball = model.balls.directory.details(body.corner_near(point)).id;
            blows.add([whole(body), other.whole()], impulse.dot(normal), || {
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
