//! What the rest of a batch's sweep will need. It is fetched while the contacts keep the processor busy.

use fearless_simd::prelude::*;

use crate::base::cache::{LINE, prefetch};
use crate::base::transpose::Quad;
use crate::base::wide::BLOCK;
use crate::notes::Noted;

/// Columns and a table, from a batch's first row on.
pub(in crate::step) struct NeededNext<'a> {
    columns: [&'a [f32]; 8],
    records: &'a [Quad],
}

impl<'a> NeededNext<'a> {
    pub fn new(
        own: &'a Noted<&mut [f32]>,
        anchors: &'a [Vec<i32>; 2],
        records: &'a [Quad],
    ) -> Self {
        let columns = [
            &*own.offset[0],
            own.offset[1],
            own.velocity[0],
            own.velocity[1],
            own.inverse_mass,
            own.notes.contact_count,
            bytemuck::cast_slice(&anchors[0]),
            bytemuck::cast_slice(&anchors[1]),
        ];
        Self { columns, records }
    }

    /// For the vector that starts at a row of the batch. The first of a block asks for all of that.
    #[inline(always)]
    pub(super) fn prefetch<S: Simd>(&self, simd: S, at: usize) {
        if !at.is_multiple_of(BLOCK) {
            return;
        }
        for column in self.columns {
            prefetch(simd, column, at);
        }
        for row in (0..BLOCK).step_by(LINE / size_of::<Quad>()) {
            prefetch(simd, self.records, at + row);
        }
    }
}
