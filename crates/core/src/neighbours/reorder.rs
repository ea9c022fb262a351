//! Puts the balls' columns in the order that a sort has found.
//!
//! They move a few at a time, so that a second copy of them all is never needed.

use super::grid::Grid;
use crate::base::order::Order;
use crate::base::parallel::Workers;
use crate::model::balls::{Column, Columns};

/// This many share an index and its bounds check, and still fit in the registers.
const TOGETHER: usize = 5;

#[derive(Clone, Debug, Default)]
pub(super) struct SpareColumns([Column; TOGETHER]);

impl SpareColumns {
    /// `source` has the old row of each ball of the grid.
    pub fn reorder(
        &mut self,
        workers: Workers,
        grid: &Grid,
        source: &[u32],
        columns: &mut Columns<Column>,
    ) {
        let mut columns = columns.each_mut().into_array();
        columns.order_by_key(|column| column.is_empty());
        let in_use = columns.partition_point(|column| !column.is_empty());
        for group in columns[..in_use].chunks_mut(TOGETHER) {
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
        let spares: &mut [Column; COUNT] = self.0.first_chunk_mut().expect("no group is larger");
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
