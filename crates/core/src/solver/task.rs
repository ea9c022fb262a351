//! One batch's part of a substep, up to the new velocities.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::{f32x4, prelude::*};
use glam::DVec2;

use crate::contacts::gather::{Sums, Tables};
use crate::contacts::prefetch::Prefetch;
use crate::contacts::rule::{Rule, fringe};
use crate::contacts::{Guests, Pairs, birth};
use crate::event::{Impact, Target};
use crate::force::{Field, Uniform};
use crate::links::pull::{Motion, Packed};
use crate::parallel::Share;
use crate::roster::Roster;
use crate::rows::Columns;
use crate::simd::quads::{EIGHT, Eight, eight, from_quads, to_quads};
use crate::simd::{LANES, load, max, only, splat};
use crate::walls::slide::{self, Slider};

/// What is left of a ball's contact count after a substep without contacts. It bridges the gaps in a rattle.
const CROWD_MEMORY: f32 = 0.7;

/// What every batch reads in one substep.
pub(crate) struct Substep<'a> {
    pub rule: Rule,
    /// Whether it ends the frame.
    pub is_last: bool,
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
    outbox: Vec<Sums>,
    /// The runs of its balls that are guests of an earlier batch, with their places in that batch's outbox.
    pub inbox: Vec<Guests>,
    /// The furthest that one of its balls is from its anchor, or will be after another substep.
    pub drift: f32,
    /// How far its balls may go from their anchors. Ghosts have no limit.
    pub leeway: f32,
    /// The vectors that hold balls beyond that, with a bit for each such ball.
    pub strays: Vec<(u32, u16)>,
    /// Newborn balls that have to shrink, by row and reach.
    pub cramped: Vec<(usize, f32)>,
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
    /// For each vector of balls, a bit for each that may meet a wall.
    pub near_walls: Vec<u16>,
    pub slide: slide::Scratch,
    link_sums: Vec<[f32; 2]>,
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
        let len = own.len();
        let local_count = self.pairs.local_count();
        let tables = &mut scratch.tables;
        tables.prepare(local_count);
        if !self.pairs.is_empty() {
            let origin = own.anchor(0).into();
            tables.pack(simd, &step.rule, &own.view(), origin, 0);
            for Guests { rows, local, .. } in &self.pairs.guests {
                tables.pack(
                    simd,
                    &step.rule,
                    &later.1.slice(rows.start - later.0..rows.end - later.0),
                    origin,
                    *local,
                );
            }
            tables.gather(
                simd,
                &step.rule,
                &mut self.pairs,
                &Prefetch::after(&own.view(), step.slots.len()),
            );
            if !tables.strikes.is_empty() {
                self.note_strikes(step, &mut tables.strikes);
            }
        }
        self.outbox.clear();
        self.outbox
            .extend_from_slice(&tables.sums[len / LANES..local_count / LANES]);
        for Guests { batch, rows, local } in &self.inbox {
            let own = &mut tables.sums[rows.start / LANES..rows.end / LANES];
            for (sums, shares) in own.iter_mut().zip(&earlier[*batch].outbox[local / LANES..]) {
                sums.add(shares);
            }
        }

        let mut next = scratch.next.each_mut().map(|next| room(next, len / LANES));
        accelerate(simd, step, own, &tables.sums, &mut next);
        for field in step.fields.values() {
            field.accelerate(
                own,
                next.each_mut().map(|next| next.as_flattened_mut()),
                step.rule.dt,
            );
        }
        self.growing = match step.growth {
            Some(share) => birth::grow(own, share),
            None => false,
        };
    }

    fn note_strikes(&mut self, step: &Substep<'_>, strikes: &mut Vec<(usize, f32)>) {
        self.pairs.visit_places(strikes, |rows, speed| {
            let [ball, other] = rows.map(|row| step.roster.entry(step.slots[row]).id);
            self.impacts.extend((ball < other).then_some(Impact {
                ball,
                target: Target::Ball(other),
                speed,
            }));
        });
        strikes.clear();
    }
}

