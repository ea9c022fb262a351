//! A set of rows.

use std::ops::Range;

use super::wide::{BLOCK, set_bits};

/// A bit for each row, up to the last that is in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowSet(Vec<u16>);

impl RowSet {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn insert(&mut self, row: usize) {
        if self.0.len() <= row / BLOCK {
            self.0.resize(row / BLOCK + 1, 0);
        }
        self.0[row / BLOCK] |= 1 << (row % BLOCK);
    }

    pub fn extend(&mut self, rows: impl Iterator<Item = usize>) {
        rows.for_each(|row| self.insert(row));
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(own, more)| *own |= more);
    }

    /// A bit for this row, and for each after it in its block.
    #[inline(always)]
    pub fn bits_from(&self, row: usize) -> u64 {
        let block = self.0.get(row / BLOCK).copied().unwrap_or(0);
        u64::from(block) >> (row % BLOCK)
    }

    #[inline(always)]
    pub fn contains(&self, row: usize) -> bool {
        self.bits_from(row) & 1 == 1
    }

    fn blocks(&self, rows: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        (rows.start..rows.end.min(self.0.len() * BLOCK)).step_by(BLOCK)
    }

    /// The first row of each block that has any, among these rows.
    pub fn blocks_among(&self, rows: Range<usize>) -> impl Iterator<Item = usize> {
        self.blocks(rows)
            .filter(|&first| self.bits_from(first) != 0)
    }

    /// Those among these rows, which are whole blocks.
    pub fn among(&self, rows: Range<usize>) -> impl Iterator<Item = usize> {
        self.blocks(rows)
            .flat_map(|first| set_bits(self.bits_from(first)).map(move |lane| first + lane))
    }

    /// How many those are.
    pub fn count_among(&self, rows: Range<usize>) -> usize {
        let end = self.0.len().min(rows.end / BLOCK);
        let blocks = self.0.get(rows.start / BLOCK..end).unwrap_or_default();
        blocks.iter().map(|block| block.count_ones()).sum::<u32>() as usize
    }
}
