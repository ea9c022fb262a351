//! Finds what solid links touch along their length: balls, and the corners and circles of obstacles.

use glam::{DVec2, Vec2};

use crate::base::parallel::Workers;
use crate::model::Model;
use crate::model::balls::{Balls, NO_CONTACTS};
use crate::model::links::Links;
use crate::neighbours::Neighbours;
use crate::physics::link::Motion;
use crate::physics::solid_link::{Approach, Disc};

const LINKS_PER_TASK: usize = 64;

#[derive(Clone, Copy, Debug)]
enum Other {
    Ball(usize),
    Obstacle(u32),
}

#[derive(Clone, Copy, Debug)]
struct LinkContact {
    /// The rows of the link's balls.
    ends: [usize; 2],
    other: Other,
    approach: Approach,
    friction: f32,
}

impl LinkContact {
    /// Each ball involved, with its signed share of the impulse.
    fn shares(&self) -> impl Iterator<Item = (usize, f32)> {
        let along = self.approach.along;
        let ball = if let Other::Ball(row) = self.other {
            Some((row, 1.0))
        } else {
            None
        };
        [(self.ends[0], along - 1.0), (self.ends[1], -along)]
            .into_iter()
            .chain(ball)
    }
}

fn disc([x, y, vx, vy]: Motion, radius: f32) -> Disc {
    Disc {
        position: Vec2::new(x, y),
        velocity: Vec2::new(vx, vy),
        radius,
    }
}

/// One solid link, looking around.
struct Probe<'a> {
    model: &'a Model,
    slots: [u32; 2],
    rows: [usize; 2],
    ends: [Disc; 2],
    thickness: f32,
    /// How far from the line between its ends it may reach in this substep.
    margin: f32,
    group: u8,
    dt: f32,
}

impl<'a> Probe<'a> {
    fn new(model: &'a Model, link: u32, motion: impl Fn(usize) -> Motion, dt: f32) -> Self {
        let balls = &model.balls;
        let slots = model.links.records[link as usize].ends;
        let rows = slots.map(|slot| balls.directory.row(slot));
        let ends @ [a, b] = rows.map(|row| disc(motion(row), balls.columns.radius[row]));
        let thickness = a.radius.min(b.radius);
        let margin = thickness + a.velocity.length().max(b.velocity.length()) * dt;
        Self {
            model,
            slots,
            rows,
            ends,
            thickness,
            margin,
            group: balls.details(rows[0]).group,
            dt,
        }
    }

    fn find_balls(
        &self,
        neighbours: &Neighbours,
        motion: impl Fn(usize) -> Motion,
        found: &mut Vec<LinkContact>,
    ) {
        let [a, b] = self.ends.map(|end| end.position);
        let low = a.min(b) - self.margin;
        let high = a.max(b) + self.margin;
        neighbours
            .grid
            .visit([low, high], neighbours.drift, false, |rows| {
                for row in rows {
                    let ball = disc(motion(row), self.model.balls.columns.contact_radius[row]);
                    let outside = (low - ball.position)
                        .max(ball.position - high)
                        .max_element();
                    if outside < ball.radius + ball.velocity.abs().element_sum() * self.dt
                        && !self.rows.contains(&row)
                    {
                        found.extend(self.contact_with_ball(row, ball));
                    }
                }
            });
    }

    fn contact_with_ball(&self, row: usize, ball: Disc) -> Option<LinkContact> {
        let Model {
            balls,
            links,
            groups,
            ..
        } = self.model;
        let approach = Approach::new(self.ends, ball, self.dt)?;
        // Past either end, the ball there makes the contact itself.
        let end = [0.0, 1.0].iter().position(|&end| approach.along == end);
        if end.is_some_and(|end| balls.columns.contact_radius[self.rows[end]] != NO_CONTACTS) {
            return None;
        }
        let group = balls.details(row).group;
        let reach = balls.columns.radius[row] + self.thickness;
        let is_tied_close = |&end: &u32| links.overlap_by_design(end, balls.slots[row], reach);
        if !groups.touch(self.group, group) || self.slots.iter().any(is_tied_close) {
            return None;
        }
        let friction = groups
            .material(self.group)
            .mixed(groups.material(group))
            .friction;
        Some(LinkContact {
            ends: self.rows,
            other: Other::Ball(row),
            approach,
            friction,
        })
    }