/// `v' = v exp(−drag dt) + a dt`, plus the gathered impulses. A pinned ball keeps the velocity of its pin.
#[inline(always)]
fn accelerate<S: Simd>(
    simd: S,
    step: &Substep<'_>,
    own: &mut Columns<&mut [f32]>,
    sums: &[Sums],
    next: &mut [&mut [[f32; LANES]]; 2],
) {
    let uniform = step.uniform;
    let dt = step.rule.dt;
    let own = own.vectors_mut();
    let count = own.radius.len();
    let [next_x, next_y] = next;
    let next = [&mut next_x[..count], &mut next_y[..count]];
    for (at, Sums([x, y, presence, gaps])) in sums[..count].iter().enumerate() {
        let inverse_mass = load(simd, &own.inverse_mass[at]);
        for (axis, push) in [(0, x), (1, y)] {
            let velocity = load(simd, &own.velocity[axis][at]);
            let free = velocity * uniform.keep
                + (load(simd, push) * inverse_mass * (1.0 / dt) + uniform.gain[axis]);
            inverse_mass
                .simd_gt(0.0)
                .select(free, velocity)
                .store_array(&mut next[axis][at]);
        }
        let lingering = load(simd, &own.crowd[at]) * CROWD_MEMORY;
        let contacts = load(simd, presence)
            / max(
                fringe(load(simd, &own.radius[at])),
                splat(simd, f32::MIN_POSITIVE),
            );
        max(contacts, only(lingering.simd_gt(1.0), lingering)).store_array(&mut own.crowd[at]);
        if step.is_last {
            load(simd, gaps).abs().store_array(&mut own.squeeze[at]);
        }
    }
}

#[inline(always)]
pub(crate) fn hand_to_links<S: Simd>(
    simd: S,
    own: &Columns<&mut [f32]>,
    scratch: &Scratch,
    motion: &mut [Motion],
) {
    let own = own.each_ref().map(|column| column.as_chunks::<EIGHT>().0);
    let next = scratch
        .next
        .each_ref()
        .map(|next| next.as_flattened().as_chunks::<EIGHT>().0);
    for (at, motion) in motion.as_chunks_mut::<EIGHT>().0[..own.radius.len()]
        .iter_mut()
        .enumerate()
    {
        let quads = to_quads([
            Eight::load_array_ref(simd, &own.anchor[0][at])
                + Eight::load_array_ref(simd, &own.offset[0][at]),
            Eight::load_array_ref(simd, &own.anchor[1][at])
                + Eight::load_array_ref(simd, &own.offset[1][at]),
            Eight::load_array_ref(simd, &next[0][at]),
            Eight::load_array_ref(simd, &next[1][at]),
        ]);
        eight!(lane => quads[lane].store_array(&mut motion[lane]));
    }
}

#[inline(always)]
pub(crate) fn take_from_links<S: Simd>(
    simd: S,
    links: &Packed,
    motion: &[Motion],
    slots: &[u32],
    inverse_mass: &[f32],
    scratch: &mut Scratch,
) {
    let sums = room(&mut scratch.link_sums, slots.len());
    links.sum_impulses(slots, sums);
    let [next_x, next_y] = scratch.next.each_mut().map(|next| {
        room(next, slots.len() / LANES)
            .as_flattened_mut()
            .as_chunks_mut::<EIGHT>()
            .0
    });
    let balls = motion
        .as_chunks::<EIGHT>()
        .0
        .iter()
        .zip(inverse_mass.as_chunks().0)
        .zip(sums.as_chunks::<EIGHT>().0);
    for ((next_x, next_y), ((motion, inverse_mass), sums)) in
        next_x.iter_mut().zip(next_y).zip(balls)
    {
        let [_, _, vx, vy] = from_quads(eight!(lane => f32x4::load_array_ref(simd, &motion[lane])));
        let (front, back) = sums.as_flattened().split_at(EIGHT);
        let (x, y) = Eight::from_slice(simd, front).deinterleave(Eight::from_slice(simd, back));
        let inverse_mass = Eight::load_array_ref(simd, inverse_mass);
        (vx + x * inverse_mass).store_array(next_x);
        (vy + y * inverse_mass).store_array(next_y);
    }
}
