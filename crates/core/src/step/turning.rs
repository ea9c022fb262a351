//! A batch's balls turn. None of this runs in a batch where nothing spins.

use std::f32::consts::{PI, TAU};

use fearless_simd::prelude::*;

use super::substep::Substep;
use crate::base::wide::{Wide, WideInt, load, only, splat, store, vectors};
use crate::model::balls::Columns;

/// `turns` has the impulse along each ball's surface, times the substep.
#[inline(always)]
pub(super) fn speed_up<S: Simd>(
    simd: S,
    own: &mut Columns<&mut [f32]>,
    turns: &[f32],
    substep: &Substep,
) {
    let own = own.cut_mut();
    let (dt, keep) = (substep.dt, substep.uniform.keep);
    for at in vectors::<S>(own.len()) {
        let weight = load(simd, own.turn_weight, at);
        let gain = load(simd, turns, at) * weight / (load(simd, own.radius, at) * dt);
        let kept = load(simd, own.spin, at) * keep;
        store(kept + only(weight.simd_gt(0.0), gain), own.spin, at);
    }
}

/// Angles stay within half a turn of zero, so that they keep their precision.
#[inline(always)]
pub(super) fn turn<S: Simd>(simd: S, own: &mut Columns<&mut [f32]>, dt: f32) {
    let own = own.cut_mut();
    for at in vectors::<S>(own.len()) {
        let angle = load(simd, own.angle, at) + load(simd, own.spin, at) * dt;
        let half_turns = angle * (1.0 / PI);
        let few = half_turns.abs().simd_lt(1e6);
        let turns = (only(few, half_turns) + splat(simd, 1.0).copysign(angle)) * 0.5;
        let whole_turns: Wide<S> = turns.to_int::<WideInt<S>>().to_float();
        store(only(few, angle - whole_turns * TAU), own.angle, at);
    }
}
