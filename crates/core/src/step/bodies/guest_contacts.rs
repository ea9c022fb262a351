//! The contacts of the guests. They are listed afresh in each substep, and solved as it begins and as it ends.
//!
//! A guest has contacts with the walls too, or a body could press it through one.

use glam::{DVec2, Vec2};

use super::guests::Guests;
use super::marks::ActiveMark;
use super::meetings::Meeting;
use super::movers::{GROUND, Movers};
use super::nearby::WallsNear;
use super::touch::{BallTouch, Party, PartyKind};
use crate::base::ids::BallId;
use crate::base::tree::around;
use crate::model::Model;
use crate::model::balls::NONE;
use crate::model::groups::Material;
use crate::model::walls::segment::Segment;
use crate::physics::body::ball_contact::{PointContact, Side};
use crate::physics::body::soft::{Softness, Speeds};
use crate::physics::strike;
use crate::step::substep::Substep;

#[derive(Clone, Copy, Debug)]
pub(super) struct GuestContact {
    pub law: PointContact,
    pub row: usize,
    pub party: Party,
    /// The index of the body or the obstacle; [`NONE`] for the container.
    pub other: u32,
    pub point: DVec2,
    /// How fast it was closing, if it bore no load.
    pub closing: f32,
    /// Its gap, less what the travel before this substep opened.
    first_gap: f32,
}

impl GuestContact {
    #[inline(always)]
    fn new(law: PointContact, row: usize, party: Party, other: u32, point: DVec2) -> Self {
        Self {
            law,
            row,
            party,
            other,
            point,
            closing: 0.0,
            first_gap: 0.0,
        }
    }

    /// The speed at which it has met in this substep, if that counts as a blow.
    #[inline]
    fn blow(&self) -> f32 {
        if self.closing > self.law.speeds.slowest {
            self.closing
        } else {
            0.0
        }
    }
}

/// The contacts of the last substep, by the slots of their balls.
#[derive(Clone, Debug, Default)]
struct Recent {
    /// Each with the place of its ball's next.
    touches: Vec<(BallTouch, u32)>,
    newest: Vec<u32>,
}

impl Recent {
    fn clear(&mut self) {
        self.touches
            .drain(..)
            .for_each(|(touch, _)| self.newest[touch.ball as usize] = NONE);
    }

    #[inline]
    fn add(&mut self, touch: BallTouch) {
        let slot = touch.ball as usize;
        let next = std::mem::replace(&mut self.newest[slot], self.touches.len() as u32);
        self.touches.push((touch, next));
    }

