//! The pressures in blocks that have solid balls in or near them, and the [lift](crate::physics::buoyancy) of those.
//!
//! A ball finds its lift in one substep, and gets it in the next: as a share of each drop's push, which that drop gets back.

use std::f32::consts::PI;
use std::ops::Deref;

use fearless_simd::prelude::*;

use super::density::WetState;
use crate::base::rows::RowSet;
use crate::base::transpose::{Quad, load_quads};
use crate::base::wide::{
    Wide, add_to, lanes, load, load_pair, max, min, only, positive, splat, store,
};
use crate::neighbours::list::NeighbourList;
use crate::notes::Noted;
use crate::physics::buoyancy::Immersed;
use crate::step::plan::BlockChoice;
use crate::step::substep::LiquidSettings;
use crate::step::sums::Sums;

/// The most lift, over the sum of the drops' pushes. Without it, a closed world can gain energy.
const MOST_LIFT: f32 = 2.0;

/// A drop's pressure, density, viscosity and upward speed. A solid ball has three zeros and its lift.
#[inline(always)]
pub(super) fn record<S: Simd>(
    simd: S,
    balls: &Noted<impl Deref<Target = [f32]>>,
    at: usize,
    pressure: Wide<S>,
    settings: &LiquidSettings,
) -> [Wide<S>; 4] {
    let (radius, inverse_mass) = (
        load(simd, &balls.radius, at),
        load(simd, &balls.inverse_mass, at),
    );
    let is_drop = load(simd, &balls.reach, at).simd_gt(radius) & inverse_mass.simd_gt(0.0);
    [
        pressure,
        only(
            is_drop,
            splat(simd, 1.0 / PI) / (inverse_mass * radius) / radius,
        ),
        load(simd, &balls.viscosity, at) * settings.dt,
        is_drop.select(
            rise(simd, balls, at, settings),
            load(simd, &balls.notes.lift, at),
        ),
    ]
}

#[inline(always)]
fn rise<S: Simd>(
    simd: S,
    balls: &Noted<impl Deref<Target = [f32]>>,
    at: usize,
    settings: &LiquidSettings,
) -> Wide<S> {
    let way = settings.up * settings.dt;
    load(simd, &balls.velocity[0], at) * way.x + load(simd, &balls.velocity[1], at) * way.y
}

/// Sums over the drops around a vector of solid balls.
struct Bath<S: Simd> {
    /// Of the sizes of the slopes; and of those times each field of the drops' records.
    weight: Wide<S>,
    weighted: [Wide<S>; 4],
    push: Wide<S>,
    /// Of the parts of the slopes that point up, down and sideways.
    above: Wide<S>,
    below: Wide<S>,
    beside: Wide<S>,
    /// The sine of the highest drop's elevation.
    highest: Wide<S>,
}

impl<S: Simd> Bath<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = splat(simd, 0.0);
        Self {
            weight: zero,
            weighted: [zero; 4],
            push: zero,
            above: zero,
            below: zero,
            beside: zero,
            highest: splat(simd, -1.0),
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        record: [Wide<S>; 4],
        [x, y]: [Wide<S>; 2],
        weight: Wide<S>,
        settings: &LiquidSettings,
    ) {
        let up = x * settings.up.x + y * settings.up.y;
        self.weight += weight;
        for (sum, field) in self.weighted.iter_mut().zip(record) {
            *sum += field * weight;
        }
        self.push -= record[0] * up;
        self.above += positive(up);
        self.below += positive(-up);
        self.beside += (x * settings.up.y - y * settings.up.x).abs();
        // A pair that is out of reach gives no number, which is dropped.
        self.highest = max(up / weight, self.highest);
    }

    /// As a share of the drops' pushes.
    #[inline(always)]
    fn lift(&self, own: &Noted<&mut [f32]>, at: usize, settings: &LiquidSettings) -> Wide<S> {
        let simd = self.weight.token();
        let (one, radius) = (splat(simd, 1.0), load(simd, own.radius, at));
        let level = max(
            min(self.highest * (radius + settings.radius) / radius, one),
            -one,
        );
        // Near enough to the share of a disc that is below a level.
        let submerged = level * (one * 3.0 - level * level) * 0.25 + 0.5;
        let [pressing, density, viscosity, speed] = self.weighted;
        // All round a disc, the slopes point up or down as much as to either side.
        let per_side = one * 2.0 / self.beside;
        let immersed = Immersed::<S> {
            mass: one / load(simd, own.inverse_mass, at),
            displaced: radius * radius * submerged * PI,
            half_width: radius,
            density: density / self.weight,
            viscosity: viscosity / self.weight,
            slip: rise(simd, own, at, settings) - speed / self.weight,
            push: self.push,
            above: self.above * per_side,
            below: self.below * per_side,
            beside: one / (self.above * per_side + f32::MIN_POSITIVE) * 0.7,
        };
        let share = immersed.lift(settings.gravity) / pressing;
        // Without pressure, mass or gravity it is no number, and there is none.
        min(positive(share), one * MOST_LIFT) - min(positive(-share), one * MOST_LIFT)
    }
}

impl WetState {
    /// In place of [`Self::add_pressures`]. `held` has the balls that links move.
    #[inline(always)]
    pub fn add_pressures_and_lift<S: Simd>(
        &self,
        simd: S,
        (list, blocks, own): (&NeighbourList, BlockChoice<'_>, &mut Noted<&mut [f32]>),
        (records, held): (&[Quad], &RowSet),
        settings: &LiquidSettings,
        sums: &mut Sums<&mut [f32]>,
    ) {
        for at in blocks.vectors::<S>(self.pushes[0].len()) {
            let row = list.rows.start + at;
            if !list.wet.any_for::<S>(row) {
                store(splat(simd, 0.0), own.notes.lift, at);
                continue;
            }
            let [pressure, density, _, lift] = load_quads(simd, records, row);
            let is_solid = load(simd, own.reach, at).simd_le(load(simd, own.radius, at));
            let (any_solid, lift) = (is_solid.any_true(), only(density.simd_eq(0.0), lift));
            let [mut x, mut y] = load_pair(simd, &self.pushes, at);
            let (mut bath, mut lifted) = (Bath::new(simd), splat(simd, 0.0));
            for pass in list.wet.of(simd, row) {
                let other = pass.read(records);
                let slope = load_pair(simd, &self.slopes, pass.place);
                let weight = (slope[0] * slope[0] + slope[1] * slope[1]).sqrt();
                x -= (pressure + other[0]) * slope[0];
                y -= (pressure + other[0]) * slope[1];
                lifted +=
                    (pressure + other[0]) * weight * (lift - only(other[1].simd_eq(0.0), other[3]));
                if any_solid {
                    bath.add(other, slope, weight, settings);
                }
            }
            add_to(sums.push[0], at, x + lifted * settings.up.x);
            add_to(sums.push[1], at, y + lifted * settings.up.y);
            if any_solid {
                let lift = only(is_solid, bath.lift(own, at, settings));
                store(lift, own.notes.lift, at);
                // What lies under the skin of a blob is dry, and is no floor.
                let is_dry_below = lift.simd_gt(0.0) & (bath.below * 4.0).simd_lt(bath.beside);
                for lane in lanes(is_dry_below).filter(|lane| held.contains(row + lane)) {
                    own.notes.lift[at + lane] = 0.0;
                }
            }
        }
    }
}
