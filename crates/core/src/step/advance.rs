//! The end of a batch's substep: `x' = x + v' dt`, unless a wall is in the way.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::report::Observations;
use super::substep::Shared;
use crate::base::ids::ObstacleId;
use crate::base::wide::{LANES, Mask, Wide, lanes, load, max, min, only, splat};
use crate::model::balls::{Columns, NO_CONTACTS};
use crate::model::event::{Impact, Target};
use crate::model::settings::Container;
use crate::neighbours::outliers::squared_drift;
use crate::physics::wall::{MovingBall, WallBuffers};

pub(super) struct Mover<'a> {
    pub shared: &'a Shared<'a>,
    /// The blocks with balls that may meet a wall, with a bit for each such ball.
    pub near_walls: &'a mut Vec<(usize, u64)>,
    pub first_row: usize,
    pub buffers: &'a mut WallBuffers,
    pub observations: &'a mut Observations,
}

impl Mover<'_> {
    /// Moves the balls by the velocities in `next`, and returns their furthest drift.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        own: &mut Columns<&mut [f32]>,
        next: [&[[f32; LANES]]; 2],
    ) -> f32 {
        let mut drift = self.move_free_balls(simd, own, next);
        for index in 0..self.near_walls.len() {
            let (block, bits) = self.near_walls[index];
            for lane in lanes(bits) {
                let velocity = Vec2::new(next[0][block][lane], next[1][block][lane]);
                let moved = self.move_near_walls(own, block * LANES + lane, velocity);
                drift = if moved > drift || moved.is_nan() {
                    moved
                } else {
                    drift
                };
            }
        }
        rebase_non_colliding(own);
        drift.sqrt()
    }

    /// Moves the balls that cannot meet a wall, and lists the rest. Returns the square of the furthest drift.
    #[inline(always)]
    fn move_free_balls<S: Simd>(
        &mut self,
        simd: S,
        own: &mut Columns<&mut [f32]>,
        next: [&[[f32; LANES]]; 2],
    ) -> f32 {
        let dt = self.shared.substep.dt;
        let settings = &self.shared.substep.contacts;
        let walls = self.shared.sweep.walls;
        let container = walls.container;
        let any_obstacles = !walls.obstacles.is_empty();
        let wall_speed = walls.top_speed;
        let is_smooth = !settings.any_friction && !settings.has_strikes();
        let own = own.blocks_mut();
        let count = own.radius.len();
        let next = [&next[0][..count], &next[1][..count]];
        let mut furthest = splat(simd, 0.0);
        let mut total = furthest;
        self.near_walls.clear();
        for at in 0..count {
            let radius = load(simd, &own.radius[at]);
            let anchor = [
                load(simd, &own.anchor[0][at]),
                load(simd, &own.anchor[1][at]),
            ];
            let before = [
                load(simd, &own.offset[0][at]),
                load(simd, &own.offset[1][at]),
            ];
            let mut velocity = [load(simd, &next[0][at]), load(simd, &next[1][at])];
            let mut offset = [before[0] + velocity[0] * dt, before[1] + velocity[1] * dt];
            let mut near_obstacle = Mask::splat(simd, false);
            if any_obstacles {
                let speed = velocity[0].abs() + velocity[1].abs() + wall_speed;
                let clearance = load(simd, &own.clearance[at]) - speed * dt;
                clearance.store_array(&mut own.clearance[at]);
                near_obstacle = clearance.simd_le(0.0);
            }
            let mut near = near_obstacle | leaves(container, anchor, offset, radius);
            if near.any_true() {
                near &= load(simd, &own.inverse_mass[at]).simd_gt(0.0);
                if let (true, Some(Container::Box { min, max })) = (is_smooth, container) {
                    for axis in 0..2 {
                        let lowest = radius - (anchor[axis] - min[axis]);
                        let highest = -radius - (anchor[axis] - max[axis]);
                        stop_between(
                            [lowest, highest],
                            near & !near_obstacle,
                            &mut offset[axis],
                            &mut velocity[axis],
                        );
                    }
                    near &= near_obstacle;
                }
                // These wait for their turn as they were.
                for axis in 0..2 {
                    offset[axis] = near.select(before[axis], offset[axis]);
                    velocity[axis] =
                        near.select(load(simd, &own.velocity[axis][at]), velocity[axis]);
                }
                if near.any_true() {
                    self.near_walls.push((at, near.to_bitmask()));
                }
            }
            for axis in 0..2 {
                offset[axis].store_array(&mut own.offset[axis][at]);
                velocity[axis].store_array(&mut own.velocity[axis][at]);
            }
            let drift = only(!near, squared_drift(offset, velocity, dt));
            furthest = max(furthest, drift);
            total += drift;
        }
        // A maximum loses NaN, and a sum does not.
        if total.is_finite().all_true() {
            furthest.reduce_max()
        } else {
            f32::NAN
        }
    }

    /// Returns the square of the ball's drift.
    #[inline(always)]
    fn move_near_walls(
        &mut self,
        own: &mut Columns<&mut [f32]>,
        row: usize,
        mut velocity: Vec2,
    ) -> f32 {
        let sweep = &self.shared.sweep;
        let dt = self.shared.substep.dt;
        let any_groups = sweep.groups.list.len() > 1;
        let ball = MovingBall {
            position: own.exact_position(row),
            velocity: velocity.as_dvec2(),
            velocity_before: own.velocity(row).as_dvec2(),
            radius: own.radius[row].into(),
            group: if any_groups {
                self.shared.details(self.first_row + row).group
            } else {
                0
            },
        };
        let (path, clearance) = if velocity.is_finite() {
            sweep.slide(&ball, self.buffers)
        } else {
            (None, 0.0)
        };
        let mut offset = own.offset(row) + velocity * dt;
        if let Some(path) = path {
            offset = (own.offset(row).as_dvec2() + path.travel).as_vec2();
            velocity = path.velocity.as_vec2();
            self.note_wall_contacts(self.first_row + row, own.inverse_mass[row]);
        }
        [own.offset[0][row], own.offset[1][row]] = offset.into();
        [own.velocity[0][row], own.velocity[1][row]] = velocity.into();
        own.clearance[row] = clearance as f32;
        offset
            .length_squared()
            .max((offset + velocity * dt).length_squared())
    }

    fn note_wall_contacts(&mut self, row: usize, inverse_mass: f32) {
        let obstacles = &self.shared.sweep.walls.obstacles;
        for contact in &self.buffers.contacts {
            if let Some(obstacle) = contact.obstacle {
                self.observations
                    .push_obstacle(obstacle, -contact.velocity_change / f64::from(inverse_mass));
            }
            let speed = contact.closing_speed as f32;
            if self
                .shared
                .substep
                .contacts
                .impact_threshold
                .is_some_and(|threshold| speed >= threshold && speed > 0.0)
            {
                let obstacle = contact
                    .obstacle
                    .map(|index| ObstacleId(obstacles[index as usize].id));
                let target = obstacle.map_or(Target::Container, Target::Obstacle);
                self.observations.impacts.push(Impact {
                    ball: self.shared.details(row).id,
                    target,
                    speed,
                });
            }
        }
    }
}

