//! The contacts of the guests. They are listed afresh in each substep, and solved as it begins and as it ends.

use std::hint::select_unpredictable;

use glam::{DVec2, Vec2, Vec4};

use super::guests::Guests;
use super::meetings::Meeting;
use super::movers::{GROUND, Movers};
use super::recent::RecentTouches;
use super::touch::{BallTouch, Party};
use crate::model::Model;
use crate::model::groups::Material;
use crate::notes::Notes;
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
    /// The least speed at which it leaves a bumper.
    pub kick: f32,
    /// Its gap, less what the travel before this substep opened.
    first_gap: f32,
}

impl GuestContact {
    #[inline(always)]
    pub fn new(law: PointContact, row: usize, party: Party, other: u32, point: DVec2) -> Self {
        Self {
            law,
            row,
            party,
            other,
            point,
            closing: 0.0,
            kick: 0.0,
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

#[derive(Clone, Debug, Default)]
pub(super) struct GuestContacts {
    /// Those with walls come last, since what is solved last is obeyed best.
    pub list: Vec<GuestContact>,
    pub recent: RecentTouches,
    /// No body carries a guest faster.
    pub top_speed: f32,
    /// The groups of the last contact, and their material.
    mixed_groups: Option<[u8; 2]>,
    mixed: Material,
}

/// `arm` is from its centre, and `radius` is that of the ball that rolls.
#[inline(always)]
pub(super) fn side(
    movers: &Movers,
    mover: u32,
    share: f32,
    normal: Vec2,
    arm: Vec2,
    radius: f32,
) -> Side {
    let weights = movers.weights[mover as usize];
    let levers = (
        arm.perp() * weights.per_gyration,
        radius * weights.per_gyration,
    );
    Side::new(
        mover,
        share,
        normal,
        levers,
        [weights.linear, weights.turning],
    )
}

impl GuestContacts {
    pub fn clear(&mut self) {
        self.list.clear();
        self.top_speed = 0.0;
        self.mixed_groups = None;
    }

    /// The body must be awake.
    #[inline(always)]
    pub fn add(
        &mut self,
        meeting: &Meeting,
        model: &Model,
        notes: &Notes,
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
        let body = &model.bodies.list[meeting.body];
        let radius = model.balls.columns.radius[row];
        let (mover, center) = guests.carrier(model, movers, row);
        let (ball, other_end) = match meeting.link {
            None => (
                side(movers, mover, 1.0, normal, center - normal * radius, radius),
                None,
            ),
            Some((end, along)) => {
                let (other, other_center) = guests.carrier(model, movers, end);
                let other_end = side(movers, other, along, normal, other_center, 0.0);
                (
                    side(movers, mover, 1.0 - along, normal, center, 0.0),
                    Some(other_end),
                )
            }
        };
        let own = side(
            movers,
            movers.of_body[meeting.body],
            -1.0,
            normal,
            arm,
            radius,
        );
        // One that is born deep inside has further to go.
        let size = (2.0 * radius).max(-gap);
        let law = PointContact::new(
            ([own, ball], other_end),
            (normal, gap),
            Vec2::ZERO,
            self.material(body.group, row, model, notes),
            Speeds::new(size, substep.gravity, substep.frame_rate),
        );
        let speed = body.velocity_at(arm).abs().element_sum();
        self.top_speed = self.top_speed.max(speed);
        let point = body.position + arm.as_dvec2();
        let contact = GuestContact::new(law, row, meeting.party, meeting.body as u32, point);
        self.push(contact, model, movers, substep.dt);
    }

    /// Between a body of this group and the ball in a row.
    #[inline(always)]
    fn material(&mut self, group: u8, row: usize, model: &Model, notes: &Notes) -> Material {
        let groups = Some([group, model.group(row)]);
        if std::mem::replace(&mut self.mixed_groups, groups) != groups {
            self.mixed = model.groups.material(group).mixed(model.material(row));
        }
        let mut material = self.mixed;
        let contacts = notes.contact_count[row] + 1.0;
        if strike::collapses(material.restitution, [contacts, f32::MAX]) {
            material.restitution = 0.0;
        }
        material
    }

    /// Lists a contact, with the load that it had.
    #[inline(always)]
    pub fn push(&mut self, contact: GuestContact, model: &Model, movers: &Movers, dt: f32) {
        let contact = self.list.push_mut(contact);
        let law = &mut contact.law;
        match self
            .recent
            .find(model.balls.slots[contact.row], contact.party)
        {
            Some(touch) => [law.push, law.grip, law.roll] = touch.forces.map(|force| force * dt),
            None => contact.closing = -law.parting(&movers.velocities),
        }
        contact.first_gap = law.gap - law.opening(&movers.travels, 0.0);
    }

    /// Applies the impulses of the last substep. A body gets them in parts, one in each of its steps.
    pub fn warm_start(&self, movers: &mut Movers, per_step: f32) {
        for GuestContact { law, .. } in self.list.iter().filter(|it| it.law.push > 0.0) {
            let impulses = [law.push, law.grip, law.roll];
            law.each_side(|side| {
                movers.give_in_parts(side.mover, side.response(impulses), per_step)
            });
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
            let work = Vec4::ZERO.with_w(work);
            law.each_side(|side| movers.velocities[side.mover as usize].add(work));
        }
        movers.velocities[GROUND as usize].0[3] = 0.0;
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
            any_bounces |= restitution > 0.0 || contact.kick > 0.0;
        }
        any_bounces
    }

    /// As [`ContactPass::Bounce`](super::kernel::ContactPass::Bounce).
    pub fn rebound(&mut self, movers: &mut Movers, softness: Softness) {
        for contact in self.list.iter_mut().filter(|it| it.law.push > 0.0) {
            let bounce = (contact.blow() * contact.law.material.restitution).max(contact.kick);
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
            let mut is_spent = contact.blow() > 0.0;
            law.each_side(|side| is_spent |= movers.velocities[side.mover as usize].0[3] > 0.0);
            let per_dt = select_unpredictable(is_spent, 0.0, 1.0 / dt);
            self.recent.add(BallTouch {
                ball: model.balls.slots[contact.row].into(),
                other: contact.party,
                forces: [law.push, law.grip, law.roll].map(|impulse| impulse * per_dt),
            });
        }
    }
}
