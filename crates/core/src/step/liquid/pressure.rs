//! The pushes between wet pairs, and between drops and walls.

use std::ops::Deref;

use fearless_simd::prelude::*;
use glam::Vec2;

use super::density::{WetState, Wetted, prefetch_slopes};
use crate::base::mail::Outbox;
use crate::base::transpose::{Quad, load_quads};
use crate::base::wide::{add_to, load, load_pair, splat, vectors};
use crate::neighbours::list::NeighbourList;
use crate::notes::Noted;
use crate::step::plan::BlockChoice;
use crate::step::records::wet::{WetTraits, scaled_pressure};
use crate::step::report::{Observations, wall_target};
use crate::step::shared::Shared;
use crate::step::substep::LiquidSettings;
use crate::step::sums::Sums;
use crate::step::supports::Support;
use crate::step::unlisted::PairCopies;

impl WetState {
    /// Those between a batch's listed pairs. Only the neighbours' pressures are new since the first sweep.
    #[inline(always)]
    pub fn add_pressures<S: Simd>(
        &self,
        simd: S,
        list: &NeighbourList,
        blocks: BlockChoice<'_>,
        pressures: &[Quad],
        sums: &mut Sums<&mut [f32]>,
    ) {
        let [slopes_x, slopes_y] = &self.slopes;
        let slopes = [&slopes_x[..], &slopes_y[..slopes_x.len()]];
        for at in blocks.vectors::<S>(self.pushes[0].len()) {
            let row = list.rows.start + at;
            if !list.wet.any_for::<S>(row) {
                continue;
            }
            let [own, ..] = load_quads(simd, pressures, row);
            let [mut x, mut y] = load_pair(simd, &self.pushes, at);
            for pass in list.wet.of(simd, row) {
                prefetch_slopes(simd, slopes, pass.place);
                let [other, ..] = pass.read(pressures);
                x -= (own + other) * load(simd, slopes[0], pass.place);
                y -= (own + other) * load(simd, slopes[1], pass.place);
            }
            add_to(sums.push[0], at, x);
            add_to(sums.push[1], at, y);
        }
    }

    pub fn add_walls(
        &self,
        shared: &Shared<'_>,
        first_row: usize,
        own: &Noted<&mut [f32]>,
        settings: &LiquidSettings,
        sums: &mut Sums<&mut [f32]>,
        seen: &mut Observations,
    ) {
        for &Wetted {
            row,
            push,
            obstacle,
        } in &self.wetted
        {
            let push = wall_push(own, row, push, settings);
            sums.add_push(row, push);
            // What a sleeping drop does to a wall is in the supports that it has kept.
            if own.is_asleep(row) {
                continue;
            }
            if shared.substep.keeps_supports {
                seen.supports.push(Support {
                    ball: shared.roster.details(first_row + row).id,
                    target: wall_target(shared.sweep.walls, obstacle),
                    point: own.exact_position(row),
                    normal: push.normalize_or_zero(),
                    force: push / settings.dt,
                });
            }
            if let Some(obstacle) = obstacle {
                let impulse = (push / -settings.dt).as_dvec2();
                seen.push_obstacle(obstacle, impulse, own.exact_position(row));
            }
        }
    }
}

/// The impulse times the substep, on a drop, of a wall or a body with this push for each unit of pressure over reach.
#[inline]
pub(in crate::step) fn wall_push(
    own: &Noted<impl Deref<Target = [f32]>>,
    row: usize,
    push: Vec2,
    settings: &LiquidSettings,
) -> Vec2 {
    let radius = own.radius[row];
    let pressure = own.notes.pressure[row] * settings.stiffness;
    push * (pressure * radius * (radius / own.reach[row]))
}

/// Sends both balls of each pair their pushes.
#[inline(always)]
pub(in crate::step) fn send_pressures<S: Simd>(
    simd: S,
    copies: &PairCopies,
    settings: &LiquidSettings,
    viscous_substeps: f32,
    outbox: &mut Outbox<Sums<f32>>,
) {
    let [a, b] = &copies.sides;
    for at in vectors::<S>(copies.len()) {
        let pairs = copies.vector(simd, at, settings.dt);
        let own = WetTraits::<S>::of(a, at, pairs.scale, settings);
        let other = WetTraits::of(b, at, pairs.scale, settings);
        let wetting = own.meet(&other, pairs.line, pairs.velocity, viscous_substeps);
        let pressure = scaled_pressure(simd, a, at, pairs.scale, settings)
            + scaled_pressure(simd, b, at, pairs.scale, settings);
        let zero = splat(simd, 0.0);
        let sums = Sums {
            push: [
                wetting.push[0] + pressure * wetting.slope[0],
                wetting.push[1] + pressure * wetting.slope[1],
            ],
            ..Sums::all(zero)
        };
        pairs.send(sums, zero, outbox);
    }
}
