//! A batch's balls take a step: `v' = v exp(−drag dt) + a dt`, then `x' = x + v' dt`, unless a wall is in the way.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::report::Observations;
use super::shared::Shared;
use super::sums::Sums;
use super::supports::Support;
use crate::base::wide::{
    BLOCK, Mask, Wide, lanes, load, load_pair, max, min, no_lanes, only, set_bits, spilled, splat,
    store, vectors,
};
use crate::model::balls::Columns;
use crate::model::balls::flags::{ASLEEP, IN_ISLAND, having};
use crate::model::event::{Impact, Target};
use crate::model::settings::Container;
use crate::physics::spin::Spin;
use crate::physics::wall::{Clearance, MovingBall, WallBuffers};

/// What is left of a ball's contact count after a substep without contacts. It bridges the gaps in a rattle.
const COUNT_MEMORY: f32 = 0.7;

/// A vector with balls that may have met a wall. All its balls have been moved as if there were none.
#[derive(Clone, Copy, Default)]
pub(super) struct NearWalls {
    at: usize,
    /// A bit for each such ball, and for each of those that may have met an obstacle.
    lanes: u64,
    near_obstacle: u64,
    /// What they had before they moved.
    offset: [[f32; BLOCK]; 2],
    velocity: [[f32; BLOCK]; 2],
    clearance: [f32; BLOCK],
}

pub(super) struct Mover<'a> {
    pub shared: &'a Shared<'a>,
    pub first_row: usize,
    /// A bit for each group that its balls may be in.
    pub groups: u64,
    pub near_walls: &'a mut Vec<NearWalls>,
    pub buffers: &'a mut WallBuffers,
}

