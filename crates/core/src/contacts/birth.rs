//! A ball born overlapping starts as large as its room allows and grows, so the overlap launches nothing.

use super::Pairs;
use crate::rows::{Columns, GHOST};

/// Frames in which a ball grows by its radius.
pub(crate) const GROWING_FRAMES: f32 = 60.0;

impl Pairs {
    /// Visits the newborn balls that overlap others, each with a reach that would clear them. A ball may come up more
    /// than once. `source` has a number of `settled` or more in the row of each newborn.
    pub fn visit_cramped(
        &self,
        rows: &Columns<&[f32]>,
        source: &[u32],
        settled: u32,
        mut visit: impl FnMut(usize, f32),
    ) {
        for (window, places) in self.spans() {
            let tile = self.row(window.tile as usize);
            if source[tile..tile + self.lanes]
                .iter()
                .fold(0, |most, &row| row.max(most))
                < settled
            {
                continue;
            }
            for own in (tile..tile + self.lanes).filter(|&own| source[own] >= settled) {
                let entries = places
                    .clone()
                    .skip(own - tile)
                    .step_by(self.lanes)
                    .filter_map(|place| self.entry(window, place));
                let room = entries.map(|entry| self.row(entry.other)).map(|other| {
                    let distance = ((rows.anchor(own) - rows.anchor(other))
                        + (rows.offset(own) - rows.offset(other)))
                    .length();
                    match source[other] >= settled {
                        true => {
                            distance * (rows.radius[own] / (rows.radius[own] + rows.radius[other]))
                        }
                        false => distance - rows.reach[other],
                    }
                });
                room.reduce(f32::min)
                    .filter(|&room| room < rows.reach[own])
                    .into_iter()
                    .for_each(|room| visit(own, room));
            }
        }
    }
}

/// Grows each shrunken ball by `share` of its radius; faster, if it was born deep inside a larger ball.
#[inline(always)]
pub(crate) fn grow(rows: &mut Columns<&mut [f32]>, share: f32) -> bool {
    let mut growing = false;
    for (reach, &radius) in rows.reach.iter_mut().zip(rows.radius.iter()) {
        let shrunken = (*reach < radius) & (*reach != GHOST);
        let grown = *reach
            + share
                * if *reach < 0.0 {
                    radius - *reach
                } else {
                    radius
                };
        *reach = if shrunken {
            if grown < radius { grown } else { radius }
        } else {
            *reach
        };
        growing |= shrunken;
    }
    growing
}
