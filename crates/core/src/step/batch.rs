//! One batch's part of a substep.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::advance::Mover;
use super::contacts::{ContactTable, Sums};
use super::liquid::{WetBuffers, WetState};
use super::report::Observations;
use super::sleep::{self, Sleepers};
use super::substep::{Patched, Shared};
use super::turning;
use crate::base::parallel::Workers;
use crate::base::wide::{LANES, add_to, load, max, only, splat};
use crate::model::balls::{ASLEEP, Columns, GONE, move_anchor};
use crate::neighbours::list::{FIRST_OWN, NeighbourList};
use crate::physics::dent::{BUCKLING, BUCKLING_WAYS};
use crate::physics::field;
use crate::physics::wall::WallBuffers;

/// After this many substeps in which nothing moved, another would change nothing. The first may still trim some shear.
const SETTLED: u8 = 2;

/// What a batch keeps from one substep to the next. None of it shows in a result: it only saves work.
#[derive(Clone, Debug, Default)]
pub(super) struct BatchState {
    /// The sums for the balls of its halo, which their own batches collect.
    halo_sums: Vec<Sums>,
    halo_turns: Vec<[f32; LANES]>,
    /// What contacts and local fields did to its own balls in the last substep. Only kept while anything bounces.
    pushes: Vec<[[f32; LANES]; 2]>,
    pub observations: Observations,
    pub wet: WetState,
    has_shrunken: bool,
    has_sleepers: bool,
    /// For how many substeps all its balls have slept among unchanged surroundings, and the sums it then collected.
    quiet: u8,
    collected: Vec<Sums>,
}

impl BatchState {
    pub fn is_asleep(&self) -> bool {
        self.quiet > 0
    }

    /// The impulse on one of its balls in the last substep, times the substep.
    pub fn push(&self, row: usize) -> Vec2 {
        self.pushes.get(row / LANES).map_or(Vec2::ZERO, |[x, y]| {
            Vec2::new(x[row % LANES], y[row % LANES])
        })
    }
}

/// A thread's working memory. It is reused from batch to batch, so it stays in the cache.
#[derive(Default)]
pub(super) struct BatchBuffers {
    pub table: ContactTable,
    near_walls: Vec<super::advance::NearWalls>,
    pub walls: WallBuffers,
    pub wet: WetBuffers,
    sleepers: Sleepers,
}

/// The batches of other colours: the results of earlier ones, and the balls of later ones, which have yet to move.
pub(super) struct OtherColours<'a> {
    pub earlier: &'a [BatchState],
    pub later: Columns<&'a [f32]>,
    pub first_later_row: usize,
}

impl OtherColours<'_> {
    /// Each run of a list's halo, with its first local number.
    #[inline(always)]
    pub fn halo(&self, list: &NeighbourList, run: usize) -> (Columns<&[f32]>, usize) {
        let run = &list.halo[run];
        let start = run.rows.start - self.first_later_row;
        (self.later.slice(start..start + run.rows.len()), run.local)
    }

    /// The sums that earlier batches have left for a list, each with the block that it is for.
    #[inline(always)]
    fn sums_for(&self, list: &NeighbourList) -> impl Iterator<Item = (usize, &Sums)> {
        list.borrowed.iter().flat_map(|run| {
            run.blocks
                .clone()
                .zip(&self.earlier[run.by].halo_sums[run.first_in_halo..])
        })
    }
}

