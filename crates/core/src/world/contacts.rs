//! Who touches a ball. It is worked out when it is asked for, so a world that never asks pays nothing.

use glam::{DVec2, Vec2};

use super::World;
use super::pairs::Touching;
use crate::base::error::Result;
use crate::base::ids::{BallId, BodyId, ObstacleId};
use crate::base::order::Order;
use crate::base::tree::around;
use crate::model::event::Target;
use crate::model::links::PlacedLink;
use crate::model::walls::segment::Segment;
use crate::model::walls::widen;
use crate::physics::contact::FRINGE;

/// Things this near, as a share of the ball's radius, touch it.
pub(super) const TOUCHING: f64 = FRINGE as f64;

/// Something that touches a ball. See [`World::contacts_of`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// What it is.
    pub target: Target,
    /// The body that it is part of.
    pub body: Option<BodyId>,
    /// Where they touch.
    pub point: [f32; 2],
    /// The unit normal there. It points at the ball.
    pub normal: [f32; 2],
    /// How hard it pressed along that as the frame ended.
    pub force: f32,
}

impl World {
    /// All that touches a ball at the end of the last frame, asleep or not, in order of target. Drops do not touch each other.
    /// The corner of a polygon has those of the body's contacts that are nearest to it.
    pub fn contacts_of(&self, id: BallId) -> Result<impl Iterator<Item = Contact> + use<>> {
        let row = self.model.balls.row(id)?;
        let slot = self.model.balls.slots[row];
        if let Some((body, _)) = self
            .model
            .bodies
            .mark(slot)
            .filter(|(_, mark)| !mark.is_added)
        {
            let mut contacts = self.outline_contacts(body);
            contacts.retain(|contact| body.corner_near(widen(contact.point)) == slot);
            return Ok(contacts.into_iter());
        }
        let mut contacts = self.touching_balls(row);
        let mut supports = self.touching_walls(row);
        supports.extend(self.touching_links(row));
        supports.extend(self.touching_bodies(row));
        if !self.model.balls.columns.is_newborn(row) {
            self.add_forces(id, &mut supports);
        }
        contacts.append(&mut supports);
        contacts.order_stably_by_key(|contact| contact.target);
        Ok(contacts.into_iter())
    }

    fn touching_balls(&self, row: usize) -> Vec<Contact> {
        let model = &self.model;
        let columns = &model.balls.columns;
        let position = columns.position(row);
        let mut contacts = Vec::new();
        if !columns.collides(row) {
            return contacts;
        }
        let radius = columns.radius[row];
        let reach = radius + TOUCHING as f32 * radius;
        let mut touching = Vec::new();
        self.visit_rows([position - reach, position + reach], |other| {
            let pair = Touching::find(model, [row, other], radius);
            touching.extend(pair.filter(|pair| other != row && model.may_touch(pair.rows)));
        });
        let core = columns.contact_radius[row] * columns.core(row);
        self.visit_forces(model, &touching, |pair, force| {
            let other = pair.rows[1];
            contacts.push(Contact {
                target: Target::Ball(model.balls.details(other).id),
                body: model.bodies.id_of_slot(model.balls.slots[other]),
                point: (position - pair.normal() * (core - 0.5 * pair.depth)).into(),
                normal: pair.normal().into(),
                force,
            });
        });
        contacts
    }

    /// Without its force.
    fn support(&self, row: usize, target: Target, normal: DVec2, distance: f64) -> Option<Contact> {
        let columns = &self.model.balls.columns;
        (distance < f64::from(columns.radius[row]) * (1.0 + TOUCHING)).then(|| Contact {
            target,
            body: None,
            point: (columns.exact_position(row) - normal * distance)
                .as_vec2()
                .into(),
            normal: normal.as_vec2().into(),
            force: 0.0,
        })
    }

    fn touching_walls(&self, row: usize) -> Vec<Contact> {
        let walls = &self.model.walls;
        let position = self.model.balls.columns.exact_position(row);
        let reach = f64::from(self.model.balls.columns.radius[row]) * (1.0 + TOUCHING);
        let mut segments: Vec<Segment> = Vec::new();
        walls.visit(around([position; 2], reach), |_, segment| {
            segments.push(*segment)
        });
        segments.order_stably_by(|a, b| {
            a.distance(position)
                .total_cmp(&b.distance(position))
                .then((a.obstacle, a.index).cmp(&(b.obstacle, b.index)))
        });
        let sides = walls.container_sides(position).into_iter().flatten();
        let mut contacts: Vec<Contact> = sides
            .filter_map(|(normal, distance)| self.support(row, Target::Container, normal, distance))
            .collect();
        for segment in segments {
            let obstacle = &walls.obstacles[segment.obstacle as usize];
            let target = Target::Obstacle(ObstacleId(obstacle.id));
            let normal = segment.normal_at(position);
            // At a seam, two segments are one wall.
            let is_known =
                |known: &Contact| known.target == target && widen(known.normal).dot(normal) > 0.99;
            if self
                .model
                .groups
                .touch(self.model.group(row), obstacle.group)
                && obstacle.stops(
                    &segment,
                    position,
                    self.model.balls.columns.radius[row].into(),
                )
                && !contacts.iter().any(is_known)
            {
                contacts.extend(self.support(row, target, normal, segment.distance(position)));
            }
        }
        contacts
    }

    /// A solid link as a segment with a thickness.
    pub(super) fn capsule(&self, link: &PlacedLink) -> Segment {
        let balls = &self.model.balls;
        let [a, b] = link
            .ends
            .map(|slot| balls.columns.radius[balls.directory.row(slot)]);
        Segment {
            ends: self.end_positions(link.ends),
            radius: a.min(b).into(),
            obstacle: 0,
            index: 0,
        }
    }

    fn touching_links(&self, row: usize) -> impl Iterator<Item = Contact> {
        let balls = &self.model.balls;
        let slot = balls.slots[row];
        let position = balls.columns.exact_position(row);
        let solid = self.model.links.iter().filter(move |link| {
            link.spec.solid && !link.ends.contains(&slot) && balls.columns.collides(row)
        });
        solid.filter_map(move |link| {
            let capsule = self.capsule(link);
            let contact = self.support(
                row,
                Target::Link(link.id),
                capsule.normal_at(position),
                capsule.distance(position),
            )?;
            let stops = |&end: &u32| {
                self.model
                    .groups
                    .touch(balls.directory.group(end), self.model.group(row))
                    && !self.model.links.overlap_by_design(
                        end,
                        slot,
                        balls.columns.radius[row] + capsule.radius as f32,
                    )
            };
            link.ends.iter().all(stops).then_some(contact)
        })
    }

    /// Gives each push that the solver noted to the contact with its target that faces most nearly its way.
    fn add_forces(&self, id: BallId, contacts: &mut [Contact]) {
        let pushes = self.solver.report.supports.of(id);
        for push in pushes.iter().filter(|push| push.normal != Vec2::ZERO) {
            let facing = |contact: &Contact| push.normal.dot(contact.normal.into());
            let with_target = contacts.iter_mut().filter(|it| it.target == push.target);
            let nearest = with_target.max_by(|a, b| facing(a).total_cmp(&facing(b)));
            if let Some(contact) = nearest.filter(|contact| facing(contact) > 0.0) {
                contact.force += push.force.dot(push.normal);
            }
        }
    }
}
