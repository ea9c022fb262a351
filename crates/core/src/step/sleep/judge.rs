//! Decides, at the end of a frame, which balls fall asleep.

use fearless_simd::{dispatch, prelude::*};
use glam::Vec2;

use super::motion::{are_still, put, speeds, stop};
use crate::base::parallel::Workers;
use crate::base::wide::{load, load_or, max, min, splat_int, vectors};
use crate::model::Model;
use crate::model::balls::Columns;
use crate::model::balls::flags::{
    ALL_WAYS, ASLEEP, IN_ISLAND, NEWBORN, TICK, TIMER, TOO_FAST, WAYS, having, load_flags,
    store_flags,
};
use crate::model::forces::Field;
use crate::neighbours::Neighbours;
use crate::notes::{Noted, Notes};

/// A ball is *drowsy* once its timer is full, which takes two whole windows of this many frames in which it only trembled:
/// it stayed slow, and on each axis it turned or stood still. What goes one way is going somewhere.
const WINDOW: u64 = 60;
/// Slow, and not going at all, as shares of √(gravity × radius).
const SLOW: f32 = 0.03;
const MOTIONLESS: f32 = 5e-5;

pub(super) fn is_allowed(model: &Model) -> bool {
    let mut fields = model.forces.fields.values();
    model.settings.sleep && !fields.any(|field| matches!(field, Field::Shake { .. }))
}

pub(super) fn ends_window(model: &Model) -> bool {
    model.clock.frame % WINDOW == WINDOW - 1
}

/// Notes how the balls move, in the batches that `is_still` does not hold for.
pub(super) fn watch(
    model: &mut Model,
    neighbours: &mut Neighbours,
    is_still: impl Fn(usize) -> bool + Sync,
    workers: Workers,
) {
    let gravity = Vec2::from(model.settings.gravity).length();
    let ends_window = ends_window(model);
    workers.each_with_rows(
        &mut neighbours.drifts[..],
        |batch| neighbours.grid.start_of(batch),
        model.balls.columns.view_mut(),
        |batch, drift, mut own| {
            if drift.is_disturbed || !is_still(batch) {
                dispatch!(workers.instructions.0, simd => {
                    watch_batch(simd, &mut own, gravity, ends_window)
                });
            }
        },
    );
}

#[inline(always)]
fn watch_batch<S: Simd>(simd: S, own: &mut Columns<&mut [f32]>, gravity: f32, ends_window: bool) {
    let own = &mut own.cut_mut();
    for at in vectors::<S>(own.len()) {
        let radius = load(simd, own.radius, at);
        let scale = radius * gravity;
        // A thick liquid is slow even under a great head. Its own measure of speed is gravity × radius² / viscosity.
        let oozing = scale * radius / load_or(simd, own.viscosity, at, 0.0);
        let slow = max(
            min(oozing * oozing, scale) * (SLOW * SLOW),
            scale * (MOTIONLESS * MOTIONLESS),
        );
        let before = load_flags(simd, own.flags, at);
        let mut flags = before;
        for (speed, [backwards, forwards]) in speeds(simd, own, at).into_iter().zip(WAYS) {
            let squared = speed * speed;
            let stands = squared.simd_le(scale * (MOTIONLESS * MOTIONLESS));
            flags |= (stands | speed.simd_lt(0.0)).to_vector() & backwards;
            flags |= (stands | speed.simd_gt(0.0)).to_vector() & forwards;
            flags |= squared.simd_gt(slow).to_vector() & TOO_FAST;
        }
        if ends_window {
            // Drops eddy long after their liquid has come to rest, so their ways are judged for each island as a whole.
            let is_drop = load_or(simd, own.reach, at, 0.0).simd_gt(radius);
            let has_turned = (flags & ALL_WAYS).simd_eq(ALL_WAYS) | is_drop;
            let trembled = has_turned & (flags & TOO_FAST).simd_eq(0);
            let timer = ((flags & TIMER & trembled.to_vector()) + TICK).min(splat_int(simd, TIMER));
            flags = timer | (flags & ALL_WAYS);
        }
        let is_left = are_still(simd, own, at) | having(simd, own.flags, at, NEWBORN);
        store_flags::<S>(is_left.select(before, flags), own.flags, at);
    }
}

/// Ends a window, and puts the drowsy balls to sleep.
pub(super) fn put_to_sleep(
    model: &mut Model,
    notes: &mut Notes,
    neighbours: &mut Neighbours,
    workers: Workers,
) {
    workers.each_with_rows(
        &mut neighbours.drifts[..],
        |batch| neighbours.grid.start_of(batch),
        Noted::new(model.balls.columns.view_mut(), notes),
        |_, drift, mut own| {
            if dispatch!(workers.instructions.0, simd => put_batch_to_sleep(simd, &mut own)) {
                drift.disturb();
            }
        },
    );
}

/// Returns whether it had any.
#[inline(always)]
fn put_batch_to_sleep<S: Simd>(simd: S, own: &mut Noted<&mut [f32]>) -> bool {
    let mut any = false;
    for at in vectors::<S>(own.len()) {
        let sleeps = having(simd, own.flags, at, TIMER);
        let flags = load_flags(simd, own.flags, at) & !ALL_WAYS;
        let asleep = (flags & IN_ISLAND) | ASLEEP;
        store_flags::<S>(sleeps.select(asleep, flags), own.flags, at);
        if sleeps.any_true() {
            stop(simd, sleeps, own, at);
            // It will not count the travel of obstacles while it sleeps.
            let clearance = min(
                load(simd, own.notes.clearance, at),
                load(simd, own.radius, at),
            );
            put(simd, sleeps, clearance, own.notes.clearance, at);
            any = true;
        }
    }
    any
}
