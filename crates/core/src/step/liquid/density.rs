//! Sums what a list's wet pairs add to each drop's density.

use fearless_simd::{dispatch, prelude::*};

use super::{ABSENT, LiquidSettings, line};
use crate::base::parallel::Workers;
use crate::base::wide::{LANES, add_to, only};
use crate::model::balls::Columns;
use crate::neighbours::list::NeighbourList;
use crate::neighbours::wet::WetPairs;
use crate::physics::liquid::{OWN_DENSITY, Pairs};
use crate::step::quads::{QuadTable, read_block};

/// Each ball's position, reach and cover, by local number.
#[derive(Default)]
pub(super) struct DensityTable(pub QuadTable);

impl DensityTable {
    #[inline(always)]
    pub fn prepare(&mut self, list: &NeighbourList) {
        self.0.prepare(list.local_count(), [0.0, 0.0, ABSENT, 0.0]);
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
        for at in 0..packing.anchors.len() {
            let balls = packing.place(simd, at);
            let [x, y] = balls.position;
            self.0.set(
                local / LANES + at,
                [x.bitcast(), y.bitcast(), balls.reach, balls.cover],
            );
        }
    }

    pub fn sum(&mut self, workers: Workers, pairs: &WetPairs) {
        dispatch!(workers.instructions.0, simd => {
            if pairs.any_solids {
                self.run::<_, true>(simd, pairs);
            } else {
                self.run::<_, false>(simd, pairs);
            }
            self.0.total(simd, [OWN_DENSITY, 1.0]);
        });
    }

    #[inline(always)]
    fn run<S: Simd, const SOLIDS: bool>(&mut self, simd: S, wet: &WetPairs) {
        let table = self.0.over(&wet.passes);
        for (neighbours, &block) in table.neighbours.zip(&wet.blocks) {
            let own @ [.., own_reach, own_cover] = read_block(simd, &table.blocks[block as usize]);
            let other @ [.., other_reach, other_cover] = neighbours.read(simd);
            let pairs = Pairs::new(line(&own, &other), own_reach + other_reach);
            let mut density = pairs.density();
            if SOLIDS {
                let own_is_solid = own_cover.simd_gt(0.0);
                let other_is_solid = other_cover.simd_gt(0.0);
                let reach = own_is_solid.select(other_reach, own_reach);
                let from_ball = pairs.density_from_ball(own_cover + other_cover, reach);
                density = (own_is_solid | other_is_solid)
                    .select(only(own_is_solid ^ other_is_solid, from_ball), density);
            }
            add_to(&mut table.sums[block as usize], density);
            neighbours.add(density);
        }
    }
}
