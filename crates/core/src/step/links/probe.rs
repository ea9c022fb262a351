//! Finds what one solid link may touch along its length: balls, and the corners and circles of obstacles.
//!
//! A link passes through whatever either of its ends passes through, and has the mean of their materials.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{DVec2, Vec2};

use crate::base::ids::LinkId;
use crate::base::order::Order;
use crate::base::tree::{Bounds, around};
use crate::base::wide::{lanes, load, max, min, splat, width};
use crate::model::Model;
use crate::model::balls::NONE;
use crate::model::groups::Material;
use crate::neighbours::Neighbours;
use crate::physics::solid_link::{Approach, Disc, MARGIN};

#[derive(Clone, Copy, Debug)]
pub(super) enum Other {
    /// By its row.
    Ball(usize),
    Corner {
        obstacle: u32,
        velocity: Vec2,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub link: LinkId,
    /// The slots of the link's balls.
    pub ends: [u32; 2],
    pub other: Other,
    pub approach: Approach,
    pub material: Material,
    /// Among the link's touches.
    pub order: [usize; 2],
}

/// What is known of one link's surroundings in a substep.
#[derive(Clone, Copy)]
pub(super) struct Nearby<'a> {
    /// The rows of the listed balls that it stops, and of those that pass through it.
    pub stopped: &'a [usize],
    pub passing: &'a [usize],
    /// The strays that come near, each after the link's index. `None` if the link has to search the grid.
    pub strays: Option<&'a [[usize; 2]]>,
}

pub(super) struct Probe<'a> {
    model: &'a Model,
    link: LinkId,
    slots: [u32; 2],
    pub rows: [usize; 2],
    ends: [Disc; 2],
    pub thickness: f32,
    dt: f32,
}

impl<'a> Probe<'a> {
    #[inline(always)]
    pub fn new(model: &'a Model, link: usize, dt: f32) -> Self {
        let columns = &model.balls.columns;
        let record = &model.links.records[link];
        let rows @ [first, second] = record.ends.map(|slot| model.balls.directory.row(slot));
        let end = |row: usize, position: Vec2| Disc {
            position,
            velocity: columns.velocity(row),
            radius: columns.radius[row],
        };
        let ends @ [a, b] = [
            end(first, Vec2::ZERO),
            end(second, columns.between(first, second)),
        ];
        Self {
            model,
            link: record.id,
            slots: record.ends,
            rows,
            ends,
            thickness: a.radius.min(b.radius),
            dt,
        }
    }

    /// Where its first end is.
    fn origin(&self) -> DVec2 {
        self.model.balls.columns.exact_position(self.rows[0])
    }

    /// Around all that it may reach within `dt`.
    fn bounds(&self) -> Bounds {
        let [a, b] = self.ends;
        let speed = a.velocity.abs().max(b.velocity.abs()).max_element();
        let margin = (1.0 + MARGIN) * self.thickness + speed * self.dt;
        let origin = self.origin();
        around([origin, origin + b.position.as_dvec2()], margin.into())
    }

    fn groups(&self) -> [u8; 2] {
        self.rows.map(|row| self.model.group(row))
    }

    /// Adds its touches, in an order that depends on no tree. `runs` is working memory.
    #[inline(always)]
    pub fn find<S: Simd>(
        &self,
        simd: S,
        neighbours: &Neighbours,
        nearby: Nearby<'_>,
        runs: &mut Vec<Range<usize>>,
        found: &mut Vec<Touch>,
    ) {
        let first = found.len();
        let is_listed = |row: usize| nearby.stopped.contains(&row);
        let stops_unlisted = |row: usize| !nearby.passing.contains(&row) && self.stops(row);
        if let Some(strays) = nearby.strays {
            for &row in nearby.stopped {
                self.touch_ball(row, found);
            }
            for &[_, row] in strays {
                if !is_listed(row) && stops_unlisted(row) {
                    self.touch_ball(row, found);
                }
            }
        } else {
            runs.clear();
            neighbours.visit(self.bounds(), |rows| runs.push(rows));
            for rows in runs.iter() {
                self.visit_near(simd, rows.clone(), |row| {
                    if is_listed(row) || stops_unlisted(row) {
                        self.touch_ball(row, found);
                    }
                });
            }
        }
        if !self.model.walls.obstacles.is_empty() {
            self.find_corners(found);
        }
        found[first..].order_by_key(|touch| touch.order);
    }

    fn touches(&self, group: u8) -> bool {
        self.groups()
            .iter()
            .all(|&own| self.model.groups.touch(own, group))
    }

    fn material(&self) -> Material {
        let [a, b] = self.groups().map(|group| self.model.groups.material(group));
        a.mixed(b)
    }

