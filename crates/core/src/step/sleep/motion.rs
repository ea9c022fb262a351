//! The three ways in which a ball can move: along x, along y, and by turning.

use std::ops::Deref;

use fearless_simd::prelude::*;

use crate::base::wide::{Mask, Wide, load, load_or, splat, store};
use crate::model::balls::flags::{ASLEEP, having};
use crate::model::balls::{Columns, GONE};
use crate::notes::Noted;

/// The velocity on each axis, and the speed of the surface.
#[inline(always)]
pub(super) fn speeds<S: Simd>(
    simd: S,
    rows: &Columns<impl Deref<Target = [f32]>>,
    at: usize,
) -> [Wide<S>; 3] {
    [
        load(simd, &rows.velocity[0], at),
        load(simd, &rows.velocity[1], at),
        load_or(simd, &rows.spin, at, 0.0) * load(simd, &rows.radius, at),
    ]
}

/// Puts values in the chosen lanes of a column, if that is in use.
#[inline(always)]
pub(super) fn put<S: Simd>(
    simd: S,
    chosen: Mask<S>,
    values: Wide<S>,
    column: &mut [f32],
    at: usize,
) {
    if !column.is_empty() {
        store(chosen.select(values, load(simd, column, at)), column, at);
    }
}

#[inline(always)]
pub(super) fn stop<S: Simd>(simd: S, chosen: Mask<S>, own: &mut Noted<&mut [f32]>, at: usize) {
    let [vx, vy] = &mut own.balls.velocity;
    for speeds in [
        vx,
        vy,
        &mut own.balls.spin,
        &mut own.notes.surplus_x,
        &mut own.notes.surplus_y,
    ] {
        put(simd, chosen, splat(simd, 0.0), speeds, at);
    }
}

/// Sleepers, and rows that hold no ball.
#[inline(always)]
pub(super) fn are_still<S: Simd>(
    simd: S,
    rows: &Columns<impl Deref<Target = [f32]>>,
    at: usize,
) -> Mask<S> {
    having(simd, &rows.flags, at, ASLEEP) | are_empty(simd, rows, at)
}

#[inline(always)]
fn are_empty<S: Simd>(simd: S, rows: &Columns<impl Deref<Target = [f32]>>, at: usize) -> Mask<S> {
    load(simd, &rows.contact_radius, at).simd_eq(GONE) | load(simd, &rows.radius, at).simd_eq(0.0)
}
