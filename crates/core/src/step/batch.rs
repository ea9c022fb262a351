//! One batch's part of a substep.

use fearless_simd::{f32x4, prelude::*};

use super::advance::Mover;
use super::birth;
use super::contacts::{ContactTable, Sums};
use super::links::LinkSolver;
use super::prefetch::Prefetch;
use super::report::Observations;
use super::substep::Shared;
use crate::base::records::{eight, from_quads, to_quads};
use crate::base::wide::{LANES, Wide, load, max, only};
use crate::model::balls::Columns;
use crate::model::event::{Impact, Target};
use crate::neighbours::list::{FIRST_OWN, NeighbourList};
use crate::physics::field;
use crate::physics::link::Motion;
use crate::physics::wall::WallBuffers;

/// What is left of a ball's contact count after a substep without contacts. It bridges the gaps in a rattle.
const COUNT_MEMORY: f32 = 0.7;

#[derive(Clone, Debug, Default)]
pub(super) struct BatchOutput {
    /// The sums for the balls of its halo, which their own batches collect.
    halo_sums: Vec<Sums>,
    pub growing: bool,
    observations: Observations,
}

impl AsMut<Observations> for BatchOutput {
    fn as_mut(&mut self) -> &mut Observations {
        &mut self.observations
    }
}

/// A thread's working memory. It is reused from batch to batch, so it stays in the cache.
#[derive(Default)]
pub(super) struct BatchBuffers {
    table: ContactTable,
    /// The new velocities, before the walls have their say.
    next: [Vec<[f32; LANES]>; 2],
    near_walls: Vec<(usize, u64)>,
    walls: WallBuffers,
    link_sums: Vec<[f32; 2]>,
}

/// The batches of other colours: the results of earlier ones, and the balls of later ones, which have yet to move.
pub(super) struct OtherColours<'a> {
    pub earlier: &'a [BatchOutput],
    pub later: Columns<&'a [f32]>,
    pub first_later_row: usize,
}

pub(super) struct Batch<'a> {
    pub shared: &'a Shared<'a>,
    pub list: &'a mut NeighbourList,
    pub output: &'a mut BatchOutput,
    pub own: Columns<&'a mut [f32]>,
    pub buffers: &'a mut BatchBuffers,
}

/// The first `len` items, whatever they hold.
#[inline(always)]
fn room<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}

