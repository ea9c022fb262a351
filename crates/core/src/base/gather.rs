//! Lists of neighbours that vectors can read: a *pass* names one neighbour for each ball of a block.
//!
//! This is the only `unsafe` code in Jostle. A check of each index would take as long as the read, so:
//!
//! - every index that is written to a [`Passes`] is first held below its `bound`, which changes only when it is emptied;
//! - [`Gather::read`] refuses a table that is shorter than the bound;
//! - so each index that it reads with is inside its table.
#![allow(unsafe_code)]

use std::ops::Range;

use fearless_simd::prelude::*;

use super::cache::prefetch;
use super::transpose::{Quad, from_quads};
use super::wide::{BLOCK, Mask, NARROWEST, Wide, WideInt, counting_from, store, width};

/// Indices are kept shifted by this, as offsets in bytes, so that a load can use them as they are.
const TO_OFFSET: u32 = size_of::<Quad>().ilog2();

/// How many passes ahead memory is asked for: three blocks of a packed pile.
pub(crate) const PASSES_AHEAD: usize = 18;

/// The passes of consecutive pairs. The first names only the next row, and the second only the row before.
pub(crate) const CONSECUTIVE_PASSES: usize = 2;

/// A ball that has no more neighbours names itself.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Pass([u32; BLOCK]);

/// The passes of one block.
#[derive(Clone, Copy, Debug)]
struct Extent {
    first: u32,
    /// How many each group of four lanes needs. A narrow vector then takes no more than its own.
    counts: [u32; BLOCK / NARROWEST],
}

impl Extent {
    /// Those that the vector of `lanes` from this row on needs.
    #[inline(always)]
    fn passes_for(&self, row: usize, lanes: usize) -> Range<usize> {
        let groups = lanes / NARROWEST;
        let first_group = row % BLOCK / lanes * groups;
        let counts = &self.counts[first_group..first_group + groups];
        let count = counts.iter().fold(0, |most, &count| count.max(most));
        self.first as usize..self.first as usize + count as usize
    }
}

/// One neighbour of one ball.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// Its index in a column that has a number for each lane of each pass.
    pub place: usize,
    pub own: usize,
    pub other: usize,
}

/// The neighbours of a run of rows. It is written block by block. A ball's neighbours keep the order they were added in.
#[derive(Clone, Debug, Default)]
pub(crate) struct Passes {
    passes: Vec<Pass>,
    blocks: Vec<Extent>,
    first_row: usize,
    bound: u32,
    /// Whether every vector begins with the [`CONSECUTIVE_PASSES`].
    pub has_consecutive: bool,
}

impl Passes {
    /// Empties it, for blocks from `first_row` on, whose neighbours are in a table of `table_len` records.
    pub fn reset(&mut self, first_row: usize, table_len: usize) {
        assert!(table_len <= (u32::MAX >> TO_OFFSET) as usize);
        self.passes.clear();
        self.blocks.clear();
        self.first_row = first_row;
        self.has_consecutive = false;
        self.bound = table_len as u32;
    }

    pub fn is_empty(&self) -> bool {
        self.passes.is_empty()
    }

    /// The lanes of all its passes.
    pub fn places(&self) -> usize {
        self.passes.len() * BLOCK
    }

    /// The rows of its blocks.
    pub fn rows(&self) -> Range<usize> {
        self.first_row..self.first_row + self.blocks.len() * BLOCK
    }

    /// How many of a vector's first passes are only for consecutive pairs.
    fn reserved(&self) -> usize {
        usize::from(self.has_consecutive) * CONSECUTIVE_PASSES
    }

    /// Begins the next block.
    #[inline(always)]
    pub fn add_block(&mut self) {
        self.blocks.push(Extent {
            first: self.passes.len() as u32,
            counts: Default::default(),
        });
        assert!(self.rows().end <= self.bound as usize);
    }

    /// A pass of the last block, which is added if it is one past the end.
    #[inline(always)]
    fn pass_mut(&mut self, pass: usize) -> &mut [u32; BLOCK] {
        if pass == self.passes.len() {
            if pass == self.passes.capacity() {
                // Doubling would waste megabytes on a million balls.
                self.passes.reserve_exact(pass / 8 + 16);
            }
            let first = (self.rows().end - BLOCK) as u32;
            let mut own = [0; BLOCK];
            for (offset, row) in own.iter_mut().zip(first..) {
                *offset = row << TO_OFFSET;
            }
            self.passes.push(Pass(own));
        }
        &mut self.passes[pass].0
    }

