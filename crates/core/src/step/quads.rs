//! A table for a rule that reads four numbers of each neighbour, and sums one.

use fearless_simd::prelude::*;

use crate::base::gather::{Passes, Quad, QuadGather};
use crate::base::records::{eight, to_quads};
use crate::base::wide::{LANES, Wide, load};

/// By local number.
#[derive(Default)]
pub(super) struct QuadTable {
    quads: Vec<[Quad; LANES]>,
    /// The same numbers as vectors, for a block's own side of its pairs.
    blocks: Vec<[[f32; LANES]; 4]>,
    /// What the balls get as the owners of their pairs, and as neighbours. After [`Self::total`] the first has both.
    pub sums: Vec<[f32; LANES]>,
    scattered: Vec<[f32; LANES]>,
}

/// The table while a rule runs over it.
pub(super) struct QuadRun<'a, Neighbours> {
    pub neighbours: Neighbours,
    pub blocks: &'a [[[f32; LANES]; 4]],
    pub sums: &'a mut [[f32; LANES]],
}

impl QuadTable {
    /// Makes room for this many balls, and zeroes their sums. `nobody` is what an unused lane reads.
    #[inline(always)]
    pub fn prepare(&mut self, balls: usize, nobody: [f32; 4]) {
        let blocks = balls / LANES;
        if self.blocks.len() < blocks {
            self.quads.resize(blocks, Default::default());
            self.blocks.resize(blocks, Default::default());
        }
        self.quads[0] = [Quad(nobody); LANES];
        for sums in [&mut self.sums, &mut self.scattered] {
            sums.clear();
            sums.resize(blocks, [0.0; LANES]);
        }
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, block: usize, fields: [Wide<S>; 4]) {
        for (field, place) in fields.into_iter().zip(&mut self.blocks[block]) {
            field.store_array(place);
        }
        let quads = to_quads(fields);
        let places = &mut self.quads[block];
        eight!(lane => quads[lane].store_array(&mut places[lane].0));
    }

    #[inline(always)]
    pub fn over<'a>(
        &'a mut self,
        passes: &'a Passes,
    ) -> QuadRun<'a, impl Iterator<Item = QuadGather<'a>>> {
        QuadRun {
            neighbours: passes
                .over_quads(self.quads.as_flattened(), self.scattered.as_flattened_mut()),
            blocks: &self.blocks[..self.sums.len()],
            sums: &mut self.sums,
        }
    }

    /// Adds up each ball's two sums, times both factors.
    #[inline(always)]
    pub fn total<S: Simd>(&mut self, simd: S, [first, second]: [f32; 2]) {
        for (sums, scattered) in self.sums.iter_mut().zip(&self.scattered) {
            ((load(simd, sums) + load(simd, scattered)) * first * second).store_array(sums);
        }
    }
}

#[inline(always)]
pub(super) fn read_block<S: Simd>(simd: S, [a, b, c, d]: &[[f32; LANES]; 4]) -> [Wide<S>; 4] {
    [load(simd, a), load(simd, b), load(simd, c), load(simd, d)]
}
