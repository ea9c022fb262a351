//! Parts a list's pairs into contacts and *wet* pairs. A pair of drops is only wet, and a drop and a ball are both.

use super::Neighbours;
use super::list::NeighbourList;
use crate::base::limits::DROP_RATIO;
use crate::base::tree::{Bounded, NO_BOUNDS, around, gap_between, union};
use crate::base::wide::BLOCK;
use crate::model::Model;
use crate::model::balls::Columns;
use crate::model::edits::Edit;
use crate::model::walls::segment::segments_meet;

/// Whether they are two drops with a wall between their anchors.
pub(super) fn are_walled_off(model: &Model, rows @ [a, b]: [usize; 2]) -> bool {
    let Model { walls, groups, .. } = model;
    if walls.obstacles.is_empty() || !model.are_drops(rows) {
        return false;
    }
    let line = [a.min(b), a.max(b)].map(|row| model.balls.columns.anchor(row).as_dvec2());
    let mut is_crossed = false;
    walls.visit(around(line, 0.0), |_, segment| {
        let stops = |row: usize| {
            groups.touch(
                model.group(row),
                walls.obstacles[segment.obstacle as usize].group,
            )
        };
        is_crossed |= segments_meet(line, segment.ends) && stops(a) && stops(b);
    });
    is_crossed
}

impl Neighbours {
    /// As a frame begins: whether walls may have come between the drops of a listed pair, or gone from there.
    pub fn have_walls_moved_in_liquid(&self, model: &Model) -> bool {
        let (edits, walls) = (&model.edits, &model.walls);
        let Some([_, radius]) = model.balls.sizes.drop_radii() else {
            return false;
        };
        if !self.is_current(edits)
            || edits.has(Edit::Segments)
            || edits.placed.or(edits.freed).is_some()
        {
            return true;
        }
        let margin = 2.0 * walls.top_speed / model.settings.frame_rate + 4.0 * radius;
        let skin = self.grid.thickest_skin();
        let columns = &model.balls.columns;
        let mut any_near = false;
        for segment in walls.moving_segments() {
            let bounds = around(segment.bounds(), margin.into());
            // The cells of a level with few balls reach far, so a visit finds distant drops too.
            let is_near = |row: usize| {
                let anchor = columns.anchor(row).as_dvec2();
                columns.is_drop(row) && gap_between(bounds, [anchor; 2]) <= skin.into()
            };
            self.visit(bounds, |mut rows| any_near = any_near || rows.any(is_near));
        }
        any_near
    }
}

impl NeighbourList {
    /// Drops the wet pairs that a wall parts.
    pub(super) fn part_by_walls(&mut self, model: &Model) {
        let columns = &model.balls.columns;
        for first in self.rows.clone().step_by(BLOCK) {
            let reach = |row: usize| (1.0 + DROP_RATIO) * columns.reach[row] + 2.0 * self.skin;
            let drops = (first..first + BLOCK).filter(|&row| columns.is_drop(row));
            let near =
                drops.map(|row| around([columns.anchor(row).as_dvec2(); 2], reach(row).into()));
            let mut any_wall = false;
            model
                .walls
                .visit(near.fold(NO_BOUNDS, union), |_, segment| {
                    any_wall |= segment.radius == 0.0
                });
            if any_wall {
                self.wet.retain(first, |rows| !are_walled_off(model, rows));
            }
        }
    }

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
