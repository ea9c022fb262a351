//! Balls that have come to rest sleep.
//!
//! A sleeper takes part in its contacts as ever, but stays where it is while they all but balance. A batch that holds only
//! sleepers, and has only sleepers around it, would repeat its last substep exactly, so it is skipped.

use std::ops::Deref;

use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;

use super::plan::Status;
use super::substep::Substep;
use crate::base::parallel::Workers;
use crate::base::tree::{Bounded, around};
use crate::base::wide::{
    BLOCK, Mask, Wide, WideInt, load, load_or, load_pair, min, only, spilled, splat, store, vectors,
};
use crate::model::Model;
use crate::model::balls::{ASLEEP, Columns, GONE};
use crate::model::forces::Field;
use crate::model::traits::DISC;
use crate::neighbours::Neighbours;

/// A ball sleeps after two whole windows of this many frames in which it only trembled: it stayed slow, and on each axis
/// it turned or stood still. What goes one way is going somewhere.
pub(super) const WINDOW: u64 = 60;
/// Slow, and not going at all, as shares of √(gravity × radius).
const SLOW: f32 = 0.03;
const MOTIONLESS: f32 = 5e-5;
/// A net force of this share of its weight wakes a ball. With less, the last swaying columns of a deep pile keep waking
/// their neighbours.
const WAKING_FORCE: f32 = 0.25;

// An awake ball's `calm` is a whole number: a bit for each way that it has gone in this window (standing sets both),
// one for speed, and the count of windows. The first window after waking is not a whole one.
const WAYS: [i32; 3] = [0b00_0011, 0b00_1100, 0b11_0000];
const TOO_FAST: i32 = 1 << 6;
const ONE_WINDOW: i32 = 1 << 7;

pub(super) fn is_allowed(model: &Model) -> bool {
    model.settings.sleep
        && !model
            .forces
            .fields
            .values()
            .any(|field| matches!(field, Field::Shake { .. }))
}

/// The velocity on each axis, and the speed of the surface.
#[inline(always)]
fn speeds<S: Simd>(simd: S, rows: &Columns<impl Deref<Target = [f32]>>, at: usize) -> [Wide<S>; 3] {
    [
        load(simd, &rows.velocity[0], at),
        load(simd, &rows.velocity[1], at),
        load_or(simd, &rows.spin, at, 0.0) * load(simd, &rows.radius, at),
    ]
}

/// Puts values in the chosen lanes of a column, if that is in use.
#[inline(always)]
fn put<S: Simd>(simd: S, chosen: Mask<S>, values: Wide<S>, column: &mut [f32], at: usize) {
    if !column.is_empty() {
        store(chosen.select(values, load(simd, column, at)), column, at);
    }
}

#[inline(always)]
fn stop<S: Simd>(simd: S, chosen: Mask<S>, own: &mut Columns<&mut [f32]>, at: usize) {
    let [vx, vy] = &mut own.velocity;
    for speeds in [vx, vy, &mut own.spin] {
        put(simd, chosen, splat(simd, 0.0), speeds, at);
    }
}

/// Sleepers, and rows that neither move nor touch.
#[inline(always)]
fn are_still<S: Simd>(simd: S, rows: &Columns<impl Deref<Target = [f32]>>, at: usize) -> Mask<S> {
    let [vx, vy, surface] = speeds(simd, rows, at);
    let is_fixed =
        (load(simd, &rows.inverse_mass, at) + vx.abs() + vy.abs() + surface.abs()).simd_eq(0.0);
    let is_absent = load(simd, &rows.contact_radius, at).simd_le(GONE)
        | load(simd, &rows.radius, at).simd_eq(0.0);
    load(simd, &rows.calm, at).simd_eq(ASLEEP) | (is_fixed & is_absent)
}