impl Batch<'_> {
    /// Finds the velocities that contacts and forces give.
    #[inline(always)]
    pub fn collide<S: Simd>(&mut self, simd: S, others: &OtherColours<'_>) {
        self.buffers.table.prepare(self.list.local_count());
        if !self.list.spans.is_empty() {
            self.sum_contacts(simd, others);
        }
        self.exchange_halo_sums(simd, others.earlier);
        self.accelerate(simd);
        self.output.growing = match self.shared.substep.growth {
            Some(share) => birth::grow(&mut self.own, share),
            None => false,
        };
    }

    #[inline(always)]
    fn sum_contacts<S: Simd>(&mut self, simd: S, others: &OtherColours<'_>) {
        let settings = &self.shared.substep.contacts;
        let table = &mut self.buffers.table;
        let scale = self.list.scale();
        table.pack(simd, settings, scale, &self.own.view(), FIRST_OWN);
        for run in &self.list.halo {
            let start = run.rows.start - others.first_later_row;
            let rows = others.later.slice(start..start + run.rows.len());
            table.pack(simd, settings, scale, &rows, run.local);
        }
        table.collide(
            simd,
            settings,
            self.list,
            &Prefetch::after(&self.own.view()),
        );
        for (entry, speed) in table.strikes.drain(..) {
            let [ball, other] = self
                .list
                .rows_of(entry)
                .map(|row| self.shared.details(row).id);
            if ball < other {
                self.output.observations.impacts.push(Impact {
                    ball,
                    target: Target::Ball(other),
                    speed,
                });
            }
        }
    }

    /// Leaves the sums of its halo for their owners, and collects what earlier batches left for it.
    #[inline(always)]
    fn exchange_halo_sums<S: Simd>(&mut self, simd: S, earlier: &[BatchOutput]) {
        let (own, halo) =
            self.buffers.table.sums[FIRST_OWN / LANES..].split_at_mut(self.own.len() / LANES);
        self.output.halo_sums.clear();
        self.output.halo_sums.extend_from_slice(halo);
        for borrowed in &self.list.borrowed {
            let left = &earlier[borrowed.by].halo_sums[borrowed.first_in_halo..];
            for (sums, more) in own[borrowed.blocks.clone()].iter_mut().zip(left) {
                sums.add(simd, more);
            }
        }
    }

    /// `v' = v exp(−drag dt) + a dt`, plus the contacts' impulses. A pinned ball keeps the velocity of its pin.
    #[inline(always)]
    fn accelerate<S: Simd>(&mut self, simd: S) {
        let substep = self.shared.substep;
        let uniform = substep.uniform;
        let per_second = 1.0 / substep.dt;
        let measure = substep.contacts.measure;
        let own = self.own.blocks_mut();
        let count = own.radius.len();
        let [next_x, next_y] = &mut self.buffers.next;
        let mut next = [room(next_x, count), room(next_y, count)];
        for (at, sums) in self.buffers.table.sums[FIRST_OWN / LANES..][..count]
            .iter()
            .enumerate()
        {
            let inverse_mass = load(simd, &own.inverse_mass[at]);
            for axis in 0..2 {
                let velocity = load(simd, &own.velocity[axis][at]);
                let pushed = load(simd, &sums.push[axis]) * inverse_mass * per_second;
                let free = velocity * uniform.keep + (pushed + uniform.gain[axis]);
                inverse_mass
                    .simd_gt(0.0)
                    .select(free, velocity)
                    .store_array(&mut next[axis][at]);
            }
            let lingering = load(simd, &own.contact_count[at]) * COUNT_MEMORY;
            let lingering = only(lingering.simd_gt(1.0), lingering);
            max(load(simd, &sums.contact_count), lingering).store_array(&mut own.contact_count[at]);
            if measure {
                own.overlap_sum[at] = sums.overlap;
            }
        }
        for field in self.shared.fields.values() {
            let next = next.each_mut().map(|next| next.as_flattened_mut());
            field::accelerate(field, &self.own, next, substep.dt);
        }
    }

    /// Moves the balls by their new velocities.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S) {
        let mut mover = Mover {
            shared: self.shared,
            first_row: self.list.rows.start,
            near_walls: &mut self.buffers.near_walls,
            buffers: &mut self.buffers.walls,
            observations: &mut self.output.observations,
        };
        let [next_x, next_y] = &self.buffers.next;
        self.list.drift.furthest = mover.advance(simd, &mut self.own, [next_x, next_y]);
        self.list
            .find_outliers(simd, &self.own, self.shared.substep.dt);
    }

    /// Writes out the positions and the new velocities, for the links to go on with.
    #[inline(always)]
    pub fn hand_to_links<S: Simd>(&self, simd: S, motion: &mut [Motion]) {
        let own = self.own.blocks();
        let [vx, vy] = &self.buffers.next;
        for (at, motion) in motion.as_chunks_mut::<LANES>().0[..own.radius.len()]
            .iter_mut()
            .enumerate()
        {
            let x = load(simd, &own.anchor[0][at]) + load(simd, &own.offset[0][at]);
            let y = load(simd, &own.anchor[1][at]) + load(simd, &own.offset[1][at]);
            let quads = to_quads([x, y, load(simd, &vx[at]), load(simd, &vy[at])]);
            eight!(lane => quads[lane].store_array(&mut motion[lane]));
        }
    }

    /// Reads the velocities back, and adds the links' impulses.
    #[inline(always)]
    pub fn take_from_links<S: Simd>(&mut self, simd: S, links: &LinkSolver) {
        let rows = self.list.rows.clone();
        let count = rows.len() / LANES;
        let sums = room(&mut self.buffers.link_sums, rows.len());
        links.sum_impulses(&self.shared.slots[rows.clone()], sums);
        let sums = &sums.as_chunks::<LANES>().0[..count];
        let motion = &links.motion[rows].as_chunks::<LANES>().0[..count];
        let inverse_mass = &self.own.inverse_mass.as_chunks().0[..count];
        let [next_x, next_y] = &mut self.buffers.next;
        let next = [room(next_x, count), room(next_y, count)];
        for at in 0..count {
            let [_, _, vx, vy] =
                from_quads(eight!(lane => f32x4::load_array_ref(simd, &motion[at][lane])));
            let (front, back) = sums[at].as_flattened().split_at(LANES);
            let (x, y) = Wide::from_slice(simd, front).deinterleave(Wide::from_slice(simd, back));
            let inverse_mass = load(simd, &inverse_mass[at]);
            (vx + x * inverse_mass).store_array(&mut next[0][at]);
            (vy + y * inverse_mass).store_array(&mut next[1][at]);
        }
    }
}
