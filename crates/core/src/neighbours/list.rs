//! One batch's neighbour list.
//!
//! Balls have *local numbers*: an empty block, then the batch's own rows, then its *halo*, the balls of other batches
//! that its pairs reach. Each block of balls has some *passes*, and a pass names one neighbour for each of its lanes.
//! A pair is listed once, under one of its balls.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::drift::Drift;
use super::wet::WetPairs;
use crate::base::gather::Passes;
use crate::base::parallel::OwnsRows;
use crate::base::wide::{LANES, Wide, WideInt, lanes, load, max, min, splat};
use crate::model::Model;
use crate::model::balls::Columns;
use crate::model::groups::Material;

/// The local number of the batch's first ball. A lane with no more neighbours names one of the rows before it.
pub(crate) const FIRST_OWN: usize = LANES;

/// Whole blocks of a batch of a later colour.
#[derive(Clone, Debug)]
pub(crate) struct HaloRun {
    pub batch: usize,
    pub rows: Range<usize>,
    /// The local number of the first.
    pub local: usize,
}

/// Some of a batch's blocks, as they lie in the halo of another.
#[derive(Clone, Debug)]
pub(crate) struct Borrowed {
    /// The batch that has the halo, and where the first block is in that halo.
    pub by: usize,
    pub first_in_halo: usize,
    /// Counted from this batch's first.
    pub blocks: Range<usize>,
}

/// A pair.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// Local numbers.
    pub own: usize,
    pub other: usize,
}

/// The pairs that may touch before the next sort, and have at least one ball in the batch.
#[derive(Clone, Debug, Default)]
pub(crate) struct NeighbourList {
    pub rows: Range<usize>,
    pub halo: Vec<HaloRun>,
    pub borrowed: Vec<Borrowed>,
    /// For each pass, the block whose neighbours it names: its first local number, over [`LANES`].
    pub blocks: Vec<u32>,
    pub passes: Passes,
    pub wet: WetPairs,
    /// For each local block, its anchors in the list's own unit.
    pub anchors: Vec<[[i32; LANES]; 2]>,
    /// For each pass. Empty while all balls share a material.
    pub friction: Vec<[f32; LANES]>,
    pub restitution: Vec<[f32; LANES]>,
    pub rolling_friction: Vec<[f32; LANES]>,
    /// For each pass, how far its contacts have been sheared while they held. Empty in a world without friction.
    pub shear: Vec<[f32; LANES]>,
    /// The same for rolling. Empty in a world without rolling friction.
    pub roll: Vec<[f32; LANES]>,
    /// How far its balls may go from their anchors. Infinite if no list names them.
    pub skin: f32,
    /// No listed pair gets further apart than this.
    pub range: f32,
    pub drift: Drift,
    /// The least and greatest inverse mass of the free balls, those of the halo too.
    pub inverse_masses: [f32; 2],
    /// Whether its balls have been sorted, edited or woken since its last substep.
    pub is_disturbed: bool,
}

impl OwnsRows for NeighbourList {
    fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }
}

impl NeighbourList {
    /// The local number of the halo's first ball.
    pub fn first_halo(&self) -> usize {
        FIRST_OWN + self.rows.len()
    }

    pub fn local_count(&self) -> usize {
        self.halo
            .last()
            .map_or(self.first_halo(), |run| run.local + run.rows.len())
    }

    /// The row of the ball with a local number.
    #[inline]
    pub fn row(&self, local: usize) -> usize {
        if local < self.first_halo() {
            return self.rows.start + local - FIRST_OWN;
        }
        let run = &self.halo[self.halo.partition_point(|run| run.local <= local) - 1];
        run.rows.start + local - run.local
    }

    #[inline]
    pub fn rows_of(&self, entry: Entry) -> [usize; 2] {
        [self.row(entry.own), self.row(entry.other)]
    }