#[inline(always)]
pub(super) fn are_all_still<S: Simd>(simd: S, rows: &Columns<&mut [f32]>) -> bool {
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
pub(super) struct Sleepers(Vec<BeforeSubstep>);

impl Sleepers {
    #[inline(always)]
    pub fn remember<S: Simd>(&mut self, simd: S, own: &Columns<&mut [f32]>) {
        let own = own.cut();
        self.0.clear();
        for at in vectors::<S>(own.len()) {
            if load(simd, own.calm, at).simd_eq(ASLEEP).any_true() {
                let [x, y] = load_pair(simd, &own.offset, at);
                self.0.push(BeforeSubstep {
                    at,
                    offset: [spilled(x), spilled(y)],
                    contact_count: spilled(load(simd, own.contact_count, at)),
                    clearance: spilled(load(simd, own.clearance, at)),
                    near_segment: spilled(load_or(simd, own.near_segment, at, 0.0)),
                });
            }
        }
    }

    /// Wakes those that the substep has pushed or touched, and puts the rest back. Returns whether any are left.
    #[inline(always)]
    pub fn hold<S: Simd>(&self, simd: S, own: &mut Columns<&mut [f32]>, substep: &Substep) -> bool {
        let mut own = own.cut_mut();
        let waking_speed = WAKING_FORCE * substep.gravity * substep.dt;
        let mut any = false;
        for before in &self.0 {
            let at = before.at;
            let calm = load(simd, own.calm, at);
            let slept = calm.simd_eq(ASLEEP);
            let [vx, vy, surface] = speeds(simd, &own, at);
            let contact_count = load(simd, &before.contact_count, 0);
            let sleeps = slept
                & (vx.abs() + vy.abs() + surface.abs() * (1.0 / DISC)).simd_le(waking_speed)
                & (load(simd, own.contact_count, at) - contact_count).simd_le(0.5);
            store(only(sleeps | !slept, calm), own.calm, at);
            for axis in 0..2 {
                put(
                    simd,
                    sleeps,
                    load(simd, &before.offset[axis], 0),
                    own.offset[axis],
                    at,
                );
            }
            stop(simd, sleeps, &mut own, at);
            put(simd, sleeps, contact_count, own.contact_count, at);
            put(
                simd,
                sleeps,
                load(simd, &before.clearance, 0),
                own.clearance,
                at,
            );
            put(
                simd,
                sleeps,
                load(simd, &before.near_segment, 0),
                own.near_segment,
                at,
            );
            any |= sleeps.any_true();
        }
        any
    }
}

/// At the end of a frame: notes how the balls move, and at the end of a window puts those to sleep that are ready.
pub(super) fn judge(
    model: &mut Model,
    neighbours: &mut Neighbours,
    statuses: &[Status],
    workers: Workers,
) {
    if !is_allowed(model) {
        return;
    }
    let gravity = Vec2::from(model.settings.gravity).length();
    let ends_window = model.clock.frame % WINDOW == WINDOW - 1;
    workers.each_with_rows(
        &mut neighbours.drifts[..],
        |batch| neighbours.grid.start_of(batch),
        model.balls.columns.view_mut(),
        |batch, drift, mut own| {
            if !statuses[batch].is_still || drift.is_disturbed {
                let any_fell_asleep = dispatch!(workers.instructions.0, simd => {
                    watch(simd, &mut own, gravity, ends_window)
                });
                if any_fell_asleep {
                    drift.disturb();
                }
            }
        },
    );
}

/// Returns whether it put any to sleep.
#[inline(always)]
fn watch<S: Simd>(simd: S, own: &mut Columns<&mut [f32]>, gravity: f32, ends_window: bool) -> bool {
    let own = &mut own.cut_mut();
    let mut any_fell_asleep = false;
    for at in vectors::<S>(own.len()) {
        let is_still = are_still(simd, own, at);
        let radius = load(simd, own.radius, at);
        let calm = load(simd, own.calm, at);
        let scale = radius * gravity;
        let mut seen: WideInt<S> = calm.to_int();
        for (velocity, ways) in speeds(simd, own, at).into_iter().zip(WAYS) {
            let squared = velocity * velocity;
            let forward = ways & (ways - 1);
            let way = (velocity.simd_gt(0.0).to_vector() & ways) ^ forward;
            let stands = squared.simd_le(scale * (MOTIONLESS * MOTIONLESS));
            seen |= way | (stands.to_vector() & ways);
            seen |= squared.simd_gt(scale * (SLOW * SLOW)).to_vector() & TOO_FAST;
        }
        // Drops never sleep.
        seen |= load_or(simd, own.reach, at, 0.0)
            .simd_gt(radius)
            .to_vector()
            & TOO_FAST;
        let mut next: Wide<S> = seen.to_float();
        if ends_window {
            let mut trembled = (seen & TOO_FAST).simd_eq(0);
            for ways in WAYS {
                trembled &= (seen & ways).simd_eq(ways);
            }
            let windows = (seen & trembled.to_vector() & !(ONE_WINDOW - 1)) + ONE_WINDOW;
            let sleeps = windows.simd_eq(3 * ONE_WINDOW) & !is_still;
            next = sleeps.select(splat(simd, ASLEEP), windows.to_float());
            stop(simd, sleeps, own, at);
            let clearance = min(load(simd, own.clearance, at), radius);
            put(simd, sleeps, clearance, own.clearance, at);
            any_fell_asleep |= sleeps.any_true();
        }
        store(
            (is_still | calm.simd_lt(0.0)).select(calm, next),
            own.calm,
            at,
        );
    }
    any_fell_asleep
}

/// Wakes the sleepers that a moving obstacle may come within a radius of in this frame.
pub(super) fn wake_before_obstacles(
    model: &mut Model,
    neighbours: &Neighbours,
    woken: &mut Vec<usize>,
) {
    let columns = &model.balls.columns;
    let travel = f64::from(model.walls.top_speed / model.settings.frame_rate);
    for segment in model.walls.moving_segments() {
        let travel = travel.min(
            model.walls.obstacles[segment.obstacle as usize].speed_along(segment)
                / f64::from(model.settings.frame_rate),
        );
        let in_reach = |&row: &usize| {
            columns.is_asleep(row)
                && segment.distance(columns.exact_position(row))
                    < travel + 2.0 * f64::from(columns.radius[row])
        };
        let margin = travel + f64::from(model.balls.sizes.largest_radius());
        neighbours.visit_all(model, around(segment.bounds(), margin), |rows| {
            woken.extend(rows.filter(in_reach))
        });
    }
    woken.drain(..).for_each(|row| model.wake(row));
}
