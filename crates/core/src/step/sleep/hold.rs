//! Holds a batch's sleepers in place through a substep, and wakes those that it disturbs.

use fearless_simd::prelude::*;

use super::motion::{are_still, put, speeds, stop};
use crate::base::wide::{BLOCK, Wide, load, load_or, load_pair, only, spilled, store, vectors};
use crate::model::balls::Columns;
use crate::model::balls::flags::{ASLEEP, IN_ISLAND, WEIGHED, having, load_flags, store_flags};
use crate::model::traits::DISC;
use crate::notes::Noted;
use crate::step::substep::Substep;

/// A net force of this share of its weight wakes a ball. With less, the last swaying columns of a deep pile keep waking
/// their neighbours.
const WAKING_FORCE: f32 = 0.25;

#[inline(always)]
pub(in crate::step) fn are_all_still<S: Simd>(simd: S, rows: &Columns<&mut [f32]>) -> bool {
    for at in vectors::<S>(rows.len()) {
        if !are_still(simd, rows, at).all_true() {
            return false;
        }
    }
    true
}

/// A vector with sleepers, as it was before the substep.
struct BeforeSubstep {
    at: usize,
    offset: [[f32; BLOCK]; 2],
    contact_count: [f32; BLOCK],
    clearance: [f32; BLOCK],
    near_segment: [f32; BLOCK],
}

#[derive(Default)]
pub(in crate::step) struct Sleepers(Vec<BeforeSubstep>);

impl Sleepers {
    #[inline(always)]
    pub fn remember<S: Simd>(&mut self, simd: S, own: &Noted<&mut [f32]>) {
        let own = own.cut();
        self.0.clear();
        for at in vectors::<S>(own.len()) {
            if having(simd, own.flags, at, ASLEEP).any_true() {
                let [x, y] = load_pair(simd, &own.offset, at);
                self.0.push(BeforeSubstep {
                    at,
                    offset: [spilled(x), spilled(y)],
                    contact_count: spilled(load(simd, own.notes.contact_count, at)),
                    clearance: spilled(load(simd, own.notes.clearance, at)),
                    near_segment: spilled(load_or(simd, own.notes.near_segment, at, 0.0)),
                });
            }
        }
    }

    /// Wakes those that the substep has pushed or touched, and puts the rest back. Returns whether any are left.
    #[inline(always)]
    pub fn hold<S: Simd>(&self, simd: S, own: &mut Noted<&mut [f32]>, substep: &Substep) -> bool {
        let mut own = own.cut_mut();
        let waking_speed = WAKING_FORCE * substep.gravity * substep.dt;
        let mut any = false;
        for before in &self.0 {
            let at = before.at;
            let slept = having(simd, own.flags, at, ASLEEP);
            let [vx, vy, surface] = unbalanced_speeds(simd, &mut own, at, substep.dt);
            let contact_count = load(simd, &before.contact_count, 0);
            let sleeps = slept
                & (vx.abs() + vy.abs() + surface.abs() * (1.0 / DISC)).simd_le(waking_speed)
                & (load(simd, own.notes.contact_count, at) - contact_count).simd_le(0.5);
            let flags = load_flags(simd, own.flags, at) & (sleeps | !slept).to_vector();
            store_flags::<S>(flags, own.flags, at);

            stop(simd, sleeps, &mut own, at);
            let [xs, ys] = &mut own.balls.offset;
            for (column, before) in [
                (xs, &before.offset[0]),
                (ys, &before.offset[1]),
                (&mut own.notes.contact_count, &before.contact_count),
                (&mut own.notes.clearance, &before.clearance),
                (&mut own.notes.near_segment, &before.near_segment),
            ] {
                put(simd, sleeps, load(simd, before, 0), column, at);
            }
            any |= sleeps.any_true();
        }
        any
    }
}

/// The speeds that a substep has given a vector of sleepers. In an island links and walls are left out of the substep,
/// so there only a change since the first counts, and the balls are left with that.
#[inline(always)]
fn unbalanced_speeds<S: Simd>(
    simd: S,
    own: &mut Noted<&mut [f32]>,
    at: usize,
    dt: f32,
) -> [Wide<S>; 3] {
    let mut speeds = speeds(simd, own, at);
    let in_island = having(simd, own.flags, at, IN_ISLAND);
    if !in_island.any_true() {
        return speeds;
    }
    let is_weighed = having(simd, own.flags, at, WEIGHED);
    let imbalances = [
        &mut own.notes.imbalance_x,
        &mut own.notes.imbalance_y,
        &mut own.notes.imbalance_turn,
    ];
    for (speed, column) in speeds.iter_mut().zip(imbalances) {
        let imbalance = is_weighed.select(load(simd, column, at), *speed / dt);
        put(simd, in_island, imbalance, column, at);
        *speed = only(
            is_weighed | !in_island,
            *speed - only(in_island, imbalance * dt),
        );
    }
    store(speeds[0], own.velocity[0], at);
    store(speeds[1], own.velocity[1], at);
    let flags = load_flags(simd, own.flags, at) | (in_island.to_vector() & WEIGHED);
    store_flags::<S>(flags, own.flags, at);
    speeds
}
