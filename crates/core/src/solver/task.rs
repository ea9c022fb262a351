//! One batch's part of a substep, up to the new velocities.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::{f32x4, prelude::*};
use glam::DVec2;

use crate::contacts::gather::{self, Record, Sum, Tables};
use crate::contacts::rule::Rule;
use crate::contacts::{Guests, Pairs, birth};
use crate::event::{Impact, Target};
use crate::force::{Field, Uniform};
use crate::links::pull::{Motion, Packed};
use crate::parallel::Share;
use crate::roster::Roster;
use crate::rows::Columns;
use crate::simd::{LANES, eight, from_quads, load, max, only, to_quads};
use crate::walls::slide::{self, Slider};

/// What is left of a ball's contact count after a substep without contacts. It bridges the gaps in a rattle.
const CROWD_MEMORY: f32 = 0.5;

/// What every batch reads in one substep.
pub(crate) struct Substep<'a> {
    pub rule: Rule,
    pub uniform: Uniform,
    pub fields: &'a BTreeMap<u64, Field>,
    /// The share of its radius that a shrunken ball grows by, if there is any.
    pub growth: Option<f32>,
    pub slider: Slider<'a>,
    pub roster: &'a Roster,
    pub slots: &'a [u32],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Task {
    pub pairs: Pairs,
    /// The sums for its guests, which their own batches collect.
    outbox: Vec<Sum>,
    /// The runs of its balls that are guests of an earlier batch, with their places in that batch's outbox.
    pub inbox: Vec<Guests>,
    /// The furthest that one of its balls is from its anchor, or will be after another substep.
    pub drift: f32,
    pub growing: bool,
    pub impacts: Vec<Impact>,
    pub obstacle_impulses: Vec<(u32, DVec2)>,
}

impl Share for Task {
    fn rows(&self) -> Range<usize> {
        self.pairs.rows.clone()
    }
}

/// A thread's working memory. It is reused from batch to batch, so it stays in the cache.
#[derive(Default)]
pub(crate) struct Scratch {
    tables: Tables,
    /// The new velocities, before the walls have their say.
    pub next: [Vec<[f32; LANES]>; 2],
    /// For each eight balls, a bit for each that may meet a wall.
    pub near_walls: Vec<u8>,
    pub slide: slide::Scratch,
}

thread_local! {
    pub(crate) static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// The first `len` items, whatever they hold.
#[inline(always)]
pub(crate) fn room<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}

impl Task {
    /// Leaves the new velocities in `scratch.next`. `later` is the rows of the later colours, and the first's number.
    #[inline(always)]
    pub fn collide<S: Simd>(
        &mut self,
        simd: S,
        step: &Substep<'_>,
        own: &mut Columns<&mut [f32]>,
        later: &(usize, Columns<&[f32]>),
        earlier: &[Task],
        scratch: &mut Scratch,
    ) {
        let (len, local_count) = (own.len(), self.pairs.local_count());
        let tables = &mut scratch.tables;
        tables.prepare(local_count);
        if self.pairs.len > 0 {
            let origin = own.anchor(0).into();
            gather::pack(simd, &own.view(), origin, &mut tables.records);
            for Guests { rows, local, .. } in &self.pairs.guests {
                let guests = later.1.slice(rows.start - later.0..rows.end - later.0);
                gather::pack(simd, &guests, origin, &mut tables.records[*local..]);
            }
            tables.records[local_count] = Record::NOBODY;
            tables.gather(simd, &step.rule, &mut self.pairs);
            self.note_strikes(step, &mut tables.strikes);
        }
        self.outbox.clear();
        self.outbox.extend_from_slice(&tables.sums[len..local_count]);
        for Guests { batch, rows, local } in &self.inbox {
            let shares = earlier[*batch].outbox[*local..].as_flattened();
            tables.sums[rows.clone()].as_flattened_mut().iter_mut().zip(shares).for_each(|(sum, share)| *sum += share);
        }

        let mut next = scratch.next.each_mut().map(|next| room(next, len / LANES));
        accelerate(simd, step.uniform, own, &tables.sums, &mut next);
        for field in step.fields.values() {
            field.accelerate(own, next.each_mut().map(|next| next.as_flattened_mut()), step.rule.dt);
        }
        self.growing = match step.growth {
            Some(share) => birth::grow(own, share),
            None => false,
        };
    }

    fn note_strikes(&mut self, step: &Substep<'_>, strikes: &mut Vec<(usize, f32)>) {
        for (pair, speed) in strikes.drain(..) {
            let [a, b] = self.pairs.rows_of(pair).map(|row| step.roster.entry(step.slots[row]).id);
            self.impacts.push(Impact { ball: a.min(b), target: Target::Ball(a.max(b)), speed });
        }
    }
}

/// `v' = v exp(−drag dt) + a dt`, plus the gathered impulses. A pinned ball keeps the velocity of its pin.
#[inline(always)]
fn accelerate<S: Simd>(
    simd: S,
    uniform: Uniform,
    own: &mut Columns<&mut [f32]>,
    sums: &[Sum],
    next: &mut [&mut [[f32; LANES]]; 2],
) {
    let own = own.vectors_mut();
    let count = own.radius.len();
    let [next_x, next_y] = next;
    let next = [&mut next_x[..count], &mut next_y[..count]];
    for (at, sums) in sums.as_chunks::<LANES>().0[..count].iter().enumerate() {
        let [x, y, contacts, overlap] = from_quads(eight!(lane => f32x4::load_array_ref(simd, &sums[lane])));
        let inverse_mass = load(simd, &own.inverse_mass[at]);
        for (axis, impulse) in [(0, x), (1, y)] {
            let velocity = load(simd, &own.velocity[axis][at]);
            let free = velocity * uniform.keep + (impulse * inverse_mass + uniform.gain[axis]);
            inverse_mass.simd_gt(0.0).select(free, velocity).store_array(&mut next[axis][at]);
        }
        let lingering = load(simd, &own.crowd[at]) * CROWD_MEMORY;
        max(contacts, only(lingering.simd_gt(1.0), lingering)).store_array(&mut own.crowd[at]);
        overlap.store_array(&mut own.squeeze[at]);
    }
}

#[inline(always)]
pub(crate) fn hand_to_links<S: Simd>(simd: S, own: &Columns<&mut [f32]>, scratch: &Scratch, motion: &mut [Motion]) {
    let own = own.vectors();
    for (at, motion) in motion.as_chunks_mut::<LANES>().0[..own.radius.len()].iter_mut().enumerate() {
        let quads = to_quads([
            load(simd, &own.anchor[0][at]) + load(simd, &own.offset[0][at]),
            load(simd, &own.anchor[1][at]) + load(simd, &own.offset[1][at]),
            load(simd, &scratch.next[0][at]),
            load(simd, &scratch.next[1][at]),
        ]);
        eight!(lane => quads[lane].store_array(&mut motion[lane]));
    }
}

pub(crate) fn take_from_links(
    links: &Packed,
    motion: &[Motion],
    slots: &[u32],
    own: &Columns<&mut [f32]>,
    scratch: &mut Scratch,
) {
    let [next_x, next_y] = scratch.next.each_mut().map(|next| room(next, own.len() / LANES).as_flattened_mut());
    let balls = motion.iter().zip(slots).zip(own.inverse_mass.iter());
    for ((next_x, next_y), ((motion, &slot), inverse_mass)) in next_x.iter_mut().zip(next_y).zip(balls) {
        let [x, y] = links.impulse_on(slot);
        (*next_x, *next_y) = (motion[2] + x * inverse_mass, motion[3] + y * inverse_mass);
    }
}
