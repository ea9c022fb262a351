//! Sums the pushes between a list's wet pairs.

use fearless_simd::{dispatch, f32x4, prelude::*};

use super::{ABSENT, LiquidSettings, line};
use crate::base::gather::{Quad, Record};
use crate::base::parallel::Workers;
use crate::base::records::{eight, from_quads, to_quads};
use crate::base::wide::{LANES, Wide, add_to, load, load_pair, max, min, only, splat};
use crate::model::balls::Columns;
use crate::neighbours::list::NeighbourList;
use crate::neighbours::wet::WetPairs;
use crate::physics::liquid::{COHESION, DAMPER_PER_VISCOSITY, Drops, MOST_DAMPER, Pairs};
use crate::step::contacts::Sums;
use crate::step::quads::read_block;

/// The numbers of a record: position and velocity, then reach, pressure, damper and cohesion.
type Fields<S> = [[Wide<S>; 4]; 2];

#[inline(always)]
fn drops_of<S: Simd>([[_, _, vx, vy], [_, pressure, damper, cohesion]]: Fields<S>) -> Drops<S> {
    Drops {
        velocity: [vx, vy],
        pressure,
        damper,
        cohesion,
    }
}

/// A thread's copy of a batch and its halo, by local number.
#[derive(Default)]
pub(super) struct PressureTable {
    records: Vec<[Record; LANES]>,
    blocks: Vec<[[[f32; LANES]; 4]; 2]>,
    /// Zero between runs.
    scattered: Vec<[Quad; LANES]>,
}

impl PressureTable {
    #[inline(always)]
    pub fn prepare(&mut self, list: &NeighbourList) {
        let blocks = list.local_count() / LANES;
        if self.blocks.len() < blocks {
            self.records.resize(blocks, Default::default());
            self.blocks.resize(blocks, Default::default());
            self.scattered.resize(blocks, Default::default());
            self.records[0] = [[Quad::default(), Quad([ABSENT, 0.0, 0.0, 0.0])]; LANES];
        }
    }

    /// Copies balls in, from this local number on.
    #[inline(always)]
    pub fn pack<S: Simd>(
        &mut self,
        simd: S,
        settings: &LiquidSettings,
        list: &NeighbourList,
        rows: &Columns<&[f32]>,
        local: usize,
    ) {
        let packing = settings.packing(list, rows, local);
        let rows = &packing.rows;
        let dt = settings.dt;
        for at in 0..packing.anchors.len() {
            let balls = packing.place(simd, at);
            let [x, y] = balls.position;
            let [vx, vy] = load_pair(simd, &rows.velocity, at);
            let radius = load(simd, &rows.radius[at]);
            let reach = load(simd, &rows.reach[at]);
            let inverse_mass = load(simd, &rows.inverse_mass[at]);
            let pressure = load(simd, &rows.pressure[at])
                * settings.stiffness
                * radius
                * (radius * packing.scale);
            let viscous =
                load(simd, &rows.viscosity[at]) * (DAMPER_PER_VISCOSITY * dt) / (reach * reach);
            let share = min(viscous + settings.least_damper, splat(simd, MOST_DAMPER));
            let damper = only(inverse_mass.simd_gt(0.0), share / inverse_mass);
            let cohesion = min(
                load(simd, &rows.surface_tension[at]) * (COHESION * dt) * dt,
                splat(simd, settings.most_cohesion),
            );
            let fields = [
                [x.bitcast(), y.bitcast(), vx * dt, vy * dt],
                [
                    balls.reach,
                    pressure,
                    balls.is_drop.select(damper, -balls.cover),
                    cohesion,
                ],
            ];
            let block = local / LANES + at;
            for (half, fields) in fields.into_iter().enumerate() {
                for (field, place) in fields.into_iter().zip(&mut self.blocks[block][half]) {
                    field.store_array(place);
                }
                let quads = to_quads(fields);
                let records = &mut self.records[block];
                eight!(lane => quads[lane].store_array(&mut records[lane][half].0));
            }
        }
    }

    /// Adds to `sums`, which has one for each local block.
    pub fn push(&mut self, workers: Workers, pairs: &WetPairs, sums: &mut [Sums]) {
        dispatch!(workers.instructions.0, simd => {
            if pairs.any_solids {
                self.run::<_, true>(simd, pairs, sums);
            } else {
                self.run::<_, false>(simd, pairs, sums);
            }
        });
    }

    #[inline(always)]
    fn run<S: Simd, const SOLIDS: bool>(&mut self, simd: S, wet: &WetPairs, sums: &mut [Sums]) {
        let zero = splat(simd, 0.0);
        let blocks = &self.blocks[..sums.len()];
        let passes = wet.passes.over(
            self.records.as_flattened(),
            self.scattered.as_flattened_mut(),
        );
        for (gather, &block) in passes.zip(&wet.blocks) {
            let block = block as usize;
            let own = [
                read_block(simd, &blocks[block][0]),
                read_block(simd, &blocks[block][1]),
            ];
            let other = [gather.read(simd, 0), gather.read(simd, 1)];
            let pairs = Pairs::new(line(&own[0], &other[0]), own[1][0] + other[1][0]);
            let a = drops_of(own);
            let b = drops_of(other);
            let mut away = pairs.push(&a, &b);
            if SOLIDS {
                // A solid ball has no pressure, so two of them do not push.
                let cover = max(-min(a.damper, b.damper), zero);
                let reach = a.damper.simd_lt(0.0).select(other[1][0], own[1][0]);
                let has_solid = cover.simd_gt(0.0);
                if has_solid.any_true() {
                    let [x, y] = pairs.push_from_ball(cover, a.pressure + b.pressure, reach);
                    away = [has_solid.select(x, away[0]), has_solid.select(y, away[1])];
                }
            }
            gather.add([away[0], away[1], zero, zero]);
            add_to(&mut sums[block].push[0], -away[0]);
            add_to(&mut sums[block].push[1], -away[1]);
        }
        for (sums, scattered) in sums.iter_mut().zip(&mut self.scattered) {
            let [x, y, ..] =
                from_quads(eight!(lane => f32x4::load_array_ref(simd, &scattered[lane].0)));
            *scattered = Default::default();
            add_to(&mut sums.push[0], x);
            add_to(&mut sums.push[1], y);
        }
    }
}
