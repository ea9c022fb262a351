//! Copies a thing, with all that is tied to it.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2};
use jostle_core::Result;

use super::moving::move_table;
use super::parts::gone;
use super::{Part, PartId, Stage};
use crate::geometry::bounds_of;
use crate::keys::{Keys, Ruler};

impl Stage {
    /// How wide the balls of a part are spread, with all that is tied to it.
    pub fn width_with(&mut self, id: PartId) -> Result<f32> {
        let tied = self.tied_to(id)?;
        let boxes = tied
            .iter()
            .filter_map(|&id| self.parts.get(id).ok()?.ball_bounds(self.world()));
        Ok(bounds_of(boxes.flatten()).map_or(0.0, |[low, high]| high.x - low.x))
    }

    /// Returns the copy of the part itself.
    pub fn copy(&mut self, id: PartId, shift: Vec2, ruler: Ruler) -> Result<PartId> {
        let mut waiting = self.lift(id)?;
        // A ball has to be fixed to its body before that has joints.
        waiting.sort_by_key(|part| part.kind == "joint");
        let calls = self.all_calls()?;
        let mut copies: BTreeMap<PartId, Part> = BTreeMap::new();
        while !waiting.is_empty() {
            let is_ready = |part: &Part| {
                calls
                    .iter()
                    .all(|call| call.caller != part.id || copies.contains_key(&call.called))
            };
            let part = waiting.remove(waiting.iter().position(is_ready).ok_or_else(gone)?);
            let mut table = self.table(part.id)?.clone();
            table.remove("name");
            move_table(
                part.kind,
                &mut table,
                Affine2::from_translation(shift),
                ruler,
            );
            self.redirect(part.kind, &mut table, &copies)?;
            if part.kind == "fill" {
                table["gives_way"] = true.into();
            }
            copies.insert(part.id, self.add(part.kind, Keys(table))?);
        }
        Ok(copies[&id].id)
    }
}
