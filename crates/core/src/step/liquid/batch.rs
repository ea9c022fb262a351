//! One batch's part of both stages.

use fearless_simd::prelude::*;
use glam::{DVec2, Vec2};

use super::LiquidSettings;
use super::density::DensityTable;
use super::pressure::PressureTable;
use crate::base::wide::{LANES, add_to, lanes, load, load_pair, only};
use crate::model::balls::GONE;
use crate::neighbours::list::FIRST_OWN;
use crate::physics::liquid::{self, Crowding, OWN_DENSITY};
use crate::physics::spin::Spin;
use crate::physics::wall::{Clearance, MovingBall};
use crate::step::advance::leaves;
use crate::step::batch::Batch;
use crate::step::contacts::Sums;

/// A wall within a drop's reach.
#[derive(Clone, Copy, Debug)]
struct Wetted {
    row: usize,
    /// The push for each unit of pressure over reach.
    push: Vec2,
    obstacle: Option<u32>,
}

/// What a batch keeps from the first stage for the second, and for later batches.
#[derive(Clone, Debug, Default)]
pub(in crate::step) struct WetState {
    halo_densities: Vec<[f32; LANES]>,
    wetted: Vec<Wetted>,
}

/// A thread's working memory.
#[derive(Default)]
pub(in crate::step) struct WetBuffers {
    pub(super) densities: DensityTable,
    pub(super) pressures: PressureTable,
    pub(super) patch_sums: Vec<Sums>,
}

impl Batch<'_> {
    /// The first stage.
    #[inline(always)]
    pub fn find_pressures<S: Simd>(&mut self, simd: S, settings: &LiquidSettings) {
        self.state.wet.wetted.clear();
        self.state.wet.halo_densities.clear();
        if !self.list.wet.any_drops && self.list.skin.is_finite() {
            return;
        }
        self.sum_densities(simd, settings);
        self.exchange_densities(simd);
        self.add_wall_densities(simd);
        let sums = &self.buffers.wet.densities.0.sums[FIRST_OWN / LANES..];
        let own = self.own.blocks_mut();
        for (at, sums) in sums.iter().enumerate().take(own.radius.len()) {
            let is_drop = load(simd, &own.reach[at]).simd_gt(load(simd, &own.radius[at]))
                & load(simd, &own.contact_radius[at]).simd_gt(GONE);
            let mut crowding = Crowding {
                squeeze: load(simd, &own.squeeze[at]),
                slack: load(simd, &own.slack[at]),
            };
            let density = only(is_drop, load(simd, sums) + OWN_DENSITY);
            crowding
                .update(density, settings.recovery)
                .store_array(&mut own.pressure[at]);
            crowding.squeeze.store_array(&mut own.squeeze[at]);
            crowding.slack.store_array(&mut own.slack[at]);
        }
    }

    #[inline(always)]
    fn sum_densities<S: Simd>(&mut self, simd: S, settings: &LiquidSettings) {
        let table = &mut self.buffers.wet.densities;
        table.prepare(self.list);
        if self.list.wet.passes.len() == 0 {
            return;
        }
        table.pack(simd, settings, self.list, &self.own.view(), FIRST_OWN);
        for run in 0..self.list.halo.len() {
            let (rows, local) = self.others.halo(self.list, run);
            table.pack(simd, settings, self.list, &rows, local);
        }
        table.sum(self.workers, &self.list.wet);
    }

    #[inline(always)]
    fn exchange_densities<S: Simd>(&mut self, simd: S) {
        let patched = self.patched();
        let sums = &mut self.buffers.wet.densities.0.sums[FIRST_OWN / LANES..];
        let (own, halo) = sums.split_at_mut(self.own.len() / LANES);
        self.state.wet.halo_densities.extend_from_slice(halo);
        for run in &self.list.borrowed {
            let left = self.others.earlier[run.by]
                .wet
                .halo_densities
                .iter()
                .skip(run.first_in_halo);
            for (sums, more) in own[run.blocks.clone()].iter_mut().zip(left) {
                add_to(sums, load(simd, more));
            }
        }
        for patched in patched {
            own.as_flattened_mut()[patched.row - self.list.rows.start] += patched.more;
        }
    }

    #[inline(always)]
    fn add_wall_densities<S: Simd>(&mut self, simd: S) {
        let walls = self.shared.sweep.walls;
        for at in 0..self.own.len() / LANES {
            let own = self.own.blocks();
            let reach = load(simd, &own.reach[at]);
            let gap = reach - load(simd, &own.radius[at]);
            let mut near = leaves(
                walls.container,
                load_pair(simd, &own.anchor, at),
                load_pair(simd, &own.offset, at),
                reach,
            );
            if !walls.obstacles.is_empty() {
                near |= load(simd, &own.clearance[at]).simd_lt(gap)
                    | load(simd, &own.near_segment[at]).simd_gt(0.0);
            }
            near &= gap.simd_gt(0.0) & load(simd, &own.inverse_mass[at]).simd_gt(0.0);
            for lane in lanes(near.to_bitmask()) {
                self.wet_walls(at * LANES + lane);
            }
        }
    }

    #[inline(never)]
    fn wet_walls(&mut self, row: usize) {
        let reach = f64::from(self.own.reach[row]);
        let ball = MovingBall {
            position: self.own.exact_position(row),
            velocity: DVec2::ZERO,
            velocity_before: DVec2::ZERO,
            radius: self.own.radius[row].into(),
            group: self.shared.details(self.list.rows.start + row).group,
            spin: Spin::default(),
        };
        let density = &mut self.buffers.wet.densities.0.sums.as_flattened_mut()[FIRST_OWN + row];
        let mut clearance = Clearance::of(&self.own, row);
        self.shared.sweep.visit_near(
            &ball,
            reach,
            &mut clearance,
            &mut self.buffers.walls,
            |wall| {
                let [more, push] = liquid::wall((wall.distance / reach) as f32);
                *density += more;
                self.state.wet.wetted.push(Wetted {
                    row,
                    push: wall.normal.as_vec2() * push,
                    obstacle: wall.obstacle,
                });
            },
        );
        clearance.store(&mut self.own, row);
    }

    /// The second stage. It adds to the sums of the contacts.
    #[inline(always)]
    pub fn add_pressures<S: Simd>(&mut self, simd: S, settings: &LiquidSettings) {
        let sums = &mut self.buffers.table.sums;
        if self.list.wet.passes.len() > 0 {
            let table = &mut self.buffers.wet.pressures;
            table.prepare(self.list);
            table.pack(simd, settings, self.list, &self.own.view(), FIRST_OWN);
            for run in 0..self.list.halo.len() {
                let (rows, local) = self.others.halo(self.list, run);
                table.pack(simd, settings, self.list, &rows, local);
            }
            table.push(self.workers, &self.list.wet, sums);
        }
        for &Wetted {
            row,
            push,
            obstacle,
        } in &self.state.wet.wetted
        {
            let radius = self.own.radius[row];
            let push = push
                * (self.own.pressure[row]
                    * settings.stiffness
                    * radius
                    * (radius / self.own.reach[row]));
            sums[(FIRST_OWN + row) / LANES].add_lane(row % LANES, [push.x, push.y, 0.0, 0.0]);
            if let Some(obstacle) = obstacle {
                self.state.observations.push_obstacle(
                    obstacle,
                    (push / -settings.dt).as_dvec2(),
                    self.own.exact_position(row),
                );
            }
        }
    }
}
