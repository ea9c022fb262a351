//! Parts a list's pairs into contacts and *wet* pairs. A pair of drops is only wet, and a drop and a ball are both.

use super::list::NeighbourList;
use crate::base::wide::BLOCK;
use crate::model::balls::Columns;

impl NeighbourList {
    /// For a list that may name drops, and has all its pairs as contacts so far.
    pub(super) fn part_wet_pairs(&mut self, columns: &Columns<&[f32]>, any_solids: bool) {
        std::mem::swap(&mut self.contacts, &mut self.wet);
        if !any_solids {
            return;
        }
        let is_solid = |row: usize| columns.reach[row] <= columns.radius[row];
        for first in self.rows.clone().step_by(BLOCK) {
            self.contacts.add_block();
            if !self.wet.any_in_block(first, is_solid) {
                continue;
            }
            for row in first..first + BLOCK {
                let others = self.wet.neighbours_of(row).map(|entry| entry.other);
                let touching = others.filter(|&other| is_solid(row) || is_solid(other));
                self.contacts.extend(row, touching);
            }
            if (first..first + BLOCK).any(is_solid) {
                self.wet
                    .retain(first, |rows| !rows.into_iter().all(is_solid));
            }
        }
    }
}