    fn find_corners(&self, found: &mut Vec<LinkContact>) {
        let Model { walls, groups, .. } = self.model;
        let [a, b] = self.ends.map(|end| end.position);
        let reach = 0.5 * a.distance(b) + self.margin + walls.top_speed * self.dt;
        let mut corners = Vec::new();
        walls.visit(a.midpoint(b).as_dvec2(), reach.into(), |segment| {
            let obstacle = &walls.obstacles[segment.obstacle as usize];
            if !groups.touch(self.group, obstacle.group) {
                return;
            }
            // Each corner belongs to the segment that ends there; the very first has none.
            for side in usize::from(segment.index > 0 || segment.radius > 0.0)..2 {
                let corner = Disc {
                    position: segment.ends[side].as_vec2(),
                    velocity: obstacle.velocity_at(segment.ends[side]).as_vec2(),
                    radius: segment.radius as f32,
                };
                let Some(approach) = Approach::new(self.ends, corner, self.dt) else {
                    continue;
                };
                // The balls at the ends meet walls themselves.
                if approach.along > 0.0 && approach.along < 1.0 {
                    let friction = obstacle
                        .friction
                        .unwrap_or(groups.material(self.group).friction);
                    let contact = LinkContact {
                        ends: self.rows,
                        other: Other::Obstacle(segment.obstacle),
                        approach,
                        friction,
                    };
                    corners.push(((segment.obstacle, segment.index, side), contact));
                }
            }
        });
        corners.sort_unstable_by_key(|&(order, _)| order);
        found.extend(corners.into_iter().map(|(_, contact)| contact));
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct SolidLinks {
    /// Their indices among all links.
    links: Vec<u32>,
    found: Vec<Vec<LinkContact>>,
    /// For each row, its share of the contacts in this substep; otherwise zero.
    shares: Vec<f32>,
    /// The deepest overlap of the last substep, as a share of the smaller diameter.
    pub worst_overlap: f32,
}

impl SolidLinks {
    pub fn list(&mut self, links: &Links) {
        let solid = links.enumerate().filter(|(_, link)| link.spec.solid);
        self.links = solid.map(|(index, _)| index as u32).collect();
    }

    pub fn find_contacts(
        &mut self,
        model: &Model,
        neighbours: &Neighbours,
        workers: Workers,
        motion: &[Motion],
        dt: f32,
    ) {
        self.found
            .resize_with(self.links.len().div_ceil(LINKS_PER_TASK), Vec::new);
        workers.each(&mut self.found, |task, found| {
            found.clear();
            for &link in self.links[task * LINKS_PER_TASK..]
                .iter()
                .take(LINKS_PER_TASK)
            {
                let probe = Probe::new(model, link, |row| motion[row], dt);
                probe.find_balls(neighbours, |row| motion[row], found);
                probe.find_corners(found);
            }
        });
    }

    /// Applies the contacts that were found, all from the same state.
    pub fn push(
        &mut self,
        balls: &Balls,
        motion: &mut [Motion],
        dt: f32,
        obstacle_impulses: &mut [DVec2],
    ) {
        let inverse_mass = &balls.columns.inverse_mass;
        let contacts = self.found.iter().flatten();
        self.shares.resize(
            if self.links.is_empty() {
                0
            } else {
                motion.len()
            },
            0.0,
        );
        self.worst_overlap = 0.0;
        for (row, share) in contacts.clone().flat_map(LinkContact::shares) {
            self.shares[row] += share.abs();
        }
        for contact in contacts.clone() {
            let weight_of =
                |(row, share): (usize, f32)| share.abs() * self.shares[row] * inverse_mass[row];
            let weight: f32 = contact.shares().map(weight_of).sum();
            if weight == 0.0 {
                continue;
            }
            let impulse = contact.approach.velocity_change(contact.friction, dt) / weight;
            for (row, share) in contact.shares() {
                motion[row][2] += impulse.x * share * inverse_mass[row];
                motion[row][3] += impulse.y * share * inverse_mass[row];
            }
            if let Other::Obstacle(obstacle) = contact.other {
                obstacle_impulses[obstacle as usize] += impulse.as_dvec2();
            }
            self.worst_overlap = self
                .worst_overlap
                .max(-0.5 * contact.approach.gap / contact.approach.size);
        }
        for (row, _) in contacts.flat_map(LinkContact::shares) {
            self.shares[row] = 0.0;
        }
    }

    pub fn cramped_at_birth(
        &self,
        model: &Model,
        neighbours: &Neighbours,
        is_newborn: impl Fn(usize) -> bool,
    ) -> Vec<(usize, f32)> {
        let columns = &model.balls.columns;
        let at_rest = |row: usize| columns.position(row).extend(0.0).extend(0.0).into();
        let mut found = Vec::new();
        for &link in &self.links {
            Probe::new(model, link, at_rest, 0.0).find_balls(neighbours, at_rest, &mut found);
        }
        let cramped = |contact: LinkContact| match contact.other {
            Other::Ball(row) if is_newborn(row) || contact.ends.into_iter().any(&is_newborn) => {
                Some((row, columns.contact_radius[row] + contact.approach.gap))
            }
            _ => None,
        };
        found.into_iter().filter_map(cramped).collect()
    }
}
