//! Contacts along the length of solid links, with balls and with the corners and circles of obstacles.

use glam::Vec2;

use super::Links;
use super::pull::Motion;
use crate::grid::Grid;
use crate::group::Groups;
use crate::parallel::Crew;
use crate::roster::Roster;
use crate::rows::{GHOST, Rows};
use crate::walls::Walls;

const TASK_LINKS: usize = 64;
/// The share of an overlap that a substep removes. The links act on the same balls, so it leaves them some room.
const STIFFNESS: f32 = 0.7;

#[derive(Clone, Copy, Debug)]
enum Other {
    Ball(usize),
    Obstacle(u32),
}

#[derive(Clone, Copy, Debug)]
struct Touch {
    ends: [usize; 2],
    /// How far along the link it is, from 0 to 1.
    along: f32,
    other: Other,
    /// From the link to the other.
    normal: Vec2,
    gap: f32,
    /// The other's velocity, seen from the link.
    velocity: Vec2,
    /// The smaller radius of the two.
    size: f32,
    friction: f32,
}

/// Everything that a solid link can meet.
pub(crate) struct Surroundings<'a> {
    pub rows: &'a Rows,
    pub roster: &'a Roster,
    pub grid: &'a Grid,
    /// How far any ball is from where the grid has it.
    pub drift: f32,
    pub groups: &'a Groups,
    pub links: &'a Links,
    pub walls: &'a Walls,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Solids {
    found: Vec<Vec<Touch>>,
    /// For each row, its share of the touches in this substep; otherwise zero.
    crowd: Vec<f32>,
    /// The deepest overlap of the last substep, as a share of the smaller diameter.
    pub worst_overlap: f32,
}

fn split(motion: Motion) -> (Vec2, Vec2) {
    (
        Vec2::new(motion[0], motion[1]),
        Vec2::new(motion[2], motion[3]),
    )
}

