//! The end of a batch's substep: `x' = x + v' dt`, unless a wall is in the way.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::batch::Substep;
use super::report::Observations;
use crate::base::ids::ObstacleId;
use crate::base::wide::{LANES, Mask, Wide, lanes, load, max, min, only, splat};
use crate::model::Model;
use crate::model::balls::{Columns, Details, Directory, NO_CONTACTS};
use crate::model::event::{Impact, Target};
use crate::model::forces::Field;
use crate::model::settings::Container;
use crate::model::walls::Walls;
use crate::physics::wall::{MovingBall, WallBuffers, WallSweep};

/// All of the model that a batch may read while it writes its own rows.
pub(super) struct Surroundings<'a> {
    pub sweep: WallSweep<'a>,
    pub fields: &'a std::collections::BTreeMap<u64, Field>,
    pub slots: &'a [u32],
    directory: &'a Directory,
}

impl<'a> Surroundings<'a> {
    pub fn of(model: &'a mut Model, substep: &Substep) -> (Self, Columns<&'a mut [f32]>) {
        let Model {
            balls,
            walls,
            groups,
            forces,
            ..
        } = model;
        let sweep = WallSweep {
            walls,
            groups,
            dt: substep.dt.into(),
            substeps: substep.count,
        };
        (
            Self {
                sweep,
                fields: &forces.fields,
                slots: &balls.slots,
                directory: &balls.directory,
            },
            balls.columns.view_mut(),
        )
    }

    pub fn details(&self, row: usize) -> &Details {
        self.directory.details(self.slots[row])
    }
}

pub(super) struct Mover<'a> {
    pub around: &'a Surroundings<'a>,
    pub substep: &'a Substep,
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
        let near_walls = &mut vec![0; own.len() / LANES];
        let mut drift = move_free_balls(
            simd,
            self.substep,
            self.around.sweep.walls,
            own,
            next,
            near_walls,
        );
        for (vector, &bits) in near_walls.iter().enumerate() {
            for lane in lanes(bits.into()) {
                let velocity = Vec2::new(next[0][vector][lane], next[1][vector][lane]);
                let moved = self.move_near_walls(own, vector * LANES + lane, velocity);
                drift = if moved > drift || moved.is_nan() {
                    moved
                } else {
                    drift
                };
            }
        }
        drift.sqrt()
    }

    /// Returns the square of the ball's drift.
    #[inline(always)]
    fn move_near_walls(
        &mut self,
        own: &mut Columns<&mut [f32]>,
        row: usize,
        mut velocity: Vec2,
    ) -> f32 {
        let sweep = &self.around.sweep;
        let dt = self.substep.dt;
        let any_groups = sweep.groups.list.len() > 1;
        let ball = MovingBall {
            position: own.exact_position(row),
            velocity: velocity.as_dvec2(),
            velocity_before: own.velocity(row).as_dvec2(),
            radius: own.radius[row].into(),
            group: if any_groups {
                self.around.details(self.first_row + row).group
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
        let obstacles = &self.around.sweep.walls.obstacles;
        for contact in &self.buffers.contacts {
            if let Some(obstacle) = contact.obstacle {
                self.observations
                    .push_obstacle(obstacle, -contact.velocity_change / f64::from(inverse_mass));
            }
            let speed = contact.closing_speed as f32;
            if self
                .substep
                .rule
                .impact_threshold
                .is_some_and(|threshold| speed >= threshold && speed > 0.0)
            {
                let obstacle = contact
                    .obstacle
                    .map(|index| ObstacleId(obstacles[index as usize].id));
                let target = obstacle.map_or(Target::Container, Target::Obstacle);
                self.observations.impacts.push(Impact {
                    ball: self.around.details(row).id,
                    target,
                    speed,
                });
            }
        }
    }
}

/// Moves the balls that cannot meet a wall and marks the rest. Returns the square of the furthest drift.
#[inline(always)]
fn move_free_balls<S: Simd>(
    simd: S,
    step: &Substep,
    walls: &Walls,
    own: &mut Columns<&mut [f32]>,
    next: [&[[f32; LANES]]; 2],
    near_walls: &mut [u16],
) -> f32 {
    let dt = step.rule.dt;

    let container = walls.container;
    let any_obstacles = !walls.obstacles.is_empty();
    let wall_speed = walls.top_speed;
    let smooth_box = match container {
        Some(Container::Box { min, max })
            if !step.rule.any_friction && !step.rule.has_strikes() =>
        {
            Some([min, max])
        }
        _ => None,
    };
    let mut furthest = splat(simd, 0.0);
    let mut total = splat(simd, 0.0);
    let own = own.vectors_mut();
    let count = own.radius.len();
    let next = [&next[0][..count], &next[1][..count]];
    for (at, near_walls) in near_walls[..count].iter_mut().enumerate() {
        let radius = load(simd, &own.radius[at]);
        let inverse_mass = load(simd, &own.inverse_mass[at]);
        let mut velocity = [load(simd, &next[0][at]), load(simd, &next[1][at])];
        let before = [
            load(simd, &own.offset[0][at]),
            load(simd, &own.offset[1][at]),
        ];
        let mut offset = [before[0] + velocity[0] * dt, before[1] + velocity[1] * dt];
        let anchor = [
            load(simd, &own.anchor[0][at]),
            load(simd, &own.anchor[1][at]),
        ];
        let free = inverse_mass.simd_gt(0.0);
        let mut near = if smooth_box.is_some() {
            Mask::splat(simd, false)
        } else {
            leaves(container, anchor, offset, radius)
        };
        if any_obstacles {
            let clearance = load(simd, &own.clearance[at])
                - (velocity[0].abs() + velocity[1].abs() + wall_speed) * dt;
            clearance.store_array(&mut own.clearance[at]);
            near |= clearance.simd_le(0.0);
        }
        near &= free;
        if let Some([low, high]) = smooth_box {
            for axis in 0..2 {
                let limits = [
                    radius - (anchor[axis] - low[axis]),
                    -radius - (anchor[axis] - high[axis]),
                ];
                stop_between(limits, free & !near, &mut offset[axis], &mut velocity[axis]);
            }
        }
        let [x, y] = offset;
        *near_walls = near.to_bitmask() as u16;
        for (axis, moved) in [(0, x), (1, y)] {
            near.select(before[axis], moved)
                .store_array(&mut own.offset[axis][at]);
            near.select(load(simd, &own.velocity[axis][at]), velocity[axis])
                .store_array(&mut own.velocity[axis][at]);
        }
        let ahead_x = x + velocity[0] * dt;
        let ahead_y = y + velocity[1] * dt;
        let drift = only(
            !near,
            max(x * x + y * y, ahead_x * ahead_x + ahead_y * ahead_y),
        );
        furthest = max(furthest, drift);
        total = total + drift;
    }
    // A maximum loses NaN and a sum does not.
    if total.iter().all(|total| total.is_finite()) {
        furthest.iter().copied().fold(0.0, f32::max)
    } else {
        f32::NAN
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
pub(super) fn rebase_non_colliding(own: &mut Columns<&mut [f32]>) {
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
