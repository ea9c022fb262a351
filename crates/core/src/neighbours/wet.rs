//! Parts a list's pairs into contacts and *wet* pairs. A pair of drops is only wet, and a drop and a ball are both.

use fearless_simd::prelude::*;

use super::list::{FIRST_OWN, NeighbourList};
use crate::base::gather::Passes;
use crate::base::wide::{LANES, WideInt};
use crate::model::balls::Columns;

/// Laid out like a list's contacts.
#[derive(Clone, Debug, Default)]
pub(crate) struct WetPairs {
    pub blocks: Vec<u32>,
    pub passes: Passes,
    /// Whether the list names any drop, and any other ball.
    pub any_drops: bool,
    pub any_solids: bool,
}

impl WetPairs {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.passes.clear();
        self.any_drops = false;
        self.any_solids = false;
    }
}

impl NeighbourList {
    /// Makes all its pairs wet ones.
    pub(super) fn wet_all(&mut self) {
        std::mem::swap(&mut self.blocks, &mut self.wet.blocks);
        std::mem::swap(&mut self.passes, &mut self.wet.passes);
    }

    #[inline(always)]
    pub(super) fn part_wet_pairs<S: Simd>(&mut self, simd: S, columns: &Columns<&[f32]>) {
        for rows in self.runs().collect::<Vec<_>>() {
            for (&reach, &radius) in columns.reach[rows.clone()]
                .iter()
                .zip(&columns.radius[rows])
            {
                self.wet.any_drops |= reach > radius;
                self.wet.any_solids |= (reach == radius) & (radius > 0.0);
            }
        }
        if !self.wet.any_drops {
            return;
        }
        self.wet_all();
        if self.wet.any_solids {
            self.copy_contacts(simd, columns);
        }
    }

    /// Wet pairs keep the lanes of two solid balls, in which their rule does nothing.
    #[inline(always)]
    fn copy_contacts<S: Simd>(&mut self, simd: S, columns: &Columns<&[f32]>) {
        let mut is_drop = vec![true; FIRST_OWN];
        is_drop.extend(self.runs().flatten().map(|row| columns.is_drop(row)));
        for (pass, &block) in self.wet.blocks.iter().enumerate() {
            let others = self.wet.passes.indices(pass);
            let kept: [i32; LANES] = std::array::from_fn(|lane| {
                let other = others[lane] as usize;
                let are_drops = is_drop[block as usize * LANES + lane] & is_drop[other];
                (if are_drops { lane } else { other }) as i32
            });
            if kept.iter().any(|&other| other as usize >= FIRST_OWN) {
                self.blocks.push(block);
                self.passes.push(WideInt::load_array(simd, kept));
            }
        }
    }
}
