//! Runs the contact rule over a batch's windows, and sums the results for each ball.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use glam::Vec2;

use super::prefetch::Prefetch;
use crate::base::shuffle::{pick, widen};
use crate::base::wide::{Floats, LANES, lanes, load, only};
use crate::model::balls::Columns;
use crate::neighbours::list::{Entry, NeighbourList};
use crate::physics::contact::{self, Contact, Rule};

/// What a contact needs to know of both balls: x, y, vx, vy, reach and the two weights.
const FIELDS: usize = 7;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f32; LANES]);

/// What the contacts of a vector of balls add up to: the push's x and y, their presence, and their gaps below zero.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Sums(pub [[f32; LANES]; 4]);

impl Sums {
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        self.0
            .as_flattened_mut()
            .iter_mut()
            .zip(other.0.as_flattened())
            .for_each(|(sum, share)| *sum += share);
    }
}

/// A thread's tables, indexed by local number.
#[derive(Default)]
pub(crate) struct Tables {
    /// The fields, then each ball's fringe, in columns of equal length.
    columns: Vec<CacheLine>,
    pub sums: Vec<Sums>,
    /// The places of the hard strikes, in order, with their closing speeds.
    pub strikes: Vec<(usize, f32)>,
}

/// `[f(0), …, f(6)]`, unrolled in place: a closure would not inherit the caller's instruction set.
macro_rules! each_field {
    ($field:ident => $value:expr) => { each_field!(@ $field, $value, 0 1 2 3 4 5 6) };
    (@ $field:ident, $value:expr, $($index:literal)*) => { [$({ let $field: usize = $index; $value }),*] };
}

#[inline(always)]
fn read<S: Simd>(simd: S, values: &[f32], at: usize) -> Floats<S> {
    Floats::<S>::from_slice(simd, &values[at..][..Floats::<S>::LEN])
}

impl Tables {
    /// Makes room for this many balls, and zeroes their sums.
    #[inline(always)]
    pub fn prepare(&mut self, balls: usize) {
        // The last window may start at the last ball. An odd length keeps the columns out of each other's cache sets.
        let lines = (FIELDS + 1) * ((balls / LANES + 2) | 1);
        self.columns
            .resize(self.columns.len().max(lines), CacheLine::default());
        self.sums.clear();
        self.sums.resize(balls / LANES, Sums::default());
    }

    /// Fills in balls from this local number on, with positions measured from `origin` to keep their precision.
    #[inline(always)]
    pub fn pack<S: Simd>(
        &mut self,
        simd: S,
        rule: &Rule,
        rows: &Columns<&[f32]>,
        origin: [f32; 2],
        local: usize,
    ) {
        let rows = rows.vectors();
        let stride = self.columns.len() / (FIELDS + 1);
        for at in 0..rows.radius.len() {
            let [spring_weight, damper_weight] = contact::weights(
                rule,
                load(simd, &rows.inverse_mass[at]),
                load(simd, &rows.contact_count[at]),
            );
            let fields = [
                (load(simd, &rows.anchor[0][at]) - origin[0]) + load(simd, &rows.offset[0][at]),
                (load(simd, &rows.anchor[1][at]) - origin[1]) + load(simd, &rows.offset[1][at]),
                load(simd, &rows.velocity[0][at]) * rule.dt,
                load(simd, &rows.velocity[1][at]) * rule.dt,
                load(simd, &rows.contact_radius[at]),
                spring_weight,
                damper_weight,
                contact::fringe(load(simd, &rows.radius[at])),
            ];
            for (column, field) in fields.into_iter().enumerate() {
                field.store_array(&mut self.columns[column * stride + local / LANES + at].0);
            }
        }
    }

    /// Adds each ball's contacts to its sums.
    #[inline(always)]
    pub fn gather<S: Simd>(
        &mut self,
        simd: S,
        rule: &Rule,
        pairs: &mut NeighbourList,
        next: &Prefetch,
    ) {
        let closest = match (rule.any_friction, rule.has_strikes()) {
            (false, false) => self.sweep::<S, false, false>(simd, *rule, pairs, next),
            (false, true) => self.sweep::<S, false, true>(simd, *rule, pairs, next),
            (true, false) => self.sweep::<S, true, false>(simd, *rule, pairs, next),
            (true, true) => self.sweep::<S, true, true>(simd, *rule, pairs, next),
        };
        if closest.simd_le(0.0).any_true() {
            self.part_twins(pairs);
        }
    }

