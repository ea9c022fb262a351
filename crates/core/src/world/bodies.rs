//! Rigid bodies, as a program handles them.

use glam::Vec2;

use super::World;
use crate::base::check;
use crate::base::error::{Result, invalid};
use crate::base::ids::{BallId, BodyId};
use crate::base::order::Order;
use crate::model::balls::NO_CONTACTS;
use crate::model::bodies::Body;
use crate::model::edits::Edit;
use crate::model::walls::widen;

impl World {
    /// How many rigid bodies there are.
    pub fn body_count(&self) -> usize {
        self.model.bodies.live
    }

    /// One body.
    pub fn body(&self, id: BodyId) -> Result<Body> {
        let bodies = &self.model.bodies;
        bodies.index(id).map(|index| bodies.list[index].describe())
    }

    /// Every body, in order of id.
    pub fn bodies(&self) -> impl Iterator<Item = Body> {
        self.model.bodies.iter().map(|body| body.describe())
    }

    /// The body that a ball is fixed to, such as a corner of a polygon.
    pub fn body_of(&self, ball: BallId) -> Result<Option<BodyId>> {
        let slot = self.model.balls.directory.slot(ball)?;
        Ok(self.model.bodies.id_of_slot(slot))
    }

    /// The body that covers a point. Of several, it is the newest, which is drawn on top.
    pub fn body_at(&self, point: impl Into<[f32; 2]>) -> Result<Option<BodyId>> {
        let point = widen(check::point("point", point)?);
        let covering = self.model.bodies.iter().filter(|body| body.covers(point));
        Ok(covering.last().map(|body| body.id))
    }

    /// The balls that are fixed to a body, in order of id.
    pub fn body_balls(&self, id: BodyId) -> Result<Vec<BallId>> {
        let marks = &self.model.bodies.list[self.model.bodies.index(id)?].marks;
        let mut balls: Vec<_> = marks
            .iter()
            .map(|mark| self.model.balls.directory.details(mark.slot).id)
            .collect();
        balls.order();
        Ok(balls)
    }

    /// The corners of a body where it is now, in the order that they were given. A body of balls has none.
    pub fn body_outline(&self, id: BodyId) -> Result<Vec<[f32; 2]>> {
        let body = &self.model.bodies.list[self.model.bodies.index(id)?];
        Ok(body
            .figure
            .corners
            .iter()
            .map(|&corner| body.place(corner).as_vec2().into())
            .collect())
    }

    /// Changes a body's momentum at once, by a blow at a point of the world.
    pub fn apply_body_impulse(
        &mut self,
        id: BodyId,
        impulse: impl Into<[f32; 2]>,
        at: impl Into<[f32; 2]>,
    ) -> Result<()> {
        let index = self.model.bodies.index(id)?;
        let at = widen(check::point("at", at)?);
        let body = &self.model.bodies.list[index];
        // A program knows the centre only as far as `Body::position` tells it.
        let arm = (at - body.position.as_vec2().as_dvec2()).as_vec2();
        let (velocity, spin) = body.response(impulse.into().into(), arm);
        let velocity = check::point("impulse", body.velocity + velocity)?;
        let spin = check::scalar("impulse", body.spin + spin)?;
        self.set_body_velocity(id, velocity, spin)
    }

    /// Sets the velocity of a body's centre, and its spin in radians per second anticlockwise.
    pub fn set_body_velocity(
        &mut self,
        id: BodyId,
        velocity: impl Into<[f32; 2]>,
        spin: f32,
    ) -> Result<()> {
        let index = self.model.bodies.index(id)?;
        let velocity = check::point("velocity", velocity)?;
        let body = &mut self.model.bodies.list[index];
        body.spin = checked_spin(spin, body.turns)?;
        body.velocity = velocity.into();
        self.model.spread_velocity(index);
        Ok(())
    }