    /// Gives a neighbour to each ball in the vector of the last block that starts at `row`.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, row: usize, others: WideInt<S>) {
        let lane = row % BLOCK;
        let extent = self.blocks.last_mut().expect("a block has been begun");
        let counts = &mut extent.counts[lane / NARROWEST..][..width::<S>() / NARROWEST];
        let count = counts[0];
        counts.fill(count + 1);
        let pass = (extent.first + count) as usize;
        let last = S::u32s::splat(simd, self.bound - 1);
        let offsets = others.cast_unsigned().min(last) << TO_OFFSET;
        store(offsets, self.pass_mut(pass), lane);
    }

    /// Gives more neighbours to one ball of the last block.
    pub fn extend(&mut self, row: usize, others: impl IntoIterator<Item = usize>) {
        let lane = row % BLOCK;
        let block = self.blocks.len() - 1;
        let first = self.blocks[block].first as usize;
        let taken = &self.passes[self.passes_of(row)];
        let last_taken = taken
            .iter()
            .rposition(|pass| pass.0[lane] != (row as u32) << TO_OFFSET);
        let mut count = last_taken.map_or(0, |pass| pass + 1).max(self.reserved());
        for other in others {
            assert!(other < self.bound as usize);
            self.pass_mut(first + count)[lane] = (other as u32) << TO_OFFSET;
            count += 1;
        }
        let needed = &mut self.blocks[block].counts[lane / NARROWEST];
        *needed = (count as u32).max(*needed);
    }

    /// Adds the blocks that follow its own.
    pub fn append(&mut self, more: &Self) {
        assert!(more.first_row == self.rows().end && more.bound == self.bound);
        let before = self.passes.len() as u32;
        self.passes.extend_from_slice(&more.passes);
        self.blocks.extend(more.blocks.iter().map(|&extent| Extent {
            first: before + extent.first,
            ..extent
        }));
    }

    /// Keeps only some neighbours in the block that starts at `first_row`.
    pub fn retain(&mut self, first_row: usize, mut keep: impl FnMut([usize; 2]) -> bool) {
        let mut counts = [0; BLOCK / NARROWEST];
        let reserved = self.reserved();
        for (lane, row) in (first_row..first_row + BLOCK).enumerate() {
            let passes = self.passes_of(row);
            let passes = &mut self.passes[passes];
            let own = (row as u32) << TO_OFFSET;
            let mut kept = 0;
            for pass in 0..passes.len() {
                let other = std::mem::replace(&mut passes[pass].0[lane], own);
                if other != own && keep([row, (other >> TO_OFFSET) as usize]) {
                    passes[kept].0[lane] = other;
                    kept += 1;
                } else if pass < reserved {
                    kept += 1;
                }
            }
            counts[lane / NARROWEST] = (kept as u32).max(counts[lane / NARROWEST]);
        }
        self.blocks[(first_row - self.first_row) / BLOCK].counts = counts;
    }

    /// Whether the test holds for some row that the block from `first_row` on names.
    #[inline(always)]
    pub fn any_in_block(&self, first_row: usize, test: impl Fn(usize) -> bool) -> bool {
        self.passes[self.passes_for(first_row, BLOCK)]
            .iter()
            .any(|pass| {
                let rows = pass.0.iter().map(|offset| (offset >> TO_OFFSET) as usize);
                rows.fold(false, |any, row| any | test(row))
            })
    }

    /// Those of the block from `first_row` on.
    pub fn places_of_block(&self, first_row: usize) -> Range<usize> {
        let passes = self.passes_for(first_row, BLOCK);
        passes.start * BLOCK..passes.end * BLOCK
    }

    /// A row beyond its blocks has none.
    #[inline(always)]
    fn passes_for(&self, row: usize, lanes: usize) -> Range<usize> {
        let Some(extent) = self.blocks.get((row - self.first_row) / BLOCK) else {
            return 0..0;
        };
        extent.passes_for(row, lanes)
    }

    #[inline(always)]
    fn passes_of(&self, row: usize) -> Range<usize> {
        self.passes_for(row, NARROWEST)
    }

    /// A ball's lane in each of its passes, with those in which it names itself.
    #[inline(always)]
    pub fn lane_of(&self, own: usize) -> impl Iterator<Item = Entry> {
        let passes = self.passes_of(own);
        let lane = own % BLOCK;
        let numbered = self.passes[passes.clone()].iter().zip(passes);
        numbered.map(move |(pass, number)| Entry {
            place: number * BLOCK + lane,
            own,
            other: (pass.0[lane] >> TO_OFFSET) as usize,
        })
    }

    #[inline(always)]
    pub fn neighbours_of(&self, own: usize) -> impl Iterator<Item = Entry> {
        self.lane_of(own).filter(|entry| entry.other != entry.own)
    }

    /// The neighbour in a place.
    pub fn other_in(&self, place: usize) -> usize {
        (self.passes[place / BLOCK].0[place % BLOCK] >> TO_OFFSET) as usize
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.rows().flat_map(|row| self.neighbours_of(row))
    }

    /// Whether the vector that starts at `row` has any pass.
    #[inline(always)]
    pub fn any_for<S: Simd>(&self, row: usize) -> bool {
        !self.passes_for(row, width::<S>()).is_empty()
    }

    /// Asks for the first passes, which no earlier pass does.
    #[inline(always)]
    pub fn prefetch_first<S: Simd>(&self, simd: S) {
        for pass in 0..PASSES_AHEAD {
            prefetch(simd, &self.passes, pass);
        }
    }

    /// The passes of the vector that starts at `row`.
    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, row: usize) -> impl Iterator<Item = Gather<'_, S>> {
        let numbers = self.passes_for(row, width::<S>());
        self.view().numbered::<S>(numbers, row).all(simd)
    }

    #[inline(always)]
    pub fn view(&self) -> PassesView<'_> {
        PassesView {
            passes: &self.passes,
            blocks: &self.blocks,
            bound: self.bound,
        }
    }
}