    #[inline]
    fn find(&self, slot: u32, party: Party) -> Option<&BallTouch> {
        let first = self.touches.get(*self.newest.get(slot as usize)? as usize);
        let all = std::iter::successors(first, |&&(_, next)| self.touches.get(next as usize));
        all.map(|(touch, _)| touch)
            .find(|touch| touch.other == party)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct GuestContacts {
    /// Those with walls come last, since what is solved last is obeyed best.
    pub list: Vec<GuestContact>,
    recent: Recent,
    /// No body carries a guest faster.
    top_speed: f32,
    /// The groups of the last contact, and their material.
    mixed_groups: Option<[u8; 2]>,
    mixed: Material,
}

/// `arm` is from its centre, and `radius` is that of the ball that rolls.
#[inline]
pub(super) fn side(movers: &Movers, mover: u32, share: f32, arm: Vec2, radius: f32) -> Side {
    let weights = movers.weights[mover as usize];
    Side {
        mover,
        share,
        lever: arm.perp() * weights.per_gyration,
        weights: [weights.linear, weights.turning],
        roll_lever: radius * weights.per_gyration,
    }
}

/// A guest or a solid mark, as the walls see it.
#[derive(Clone, Copy)]
struct WalledBall {
    row: usize,
    mover: u32,
    /// From its mover's centre.
    arm: Vec2,
    /// Where it is, and how far it has gone in this substep to get there.
    position: DVec2,
    travel: Vec2,
}

impl WalledBall {
    /// With a segment, or else with the container.
    fn against(
        &self,
        (party, segment): (Party, Option<&Segment>),
        normal: DVec2,
        distance: f64,
        model: &Model,
        movers: &Movers,
        substep: &Substep,
    ) -> GuestContact {
        let radius = model.balls.columns.radius[self.row];
        let point = self.position - normal * distance;
        let mut material = model.material(self.row);
        let mut velocity = DVec2::ZERO;
        if let Some(segment) = segment {
            let obstacle = &model.walls.obstacles[segment.obstacle as usize];
            material = material.overridden(obstacle.friction, obstacle.restitution);
            velocity = obstacle.velocity_at(point) + obstacle.belt_velocity(segment, normal);
        }
        // A guest has had its bounce.
        if self.mover as usize >= movers.starts.len() {
            material.restitution = 0.0;
        }
        let normal = normal.as_vec2();
        let sides = [
            side(movers, GROUND, -1.0, Vec2::ZERO, 0.0),
            side(movers, self.mover, 1.0, self.arm - normal * radius, radius),
        ];
        let mut law = PointContact::new(
            sides,
            normal,
            distance as f32 - radius - self.travel.dot(normal),
            velocity.as_vec2(),
        );
        law.material = material;
        law.speeds = Speeds::new(2.0 * radius, substep.gravity, substep.frame_rate);
        GuestContact::new(
            law,
            self.row,
            party,
            segment.map_or(NONE, |segment| segment.obstacle),
            point,
        )
    }
}

impl GuestContacts {
    /// As a frame begins.
    pub fn recall(&mut self, model: &Model, touches: &[BallTouch]) {
        self.recent.clear();
        if model.bodies.live > 0 || !model.joints.is_empty() {
            self.recent
                .newest
                .resize(model.balls.directory.details.len(), NONE);
        }
        for touch in touches {
            if let Ok(slot) = model.balls.directory.slot(BallId(touch.ball)) {
                self.recent.add(BallTouch {
                    ball: slot.into(),
                    ..*touch
                });
            }
        }
    }

    /// As it ends.
    pub fn touches(&self, model: &Model) -> impl Iterator<Item = BallTouch> {
        self.recent.touches.iter().map(|&(touch, _)| BallTouch {
            ball: model.balls.directory.details(touch.ball as u32).id.0,
            ..touch
        })
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.top_speed = 0.0;
        self.mixed_groups = None;
    }

    /// The body must be awake.
    #[inline]
    pub fn add(
        &mut self,
        meeting: &Meeting,
        model: &Model,
        movers: &mut Movers,
        guests: &mut Guests,
        substep: &Substep,
    ) {
        let Meeting {
            row,
            arm,
            normal,
            gap,
            ..
        } = *meeting;
        let radius = model.balls.columns.radius[row];
        let own = side(movers, movers.of_body[meeting.body], -1.0, arm, radius);
        let Some((end, along)) = meeting.link else {
            let (mover, center) = guests.carrier(model, movers, row);
            let ball = side(movers, mover, 1.0, center - normal * radius, radius);
            return self.add_law(
                PointContact::new([own, ball], normal, gap, Vec2::ZERO),
                meeting,
                model,
                movers,
                substep,
            );
        };
        let [first, second] = [(row, 1.0 - along), (end, along)].map(|(row, share)| {
            let (mover, arm) = guests.carrier(model, movers, row);
            side(movers, mover, share, arm, 0.0)
        });
        self.add_law(
            PointContact::new([own, first, second], normal, gap, Vec2::ZERO),
            meeting,
            model,
            movers,
            substep,
        );
    }

    #[inline(always)]
    fn add_law(
        &mut self,
        mut law: PointContact,
        meeting: &Meeting,
        model: &Model,
        movers: &Movers,
        substep: &Substep,
    ) {
        let (row, body, columns) = (
            meeting.row,
            &model.bodies.list[meeting.body],
            &model.balls.columns,
        );
        let groups = Some([body.group, model.group(row)]);
        if std::mem::replace(&mut self.mixed_groups, groups) != groups {
            self.mixed = model.groups.material(body.group).mixed(model.material(row));
        }
        law.material = self.mixed;
        if strike::collapses(
            law.material.restitution,
            [columns.contact_count[row] + 1.0, f32::MAX],
        ) {
            law.material.restitution = 0.0;
        }
        // One that is born deep inside has further to go.
        law.speeds = Speeds::new(
            (2.0 * columns.radius[row]).max(-law.gap),
            substep.gravity,
            substep.frame_rate,
        );
        self.top_speed = self
            .top_speed
            .max(body.velocity_at(meeting.arm).abs().element_sum());
        let point = body.position + meeting.arm.as_dvec2();
        self.push(
            GuestContact::new(law, row, meeting.party, meeting.body as u32, point),
            model,
            movers,
            substep.dt,
        );
    }

    /// Lists a contact, with the load that it had.
    #[inline(always)]
    fn push(&mut self, mut contact: GuestContact, model: &Model, movers: &Movers, dt: f32) {
        let law = &mut contact.law;
        match self
            .recent
            .find(model.balls.slots[contact.row], contact.party)
        {
            Some(touch) => [law.push, law.grip, law.roll] = touch.forces.map(|force| force * dt),
            None => contact.closing = -law.parting(&movers.velocities),
        }
        contact.first_gap = law.gap - law.opening(&movers.travels, 0.0);
        self.list.push(contact);
    }

    /// The walls have had their say on where a guest is now. Its contacts only keep it from being taken further.
    #[inline]
    pub fn add_guest_walls(
        &mut self,
        row: usize,
        mover: u32,
        model: &Model,
        movers: &Movers,
        substep: &Substep,
    ) {
        let columns = &model.balls.columns;
        let ball = WalledBall {
            row,
            mover,
            arm: Vec2::ZERO,
            position: columns.exact_position(row),
            travel: columns.velocity(row) * substep.dt,
        };
        self.add_walls(ball, self.top_speed, model, movers, substep);
    }

    /// For a solid mark of a body.
    #[inline]
    pub fn add_mark_walls(
        &mut self,
        &ActiveMark {
            body, mark, row, ..
        }: &ActiveMark,
        model: &Model,
        movers: &Movers,
        substep: &Substep,
    ) {
        let (mover, body) = (movers.of_body[body], &model.bodies.list[body]);
        let arm = body.turn.rotate(mark.arm);
        let ball = WalledBall {
            row,
            mover,
            arm,
            position: body.position + arm.as_dvec2(),
            travel: Vec2::ZERO,
        };
        self.add_walls(
            ball,
            body.velocity_at(arm).abs().element_sum(),
            model,
            movers,
            substep,
        );
    }

    /// No body takes the ball faster than `speed`.
    #[inline]
    fn add_walls(
        &mut self,
        ball: WalledBall,
        speed: f32,
        model: &Model,
        movers: &Movers,
        substep: &Substep,
    ) {
        let (walls, columns, WalledBall { row, position, .. }) =
            (&model.walls, &model.balls.columns, ball);
        let radius = columns.radius[row];
        let travel = (speed + walls.top_speed) * substep.dt;
        let near @ WallsNear { reach, .. } = WallsNear::find(walls, columns, row, position, travel);
        if !near.any() || model.balls.is_pinned(row) {
            return;
        }
        if near.container {
            for (side, part) in walls.container_sides(position).into_iter().zip(0_u32..) {
                if let Some((normal, distance)) = side.filter(|side| side.1 < reach) {
                    let wall = (Party::new(PartyKind::Container, 0, part), None);
                    self.push(
                        ball.against(wall, normal, distance, model, movers, substep),
                        model,
                        movers,
                        substep.dt,
                    );
                }
            }
        }
        if !near.obstacles {
            return;
        }
        walls.visit(around([position; 2], reach), |_, segment| {
            let obstacle = &walls.obstacles[segment.obstacle as usize];
            let distance = segment.distance(position);
            if distance < reach
                && model.groups.touch(model.group(row), obstacle.group)
                && obstacle.stops(segment, position, radius.into())
            {
                let wall = (
                    Party::new(PartyKind::Obstacle, obstacle.id, segment.index),
                    Some(segment),
                );
                let contact = ball.against(
                    wall,
                    segment.normal_at(position),
                    distance,
                    model,
                    movers,
                    substep,
                );
                self.push(contact, model, movers, substep.dt);
            }
        });
    }

    /// Applies the impulses of the last substep. A body gets them in parts, one in each of its steps.
    pub fn warm_start(&self, movers: &mut Movers, per_step: f32) {
        for GuestContact { law, .. } in self.list.iter().filter(|it| it.law.push > 0.0) {
            for side in law.sides() {
                movers.give_in_parts(side.mover, side.response(law.impulse(), law.roll), per_step);
            }
        }
    }

    pub fn solve_softly(&mut self, movers: &mut Movers, softness: Softness) {
        for GuestContact { law, .. } in &mut self.list {
            law.solve(
                &mut movers.velocities,
                softness.least_speed(law.gap, law.speeds.recovery),
                Some(1.0),
                &softness,
            );
        }
    }

    /// Finds the new gaps, and tells the movers how their contacts are parting.
    pub fn follow_move(&mut self, movers: &mut Movers, dt: f32) {
        for GuestContact { law, first_gap, .. } in
            self.list.iter_mut().filter(|it| it.law.push > 0.0)
        {
            law.gap = *first_gap + law.opening(&movers.travels, dt);
            let work = law.push * (law.parting(&movers.velocities) - law.speeds.slowest);
            for side in law.sides().iter().filter(|side| side.mover != GROUND) {
                movers.velocities[side.mover as usize].0[3] += work;
            }
        }
    }

    /// Only those that have met take part. Returns whether any is then to bounce.
    pub fn stop(&mut self, movers: &mut Movers, softness: Softness) -> bool {
        let mut any_bounces = false;
        for contact in self.list.iter_mut().filter(|it| it.law.push > 0.0) {
            // The bounce will add to the load.
            let restitution = f32::from(contact.blow() > 0.0) * contact.law.material.restitution;
            let least = softness.least_speed(contact.law.gap, 0.0);
            contact.law.solve(
                &mut movers.velocities,
                least,
                Some(1.0 + restitution),
                &softness,
            );
            any_bounces |= restitution > 0.0;
        }
        any_bounces
    }

    /// As [`ContactPass::Bounce`](super::kernel::ContactPass::Bounce).
    pub fn rebound(&mut self, movers: &mut Movers, softness: Softness) {
        for contact in self.list.iter_mut().filter(|it| it.law.push > 0.0) {
            let bounce = contact.blow() * contact.law.material.restitution;
            let least = if bounce > 0.0 {
                bounce
            } else {
                softness.least_speed(contact.law.gap, 0.0)
            };
            contact
                .law
                .solve(&mut movers.velocities, least, None, &softness);
        }
    }

    /// Keeps their loads for the next substep.
    pub fn remember(&mut self, model: &Model, movers: &Movers, dt: f32) {
        self.recent.clear();
        for contact in self.list.iter().filter(|it| it.law.push > 0.0) {
            let law = &contact.law;
            let is_parting = |side: &Side| movers.velocities[side.mover as usize].0[3] > 0.0;
            let is_spent = contact.blow() > 0.0 || law.sides().iter().any(is_parting);
            let per_dt = if is_spent { 0.0 } else { 1.0 / dt };
            self.recent.add(BallTouch {
                ball: model.balls.slots[contact.row].into(),
                other: contact.party,
                forces: [law.push, law.grip, law.roll].map(|impulse| impulse * per_dt),
            });
        }
    }
}
