//! What a ball shows to its neighbours: small *records*, which a vector can gather.
//!
//! They are only a copy of the columns. A sweep reads those of this substep and writes those of the next, so no batch
//! waits for another.

pub(super) mod wet;

use std::ops::{Deref, Range};

use fearless_simd::{dispatch, prelude::*};

use wet::WetTraits;

use super::substep::Substep;
use crate::base::parallel::Workers;
use crate::base::rows::RowSet;
use crate::base::split::Split;
use crate::base::transpose::{Quad, store_quads};
use crate::base::wide::{
    BLOCK, Wide, WideInt, load, load_int, load_or, load_pair, splat, splat_int, vectors,
};
use crate::model::liquid::CORE;
use crate::neighbours::Neighbours;
use crate::neighbours::list::NeighbourList;
use crate::notes::Noted;
use crate::physics::contact::{MOST_CONTACTS, Traits, sharers};
use crate::physics::spin;

/// Weights are multiplied by this, so that no product overflows for any mass within the limits.
pub(super) const WEIGHT_SCALE: f32 = 1.0 / (1 << 24) as f32;
/// The bits of x that hold the count of contacts. They are finer than a float can tell of a distance.
const COUNT_BITS: i32 = 0b111;
/// A table of this many rows gets fresh pages. glibc may make a smaller one of used memory, and then writes all its zeros.
const FRESH_ROWS: usize = (32 << 20) / size_of::<Quad>();

/// One `T` for each kind of record.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tables<T> {
    pub motions: T,
    /// The rest are the *details*. Among balls that are all alike they are neither written nor read.
    pub traits: T,
    /// Empty unless some ball turns.
    pub spins: T,
    /// Empty without drops.
    pub wet: T,
}

impl Tables<Vec<Quad>> {
    pub fn view(&self) -> Tables<&[Quad]> {
        Tables {
            motions: &self.motions,
            traits: &self.traits,
            spins: &self.spins,
            wet: &self.wet,
        }
    }

    /// Of the first `rows`.
    pub fn view_mut(&mut self, rows: usize) -> Tables<Part<'_>> {
        let mut all = Tables {
            motions: Part(&mut self.motions),
            traits: Part(&mut self.traits),
            spins: Part(&mut self.spins),
            wet: Part(&mut self.wet),
        };
        all.take_front(rows)
    }
}

/// Some rows of a table. It may end before the rows do, since balls that no list names have no records.
pub(super) struct Part<'a>(pub &'a mut [Quad]);

impl Split for Part<'_> {
    #[inline]
    fn take_front(&mut self, count: usize) -> Self {
        Self(self.0.take_front(count.min(self.0.len())))
    }
}

impl Split for Tables<Part<'_>> {
    #[inline]
    fn take_front(&mut self, count: usize) -> Self {
        Self {
            motions: self.motions.take_front(count),
            traits: self.traits.take_front(count),
            spins: self.spins.take_front(count),
            wet: self.wet.take_front(count),
        }
    }
}

/// By row.
#[derive(Clone, Debug, Default)]
pub(super) struct Records {
    pub now: Tables<Vec<Quad>>,
    pub next: Tables<Vec<Quad>>,
    /// Those of this substep's drops, once they have found their densities.
    pub pressures: Vec<Quad>,
}

impl Records {
    /// Makes room for at least this many rows in the tables that are in use.
    pub fn fit(&mut self, rows: usize, any_details: bool, substep: &Substep) {
        let fit = |table: &mut Vec<Quad>, is_used: bool| {
            let len = if is_used { rows } else { 0 };
            if len > table.len() {
                let mut longer = unwritten_table(len);
                longer[..table.len()].copy_from_slice(table);
                *table = longer;
            } else if len == 0 {
                *table = Vec::new();
            }
        };
        for tables in [&mut self.now, &mut self.next] {
            fit(&mut tables.motions, true);
            fit(&mut tables.traits, any_details);
            fit(&mut tables.spins, any_details && substep.contacts.any_spin);
            fit(&mut tables.wet, any_details && substep.liquid.is_some());
        }
        fit(&mut self.pressures, substep.liquid.is_some());
    }

