//! Runs the contact rule on the pairs that the lists lack.

use fearless_simd::dispatch;

use super::contacts::{ContactSettings, ContactTable};
use super::report::Observations;
use crate::base::parallel::Workers;
use crate::base::wide::LANES;
use crate::model::Model;
use crate::neighbours::list::FIRST_OWN;
use crate::neighbours::patch::{Patch, copy_rows};

/// Fills `sums` with what each pair adds to each of its balls, in order of row.
pub(super) fn solve(
    model: &Model,
    patch: &mut Patch,
    settings: &ContactSettings,
    workers: Workers,
    table: &mut ContactTable,
    sums: &mut Vec<(usize, [f32; 4])>,
    observations: &mut Observations,
) {
    sums.clear();
    if !patch.pairs.is_empty() {
        table.prepare(patch.list.local_count());
        dispatch!(workers.instructions.0, simd => table.pack(simd, settings, &patch.list, &patch.copies.view(), FIRST_OWN));
        table.collide(workers, settings, &mut patch.list);
        for (pair, &rows) in patch.pairs.iter().enumerate() {
            for (copy, row) in copy_rows(pair).into_iter().zip(rows) {
                sums.push((
                    row,
                    table.sums[(FIRST_OWN + copy) / LANES].lane(copy % LANES),
                ));
            }
        }
        sums.sort_by_key(|&(row, _)| row);
        let rows_of = |entry| patch.list.rows_of(entry).map(|copy| patch.original(copy));
        observations.take_from(table, rows_of, |row| model.balls.details(row).id);
    }
    patch.remember_shear();
}
