//! A batch's balls turn. None of this runs in a world where nothing spins.

use std::f32::consts::{PI, TAU};

use fearless_simd::prelude::*;

use super::contacts::{ContactSettings, WEIGHT_SCALE};
use super::quads::QuadTable;
use super::substep::Substep;
use crate::base::wide::{LANES, Wide, WideInt, load, only, splat};
use crate::model::balls::Columns;
use crate::physics::spin::{self, Turning};

/// The order of the table's numbers.
#[inline(always)]
pub(super) fn from_fields<S: Simd>(
    [surface_speed, weight, per_radius, radius]: [Wide<S>; 4],
) -> Turning<S> {
    Turning {
        surface_speed,
        weight,
        per_radius,
        radius,
    }
}

/// What an unused lane reads. It has a weight to divide by.
pub(super) const NOBODY: [f32; 4] = [0.0, 1.0, 0.0, 0.0];

/// Copies balls into the table, from this local number on. `scale` is the list's.
#[inline(always)]
pub(super) fn pack<S: Simd>(
    simd: S,
    table: &mut QuadTable,
    settings: &ContactSettings,
    scale: f32,
    rows: &Columns<&[f32]>,
    local: usize,
) {
    let rows = rows.blocks();
    for at in 0..rows.radius.len() {
        let radius = load(simd, &rows.radius[at]) * scale;
        let weight = spin::weight(
            load(simd, &rows.inverse_mass[at]) * WEIGHT_SCALE,
            load(simd, &rows.turn_weight[at]) * WEIGHT_SCALE,
            load(simd, &rows.contact_count[at]),
        );
        table.set(
            local / LANES + at,
            [
                load(simd, &rows.spin[at]) * settings.dt * radius,
                weight,
                only(radius.simd_gt(0.0), splat(simd, 1.0) / radius),
                load(simd, &rows.contact_radius[at]) * scale,
            ],
        );
    }
}

/// `sums` has the impulse along each ball's surface, times the substep. It is empty without friction.
#[inline(always)]
pub(super) fn speed_up<S: Simd>(
    simd: S,
    own: &mut Columns<&mut [f32]>,
    sums: &[[f32; LANES]],
    substep: &Substep,
) {
    let own = own.blocks_mut();
    for at in 0..own.spin.len() {
        let mut spin = load(simd, &own.spin[at]) * substep.uniform.keep;
        if let Some(sums) = sums.get(at) {
            let weight = load(simd, &own.turn_weight[at]);
            let gain = load(simd, sums) * weight / (load(simd, &own.radius[at]) * substep.dt);
            spin += only(weight.simd_gt(0.0), gain);
        }
        spin.store_array(&mut own.spin[at]);
    }
}

/// Angles stay within half a turn of zero, so that they keep their precision.
#[inline(always)]
pub(super) fn turn<S: Simd>(simd: S, own: &mut Columns<&mut [f32]>, dt: f32) {
    let own = own.blocks_mut();
    for (angles, spins) in own.angle.iter_mut().zip(&*own.spin) {
        let angle = load(simd, angles) + load(simd, spins) * dt;
        let half_turns = angle * (1.0 / PI);
        let few = half_turns.abs().simd_lt(1e6);
        let turns = (only(few, half_turns) + splat(simd, 1.0).copysign(angle)) * 0.5;
        let whole_turns: Wide<S> = turns.to_int::<WideInt<S>>().to_float();
        only(few, angle - whole_turns * TAU).store_array(angles);
    }
}
