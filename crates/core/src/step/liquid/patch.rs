//! Runs both rules on the wet pairs that the lists lack.

use fearless_simd::dispatch;

use super::{LiquidSettings, WetBuffers};
use crate::base::parallel::Workers;
use crate::base::wide::LANES;
use crate::model::Model;
use crate::neighbours::list::FIRST_OWN;
use crate::neighbours::patch::Patch;
use crate::step::contacts::Sums;
use crate::step::substep::Patched;

/// Fills `found` with the density that each pair adds to each of its balls, in order of row.
pub(in crate::step) fn patch_densities(
    patch: &Patch,
    settings: &LiquidSettings,
    workers: Workers,
    buffers: &mut WetBuffers,
    found: &mut Vec<Patched>,
) {
    found.clear();
    if patch.pairs.is_empty() {
        return;
    }
    let table = &mut buffers.densities;
    table.prepare(&patch.list);
    dispatch!(workers.instructions.0, simd => {
        table.pack(simd, settings, &patch.list, &patch.copies.view(), FIRST_OWN)
    });
    table.sum(workers, &patch.list.wet);
    let densities = &table.0.sums.as_flattened()[FIRST_OWN..];
    found.extend(patch.copies_and_rows().map(|(copy, row)| Patched {
        row,
        more: densities[copy],
        sums: [0.0; 4],
    }));
    found.sort_by_key(|patched| patched.row);
}

/// Adds what each pair does to each of its balls to `found`, and keeps that in order of row.
pub(in crate::step) fn patch_pressures(
    model: &Model,
    patch: &mut Patch,
    settings: &LiquidSettings,
    workers: Workers,
    buffers: &mut WetBuffers,
    found: &mut Vec<Patched>,
) {
    if patch.pairs.is_empty() {
        return;
    }
    patch.copy_pressures(model);
    let WetBuffers {
        pressures: table,
        patch_sums: sums,
        ..
    } = buffers;
    sums.clear();
    sums.resize(patch.list.local_count() / LANES, Sums::default());
    table.prepare(&patch.list);
    dispatch!(workers.instructions.0, simd => {
        table.pack(simd, settings, &patch.list, &patch.copies.view(), FIRST_OWN)
    });
    table.push(workers, &patch.list.wet, sums);
    found.extend(patch.copies_and_rows().map(|(copy, row)| Patched {
        row,
        sums: sums[(FIRST_OWN + copy) / LANES].lane(copy % LANES),
        more: 0.0,
    }));
    found.sort_by_key(|patched| patched.row);
}
