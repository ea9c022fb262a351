//! The hash that maps unbounded cell numbers into a table sized by the balls.

use std::ops::Range;

/// The number of the cell that holds a coordinate.
///
/// In double precision, so that rounding cannot put two neighbours two cells apart.
#[inline(always)]
pub(crate) fn cell_number(coordinate: f32, cells_per_unit: f64) -> i64 {
    // Adding this leaves the nearest whole number in the low bits, without a branch.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    ((f64::from(coordinate) * cells_per_unit + ROUNDER).to_bits() as i64)
        .wrapping_sub(ROUNDER.to_bits() as i64)
}

/// Folds the number line back and forth over a table, like a carpenter's rule.
///
/// Unlike a scrambling hash it keeps neighbouring cells next to each other, so they are one run of memory.
/// Distant cells may share an entry; the distance test then tells their balls apart.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FoldingHash {
    origin: i64,
    /// The table's size, a power of two, less one.
    last: u32,
    /// Two to this power cells share an entry.
    coarseness: u32,
    /// Whether all its own cells fit in the table, so that entries are in the order of their cells.
    pub is_straight: bool,
}

impl FoldingHash {
    /// A table for the cells from `low` to `high`, with no more entries than `budget` rounded up.
    pub fn new(low: i64, high: i64, budget: usize) -> Self {
        let span = high.abs_diff(low).saturating_add(1);
        let size = span.min(budget as u64).next_power_of_two();
        Self {
            origin: low,
            last: size as u32 - 1,
            coarseness: 0,
            is_straight: span <= size,
        }
    }

    /// The same, but up to `most_joined` cells, a power of two, share an entry before the table is folded.
    pub fn joining(low: i64, high: i64, budget: usize, most_joined: u64) -> Self {
        let span = high.abs_diff(low).saturating_add(1);
        let joined = span.div_ceil(budget.max(1) as u64).min(most_joined);
        let coarseness = joined.next_power_of_two().ilog2();
        Self {
            coarseness,
            ..Self::new(low >> coarseness, high >> coarseness, budget + 1)
        }
    }

    /// The first of the cells that share an entry with `low`, and the last of those that do with `high`.
    #[inline(always)]
    pub fn whole_entries(self, low: i64, high: i64) -> (i64, i64) {
        let within = (1 << self.coarseness) - 1;
        (low & !within, high | within)
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        self.last as usize + 1
    }

    #[inline(always)]
    fn along(self, cell: i64) -> i64 {
        (cell >> self.coarseness).wrapping_sub(self.origin)
    }

    #[inline(always)]
    pub fn entry(self, cell: i64) -> usize {
        let period = 2 * self.last + 1;
        let phase = self.along(cell) as u32 & period;
        phase.min(period - phase) as usize
    }

    /// The entries of all the cells from `low` to `high`.
    #[inline(always)]
    pub fn entries(self, low: i64, high: i64) -> Range<usize> {
        let leg = |cell: i64| self.along(cell) >> self.last.trailing_ones();
        let a = self.entry(low);
        let b = self.entry(high);
        match leg(high).wrapping_sub(leg(low)) {
            0 => a.min(b)..a.max(b) + 1,
            1 if leg(low) & 1 == 0 => a.min(b)..self.size(),
            1 => 0..a.max(b) + 1,
            _ => 0..self.size(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_cells_folds_onto_exactly_its_entries() {
        let hashes = [
            FoldingHash::new(3, 100, 8),
            FoldingHash::joining(3, 100, 7, 4),
        ];
        for (hash, low) in hashes
            .into_iter()
            .flat_map(|hash| (-90..90).map(move |low| (hash, low)))
        {
            for high in low..low + 20 {
                let seen: Vec<usize> = (low..=high).map(|cell| hash.entry(cell)).collect();
                assert_eq!(
                    hash.entries(low, high),
                    *seen.iter().min().unwrap()..seen.iter().max().unwrap() + 1
                );
                assert!(seen.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1));
            }
        }
    }
}
