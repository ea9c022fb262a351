//! A batch's balls take a step: `v' = v exp(−drag dt) + a dt`, then `x' = x + v' dt`, unless a wall is in the way.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::contacts::Sums;
use super::report::Observations;
use super::substep::Shared;
use crate::base::wide::{LANES, Mask, Wide, lanes, load, load_pair, max, min, only, splat};
use crate::model::balls::{ASLEEP, Columns};
use crate::model::event::{Impact, Target};
use crate::model::settings::Container;
use crate::physics::spin::Spin;
use crate::physics::wall::{Clearance, MovingBall, WallBuffers};

/// What is left of a ball's contact count after a substep without contacts. It bridges the gaps in a rattle.
const COUNT_MEMORY: f32 = 0.7;

/// A block with balls that may meet a wall.
pub(super) struct NearWalls {
    block: usize,
    /// A bit for each such ball.
    lanes: u64,
    /// The new velocities, before the walls have their say.
    velocity: [[f32; LANES]; 2],
}

pub(super) struct Mover<'a> {
    pub shared: &'a Shared<'a>,
    pub near_walls: &'a mut Vec<NearWalls>,
    pub first_row: usize,
    pub buffers: &'a mut WallBuffers,
    pub observations: &'a mut Observations,
}

impl Mover<'_> {
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, own: &mut Columns<&mut [f32]>, sums: &[Sums]) {
        self.move_free_balls(simd, own, sums);
        for index in 0..self.near_walls.len() {
            let NearWalls {
                block,
                lanes: bits,
                velocity: [vx, vy],
            } = self.near_walls[index];
            for lane in lanes(bits) {
                self.move_near_walls(own, block * LANES + lane, Vec2::new(vx[lane], vy[lane]));
            }
        }
    }

    /// Moves the balls that cannot meet a wall, and lists the rest. A pinned ball keeps the velocity of its pin.
    #[inline(always)]
    fn move_free_balls<S: Simd>(&mut self, simd: S, own: &mut Columns<&mut [f32]>, sums: &[Sums]) {
        let substep = self.shared.substep;
        let dt = substep.dt;
        let per_second = 1.0 / dt;
        let uniform = substep.uniform;
        let walls = self.shared.sweep.walls;
        let container = walls.container;
        let any_obstacles = !walls.obstacles.is_empty();
        let is_smooth =
            !substep.contacts.any_friction && !substep.contacts.any_bounce && own.spin.is_empty();
        let own = own.blocks_mut();
        let sums = &sums[..own.radius.len()];
        self.near_walls.clear();
        for (at, sums) in sums.iter().enumerate() {
            let lingering = load(simd, &own.contact_count[at]) * COUNT_MEMORY;
            max(
                load(simd, &sums.contact_count),
                only(lingering.simd_gt(1.0), lingering),
            )
            .store_array(&mut own.contact_count[at]);
            own.overlap_sum[at] = sums.overlap;

            let inverse_mass = load(simd, &own.inverse_mass[at]);
            let is_free = inverse_mass.simd_gt(0.0);
            let old_offset = load_pair(simd, &own.offset, at);
            let old_velocity = load_pair(simd, &own.velocity, at);
            let mut offset = old_offset;
            let mut velocity = old_velocity;
            for axis in 0..2 {
                let pushed = load(simd, &sums.push[axis]) * inverse_mass * per_second;
                let free = velocity[axis] * uniform.keep + (pushed + uniform.gain[axis]);
                velocity[axis] = is_free.select(free, velocity[axis]);
                offset[axis] += velocity[axis] * dt;
            }

            let radius = load(simd, &own.radius[at]);
            let anchor = load_pair(simd, &own.anchor, at);
            let mut near_obstacle = Mask::splat(simd, false);
            let mut clearance = splat(simd, 0.0);
            if any_obstacles {
                // Obstacles that move wake the sleepers in their way.
                let wall_speed = only(
                    !load(simd, &own.calm[at]).simd_eq(ASLEEP),
                    splat(simd, walls.top_speed),
                );
                clearance = load(simd, &own.clearance[at])
                    - (velocity[0].abs() + velocity[1].abs() + wall_speed) * dt;
                near_obstacle =
                    clearance.simd_le(0.0) | load(simd, &own.near_segment[at]).simd_gt(0.0);
            }
            let mut near = (near_obstacle | leaves(container, anchor, offset, radius)) & is_free;
            if near.any_true() {
                near &= !Mask::from_bitmask(
                    simd,
                    self.shared.held.in_block(self.first_row / LANES + at),
                );
                if let (true, Some(Container::Box { min, max })) = (is_smooth, container) {
                    for axis in 0..2 {
                        let lowest = radius - (anchor[axis] - min[axis]);
                        let highest = -radius - (anchor[axis] - max[axis]);
                        let closing = stop_between(
                            [lowest, highest],
                            near & !near_obstacle,
                            old_velocity[axis],
                            &mut offset[axis],
                            &mut velocity[axis],
                        );
                        if let Some(threshold) = substep.contacts.impact_threshold {
                            let is_hard =
                                closing.abs().simd_ge(threshold) & closing.abs().simd_gt(0.0);
                            for lane in lanes(is_hard.to_bitmask()) {
                                let center = Vec2::new(
                                    anchor[0][lane] + offset[0][lane],
                                    anchor[1][lane] + offset[1][lane],
                                );
                                self.report_box(
                                    at * LANES + lane,
                                    center,
                                    radius[lane],
                                    Vec2::AXES[axis] * closing[lane],
                                );
                            }
                        }
                    }
                    near &= near_obstacle;
                }
                if near.any_true() {
                    self.near_walls.push(NearWalls {
                        block: at,
                        lanes: near.to_bitmask(),
                        velocity: [velocity[0].to_array(), velocity[1].to_array()],
                    });
                    // These wait for their turn as they were.
                    for axis in 0..2 {
                        offset[axis] = near.select(old_offset[axis], offset[axis]);
                        velocity[axis] = near.select(old_velocity[axis], velocity[axis]);
                    }
                    clearance = near.select(load(simd, &own.clearance[at]), clearance);
                }
            }
            if any_obstacles {
                clearance.store_array(&mut own.clearance[at]);
            }
            for axis in 0..2 {
                offset[axis].store_array(&mut own.offset[axis][at]);
                velocity[axis].store_array(&mut own.velocity[axis][at]);
            }
        }
    }

    /// `change` is what the box did to the ball's velocity.
    #[cold]
    fn report_box(&mut self, row: usize, center: Vec2, radius: f32, change: Vec2) {
        let details = self.shared.details(self.first_row + row);
        let normal = change.normalize_or_zero();
        self.observations.impacts.push(Impact {
            ball: details.id,
            target: Target::Container,
            speed: change.length(),
            point: center - normal * radius,
            normal,
            impulse: change.length() * details.mass,
        });
    }

    #[inline(always)]
    fn move_near_walls(&mut self, own: &mut Columns<&mut [f32]>, row: usize, velocity: Vec2) {
        let Shared { sweep, substep, .. } = self.shared;
        let details = || self.shared.details(self.first_row + row);
        let ball = MovingBall {
            position: own.exact_position(row),
            velocity: velocity.as_dvec2(),
            velocity_before: own.velocity(row).as_dvec2(),
            radius: own.radius[row].into(),
            group: if sweep.groups.list.len() > 1 {
                details().group
            } else {
                0
            },
            spin: Spin::of(own, row),
        };
        let mut clearance = Clearance::of(own, row);
        let path = if velocity.is_finite() {
            sweep.stop(&ball, &mut clearance, self.buffers)
        } else {
            None
        };
        clearance.store(own, row);
        let Some(path) = path else {
            return own.set_motion(row, own.offset(row) + velocity * substep.dt, velocity);
        };
        own.set_motion(
            row,
            (own.offset(row).as_dvec2() + path.travel).as_vec2(),
            path.velocity.as_vec2(),
        );
        own.set_surface_speed(row, path.surface_speed);
        self.observations.note_walls(
            sweep.walls,
            &self.buffers.contacts,
            own.inverse_mass[row],
            substep.contacts.impact_threshold,
            || details().id,
        );
    }
}

/// All that a box without friction or bounce does, on one axis. It spares the balls along its walls the slow path.
/// Returns the opposite of the velocity that each ball brought into the wall that stopped it.
#[inline(always)]
fn stop_between<S: Simd>(
    [lowest, highest]: [Wide<S>; 2],
    chosen: Mask<S>,
    brought: Wide<S>,
    offset: &mut Wide<S>,
    velocity: &mut Wide<S>,
) -> Wide<S> {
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
    only(
        (above & brought.simd_gt(0.0)) | (below & brought.simd_lt(0.0)),
        -brought,
    )
}

#[inline(always)]
pub(super) fn leaves<S: Simd>(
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