    /// Most balls in a run are nowhere near, so whole vectors get a generous test first.
    #[inline(always)]
    fn visit_near<S: Simd>(&self, simd: S, rows: Range<usize>, mut visit: impl FnMut(usize)) {
        let columns = &self.model.balls.columns;
        let [a, b] = self.ends;
        let anchor = columns.anchor(self.rows[0]);
        let offset = columns.offset(self.rows[0]);
        let per_length = b.position / b.position.length_squared().max(f32::MIN_POSITIVE);
        let reach =
            (1.0 + 2.0 * MARGIN) * self.thickness + (b.velocity - a.velocity).length() * self.dt;
        let width = width::<S>();
        for first in (rows.start / width * width..rows.end).step_by(width) {
            let x = (load(simd, &columns.anchor[0], first) - anchor.x)
                + (load(simd, &columns.offset[0], first) - offset.x);
            let y = (load(simd, &columns.anchor[1], first) - anchor.y)
                + (load(simd, &columns.offset[1], first) - offset.y);
            let along = min(
                max(x * per_length.x + y * per_length.y, splat(simd, 0.0)),
                splat(simd, 1.0),
            );
            let across_x = x - along * b.position.x;
            let across_y = y - along * b.position.y;
            let speed = (load(simd, &columns.velocity[0], first) - a.velocity.x).abs()
                + (load(simd, &columns.velocity[1], first) - a.velocity.y).abs();
            let reach = load(simd, &columns.contact_radius, first) + speed * self.dt + reach;
            let is_near = (across_x * across_x + across_y * across_y).simd_lt(reach * reach.abs());
            for lane in lanes(is_near) {
                let row = first + lane;
                if rows.contains(&row) {
                    visit(row);
                }
            }
        }
    }

    /// False for its own balls, for those that pass through it, and for a row that holds none.
    pub fn stops(&self, row: usize) -> bool {
        let Model { balls, links, .. } = self.model;
        let slot = balls.slots[row];
        let reach = balls.columns.radius[row] + self.thickness;
        let passes = |&end: &u32| {
            end == slot
                || links.are_tangled([end, slot])
                || (links.may_hold(slot) && links.overlap_by_design(end, slot, reach))
        };
        let is_own = |&end: &u32| {
            self.model
                .bodies
                .of_slot(end)
                .is_some_and(|body| self.model.bodies.of_slot(slot) == Some(body))
        };
        slot != NONE
            && !self.slots.iter().any(is_own)
            && self.touches(self.model.group(row))
            && !self.slots.iter().any(passes)
    }

    #[inline]
    fn touch_ball(&self, row: usize, found: &mut Vec<Touch>) {
        let balls = &self.model.balls;
        let ball = Disc {
            position: balls.columns.between(self.rows[0], row),
            velocity: balls.columns.velocity(row),
            radius: balls.columns.contact_radius[row],
        };
        found.extend(
            Approach::new(self.ends, ball, self.dt).map(|approach| Touch {
                link: self.link,
                ends: self.slots,
                other: Other::Ball(row),
                approach,
                material: self.material().mixed(self.model.material(row)),
                order: [0, row],
            }),
        );
    }

    fn find_corners(&self, found: &mut Vec<Touch>) {
        let walls = &self.model.walls;
        walls.visit(
            around(self.bounds(), (walls.top_speed * self.dt).into()),
            |_, segment| {
                let obstacle = &walls.obstacles[segment.obstacle as usize];
                if !self.touches(obstacle.group) || obstacle.surface.one_way.is_some() {
                    return;
                }
                // Each corner belongs to the segment that ends there; the very first has none.
                for side in usize::from(segment.index > 0 || segment.radius > 0.0)..2 {
                    let velocity = obstacle.velocity_at(segment.ends[side]).as_vec2();
                    let corner = Disc {
                        position: (segment.ends[side] - self.origin()).as_vec2(),
                        velocity,
                        radius: segment.radius as f32,
                    };
                    // The balls at the ends meet walls themselves.
                    let approach = Approach::new(self.ends, corner, self.dt)
                        .filter(|approach| approach.along > 0.0 && approach.along < 1.0);
                    found.extend(approach.map(|approach| {
                        Touch {
                            link: self.link,
                            ends: self.slots,
                            other: Other::Corner {
                                obstacle: segment.obstacle,
                                velocity,
                            },
                            approach,
                            material: self
                                .material()
                                .overridden(obstacle.friction, obstacle.restitution),
                            order: [1 + segment.obstacle as usize, segment.index as usize + side],
                        }
                    }));
                }
            },
        );
    }
}
