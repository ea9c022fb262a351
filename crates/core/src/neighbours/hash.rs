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
            is_straight: span <= size,
        }
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        self.last as usize + 1
    }

    #[inline(always)]
    pub fn entry(self, cell: i64) -> usize {
        let period = 2 * self.last + 1;
        let phase = cell.wrapping_sub(self.origin) as u32 & period;
        phase.min(period - phase) as usize
    }

    /// The entries of all the cells from `low` to `high`.
    #[inline(always)]
    pub fn entries(self, low: i64, high: i64) -> Range<usize> {
        let leg = |cell: i64| cell.wrapping_sub(self.origin) >> self.last.trailing_ones();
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
        let hash = FoldingHash::new(3, 100, 8);
        for low in -40..40 {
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