    /// Returns the least squared distances that it met.
    #[inline(always)]
    fn sweep<S: Simd, const FRICTION: bool, const STRIKES: bool>(
        &mut self,
        simd: S,
        rule: Rule,
        pairs: &mut NeighbourList,
        next: &Prefetch,
    ) -> Floats<S> {
        let width = Floats::<S>::LEN;
        let stride = self.columns.len() / (FIELDS + 1) * LANES;
        let columns: &[f32] = bytemuck::cast_slice(&self.columns);
        let fields = each_field!(field => &columns[field * stride..][..stride]);
        let fringes = &columns[FIELDS * stride..][..stride];
        let all_sums = &mut self.sums[..];
        let NeighbourList {
            windows,
            friction,
            restitution,
            shear,
            ..
        } = pairs;
        let mut picks = &windows.picks[..];
        let mut place = 0;
        let mut closest = Floats::<S>::splat(simd, f32::MAX);

        for (index, window) in windows.list.iter().enumerate() {
            next.fetch(index, picks);
            let tile = window.tile as usize;
            let start = window.start as usize;
            let passes = window.passes as usize;
            let own = each_field!(field => read(simd, fields[field], tile));
            let around = each_field!(field => [read(simd, fields[field], start), read(simd, fields[field], start + width)]);
            let fringe = read(simd, fringes, tile);
            let sums = &mut all_sums[tile / LANES].0;
            let lane = tile % LANES / width * width;
            let mut totals = [
                read(simd, &sums[0], lane),
                read(simd, &sums[1], lane),
                read(simd, &sums[2], lane),
                read(simd, &sums[3], lane),
            ];
            for pass in picks
                .split_off(..passes * width)
                .unwrap_or_default()
                .chunks_exact(width)
            {
                let (listed, indices) = widen(simd, pass);
                let pair @ [dx, dy, ..] = each_field!(field => {
                    let other = pick(simd, around[field], indices);
                    if field < 4 { other - own[field] } else { other + own[field] }
                });
                let contact = Contact::<S>::new(pair);
                closest = listed.select(closest.min(contact.distance_squared), closest);
                let listed = listed & contact.distance_squared.simd_gt(0.0);
                let mut pull = contact.pull();
                let mut presence = contact.presence(contact.parting, fringe);
                if STRIKES {
                    let restitution = per_pair(simd, restitution, place, rule.material.restitution);
                    let struck = contact.strikes();
                    let bouncy = restitution.simd_gt(0.0);
                    pull = bouncy.select(
                        struck.select(
                            contact.bounce(restitution),
                            only(contact.plain_gap.simd_lt(0.0), pull),
                        ),
                        pull,
                    );
                    // Counting a substep ahead lets a ball that is about to hit two others share its bounce between them.
                    presence = only(
                        !(struck & bouncy),
                        contact.presence(contact.parting + only(bouncy, contact.parting), fringe),
                    );
                    if let Some(threshold) = rule.impact_threshold {
                        let speed = contact.parting / (contact.distance_squared.sqrt() * -rule.dt);
                        let hard = lanes((listed & struck & speed.simd_ge(threshold)).to_bitmask());
                        self.strikes
                            .extend(hard.map(|lane| (place + lane, speed[lane])));
                    }
                }
                let mut shove = [pull * dx, pull * dy];
                if FRICTION {
                    let friction = per_pair(simd, friction, place, rule.material.friction);
                    let (grip, sheared) = contact.grip(read(simd, shear, place), -pull, friction);
                    only(listed, sheared).store_slice(&mut shear[place..][..width]);
                    shove = [shove[0] - grip * dy, shove[1] + grip * dx];
                }
                for (total, share) in totals.iter_mut().zip([
                    shove[0],
                    shove[1],
                    presence,
                    contact.plain_gap.min(0.0),
                ]) {
                    *total = listed.select(*total + share, *total);
                }
                place += width;
            }
            for (total, sum) in totals.into_iter().zip(sums) {
                total.store_slice(&mut sum[lane..][..width]);
            }
        }
        closest
    }

    /// Two balls at one point have no line between them, so they are pushed along one made from their numbers.
    #[cold]
    fn part_twins(&mut self, pairs: &NeighbourList) {
        let columns: &[f32] = bytemuck::cast_slice(&self.columns);
        let field =
            |field: usize, local: usize| columns[field * (columns.len() / (FIELDS + 1)) + local];
        let place = |local: usize| Vec2::new(field(0, local), field(1, local));
        pairs.entries().for_each(|Entry { own, other, .. }| {
            if place(own).distance_squared(place(other)) == 0.0 {
                let scrambled = ((own + other) as u32)
                    .wrapping_mul(0x9e37_79b9)
                    .to_be_bytes();
                let line =
                    (Vec2::new(scrambled[0].into(), scrambled[1].into()) - 127.5).normalize();
                let push =
                    (field(4, own) + field(4, other)).max(0.0) / (field(5, own) + field(5, other));
                let shove = line * if own < other { push } else { -push };
                let sums = &mut self.sums[own / LANES].0;
                for (sum, share) in sums.iter_mut().zip([shove.x, shove.y, field(FIELDS, own)]) {
                    sum[own % LANES] += share;
                }
            }
        });
    }
}

#[inline(always)]
fn per_pair<S: Simd>(simd: S, values: &[f32], place: usize, shared: f32) -> Floats<S> {
    if values.is_empty() {
        Floats::<S>::splat(simd, shared)
    } else {
        read(simd, values, place)
    }
}