/// All that a box without friction or bounce does, on one axis. It spares the balls along its walls the slow path.
#[inline(always)]
fn stop_between<S: Simd>(
    [lowest, highest]: [Wide<S>; 2],
    chosen: Mask<S>,
    offset: &mut Wide<S>,
    velocity: &mut Wide<S>,
) {
    let middle = (lowest + highest) * 0.5;
    let lowest = min(lowest, middle);
    let highest = max(highest, middle);
    let below = chosen & offset.simd_lt(lowest);
    let above = chosen & offset.simd_gt(highest);
    *offset = below.select(lowest, above.select(highest, *offset));
    *velocity = only(
        !((below & velocity.simd_lt(0.0)) | (above & velocity.simd_gt(0.0))),
        *velocity,
    );
}

#[inline(always)]
fn leaves<S: Simd>(
    container: Option<Container>,
    anchor: [Wide<S>; 2],
    [x, y]: [Wide<S>; 2],
    radius: Wide<S>,
) -> Mask<S> {
    match container {
        None => Mask::splat(x.simd, false),
        Some(Container::Box { min, max }) => {
            ((anchor[0] - min[0]) + x).simd_lt(radius)
                | ((anchor[1] - min[1]) + y).simd_lt(radius)
                | ((anchor[0] - max[0]) + x).simd_gt(-radius)
                | ((anchor[1] - max[1]) + y).simd_gt(-radius)
        }
        Some(Container::Circle {
            center,
            radius: rim,
        }) => {
            let x = (anchor[0] - center[0]) + x;
            let y = (anchor[1] - center[1]) + y;
            let room = -radius + rim;
            (x * x + y * y).simd_gt(room * room.abs() * (1.0 - 4.0 * f32::EPSILON))
        }
    }
}

/// Balls that do not collide never cause a sort, so their anchors follow them here instead.
#[inline(always)]
fn rebase_non_colliding(own: &mut Columns<&mut [f32]>) {
    if own.contact_radius[0] != NO_CONTACTS {
        return;
    }
    for (anchors, offsets) in own.anchor.iter_mut().zip(&mut own.offset) {
        for (anchor, offset) in anchors.iter_mut().zip(offsets.iter_mut()) {
            let moved = *anchor + *offset;
            (*anchor, *offset) = (moved, (*anchor - moved) + *offset);
        }
    }
}
