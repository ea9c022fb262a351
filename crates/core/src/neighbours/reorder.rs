//! Puts the balls' columns in the order that a sort has found.
//!
//! They move a few at a time, so that a second copy of them all is never needed. An optional column is often zero but
//! for a few balls, and then only those move.

use super::grid::Grid;
use crate::base::columns::Column;
use crate::base::parallel::Workers;
use crate::base::wide::BLOCK;
use crate::notes::Noted;

/// This many share an index and its bounds check, and still fit in the registers.
const TOGETHER: usize = 5;

/// A column is *sparse* if no more than one block in this many has a value.
const SPARSE: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct SpareColumns([Column; TOGETHER]);

impl SpareColumns {
    /// `source` has the old row of each ball of the grid. `new_row` is the reverse, for the rows that hold a ball.
    pub fn reorder<'a>(
        &mut self,
        workers: Workers,
        grid: &Grid,
        source: &[u32],
        new_row: impl Fn(usize) -> Option<usize> + Sync,
        columns: Noted<&'a mut Column>,
    ) {
        let (mut dense, mut optional) = (Vec::new(), Vec::new());
        let mut classify = |column: &'a mut Column, is_optional: bool| match is_optional {
            _ if column.is_empty() => {}
            true => optional.push((column, false)),
            false => dense.push(column),
        };
        columns.balls.map(&mut classify);
        columns.notes.map(classify);
        workers.each(&mut optional[..], |_, (column, is_sparse)| {
            *is_sparse = move_if_sparse(column, grid.len(), &new_row);
        });
        let left = optional.into_iter().filter(|(_, is_sparse)| !is_sparse);
        dense.extend(left.map(|(column, _)| column));
        for group in dense.chunks_mut(TOGETHER) {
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

/// Returns whether it was. It then has `len` rows.
fn move_if_sparse(
    column: &mut Column,
    len: usize,
    new_row: impl Fn(usize) -> Option<usize>,
) -> bool {
    let most = column.len() / (SPARSE * BLOCK);
    let blocks: Vec<usize> = column.blocks_with_values().take(most + 1).collect();
    if blocks.len() > most {
        return false;
    }
    let old_len = column.len();
    let mut moves = Vec::new();
    for row in blocks
        .into_iter()
        .flat_map(|first| first..old_len.min(first + BLOCK))
    {
        let value = std::mem::take(&mut column[row]);
        if value.to_bits() != 0 {
            moves.extend(new_row(row).map(|row| (row, value)));
        }
    }
    column.resize(len);
    for (row, value) in moves {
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
