//! A batch's balls take a step: `v' = v exp(−drag dt) + a dt`, then `x' = x + v' dt`, unless a wall is in the way.

pub(super) mod container;

use fearless_simd::prelude::*;
use glam::Vec2;

use container::leaves;

use super::report::Observations;
use super::shared::Shared;
use super::sums::Sums;
use crate::base::cache::prefetch;
use crate::base::wide::{
    BLOCK, Mask, NARROWEST, load, load_pair, max, no_lanes, only, set_bits, splat, store, vectors,
    width,
};
use crate::model::balls::flags::{ASLEEP, IN_ISLAND, having};
use crate::neighbours::drift::squared_drifts_of;
use crate::notes::Noted;
use crate::physics::spin::Spin;
use crate::physics::wall::{Clearance, MovingBall, WallBuffers};

/// What is left of a ball's contact count after a substep without contacts. It bridges the gaps in a rattle.
const COUNT_MEMORY: f32 = 0.7;

/// A vector with balls that may have met a wall, or have left their skins. All have been moved as if there were no walls.
#[derive(Clone, Copy, Default)]
pub(super) struct Unfinished {
    pub at: usize,
    /// A bit for each ball that may have met an obstacle.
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
    pub any_sleepers: bool,
    /// As [`ByContainer`](container::ByContainer) has it.
    pub by_container: &'a [bool],
    /// How far a ball can go within its skin.
    pub usable_skin: f32,
    pub buffers: &'a mut WallBuffers,
}