    /// Once links, bodies or strikes have moved the balls in these rows, and changed nothing else of them.
    pub fn follow_moves(
        &mut self,
        rows: &RowSet,
        neighbours: &Neighbours,
        columns: &Noted<&[f32]>,
        substep: &Substep,
        workers: Workers,
    ) {
        if rows.is_empty() {
            return;
        }
        let motions = Part(&mut self.now.motions);
        let start_of = |batch: usize| neighbours.grid.start_of(batch);
        workers.each_chosen(
            &mut vec![(); neighbours.lists.len()][..],
            |batch| rows.count_among(neighbours.lists[batch].rows.clone()) > 0,
            start_of,
            motions,
            |batch, (), motions| {
                let list = &neighbours.lists[batch];
                let blocks = rows.blocks_among(list.rows.clone());
                if list.is_listed() {
                    let recorder = Recorder {
                        list,
                        substep,
                        details: RecordDetail::None,
                    };
                    let own = columns.slice(list.rows.clone());
                    dispatch!(workers.instructions.0, simd => {
                        for first in blocks.map(|first| first - list.rows.start) {
                            recorder.write_motions(simd, &own, first..first + BLOCK, motions.0);
                        }
                    });
                }
            },
        );
    }
}

/// With room to spare. Zeros take no memory until they are written, and details are written only here and there.
fn unwritten_table(len: usize) -> Vec<Quad> {
    // A small table costs little even if the allocator does write it.
    let is_large = len > FRESH_ROWS / 4;
    let len = if is_large { len.max(FRESH_ROWS) } else { len };
    bytemuck::zeroed_vec(len + len / 16)
}

/// Where balls are, and how they move.
#[derive(Clone, Copy)]
pub(super) struct Motion<S: Simd> {
    /// In whole numbers that wrap around, so that the difference between neighbours is exact anywhere in the world.
    position: [WideInt<S>; 2],
    /// In lengths per substep.
    velocity: [Wide<S>; 2],
    /// As [`sharers`] has it, up to one more than [`MOST_CONTACTS`].
    pub sharers: Wide<S>,
}

impl<S: Simd> Motion<S> {
    #[inline(always)]
    pub fn from_fields([x, y, vx, vy]: [Wide<S>; 4]) -> Self {
        let x: WideInt<S> = x.bitcast();
        Self {
            position: [x & !COUNT_BITS, y.bitcast()],
            velocity: [vx, vy],
            sharers: (x & COUNT_BITS).to_float(),
        }
    }

    #[inline(always)]
    pub fn line_to(&self, other: &Self) -> [Wide<S>; 2] {
        [
            (other.position[0] - self.position[0]).to_float(),
            (other.position[1] - self.position[1]).to_float(),
        ]
    }

    /// The other's velocity, as these see it.
    #[inline(always)]
    pub fn velocity_of(&self, other: &Self) -> [Wide<S>; 2] {
        [
            other.velocity[0] - self.velocity[0],
            other.velocity[1] - self.velocity[1],
        ]
    }
}

#[inline(always)]
pub(super) fn traits_from_fields<S: Simd>(
    [radius, spring_weight, damper_weight, inverse_mass]: [Wide<S>; 4],
) -> Traits<S> {
    Traits {
        radius,
        spring_weight,
        damper_weight,
        inverse_mass,
    }
}

/// Those of a vector of balls. `scale` turns the world's lengths into the records'.
#[inline(always)]
pub(super) fn traits_of<S: Simd>(
    simd: S,
    balls: &Noted<impl Deref<Target = [f32]>>,
    at: usize,
    scale: Wide<S>,
) -> Traits<S> {
    let mut felt = load(simd, &balls.contact_radius, at);
    if !balls.reach.is_empty() {
        let is_drop = load(simd, &balls.reach, at).simd_gt(load(simd, &balls.radius, at));
        felt = is_drop.select(felt * CORE, felt);
    }
    Traits::new(
        felt * scale,
        load(simd, &balls.inverse_mass, at) * WEIGHT_SCALE,
        sharers(simd, load(simd, &balls.notes.contact_count, at)).to_float(),
        load_or(simd, &balls.friction, at, 0.0).simd_gt(0.0),
    )
}