/// What a loop reads of a [`Passes`], so that it can stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct PassesView<'a> {
    passes: &'a [Pass],
    blocks: &'a [Extent],
    bound: u32,
}

impl<'a> PassesView<'a> {
    /// For the vector that starts this many rows after the first.
    #[inline(always)]
    pub fn at<S: Simd>(self, at: usize) -> VectorPasses<'a> {
        self.numbered::<S>(self.blocks[at / BLOCK].passes_for(at, width::<S>()), at)
    }

    #[inline(always)]
    fn numbered<S: Simd>(self, numbers: Range<usize>, row: usize) -> VectorPasses<'a> {
        VectorPasses {
            first: numbers.start,
            passes: &self.passes[numbers],
            lane: row % BLOCK / width::<S>() * width::<S>(),
            bound: self.bound,
        }
    }
}

/// The passes of one vector.
#[derive(Clone, Copy)]
pub(crate) struct VectorPasses<'a> {
    passes: &'a [Pass],
    /// The number of the first in its list.
    first: usize,
    lane: usize,
    bound: u32,
}

impl<'a> VectorPasses<'a> {
    #[inline(always)]
    pub fn get<S: Simd>(self, simd: S, index: usize) -> Gather<'a, S> {
        let pass = &self.passes[index];
        prefetch(simd, std::slice::from_ref(pass), PASSES_AHEAD);
        Gather {
            simd,
            offsets: &pass.0[self.lane..self.lane + width::<S>()],
            bound: self.bound,
            place: (self.first + index) * BLOCK + self.lane,
        }
    }

    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        Self {
            passes: &self.passes[count..],
            first: self.first + count,
            ..self
        }
    }

    #[inline(always)]
    pub fn all<S: Simd>(self, simd: S) -> impl Iterator<Item = Gather<'a, S>> {
        (0..self.passes.len()).map(
            #[inline(always)]
            move |index| self.get(simd, index),
        )
    }
}

/// One neighbour for each lane of a vector.
#[derive(Clone, Copy)]
pub(crate) struct Gather<'a, S> {
    simd: S,
    offsets: &'a [u32],
    bound: u32,
    /// That of its first lane, as in [`Entry`].
    pub place: usize,
}

impl<S: Simd> Gather<'_, S> {
    /// The neighbours' records, as a vector for each of their four numbers.
    #[inline(always)]
    pub fn read(self, table: &[Quad]) -> [Wide<S>; 4] {
        assert!(table.len() >= self.bound as usize);
        from_quads(self.simd, |lane| {
            // SAFETY: the offset is a whole number of records, and inside the table, as the top of this file shows.
            unsafe { &*table.as_ptr().byte_add(self.offsets[lane] as usize) }
        })
    }

    #[inline(always)]
    pub fn rows(self) -> WideInt<S> {
        (S::u32s::from_slice(self.simd, self.offsets) >> TO_OFFSET).cast_signed()
    }

    /// False where a ball of the vector that starts at `own_row` names itself.
    #[inline(always)]
    pub fn names_another(self, own_row: usize) -> Mask<S> {
        let own = counting_from(self.simd, own_row).cast_unsigned() << TO_OFFSET;
        S::u32s::from_slice(self.simd, self.offsets).simd_ne(own)
    }

    #[inline(always)]
    pub fn row(self, lane: usize) -> usize {
        (self.offsets[lane] >> TO_OFFSET) as usize
    }
}
