//! One batch's neighbour list.
//!
//! Balls have *local numbers*: an empty block, then the batch's own rows, then its *halo*, the balls of other batches
//! that its pairs reach. Each block of balls has some *passes*, and a pass names one neighbour for each of its lanes.
//! Every pair is listed from both sides, so each ball sums its own contacts and nothing is scattered.

use std::ops::Range;

use crate::base::gather::Passes;
use crate::base::parallel::OwnsRows;
use crate::base::wide::{LANES, lanes};
use crate::model::groups::Material;

/// The local number that a lane names when it has no more neighbours.
pub(crate) const NOBODY: usize = 0;
/// The local number of the batch's first ball.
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

/// Consecutive passes of one block. A block may have several spans.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// Its first local number, over [`LANES`].
    pub block: u32,
    pub passes: u32,
}

/// One side of a pair.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// Local numbers.
    pub own: usize,
    pub other: usize,
    pub pass: usize,
}

/// How far a batch's balls have gone since the sort.
#[derive(Clone, Debug, Default)]
pub(crate) struct Drift {
    /// The furthest that one is from its anchor, or will be after another substep.
    pub furthest: f32,
    /// The blocks that hold balls beyond the skin, with a bit for each such ball.
    pub outliers: Vec<(u32, u8)>,
}

/// The pairs that may touch before the next sort, and have at least one ball in the batch.
#[derive(Clone, Debug, Default)]
pub(crate) struct NeighbourList {
    pub rows: Range<usize>,
    pub halo: Vec<HaloRun>,
    pub borrowed: Vec<Borrowed>,
    pub spans: Vec<Span>,
    pub passes: Passes,
    /// For each pass. Empty while all balls share a material.
    pub friction: Vec<[f32; LANES]>,
    pub restitution: Vec<[f32; LANES]>,
    /// For each pass, how far its contacts have been sheared while they held. Empty in a world without friction.
    pub shear: Vec<[f32; LANES]>,
    /// How far its balls may go from their anchors. Those that do not collide have no limit.
    pub skin: f32,
    /// No listed pair gets further apart than this.
    pub range: f32,
    pub drift: Drift,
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

    /// The first local number of each span's block, with its passes.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let mut end = 0;
        self.spans.iter().map(move |span| {
            let start = end;
            end += span.passes as usize;
            (span.block as usize * LANES, start..end)
        })
    }

    /// The lanes of one pass that name a neighbour.
    #[inline]
    pub fn entries_in(&self, first_own: usize, pass: usize) -> impl Iterator<Item = Entry> + use<> {
        let others = self.passes.indices(pass);
        let listed = (0..LANES).fold(0, |bits, lane| {
            bits | u64::from(others[lane] as usize != NOBODY) << lane
        });
        lanes(listed).map(move |lane| Entry {
            own: first_own + lane,
            other: others[lane] as usize,
            pass,
        })
    }

    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.blocks().flat_map(move |(first, passes)| {
            passes.flat_map(move |pass| self.entries_in(first, pass))
        })
    }

    /// The rows of each pair, the lower first.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.entries()
            .filter(|entry| entry.own < entry.other)
            .map(|entry| self.rows_of(entry))
    }

    /// `keep` has to give the same answer for both orders of a pair. It is asked only about pairs of two suspects.
    pub(super) fn retain(
        &mut self,
        is_suspect: impl Fn(usize) -> bool,
        keep: impl Fn([usize; 2]) -> bool,
    ) {
        let mut end = 0;
        for index in 0..self.spans.len() {
            let span = self.spans[index];
            let first_own = span.block as usize * LANES;
            let first_row = self.row(first_own);
            let passes = end..end + span.passes as usize;
            end = passes.end;
            if !(first_row..first_row + LANES).any(&is_suspect) {
                continue;
            }
            for pass in passes {
                for entry in self.entries_in(first_own, pass) {
                    let rows = self.rows_of(entry);
                    if is_suspect(rows[0]) && is_suspect(rows[1]) && !keep(rows) {
                        self.passes.clear_lane(pass, entry.own % LANES);
                    }
                }
            }
        }
    }

    pub(super) fn mix_materials(&mut self, material_of: impl Fn(usize) -> Material) {
        let mut friction = vec![[0.0; LANES]; self.passes.len()];
        let mut restitution = friction.clone();
        self.entries().for_each(|entry| {
            let [a, b] = self.rows_of(entry).map(&material_of);
            let mixed = a.mixed(b);
            friction[entry.pass][entry.own % LANES] = mixed.friction;
            restitution[entry.pass][entry.own % LANES] = mixed.restitution;
        });
        self.friction = friction;
        self.restitution = restitution;
    }

    /// Contacts measure lengths in a unit of their own, and this many of those make one of the world's. It is the greatest
    /// power of two at which the range fits in an `i32`.
    pub fn scale(&self) -> f32 {
        const EXPONENT: u32 = 0x7f80_0000;
        let below_range = f32::from_bits(self.range.to_bits() & EXPONENT);
        (1 << 30) as f32 / below_range
    }
}
