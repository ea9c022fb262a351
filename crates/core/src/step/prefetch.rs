//! Fetches the next batch from memory while the contact rule keeps the processor busy with this one.

use branches::prefetch_read_data;

use crate::base::wide::LANES;
use crate::model::balls::Columns;

const TO_L2: i32 = 1;
/// Bytes of passes to fetch ahead.
const PASSES_AHEAD: usize = 2048;

/// Where the rows after a batch's own begin. They are the next batch of its colour, which this thread probably gets.
/// The addresses are only hints: nothing is read through them.
pub(super) struct Prefetch {
    columns: [[*const f32; 5]; 2],
}

impl Prefetch {
    #[inline(always)]
    pub fn after(own: &Columns<&[f32]>) -> Self {
        let next = own.map(|column| column.as_ptr_range().end);
        let [x, y] = [0, 1].map(|axis| (next.anchor[axis], next.offset[axis], next.velocity[axis]));
        Self {
            columns: [
                [x.0, x.1, x.2, next.radius, next.contact_radius],
                [y.0, y.1, y.2, next.inverse_mass, next.contact_count],
            ],
        }
    }

    /// A cache line holds two blocks, so each asks for half of the columns.
    #[inline(always)]
    pub fn fetch(&self, block: usize, passes: *const u8) {
        for column in self.columns[block % 2] {
            prefetch_read_data::<f32, TO_L2>(column.wrapping_add(block * LANES));
        }
        for line in 0..3 {
            prefetch_read_data::<u8, TO_L2>(passes.wrapping_add(PASSES_AHEAD + 64 * line));
        }
    }
}
