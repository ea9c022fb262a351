//! Runs the contact rule on the pairs that the lists lack.

use fearless_simd::dispatch;

use super::contacts::{ContactSettings, ContactTable};
use super::report::Observations;
use super::substep::Patched;
use crate::base::parallel::Workers;
use crate::base::wide::LANES;

use crate::neighbours::list::FIRST_OWN;
use crate::neighbours::patch::Patch;

/// Fills `sums` with what each pair adds to each of its balls, in order of row.
pub(super) fn solve(
    patch: &mut Patch,
    settings: &ContactSettings,
    workers: Workers,
    table: &mut ContactTable,
    sums: &mut Vec<Patched>,
    observations: &mut Observations,
) {
    sums.clear();
    if !patch.pairs.is_empty() {
        table.prepare(settings, patch.list.local_count());
        dispatch!(workers.instructions.0, simd => {
            table.pack(simd, settings, &patch.list, &patch.copies.view(), FIRST_OWN)
        });
        table.collide(workers, settings, &mut patch.list);
        for (copy, row) in patch.copies_and_rows() {
            let block = (FIRST_OWN + copy) / LANES;
            sums.push(Patched {
                row,
                sums: table.sums[block].lane(copy % LANES),
                more: table
                    .turns
                    .sums
                    .get(block)
                    .map_or(0.0, |turns| turns[copy % LANES]),
            });
        }
        sums.sort_by_key(|patched| patched.row);
        let rows_of = |entry| patch.list.rows_of(entry).map(|copy| patch.original(copy));
        observations.take_from(table, rows_of);
    }
    patch.remember_shear();
}