impl Mover<'_> {
    #[inline(always)]
    pub fn advance<S: Simd>(
        mut self,
        simd: S,
        own: &mut Columns<&mut [f32]>,
        sums: &mut Sums<&mut [f32]>,
        seen: &mut Observations,
    ) {
        let mut near_walls = std::mem::take(self.near_walls);
        near_walls.resize(
            near_walls.len().max(vectors::<S>(own.len()).count()),
            NearWalls::default(),
        );
        let count = if self.shared.sweep.walls.obstacles.is_empty() {
            self.move_freely::<S, false>(simd, own, sums, &mut near_walls)
        } else {
            self.move_freely::<S, true>(simd, own, sums, &mut near_walls)
        };
        for near in &near_walls[..count] {
            let is_held = self.shared.held.mask(simd, self.first_row + near.at)
                | having(simd, own.flags, near.at, IN_ISLAND);
            let marks = self
                .shared
                .solid_marks
                .mask(simd, self.first_row + near.at)
                .to_bitmask();
            let lanes = near.lanes & !is_held.to_bitmask();
            for lane in set_bits(lanes & marks & near.near_obstacle) {
                self.renew_clearance(own, near.at + lane);
            }
            let lanes = lanes & !marks;
            let smooth = self.smooth_at_box(near.at, lanes & !near.near_obstacle);
            if smooth != 0 {
                self.stop_at_box(simd, own, near, Mask::<S>::from_bitmask(simd, smooth), seen);
            }
            for lane in set_bits(lanes & !smooth) {
                self.move_near_walls(own, near, lane, seen);
            }
        }
        *self.near_walls = near_walls;
    }

    /// Moves all as if there were no walls, and returns how many vectors it has noted as being near one.
    /// A pinned ball keeps the velocity of its pin.
    #[inline(always)]
    fn move_freely<S: Simd, const OBSTACLES: bool>(
        &self,
        simd: S,
        own: &mut Columns<&mut [f32]>,
        sums: &mut Sums<&mut [f32]>,
        near_walls: &mut [NearWalls],
    ) -> usize {
        let (dt, uniform) = (self.shared.substep.dt, self.shared.substep.uniform);
        let per_second = 1.0 / dt;
        let walls = self.shared.sweep.walls;
        let (container, wall_speed) = (walls.container, walls.top_speed);
        let own = own.cut_mut();
        let sums = sums.cut(own.len());
        let mut count = 0;
        for at in vectors::<S>(own.len()) {
            let lingering = load(simd, own.contact_count, at) * COUNT_MEMORY;
            let contacts = max(load(simd, sums.contact_count, at), lingering);
            store(only(contacts.simd_ge(1.0), contacts), own.contact_count, at);

            let inverse_mass = load(simd, own.inverse_mass, at);
            let is_free = inverse_mass.simd_gt(0.0);
            let old_offset = load_pair(simd, &own.offset, at);
            let old_velocity = load_pair(simd, &own.velocity, at);
            let (mut offset, mut velocity) = (old_offset, old_velocity);
            for axis in 0..2 {
                let pushed = load(simd, sums.push[axis], at) * inverse_mass * per_second;
                let free = velocity[axis] * uniform.keep + (pushed + uniform.gain[axis]);
                velocity[axis] = is_free.select(free, velocity[axis]);
                offset[axis] += velocity[axis] * dt;
                store(offset[axis], own.offset[axis], at);
                store(velocity[axis], own.velocity[axis], at);
            }

            let mut near_obstacle = no_lanes(simd);
            let mut old_clearance = splat(simd, 0.0);
            if OBSTACLES {
                // Obstacles that move wake the sleepers in their way.
                let is_awake = !having(simd, own.flags, at, ASLEEP);
                let speed = velocity[0].abs() + velocity[1].abs();
                old_clearance = load(simd, own.clearance, at);
                let clearance =
                    old_clearance - (speed + only(is_awake, splat(simd, wall_speed))) * dt;
                store(clearance, own.clearance, at);
                near_obstacle =
                    clearance.simd_le(0.0) | load(simd, own.near_segment, at).simd_gt(0.0);
            }
            let anchor = load_pair(simd, &own.anchor, at);
            let leaves = leaves(simd, container, anchor, offset, load(simd, own.radius, at));
            let near = (near_obstacle | leaves) & is_free;
            if near.any_true() {
                let noted = &mut near_walls[count];
                noted.at = at;
                noted.lanes = near.to_bitmask();
                noted.near_obstacle = near_obstacle.to_bitmask();
                for axis in 0..2 {
                    store(old_offset[axis], &mut noted.offset[axis], 0);
                    store(old_velocity[axis], &mut noted.velocity[axis], 0);
                }
                store(old_clearance, &mut noted.clearance, 0);
                count += 1;
            }
        }
        count
    }

    /// Of these lanes of a vector, which can meet only the container: those that meet a box without friction or bounce.
    #[inline(always)]
    fn smooth_at_box(&self, at: usize, lanes: u64) -> u64 {
        let gripping = self.shared.substep.gripping_groups & self.groups;
        let group = |lane: usize| self.shared.roster.group(self.first_row + at + lane);
        match self.shared.sweep.walls.container {
            Some(Container::Box { .. }) if gripping == 0 => lanes,
            Some(Container::Box { .. }) => {
                let smooth = set_bits(lanes).filter(|&lane| gripping >> group(lane) & 1 == 0);
                smooth.fold(0, |bits, lane| bits | 1 << lane)
            }
            _ => 0,
        }
    }

    /// All that the box does to those, which spares them the slow path.
    #[inline(always)]
    fn stop_at_box<S: Simd>(
        &self,
        simd: S,
        own: &mut Columns<&mut [f32]>,
        near: &NearWalls,
        chosen: Mask<S>,
        seen: &mut Observations,
    ) {
        let Some(Container::Box { min, max }) = self.shared.sweep.walls.container else {
            return;
        };
        let at = near.at;
        let radius = load(simd, own.radius, at);
        for axis in 0..2 {
            let anchor = load(simd, own.anchor[axis], at);
            let mut offset = load(simd, own.offset[axis], at);
            let free = load(simd, own.velocity[axis], at);
            let mut velocity = free;
            let change = stop_between::<S>(
                [
                    radius - (anchor - min[axis]),
                    -radius - (anchor - max[axis]),
                ],
                chosen,
                load(simd, &near.velocity[axis], 0),
                &mut offset,
                &mut velocity,
            );
            store(offset, own.offset[axis], at);
            store(velocity, own.velocity[axis], at);
            if self.shared.substep.keeps_supports {
                for lane in lanes(velocity.simd_ne(free)) {
                    let change = Vec2::AXES[axis] * spilled(velocity - free)[lane];
                    seen.supports.push(self.box_support(own, at + lane, change));
                }
            }
            if let Some(threshold) = self.shared.substep.contacts.impact_threshold {
                for lane in lanes(change.abs().simd_ge(threshold) & change.abs().simd_gt(0.0)) {
                    let change = Vec2::AXES[axis] * spilled(change)[lane];
                    seen.impacts.push(self.box_impact(own, at + lane, change));
                }
            }
        }
    }

    /// `change` is what the box did to the ball's velocity.
    fn box_support(&self, own: &Columns<&mut [f32]>, row: usize, change: Vec2) -> Support {
        Support {
            ball: self.shared.roster.details(self.first_row + row).id,
            target: Target::Container,
            point: own.exact_position(row),
            normal: change.normalize_or_zero(),
            force: change / own.inverse_mass[row],
        }
    }

    /// `change` is the part of that which the ball brought on itself.
    #[cold]
    fn box_impact(&self, own: &Columns<&mut [f32]>, row: usize, change: Vec2) -> Impact {
        let details = self.shared.roster.details(self.first_row + row);
        let normal = change.normalize_or_zero();
        Impact {
            ball: details.id,
            target: Target::Container,
            speed: change.length(),
            point: own.position(row) - normal * own.radius[row],
            normal,
            impulse: change.length() * details.mass,
        }
    }

    #[inline(never)]
    fn renew_clearance(&mut self, own: &mut Columns<&mut [f32]>, row: usize) {
        let group = self.shared.roster.group(self.first_row + row);
        let ball = MovingBall::at_rest(own, row, group);
        let mut clearance = Clearance::of(own, row);
        self.shared
            .sweep
            .find_nearby(&ball, 0.0, &mut clearance, &mut self.buffers.nearby);
        clearance.store(own, row);
    }

    /// Takes one ball through the substep again, with the walls.
    #[inline(always)]
    fn move_near_walls(
        &mut self,
        own: &mut Columns<&mut [f32]>,
        near: &NearWalls,
        lane: usize,
        seen: &mut Observations,
    ) {
        let Shared {
            sweep,
            substep,
            roster,
            ..
        } = self.shared;
        let row = near.at + lane;
        if !own.velocity(row).is_finite() {
            return;
        }
        let start = Vec2::new(near.offset[0][lane], near.offset[1][lane]).as_dvec2();
        let ball = MovingBall {
            position: own.anchor(row).as_dvec2() + start,
            velocity: own.velocity(row).as_dvec2(),
            velocity_before: Vec2::new(near.velocity[0][lane], near.velocity[1][lane]).as_dvec2(),
            radius: own.radius[row].into(),
            group: roster.group(self.first_row + row),
            spin: Spin::of(own, row),
        };
        let mut clearance = Clearance {
            distance: near.clearance[lane],
            ..Clearance::of(own, row)
        };
        let path = sweep.stop(&ball, &mut clearance, self.buffers);
        clearance.store(own, row);
        let Some(path) = path else {
            return;
        };
        own.set_motion(
            row,
            (start + path.travel).as_vec2(),
            path.velocity.as_vec2(),
        );
        own.set_surface_speed(row, path.surface_speed);
        seen.note_walls(
            sweep.walls,
            &self.buffers.contacts,
            own.inverse_mass[row],
            substep.listening(),
            || roster.details(self.first_row + row).id,
        );
    }
}

/// On one axis. Returns the opposite of the velocity that each ball brought into the wall that stopped it.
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
    simd: S,
    container: Option<Container>,
    anchor: [Wide<S>; 2],
    [x, y]: [Wide<S>; 2],
    radius: Wide<S>,
) -> Mask<S> {
    match container {
        None => no_lanes(simd),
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
