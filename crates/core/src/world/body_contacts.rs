//! What touches a body, and which bodies touch a ball.

use glam::{DVec2, Vec2};

use super::World;
use super::contacts::{Contact, TOUCHING};
use crate::base::error::Result;
use crate::base::ids::BodyId;
use crate::base::order::Order;
use crate::model::bodies::PlacedBody;
use crate::model::event::Target;
use crate::step::bodies::touch::{BodyTouch, PartyKind};

impl World {
    /// All that touches a body at the end of the last frame, asleep or not, in order of target. The normals point at the body.
    /// A side that lies flat has a contact at each end.
    pub fn contacts_of_body(&self, id: BodyId) -> Result<impl Iterator<Item = Contact> + use<>> {
        let body = &self.model.bodies.list[self.model.bodies.index(id)?];
        let mut contacts = self.outline_contacts(body);
        for mark in body.marks.iter().filter(|mark| mark.is_solid()) {
            contacts.extend(self.contacts_of(self.model.balls.directory.details(mark.slot).id)?);
        }
        contacts.order_stably_by_key(|contact| contact.target);
        Ok(contacts.into_iter())
    }

    pub(super) fn outline_contacts(&self, body: &PlacedBody) -> Vec<Contact> {
        let mut contacts = Vec::new();
        let balls = &self.model.balls;
        if balls
            .columns
            .is_newborn(balls.directory.row(body.marks[0].slot))
        {
            return contacts;
        }
        for touch in &self.solver.bodies.memory.bodies {
            self.add_touch(body, touch, &mut contacts);
        }
        let sides = body.sides().map(Target::Link);
        for support in self.solver.report.supports.all() {
            let Ok(slot) = balls.directory.slot(support.ball) else {
                continue;
            };
            let is_own = body.corner_marks().iter().any(|mark| mark.slot == slot);
            let (target, sign) = match support.target {
                Target::Link(_) if is_own => (support.target, 1.0),
                target if sides.clone().any(|side| side == target) => {
                    (Target::Ball(support.ball), -1.0)
                }
                _ => continue,
            };
            let force = support.force.dot(support.normal);
            match contacts
                .iter_mut()
                .find(|contact| contact.target == target && !is_own)
            {
                Some(known) => known.force += force,
                None => {
                    contacts.push(self.contact(target, support.point, support.normal * sign, force))
                }
            }
        }
        contacts.order_stably_by_key(|contact| contact.target);
        contacts
    }

    fn add_touch(&self, body: &PlacedBody, touch: &BodyTouch, contacts: &mut Vec<Contact>) {
        let is_first = touch.body == body.id;
        if !is_first && (touch.other.kind, touch.other.id) != (PartyKind::Body, body.id.0) {
            return;
        }
        let Ok(first) = self
            .model
            .bodies
            .index(touch.body)
            .map(|index| &self.model.bodies.list[index])
        else {
            return;
        };
        let is_one = touch.arms[0] == touch.arms[1];
        for index in 0..2 - usize::from(is_one) {
            let point = first.position + touch.arms[index].as_dvec2();
            let force = if is_one {
                touch.pushes[0] + touch.pushes[1]
            } else {
                touch.pushes[index]
            };
            let (target, normal) = if is_first {
                (touch.other.target(&self.model, point), -touch.normal)
            } else {
                (Some(Target::Link(first.side_near(point))), touch.normal)
            };
            let is_touching =
                force > 0.0 || touch.gaps[index] < TOUCHING as f32 * body.figure.thickness;
            contacts.extend(
                target
                    .filter(|_| is_touching)
                    .map(|target| self.contact(target, point, normal, force)),
            );
        }
    }

    pub(super) fn contact(
        &self,
        target: Target,
        point: DVec2,
        normal: Vec2,
        force: f32,
    ) -> Contact {
        Contact {
            target,
            body: self.model.body_of(target),
            point: point.as_vec2().into(),
            normal: normal.into(),
            force,
        }
    }

    /// The sides of bodies that a loose ball lies against, without their forces.
    pub(super) fn touching_bodies(&self, row: usize) -> Vec<Contact> {
        let columns = &self.model.balls.columns;
        let position = columns.exact_position(row);
        let reach = columns.radius[row] * (1.0 + TOUCHING as f32);
        let mut contacts: Vec<Contact> = Vec::new();
        let roster = self.model.roster();
        let stops = |body: &&PlacedBody| {
            columns.collides(row)
                && body.collides
                && !roster.are_together(body.id.into(), roster.whole(self.model.balls.slots[row]))
                && body.position.distance(position) < f64::from(body.figure.reach + reach)
                && self.model.groups.touch(body.group, self.model.group(row))
        };
        for body in self.model.bodies.iter().filter(stops) {
            let local = body.local(position);
            body.figure.visit_facing(local, |face, normal, distance| {
                if distance < reach {
                    let normal = body.turn.rotate(normal);
                    let point = position - (normal * distance).as_dvec2();
                    contacts.push(self.contact(Target::Link(body.side(face)), point, normal, 0.0));
                }
            });
        }
        contacts
    }
}