    /// Puts a body's centre somewhere else at once, turned by `angle` from how it was built, and leaves its velocity alone.
    /// It parts gently from whatever is there.
    pub fn set_body_pose(
        &mut self,
        id: BodyId,
        position: impl Into<[f32; 2]>,
        angle: f32,
    ) -> Result<()> {
        let index = self.model.bodies.index(id)?;
        let position = check::point("position", position)?;
        let angle = check::scalar("angle", angle)?;
        self.disturb_body(index);
        let body = &mut self.model.bodies.list[index];
        body.position = widen(position);
        body.set_angle(angle.into());
        self.model.spread_pose(index);
        Ok(())
    }

    /// Sets a body's [`tag`](Body::tag).
    pub fn set_body_tag(&mut self, id: BodyId, tag: u64) -> Result<()> {
        let index = self.model.bodies.index(id)?;
        self.model.bodies.list[index].tag = tag;
        Ok(())
    }

    /// Removes a body, with its balls, their links and its joints.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        self.body_balls(id)?
            .into_iter()
            .try_for_each(|ball| self.remove_ball(ball))
    }

    /// Call it before a body is taken from its place. What sleeps against it would not feel it go.
    pub(super) fn disturb_body(&mut self, index: usize) {
        let (body, balls) = (&self.model.bodies.list[index], &self.model.balls);
        if body
            .marks
            .iter()
            .any(|mark| balls.columns.is_asleep(balls.directory.row(mark.slot)))
        {
            let bounds = body.surroundings();
            self.model.wake_body(index);
            self.wake_near(bounds);
        }
    }

    /// If the ball in a slot is a mark, has its body come apart: into loose balls, with solid rods for its sides.
    pub(super) fn break_up_body_of(&mut self, slot: u32) {
        let Some(index) = self.model.bodies.of_slot(slot) else {
            return;
        };
        self.disturb_body(index);
        let model = &mut self.model;
        model.remove_joints_of(model.bodies.list[index].id.into());
        for side in model.bodies.list[index].sides() {
            let link = model.links.index(side).expect("a body has all its sides");
            model.links.set_side(link, false);
            model.edits.record_link(link);
        }
        for mark in model.bodies.remove(index) {
            self.set_contact_radius(mark.slot, mark.collides);
        }
        if self.model.bodies.list[index].has_outline() {
            self.model.edits.record(Edit::Links);
        }
    }

    /// Frees a ball that is about to go. A body can spare one that has been added, unless that leaves a single ball.
    pub(super) fn unfix(&mut self, slot: u32) {
        match self
            .model
            .bodies
            .of_slot(slot)
            .zip(self.model.bodies.mark(slot))
        {
            Some((index, (body, &mark))) if mark.is_added && body.marks.len() > 2 => {
                self.disturb_body(index);
                self.model.remove_mark(index, mark);
            }
            _ => self.break_up_body_of(slot),
        }
    }

    /// Sets whether a ball itself touches others.
    pub(super) fn set_contact_radius(&mut self, slot: u32, collides: bool) {
        self.reshape(self.model.balls.directory.row(slot), |world, row| {
            let columns = &mut world.model.balls.columns;
            columns.contact_radius[row] = if collides {
                columns.radius[row]
            } else {
                NO_CONTACTS
            };
        });
    }

    /// A blow on a mark is one on its body.
    pub(super) fn strike_mark(&mut self, slot: u32, impulse: Vec2) -> Option<Result<()>> {
        let (body, mark) = self.model.bodies.mark(slot)?;
        let (velocity, spin) = body.response(impulse, body.turn.rotate(mark.arm));
        let (id, spin) = (body.id, body.spin + spin);
        let velocity = check::point("impulse", body.velocity + velocity);
        Some(velocity.and_then(|velocity| self.set_body_velocity(id, velocity, spin)))
    }
}

pub(super) fn checked_spin(spin: f32, turns: bool) -> Result<f32> {
    if check::scalar("spin", spin)? != 0.0 && !turns {
        return Err(invalid(
            "spin",
            "must be 0 for a body that does not turn; leave out `turns = false` to spin it",
        ));
    }
    Ok(spin)
}