impl Surroundings<'_> {
    fn find(&self, link: u32, motion: impl Fn(usize) -> Motion, dt: f32, found: &mut Vec<Touch>) {
        let slots = self.links.records[link as usize].ends;
        let columns = &self.rows.columns;
        let ends = slots.map(|slot| self.roster.row(slot));
        let [(a, a_velocity), (b, b_velocity)] = ends.map(|row| split(motion(row)));
        let thickness = columns.radius[ends[0]].min(columns.radius[ends[1]]);
        let group = self.roster.entry(slots[0]).group;
        let touch = |other: Other, (position, velocity): (Vec2, Vec2), radius: f32| {
            let along = ((position - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
            // Past either end, the ball there makes the contact itself.
            let covered = |end: usize| {
                matches!(other, Other::Obstacle(_)) || columns.reach[ends[end]] != GHOST
            };
            if along.is_nan() || (along == 0.0 && covered(0)) || (along == 1.0 && covered(1)) {
                return None;
            }
            let apart = position - a.lerp(b, along);
            let velocity = velocity - a_velocity.lerp(b_velocity, along);
            let normal = apart.normalize_or((b - a).perp().normalize_or(Vec2::Y));
            let gap = apart.length() - radius - thickness;
            let size = if radius > 0.0 {
                radius.min(thickness)
            } else {
                thickness
            };
            (gap.min(gap + velocity.dot(normal) * dt) < 0.0).then_some(Touch {
                ends,
                along,
                other,
                normal,
                gap,
                velocity,
                size,
                friction: 0.0,
            })
        };

        let pad = thickness + a_velocity.length().max(b_velocity.length()) * dt;
        let material = self.groups.material(group);
        let low = a.min(b) - pad;
        let high = a.max(b) + pad;
        self.grid.visit([low, high], self.drift, false, |rows| {
            let is_near = |row: usize| {
                let (position, velocity) = split(motion(row));
                (low - position).max(position - high).max_element()
                    < columns.reach[row] + velocity.abs().element_sum() * dt
            };
            for row in rows.filter(|&row| is_near(row) && !ends.contains(&row)) {
                let Some(touch) = touch(Other::Ball(row), split(motion(row)), columns.reach[row])
                else {
                    continue;
                };
                let slot = self.rows.slot[row];
                let reach = columns.radius[row] + thickness;
                let other = self.roster.entry(slot).group;
                if self.groups.touch(group, other)
                    && !slots
                        .iter()
                        .any(|&end| self.links.overlap_by_design(end, slot, reach))
                {
                    found.push(Touch {
                        friction: material.mixed(self.groups.material(other)).friction,
                        ..touch
                    });
                }
            }
        });

        let mut corners = Vec::new();
        let reach = 0.5 * a.distance(b) + pad + self.walls.top_speed * dt;
        self.walls
            .visit(a.midpoint(b).as_dvec2(), reach.into(), |piece| {
                let body = &self.walls.bodies[piece.body as usize];
                // Each corner belongs to the piece that ends there; the very first has none.
                for side in usize::from(piece.index > 0 || piece.radius > 0.0)..2 {
                    let corner = (
                        piece.ends[side].as_vec2(),
                        body.velocity_at(piece.ends[side]).as_vec2(),
                    );
                    let touch = touch(Other::Obstacle(piece.body), corner, piece.radius as f32)
                        .filter(|_| self.groups.touch(group, body.group));
                    let friction = body.friction.unwrap_or(material.friction);
                    corners.extend(touch.map(|touch| {
                        ((piece.body, piece.index, side), Touch { friction, ..touch })
                    }));
                }
            });
        corners.sort_unstable_by_key(|&(order, _)| order);
        found.extend(corners.into_iter().map(|(_, touch)| touch));
    }

    /// The balls that overlap a solid link where either is newborn, each with the reach that would clear it.
    pub fn crowded_at_birth(&self, is_newborn: impl Fn(usize) -> bool) -> Vec<(usize, f32)> {
        let columns = &self.rows.columns;
        let mut found = Vec::new();
        for &link in &self.links.packed.solid {
            self.find(
                link,
                |row| columns.position(row).extend(0.0).extend(0.0).into(),
                0.0,
                &mut found,
            );
        }
        let crowded = found.into_iter().filter_map(|touch| match touch.other {
            Other::Ball(row) if is_newborn(row) || touch.ends.into_iter().any(&is_newborn) => {
                Some((row, columns.reach[row] + touch.gap))
            }
            _ => None,
        });
        crowded.collect()
    }
}

impl Touch {
    /// Each ball involved, with its signed share of the impulse.
    fn shares(&self) -> impl Iterator<Item = (usize, f32)> {
        let ball = if let Other::Ball(row) = self.other {
            Some((row, 1.0))
        } else {
            None
        };
        [
            (self.ends[0], self.along - 1.0),
            (self.ends[1], -self.along),
        ]
        .into_iter()
        .chain(ball)
    }
}

impl Solids {
    /// Finds all the touches from one state, then applies them. `push_obstacle` gets each impulse on an obstacle.
    pub fn collide(
        &mut self,
        crew: Crew,
        around: &Surroundings<'_>,
        motion: &mut [Motion],
        dt: f32,
        mut push_obstacle: impl FnMut(u32, Vec2),
    ) {
        let solid = &around.links.packed.solid;
        self.found
            .resize_with(solid.len().div_ceil(TASK_LINKS), Vec::new);
        crew.each(&mut self.found, |task, found| {
            found.clear();
            for &link in solid[task * TASK_LINKS..].iter().take(TASK_LINKS) {
                around.find(link, |row| motion[row], dt, found);
            }
        });
        self.crowd
            .resize(if solid.is_empty() { 0 } else { motion.len() }, 0.0);
        self.worst_overlap = 0.0;
        let touches = self.found.iter().flatten();
        let inverse_mass = &around.rows.columns.inverse_mass;
        touches
            .clone()
            .flat_map(Touch::shares)
            .for_each(|(row, share)| self.crowd[row] += share.abs());
        for touch in touches.clone() {
            let weight: f32 = touch
                .shares()
                .map(|(row, share)| share.abs() * self.crowd[row] * inverse_mass[row])
                .sum();
            if weight == 0.0 {
                continue;
            }
            let allowed = if touch.gap < 0.0 {
                STIFFNESS * touch.gap
            } else {
                touch.gap
            };
            let push = (-allowed / dt - touch.velocity.dot(touch.normal)).max(0.0);
            let grip = touch
                .velocity
                .dot(touch.normal.perp())
                .max(-push * touch.friction)
                .min(push * touch.friction);
            let impulse = (touch.normal * push - touch.normal.perp() * grip) / weight;
            for (row, share) in touch.shares() {
                motion[row][2] += impulse.x * share * inverse_mass[row];
                motion[row][3] += impulse.y * share * inverse_mass[row];
            }
            if let Other::Obstacle(body) = touch.other {
                push_obstacle(body, impulse);
            }
            self.worst_overlap = self.worst_overlap.max(-0.5 * touch.gap / touch.size);
        }
        touches
            .flat_map(Touch::shares)
            .for_each(|(row, _)| self.crowd[row] = 0.0);
    }
}
