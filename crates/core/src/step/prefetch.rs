//! Fetches the next batch from memory while the contact rule keeps the processor busy with this one.

use branches::prefetch_read_data;

use crate::base::wide::LANES;
use crate::model::balls::Columns;

/// A world of fewer balls stays in the cache, where fetching ahead only costs.
const FROM_BALLS: usize = 200_000;
const TO_L2: i32 = 1;
/// Bytes of picks to fetch ahead.
const PICKS_AHEAD: usize = 1024;

/// Where the rows after a batch's own begin. They are the next batch of its colour, which this thread probably gets.
/// The addresses are only hints: nothing is read through them.
pub(crate) struct Prefetch {
    columns: [[*const f32; 5]; 2],
    windows: usize,
}

impl Prefetch {
    #[inline(always)]
    pub fn after(own: &Columns<&[f32]>, world_rows: usize) -> Self {
        let Columns {
            anchor,
            offset,
            velocity,
            radius,
            contact_radius,
            inverse_mass,
            contact_count,
            ..
        } = own.map(|column| column.as_ptr_range().end);
        let columns = [
            [anchor[0], anchor[1], offset[0], offset[1], radius],
            [
                velocity[0],
                velocity[1],
                contact_radius,
                inverse_mass,
                contact_count,
            ],
        ];
        Self {
            columns,
            windows: if world_rows < FROM_BALLS {
                0
            } else {
                2 * own.len() / LANES
            },
        }
    }

    /// A tile in a contact_count has at least two windows, so each asks for half of one vector of balls.
    #[inline(always)]
    pub fn fetch(&self, window: usize, picks: &[i8]) {
        if window < self.windows {
            for column in self.columns[window % 2] {
                prefetch_read_data::<f32, TO_L2>(column.wrapping_add(window / 2 * LANES));
            }
            prefetch_read_data::<i8, TO_L2>(picks.as_ptr().wrapping_add(PICKS_AHEAD));
        }
    }
}
