//! Puts the balls' columns in the order that a sort has found.
//!
//! They move a few at a time, so that a second copy of them all is never needed. An optional column is often zero but
//! for a few balls, and then only those move.

use super::grid::Grid;
use crate::base::columns::Column;
use crate::base::parallel::Workers;
use crate::base::wide::BLOCK;
use crate::notes::{COLUMN_COUNT, Noted};

/// This many share an index and its bounds check, and still fit in the registers.
const TOGETHER: usize = 5;

/// A column is *sparse* if no more than one block in this many has a value.
const SPARSE: usize = 8;

/// Working memory for one column.
#[derive(Clone, Debug, Default)]
struct SparseBuffers {
    blocks: Vec<usize>,
    /// Each with its new row.
    values: Vec<(usize, f32)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct SpareColumns {
    dense: [Column; TOGETHER],
    sparse: Vec<SparseBuffers>,
}

impl SpareColumns {
    /// `source` has the old row of each ball of the grid. `new_row` is the reverse, for the rows that hold a ball.
    pub fn reorder(
        &mut self,
        workers: Workers,
        grid: &Grid,
        source: &[u32],
        new_row: impl Fn(usize) -> Option<usize> + Sync,
        columns: Noted<&mut Column>,
    ) {
        let mut columns = columns.into_array();
        let is_optional = Noted::optional().into_array();
        let mut is_done = columns.each_ref().map(|column| column.is_empty());
        let may_be_sparse: [bool; COLUMN_COUNT] =
            std::array::from_fn(|column| is_optional[column] && !is_done[column]);
        self.sparse.resize_with(COLUMN_COUNT, Default::default);
        workers.each_chosen(
            ((&mut columns[..], &mut is_done[..]), &mut self.sparse[..]),
            |column| may_be_sparse[column],
            |_| 0,
            (),
            |_, ((column, is_done), buffers), ()| {
                *is_done = move_if_sparse(column, grid.len(), &new_row, buffers);
            },
        );
        let mut dense = 0;
        for column in (0..COLUMN_COUNT).filter(|&column| !is_done[column]) {
            columns.swap(dense, column);
            dense += 1;
        }
        for group in columns[..dense].chunks_mut(TOGETHER) {
            match group.len() {
                1 => self.move_group::<1>(workers, grid, source, group),
                2 => self.move_group::<2>(workers, grid, source, group),
                3 => self.move_group::<3>(workers, grid, source, group),
                4 => self.move_group::<4>(workers, grid, source, group),
                _ => self.move_group::<TOGETHER>(workers, grid, source, group),
            }
        }
    }

    fn move_group<const COUNT: usize>(
        &mut self,
        workers: Workers,
        grid: &Grid,
        source: &[u32],
        group: &mut [&mut Column],
    ) {
        let spares: &mut [Column; COUNT] =
            self.dense.first_chunk_mut().expect("no group is larger");
        let old = std::array::from_fn(|column| &group[column][..]);
        let new = spares.each_mut().map(|spare| {
            spare.resize(grid.len());
            &mut spare[..]
        });
        workers.each_with_rows(
            &mut vec![(); grid.batches.len()][..],
            |batch| grid.starts[batch],
            new,
            |batch, (), new| move_rows(old, new, &source[grid.batches[batch].balls()]),
        );
        for (column, spare) in group.iter_mut().zip(spares) {
            std::mem::swap(*column, spare);
        }
    }
}

/// Returns whether it was. It then has `len` rows.
fn move_if_sparse(
    column: &mut Column,
    len: usize,
    new_row: impl Fn(usize) -> Option<usize>,
    SparseBuffers { blocks, values }: &mut SparseBuffers,
) -> bool {
    let most = column.len() / (SPARSE * BLOCK);
    blocks.clear();
    blocks.extend(column.blocks_with_values().take(most + 1));
    if blocks.len() > most {
        return false;
    }
    values.reserve(blocks.len() * BLOCK);
    for &first in blocks.iter() {
        for (row, place) in (first..first + BLOCK).zip(&mut column[first..]) {
            let value = std::mem::take(place);
            if value.to_bits() != 0 {
                values.extend(new_row(row).map(|row| (row, value)));
            }
        }
    }
    column.resize(len);
    for (row, value) in values.drain(..) {
        column[row] = value;
    }
    true
}

fn move_rows<const COUNT: usize>(
    old: [&[f32]; COUNT],
    mut new: [&mut [f32]; COUNT],
    source: &[u32],
) {
    new.iter_mut()
        .for_each(|column| column[source.len()..].fill(0.0));
    // Equal lengths let the compiler drop all bounds checks but one.
    let old = old.map(|column| &column[..old[0].len()]);
    let new = new.map(|column| &mut column[..source.len()]);
    for (place, &row) in source.iter().enumerate() {
        for column in 0..COUNT {
            new[column][place] = old[column][row as usize];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sparse_column_keeps_the_bits_of_the_balls_that_stay_and_a_dense_one_is_left_alone() {
        let mut column = Column::default();
        column.resize(1000);
        // The last is in a block that is not whole, and the ball in row 40 has gone.
        [column[3], column[40], column[500], column[999]] = [1.5, 7.0, -0.0, 2.5];
        let reversed = |row: usize| (row != 40).then_some(1007 - row);
        let buffers = &mut SparseBuffers::default();
        assert!(move_if_sparse(&mut column, 1008, reversed, buffers));
        let mut expected = vec![0.0_f32; 1008];
        [expected[1004], expected[507], expected[8]] = [1.5, -0.0, 2.5];
        let bits = |values: &[f32]| values.iter().map(|it| it.to_bits()).collect::<Vec<_>>();
        assert_eq!(bits(&column), bits(&expected));

        (0..1008).step_by(100).for_each(|row| column[row] = 1.0);
        let before = bits(&column);
        assert!(!move_if_sparse(&mut column, 1008, reversed, buffers));
        assert_eq!(bits(&column), before);
    }
}