pub(super) struct Batch<'a> {
    pub shared: &'a Shared<'a>,
    pub others: &'a OtherColours<'a>,
    pub workers: Workers,
    pub list: &'a mut NeighbourList,
    pub state: &'a mut BatchState,
    pub own: Columns<&'a mut [f32]>,
    pub buffers: &'a mut BatchBuffers,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S) {
        self.review(simd);
        if self.state.quiet >= SETTLED {
            return;
        }
        self.state.observations.obstacle_impulses.clear();
        self.sum_contacts(simd);
        if let Some(settings) = &self.shared.substep.liquid {
            self.add_pressures(simd, settings);
        }
        self.exchange_sums(simd);
        self.add_fields();
        self.add_pushes(simd);
        self.keep_pushes();
        self.spend_surplus(simd);
        if self.state.has_sleepers {
            self.buffers.sleepers.remember(simd, &self.own);
        }
        let any_spin = !self.own.spin.is_empty();
        if any_spin {
            self.speed_up_spins(simd);
        }
        self.advance(simd);
        if self.state.has_sleepers {
            self.hold_sleepers(simd);
        }
        if any_spin {
            turning::turn(simd, &mut self.own, self.shared.substep.dt);
        }
        if self.state.has_shrunken || self.shared.substep.dents.shrink() {
            self.dent(simd);
        }
        if self.list.skin.is_infinite() {
            self.follow_with_anchors();
        }
        self.list
            .measure_drift(simd, &self.own.view(), self.shared.substep.dt);
    }

    /// Finds out whether it has been disturbed.
    #[inline(always)]
    fn review<S: Simd>(&mut self, simd: S) {
        if std::mem::take(&mut self.list.is_disturbed) {
            self.state.quiet = 0;
            self.state.has_shrunken = true;
            self.state.has_sleepers = self.own.calm.contains(&ASLEEP);
        }
        if self.state.quiet > 0 {
            let sums = self.others.sums_for(self.list).map(|(_, sums)| sums);
            if !sums.eq(&self.state.collected) || !self.has_still_surroundings(simd) {
                self.state.quiet = 0;
            }
        }
    }

    #[inline(always)]
    fn has_still_surroundings<S: Simd>(&self, simd: S) -> bool {
        let mut is_still = self.patched().is_empty();
        for run in 0..self.list.halo.len() {
            is_still &= sleep::are_all_still(simd, &self.others.halo(self.list, run).0);
        }
        is_still
    }

    pub fn patched(&self) -> &'a [Patched] {
        let all = self.shared.patched;
        let before = |end: usize| all.partition_point(|patched| patched.row < end);
        &all[before(self.list.rows.start)..before(self.list.rows.end)]
    }

    #[inline(always)]
    fn sum_contacts<S: Simd>(&mut self, simd: S) {
        let settings = &self.shared.substep.contacts;
        let table = &mut self.buffers.table;
        table.prepare(settings, self.list.local_count());
        if self.list.passes.len() == 0 {
            return;
        }
        table.pack(simd, settings, self.list, &self.own.view(), FIRST_OWN);
        for run in 0..self.list.halo.len() {
            let (rows, local) = self.others.halo(self.list, run);
            table.pack(simd, settings, self.list, &rows, local);
        }
        table.collide(self.workers, settings, self.list);
        self.state
            .observations
            .take_from(table, |entry| self.list.rows_of(entry));
    }

    /// Leaves the sums of its halo for their owners, and collects what earlier batches and the patch left for it.
    #[inline(always)]
    fn exchange_sums<S: Simd>(&mut self, simd: S) {
        let patched = self.patched();
        let (own, halo) =
            self.buffers.table.sums[FIRST_OWN / LANES..].split_at_mut(self.own.len() / LANES);
        self.state.halo_sums.clear();
        self.state.halo_sums.extend_from_slice(halo);
        for (block, more) in self.others.sums_for(self.list) {
            own[block].add(simd, more);
        }
        for patched in patched {
            own[(patched.row - self.list.rows.start) / LANES]
                .add_lane(patched.row % LANES, patched.sums);
        }
    }

    /// Does the same for what friction does to the balls' turning, and applies that.
    #[inline(always)]
    fn speed_up_spins<S: Simd>(&mut self, simd: S) {
        let patched = self.patched();
        let mut own: &mut [[f32; LANES]] = &mut [];
        if self.shared.substep.contacts.any_spin {
            let halo;
            (own, halo) = self.buffers.table.turns.sums[FIRST_OWN / LANES..]
                .split_at_mut(self.own.len() / LANES);
            self.state.halo_turns.clear();
            self.state.halo_turns.extend_from_slice(halo);
            for run in &self.list.borrowed {
                let left = self.others.earlier[run.by]
                    .halo_turns
                    .iter()
                    .skip(run.first_in_halo);
                for (turns, more) in own[run.blocks.clone()].iter_mut().zip(left) {
                    add_to(turns, load(simd, more));
                }
            }
            for patched in patched {
                own.as_flattened_mut()[patched.row - self.list.rows.start] += patched.more;
            }
        }
        turning::speed_up(simd, &mut self.own, own, self.shared.substep);
    }

    /// Adds the fields that vary with position to the sums.
    #[inline(always)]
    fn add_fields(&mut self) {
        let dt = self.shared.substep.dt;
        let sums = &mut self.buffers.table.sums[FIRST_OWN / LANES..];
        for field in self.shared.fields.values().filter(|field| field.is_local()) {
            for row in (0..self.own.len()).filter(|&row| self.own.inverse_mass[row] > 0.0) {
                if let Some(acceleration) = field::acceleration_at(field, self.own.position(row)) {
                    let push = acceleration * (dt * dt) / self.own.inverse_mass[row];
                    sums[row / LANES].add_lane(row % LANES, [push.x, push.y, 0.0, 0.0]);
                }
            }
        }
    }

    #[inline(always)]
    fn add_pushes<S: Simd>(&mut self, simd: S) {
        let dt = self.shared.substep.dt;
        let own = self.own.blocks();
        let sums = &mut self.buffers.table.sums[FIRST_OWN / LANES..];
        for (sums, (x, y)) in sums.iter_mut().zip(own.push_x.iter().zip(own.push_y)) {
            add_to(&mut sums.push[0], load(simd, x) * dt * dt);
            add_to(&mut sums.push[1], load(simd, y) * dt * dt);
        }
    }

    #[inline(always)]
    fn keep_pushes(&mut self) {
        self.state.pushes.clear();
        if self.shared.substep.contacts.any_bounce {
            let sums = &self.buffers.table.sums[FIRST_OWN / LANES..][..self.own.len() / LANES];
            self.state.pushes.extend(sums.iter().map(|sums| sums.push));
        }
    }

    /// Contacts have seen the mean velocity of the balls that links move. Their motion goes on from the true one.
    #[inline(always)]
    fn spend_surplus<S: Simd>(&mut self, simd: S) {
        let own = self.own.blocks_mut();
        for (velocity, surplus) in own.velocity.into_iter().zip([own.surplus_x, own.surplus_y]) {
            for (velocity, surplus) in velocity.iter_mut().zip(surplus) {
                add_to(velocity, load(simd, &std::mem::take(surplus)));
            }
        }
    }

    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S) {
        let mut mover = Mover {
            shared: self.shared,
            first_row: self.list.rows.start,
            near_walls: &mut self.buffers.near_walls,
            buffers: &mut self.buffers.walls,
            observations: &mut self.state.observations,
        };
        mover.advance(
            simd,
            &mut self.own,
            &self.buffers.table.sums[FIRST_OWN / LANES..],
        );
    }

    #[inline(always)]
    fn hold_sleepers<S: Simd>(&mut self, simd: S) {
        self.state.has_sleepers =
            self.buffers
                .sleepers
                .hold(simd, &mut self.own, self.shared.substep);
        if sleep::are_all_still(simd, &self.own.view()) && self.has_still_surroundings(simd) {
            self.state.quiet += 1;
            self.state.collected.clear();
            self.state
                .collected
                .extend(self.others.sums_for(self.list).map(|(_, sums)| sums));
        } else {
            self.state.quiet = 0;
        }
    }

    #[inline(always)]
    fn dent<S: Simd>(&mut self, simd: S) {
        let dents = self.shared.substep.dents;
        let mut own = self.own.blocks_mut();
        let one = splat(simd, 1.0);
        let mut shrunken = one.simd_lt(0.0);
        for at in 0..own.radius.len() {
            let radius = load(simd, &own.radius[at]);
            let felt = load(simd, &own.contact_radius[at]);
            let depth =
                load(simd, &own.overlap_sum[at]) / max(load(simd, &own.contact_count[at]), one);
            let collides = felt.simd_gt(GONE);
            let changes = collides & !load(simd, &own.calm[at]).simd_eq(ASLEEP);
            let next = changes.select(dents.next(radius, felt, depth), felt);
            if dents.gives > 0.0 {
                let is_crushed = dents.excess(radius, felt, depth).simd_gt(0.0)
                    & load(simd, &own.inverse_mass[at]).simd_gt(0.0);
                let speed = only(is_crushed, felt - next) * (BUCKLING / self.shared.substep.dt);
                for (velocity, way) in own.velocity.iter_mut().zip(&BUCKLING_WAYS) {
                    add_to(&mut velocity[at], speed * load(simd, way));
                }
            }
            let felt = next;
            felt.store_array(&mut own.contact_radius[at]);
            shrunken |= collides & felt.simd_lt(radius);
        }
        self.state.has_shrunken = shrunken.any_true();
    }

    /// Balls that no list names never cause a sort, so their anchors follow them here instead.
    #[inline(always)]
    fn follow_with_anchors(&mut self) {
        for (anchors, offsets) in self.own.anchor.iter_mut().zip(&mut self.own.offset) {
            anchors
                .iter_mut()
                .zip(offsets.iter_mut())
                .for_each(|(anchor, offset)| move_anchor(anchor, offset, 0.0));
        }
    }
}