impl Mover<'_> {
    /// Returns the vectors that were unfinished, and the square of the greatest drift in all the others.
    #[inline(always)]
    pub fn advance<'a, S: Simd>(
        mut self,
        simd: S,
        own: &mut Noted<&mut [f32]>,
        sums: &mut Sums<&mut [f32]>,
        unfinished: &'a mut Vec<Unfinished>,
        seen: &mut Observations,
    ) -> (&'a [Unfinished], f32) {
        unfinished.resize(
            unfinished.len().max(vectors::<S>(own.len()).count()),
            Unfinished::default(),
        );
        let (count, drift) = if self.shared.sweep.walls.obstacles.is_empty() {
            self.move_freely::<S, false>(simd, own, sums, unfinished)
        } else {
            self.move_freely::<S, true>(simd, own, sums, unfinished)
        };
        if self.shared.substep.keeps_supports {
            self.prefetch_ids(simd, &unfinished[..count]);
        }
        for near in &unfinished[..count] {
            self.meet_walls(simd, own, near, seen);
        }
        (&unfinished[..count], drift)
    }

    /// A support names its ball, and the ids lie in no order.
    #[inline(always)]
    fn prefetch_ids<S: Simd>(&self, simd: S, unfinished: &[Unfinished]) {
        let roster = self.shared.roster;
        for near in unfinished {
            for lane in set_bits(near.near_obstacle) {
                let slot = roster.slots[self.first_row + near.at + lane];
                prefetch(simd, &roster.directory.details, slot as usize);
            }
        }
    }

    /// Most batches have one, and need not look it up.
    #[inline(always)]
    fn group(&self, row: usize) -> u8 {
        if self.groups.is_power_of_two() {
            self.groups.ilog2() as u8
        } else {
            self.shared.roster.group(self.first_row + row)
        }
    }

    #[inline(always)]
    fn meet_walls<S: Simd>(
        &mut self,
        simd: S,
        own: &mut Noted<&mut [f32]>,
        near: &Unfinished,
        seen: &mut Observations,
    ) {
        let Shared {
            held,
            solid_marks,
            sweep,
            ..
        } = self.shared;
        let at = near.at;
        let anchor = load_pair(simd, &own.anchor, at);
        let offset = load_pair(simd, &own.offset, at);
        let leaves = leaves(
            simd,
            sweep.walls.container,
            anchor,
            offset,
            load(simd, own.radius, at),
        );
        let mut is_free = load(simd, own.inverse_mass, at).simd_gt(0.0);
        if self.any_sleepers {
            is_free &= !having(simd, own.flags, at, IN_ISLAND);
        }
        let lanes = (leaves.to_bitmask() | near.near_obstacle)
            & is_free.to_bitmask()
            & !held.bits_from(self.first_row + at);
        let marks = solid_marks.bits_from(self.first_row + at);
        for lane in set_bits(lanes & marks & near.near_obstacle) {
            self.renew_clearance(own, at + lane);
        }
        let lanes = lanes & !marks;
        let smooth = self.smooth_at_box(at, lanes & !near.near_obstacle);
        let mut stops = [[0.0; BLOCK]; 2];
        if smooth != 0 {
            let chosen = Mask::<S>::from_bitmask(simd, smooth);
            stops = self.stop_at_box(simd, own, near, chosen, seen);
        }
        let mut left = lanes;
        if !self.shared.substep.keeps_supports {
            left &= !smooth;
        }
        // Ball by ball, so that the order of the supports does not depend on the width.
        for lane in set_bits(left) {
            if smooth >> lane & 1 == 1 {
                self.note_box(own, at + lane, [stops[0][lane], stops[1][lane]], seen);
            } else {
                self.move_near_walls(own, near, lane, seen);
            }
        }
    }

    /// Moves all as if there were no walls, and returns how many vectors it has noted as unfinished, with the square of
    /// the greatest drift in the rest. A pinned ball keeps the velocity of its pin.
    #[inline(always)]
    fn move_freely<S: Simd, const OBSTACLES: bool>(
        &self,
        simd: S,
        own: &mut Noted<&mut [f32]>,
        sums: &mut Sums<&mut [f32]>,
        unfinished: &mut [Unfinished],
    ) -> (usize, f32) {
        let (dt, uniform) = (self.shared.substep.dt, self.shared.substep.uniform);
        let per_second = 1.0 / dt;
        let wall_speed = self.shared.sweep.walls.top_speed;
        let most_drift = self.usable_skin * self.usable_skin;
        let groups = width::<S>() / NARROWEST;
        let mut own = own.cut_mut();
        let sums = sums.cut(own.len());
        let mut count = 0;
        let mut furthest = splat(simd, 0.0);
        for (at, by_container) in
            vectors::<S>(own.len()).zip(self.by_container.chunks_exact(groups))
        {
            let lingering = load(simd, own.notes.contact_count, at) * COUNT_MEMORY;
            let contacts = max(load(simd, sums.contact_count, at), lingering);
            store(
                only(contacts.simd_ge(1.0), contacts),
                own.notes.contact_count,
                at,
            );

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
                let mut wall_speed = splat(simd, wall_speed);
                if self.any_sleepers {
                    // Obstacles that move wake the sleepers in their way.
                    wall_speed = only(!having(simd, own.flags, at, ASLEEP), wall_speed);
                }
                let speed = velocity[0].abs() + velocity[1].abs();
                old_clearance = load(simd, own.notes.clearance, at);
                let clearance = old_clearance - (speed + wall_speed) * dt;
                store(clearance, own.notes.clearance, at);
                near_obstacle = is_free
                    & (clearance.simd_le(0.0)
                        | load(simd, own.notes.near_segment, at).simd_gt(0.0));
            }
            let drift = squared_drifts_of::<S>(offset, velocity, dt);
            let is_clear = drift.simd_le(most_drift) & !near_obstacle;
            if by_container.iter().fold(false, |any, &is_by| any | is_by) {
                // Keeps this a branch of its own, which is settled long before the drift is known.
                std::hint::black_box(());
            } else if is_clear.all_true() {
                furthest = max(drift, furthest);
                continue;
            }
            let noted = &mut unfinished[count];
            noted.at = at;
            noted.near_obstacle = near_obstacle.to_bitmask();
            for axis in 0..2 {
                store(old_offset[axis], &mut noted.offset[axis], 0);
                store(old_velocity[axis], &mut noted.velocity[axis], 0);
                prefetch(simd, own.anchor[axis], at);
            }
            store(old_clearance, &mut noted.clearance, 0);
            prefetch(simd, own.radius, at);
            if self.shared.substep.keeps_supports {
                prefetch(simd, self.shared.roster.slots, self.first_row + at);
            }
            count += 1;
        }
        (count, furthest.reduce_max())
    }

    #[inline(never)]
    fn renew_clearance(&mut self, own: &mut Noted<&mut [f32]>, row: usize) {
        let group = self.group(row);
        let ball = MovingBall::at_rest(own, row, group);
        let mut clearance = Clearance::of(&own.notes, row);
        self.shared
            .sweep
            .find_nearby(&ball, 0.0, &mut clearance, &mut self.buffers.nearby);
        clearance.store(&mut own.notes, row);
    }

    /// Takes one ball through the substep again, with the walls.
    #[inline(always)]
    fn move_near_walls(
        &mut self,
        own: &mut Noted<&mut [f32]>,
        near: &Unfinished,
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
            group: self.group(row),
            spin: Spin::of(own, row),
        };
        let mut clearance = Clearance {
            distance: near.clearance[lane],
            ..Clearance::of(&own.notes, row)
        };
        let path = sweep.stop(&ball, &mut clearance, self.buffers);
        clearance.store(&mut own.notes, row);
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