/// The first two numbers of a [`spin::Turning`], for a vector of balls in a world where some turn.
#[inline(always)]
pub(super) fn spin_fields<S: Simd>(
    simd: S,
    balls: &Noted<impl Deref<Target = [f32]>>,
    at: usize,
    dt: f32,
) -> [Wide<S>; 4] {
    let weight = spin::roller_weight(
        load(simd, &balls.inverse_mass, at) * WEIGHT_SCALE,
        load(simd, &balls.turn_weight, at) * WEIGHT_SCALE,
        sharers(simd, load(simd, &balls.notes.contact_count, at)).to_float(),
    );
    [load(simd, &balls.spin, at) * dt, weight, weight, weight]
}

#[inline(always)]
pub(super) fn turning_from_fields<S: Simd>(
    [spin, roller_weight, ..]: [Wide<S>; 4],
    traits: &Traits<S>,
) -> spin::Turning<S> {
    spin::Turning {
        spin,
        roller_weight,
        traits: *traits,
    }
}

/// What a batch's records have beside the motions. Each has all that the one before has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RecordDetail {
    #[default]
    None,
    /// For contacts, and for wet pairs.
    Traits,
    Spins,
}

/// Writes one batch's records.
pub(super) struct Recorder<'a> {
    pub list: &'a NeighbourList,
    pub substep: &'a Substep,
    pub details: RecordDetail,
}

impl Recorder<'_> {
    /// Returns whether some ball has more than [`MOST_CONTACTS`].
    #[inline(always)]
    pub fn write<S: Simd>(
        &self,
        simd: S,
        own: &Noted<impl Deref<Target = [f32]>>,
        mut tables: Tables<Part<'_>>,
    ) -> bool {
        let own = own.cut();
        if self.details > RecordDetail::None {
            self.write_details(simd, &own, &mut tables);
        }
        self.write_motions(simd, &own, 0..own.len(), tables.motions.0)
    }

    #[inline(always)]
    pub fn write_motions<S: Simd>(
        &self,
        simd: S,
        own: &Noted<&[f32]>,
        rows: Range<usize>,
        motions: &mut [Quad],
    ) -> bool {
        let scale = self.list.scale;
        let per_substep = self.substep.dt * scale;
        let [xs, ys] = &self.list.anchors;
        let (xs, ys) = (&xs[..own.len()], &ys[..own.len()]);
        let motions = &mut motions[..own.len()];
        let mut most = splat_int(simd, 0);
        for at in vectors::<S>(rows.len()).map(|at| rows.start + at) {
            let sharers = sharers(simd, load(simd, own.notes.contact_count, at));
            most = most.max(sharers);
            let [dx, dy] = load_pair(simd, &own.offset, at);
            let x = load_int(simd, xs, at) + (dx * scale).to_int::<WideInt<S>>();
            let y = load_int(simd, ys, at) + (dy * scale).to_int::<WideInt<S>>();
            let x = (x & !COUNT_BITS) | sharers.min(splat_int(simd, COUNT_BITS));
            let [vx, vy] = load_pair(simd, &own.velocity, at);
            let motion = [x.bitcast(), y.bitcast(), vx * per_substep, vy * per_substep];
            store_quads(simd, motion, motions, at);
        }
        most.reduce_max() > MOST_CONTACTS
    }

    #[inline(always)]
    fn write_details<S: Simd>(&self, simd: S, own: &Noted<&[f32]>, tables: &mut Tables<Part<'_>>) {
        let scale = splat(simd, self.list.scale);
        for at in vectors::<S>(own.len()) {
            let traits = traits_of(simd, own, at, scale);
            let fields = [
                traits.radius,
                traits.spring_weight,
                traits.damper_weight,
                traits.inverse_mass,
            ];
            store_quads(simd, fields, tables.traits.0, at);
        }
        if self.details == RecordDetail::Spins {
            for at in vectors::<S>(tables.spins.0.len()) {
                let fields = spin_fields(simd, own, at, self.substep.dt);
                store_quads(simd, fields, tables.spins.0, at);
            }
        }
        if let Some(settings) = self.substep.liquid.as_ref().filter(|_| self.list.any_drops) {
            let is_read = |&at: &usize| self.list.wet.any_for::<S>(self.list.rows.start + at);
            for at in vectors::<S>(own.len()).filter(is_read) {
                let fields = WetTraits::<S>::of(own, at, scale, settings).to_fields();
                store_quads(simd, fields, tables.wet.0, at);
            }
        }
    }
}