    /// The lanes of one pass that name a neighbour.
    #[inline]
    pub fn entries_in(&self, pass: usize) -> impl Iterator<Item = Entry> + use<> {
        let first_own = self.blocks[pass] as usize * LANES;
        let others = self.passes.indices(pass);
        let listed = (0..LANES).fold(0, |bits, lane| {
            bits | u64::from(others[lane] as usize >= FIRST_OWN) << lane
        });
        lanes(listed).map(move |lane| Entry {
            own: first_own + lane,
            other: others[lane] as usize,
        })
    }

    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        (0..self.passes.len()).flat_map(|pass| self.entries_in(pass))
    }

    /// The rows of each pair.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.entries().map(|entry| self.rows_of(entry))
    }

    /// `keep` is asked only about pairs of two suspects.
    pub(super) fn retain(
        &mut self,
        is_suspect: impl Fn(usize) -> bool,
        keep: impl Fn([usize; 2]) -> bool,
    ) {
        for pass in 0..self.passes.len() {
            let first_row = self.row(self.blocks[pass] as usize * LANES);
            if !(first_row..first_row + LANES).any(&is_suspect) {
                continue;
            }
            for entry in self.entries_in(pass) {
                let rows = self.rows_of(entry);
                if is_suspect(rows[0]) && is_suspect(rows[1]) && !keep(rows) {
                    self.passes.clear_lane(pass, entry.own % LANES);
                }
            }
        }
    }

    /// `in_model` turns the list's rows into the model's.
    pub(super) fn mix_materials(&mut self, model: &Model, in_model: impl Fn(usize) -> usize) {
        self.friction.clear();
        self.restitution.clear();
        self.rolling_friction.clear();
        if !model.groups.are_mixed() {
            return;
        }
        let rolls = model.groups.any_rolling_friction();
        for pass in 0..self.passes.len() {
            let mut materials = [Material::default(); LANES];
            for entry in self.entries_in(pass) {
                let [a, b] = self.rows_of(entry).map(|row| model.material(in_model(row)));
                materials[entry.own % LANES] = a.mixed(b);
            }
            self.friction
                .push(materials.map(|material| material.friction));
            self.restitution
                .push(materials.map(|material| material.restitution));
            if rolls {
                self.rolling_friction
                    .push(materials.map(|material| material.rolling_friction));
            }
        }
    }

    /// Drops all its pairs.
    pub(super) fn reset(&mut self, rows: Range<usize>) {
        self.rows = rows;
        self.halo.clear();
        self.blocks.clear();
        self.passes.clear();
        self.wet.clear();
        self.shear.clear();
        self.roll.clear();
        self.disturb();
    }

    pub fn disturb(&mut self) {
        self.is_disturbed = true;
        self.drift.is_stale = true;
    }

    #[inline(always)]
    pub(super) fn weigh<S: Simd>(&mut self, simd: S, inverse_mass: &[f32]) {
        let mut least = splat(simd, f32::MAX);
        let mut most = splat(simd, 0.0);
        for rows in self.runs() {
            for block in inverse_mass[rows].as_chunks().0 {
                let block = load(simd, block);
                least = block.simd_gt(0.0).select(min(block, least), least);
                most = max(block, most);
            }
        }
        self.inverse_masses = [least.reduce_min(), most.reduce_max()];
    }

    /// Contacts measure lengths in a unit of their own, and this many of those make one of the world's. It is the greatest
    /// power of two at which the range fits in an `i32`.
    pub fn scale(&self) -> f32 {
        const EXPONENT: u32 = 0x7f80_0000;
        let below_range = f32::from_bits(self.range.to_bits() & EXPONENT);
        (1 << 30) as f32 / below_range
    }

    /// The runs of rows in order of their local numbers.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        runs(&self.rows, &self.halo)
    }

    #[inline(always)]
    pub(super) fn convert_anchors<S: Simd>(&mut self, simd: S, columns: &Columns<&[f32]>) {
        let scale = self.scale();
        let blocks = self.local_count() / LANES;
        let anchors = &mut self.anchors;
        anchors.clear();
        anchors.reserve_exact(blocks);
        anchors.push(Default::default());
        for rows in runs(&self.rows, &self.halo) {
            let [xs, ys] = columns
                .anchor
                .map(|column| column[rows.clone()].as_chunks().0);
            for (x, y) in xs.iter().zip(ys) {
                let x = wrapped(load(simd, x), scale);
                let y = wrapped(load(simd, y), scale);
                anchors.push([x.to_array(), y.to_array()]);
            }
        }
    }
}

/// A coordinate times `scale`, as a whole number that wraps around. Its precision is the same at any distance.
#[inline(always)]
fn wrapped<S: Simd>(coordinate: Wide<S>, scale: f32) -> WideInt<S> {
    const HALF_TURN: f32 = (1u32 << 31) as f32;
    // A float this large is a whole number, so nothing is lost by stopping there.
    let most = splat(coordinate.simd, 0.5 * HALF_TURN);
    let turns = max(min(coordinate * (0.5 * scale / HALF_TURN), most), -most);
    let whole_turns: Wide<S> = turns.to_int::<WideInt<S>>().to_float();
    let half: WideInt<S> = ((turns - whole_turns) * HALF_TURN).to_int();
    half + half
}

fn runs(own: &Range<usize>, halo: &[HaloRun]) -> impl Iterator<Item = Range<usize>> {
    std::iter::once(own.clone()).chain(halo.iter().map(|run| run.rows.clone()))
}
