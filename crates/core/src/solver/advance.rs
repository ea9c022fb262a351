//! The end of a batch's substep: `x' = x + v' dt`, unless a wall is in the way.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::task::{Scratch, Substep, Task, room};
use crate::event::{Impact, Target};
use crate::ids::ObstacleId;
use crate::rows::{Columns, GHOST};
use crate::settings::Container;
use crate::simd::{LANES, Mask, Wide, lanes, load, max, min, only, splat};
use crate::walls::slide::{self, Mover};

impl Task {
    /// Moves the balls by the velocities in `scratch.next`.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        step: &Substep<'_>,
        own: &mut Columns<&mut [f32]>,
        scratch: &mut Scratch,
    ) {
        let near_walls = room(&mut scratch.near_walls, own.len() / LANES);
        let mut drift = move_free_balls(
            simd,
            step,
            own,
            [&scratch.next[0], &scratch.next[1]],
            near_walls,
        );
        for (vector, &bits) in near_walls.iter().enumerate() {
            for lane in lanes(bits.into()) {
                let velocity =
                    Vec2::new(scratch.next[0][vector][lane], scratch.next[1][vector][lane]);
                let strayed = self.move_near_walls(
                    step,
                    own,
                    vector * LANES + lane,
                    velocity,
                    &mut scratch.slide,
                );
                drift = if strayed > drift || strayed.is_nan() {
                    strayed
                } else {
                    drift
                };
            }
        }
        self.drift = drift.sqrt();
        self.find_strays(simd, own, step.rule.dt);
        if own.reach[0] == GHOST {
            rebase(own);
        }
    }

    /// Returns the square of the ball's drift.
    #[inline(always)]
    fn move_near_walls(
        &mut self,
        step: &Substep<'_>,
        own: &mut Columns<&mut [f32]>,
        row: usize,
        mut velocity: Vec2,
        scratch: &mut slide::Scratch,
    ) -> f32 {
        let dt = step.rule.dt;
        let walls = step.slider.walls;
        let entry = || step.roster.entry(step.slots[self.pairs.rows.start + row]);
        let ball = Mover {
            position: own.exact_position(row),
            velocity: velocity.as_dvec2(),
            velocity_before: own.velocity(row).as_dvec2(),
            radius: own.radius[row].into(),
            group: if step.slider.groups.list.len() > 1 {
                entry().group
            } else {
                0
            },
        };
        let (path, clearance) = if velocity.is_finite() {
            step.slider.slide(&ball, scratch)
        } else {
            (None, 0.0)
        };
        let mut offset = own.offset(row) + velocity * dt;
        if let Some(path) = path {
            offset = (own.offset(row).as_dvec2() + path.travel).as_vec2();
            velocity = path.velocity.as_vec2();
            for touch in &scratch.touches {
                if let Some(body) = touch.body {
                    let impulse = -touch.velocity_change / f64::from(own.inverse_mass[row]);
                    match self.obstacle_impulses.last_mut() {
                        Some((last, total)) if *last == body => *total += impulse,
                        _ => self.obstacle_impulses.push((body, impulse)),
                    }
                }
                let speed = touch.closing_speed as f32;
                if step
                    .rule
                    .impact_threshold
                    .is_some_and(|threshold| speed >= threshold && speed > 0.0)
                {
                    let obstacle =
                        |body: u32| Target::Obstacle(ObstacleId(walls.bodies[body as usize].id));
                    self.impacts.push(Impact {
                        ball: entry().id,
                        target: touch.body.map_or(Target::Container, obstacle),
                        speed,
                    });
                }
            }
        }
        [own.offset[0][row], own.offset[1][row]] = offset.into();
        [own.velocity[0][row], own.velocity[1][row]] = velocity.into();
        own.clearance[row] = clearance as f32;
        offset
            .length_squared()
            .max((offset + velocity * dt).length_squared())
    }
}

/// Moves the balls that cannot meet a wall and marks the rest. Returns the square of the furthest drift.
#[inline(always)]
fn move_free_balls<S: Simd>(
    simd: S,
    step: &Substep<'_>,
    own: &mut Columns<&mut [f32]>,
    next: [&[[f32; LANES]]; 2],
    near_walls: &mut [u16],
) -> f32 {
    let dt = step.rule.dt;
    let walls = step.slider.walls;
    let container = walls.container;
    let any_obstacles = !walls.bodies.is_empty();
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

/// Ghosts never cause a sort, so their anchors follow them here instead.
#[inline(always)]
fn rebase(own: &mut Columns<&mut [f32]>) {
    for (anchors, offsets) in own.anchor.iter_mut().zip(&mut own.offset) {
        for (anchor, offset) in anchors.iter_mut().zip(offsets.iter_mut()) {
            let moved = *anchor + *offset;
            (*anchor, *offset) = (moved, (*anchor - moved) + *offset);
        }
    }
}
