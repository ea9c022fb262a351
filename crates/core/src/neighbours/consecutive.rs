//! Finds a batch's *consecutive pairs*: balls in rows that follow each other, and near enough to be listed.
//!
//! Along a packed line nearly every ball is in two, which are a third of its contacts. A list that has them in passes of
//! their own needs to solve only the first, since the second is the same pairs a lane further on.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::base::wide::{BLOCK, WideInt, counting_from, load_int};
use crate::model::balls::Columns;

#[derive(Default)]
pub(super) struct ConsecutivePairs {
    first_row: usize,
    /// For each row, and some beyond the last: 1 if its ball is near the one before, and otherwise 0.
    follows: Vec<i32>,
}

impl ConsecutivePairs {
    /// Returns whether there are enough to be worth their passes. It rounds as [`is_listed`](super::scan::is_listed) does.
    #[inline(always)]
    pub fn find(&mut self, rows: &Columns<&[f32]>, balls: Range<usize>, margin: f32) -> bool {
        let count = balls.len();
        let [xs, ys] = rows.anchor.map(|column| &column[balls.start..][..count]);
        let radii = &rows.radius[balls.start..][..count];
        self.first_row = balls.start;
        self.follows.clear();
        self.follows.resize(count + BLOCK + 1, 0);
        let follows = &mut self.follows[..count];
        let mut pairs = 0;
        for row in 1..count {
            let (dx, dy) = (xs[row] - xs[row - 1], ys[row] - ys[row - 1]);
            let reach = (radii[row] + radii[row - 1]) + margin;
            follows[row] = i32::from(dx * dx + dy * dy < reach * reach);
            pairs += follows[row];
        }
        // Their two passes are spent on every ball, so with fewer they would cost more than they save.
        4 * pairs as usize > 3 * count
    }

    /// The next row and the one before, for each ball of a vector. Where that is not near, it is the ball's own.
    #[inline(always)]
    pub fn partners<S: Simd>(&self, simd: S, row: usize) -> [WideInt<S>; 2] {
        let own = counting_from(simd, row);
        let at = row - self.first_row;
        [
            own + load_int(simd, &self.follows, at + 1),
            own - load_int(simd, &self.follows, at),
        ]
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::base::gather::Passes;
    use crate::base::wide::vectors;

    /// A line of sixteen balls that touch, but for a gap on each side of the one in row 5.
    fn listed_line() -> Passes {
        let gaps = |row: usize| f32::from(row >= 5) + f32::from(row > 5);
        let xs: [f32; BLOCK] = std::array::from_fn(|row| row as f32 + gaps(row));
        let rows = Columns::<&[f32]> {
            anchor: [&xs, &[0.0; BLOCK]],
            radius: &[0.5; BLOCK],
            ..Columns::default()
        };
        let (mut pairs, mut passes) = (ConsecutivePairs::default(), Passes::default());
        passes.reset(0, 2 * BLOCK);
        passes.has_consecutive = pairs.find(&rows, 0..BLOCK, 0.1);
        passes.add_block();
        dispatch!(Level::new(), simd => push_partners(simd, &pairs, &mut passes));
        passes
    }

    fn push_partners<S: Simd>(simd: S, pairs: &ConsecutivePairs, passes: &mut Passes) {
        for row in vectors::<S>(BLOCK) {
            for partners in pairs.partners(simd, row) {
                passes.push(simd, row, partners);
            }
        }
    }

    /// Each neighbour of a row, after the number of its pass.
    fn neighbours(passes: &Passes, row: usize) -> Vec<[usize; 2]> {
        let entries = passes.neighbours_of(row);
        entries.map(|it| [it.place / BLOCK, it.other]).collect()
    }

    #[test]
    fn the_first_passes_name_the_next_row_and_the_one_before() {
        let passes = listed_line();
        assert!(passes.has_consecutive);
        assert_eq!(neighbours(&passes, 0), [[0, 1]]);
        assert_eq!(neighbours(&passes, 2), [[0, 3], [1, 1]]);
        assert_eq!(neighbours(&passes, 4), [[1, 3]]);
        assert_eq!(neighbours(&passes, 15), [[1, 14]]);
        assert!(neighbours(&passes, 5).is_empty());
    }

    #[test]
    fn no_other_pair_gets_into_them() {
        let mut passes = listed_line();
        passes.extend(5, [20]);
        passes.extend(2, [21]);
        assert_eq!(neighbours(&passes, 5), [[2, 20]]);
        passes.retain(0, |rows| !rows.contains(&3));
        assert_eq!(neighbours(&passes, 2), [[1, 1], [2, 21]]);
        assert_eq!(neighbours(&passes, 5), [[2, 20]]);
    }
}
