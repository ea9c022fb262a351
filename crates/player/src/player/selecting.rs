//! Selecting a thing, and changing it.

use glam::Vec2;
use jostle_core::Result;

use super::Player;
use crate::hand::{REACH_POINTS, Shift, part_at};
use crate::history::Ongoing;
use crate::host::Host;
use crate::keys::Ruler;
use crate::selection::{Frame, Selection};
use crate::stage::{Address, Stage};

/// In points: from a thing to its frame, and from there to the knob that turns it.
const MARGIN: f32 = 6.0;
const STALK: f32 = 22.0;

impl<H: Host> Player<H> {
    pub(super) fn frame(&self) -> Option<Frame> {
        let selection = self.selection.as_ref()?;
        let [low, high] = selection.bounds(&self.stage)?;
        let corners @ [low, high] = [low - MARGIN * self.point(), high + MARGIN * self.point()];
        let knob = low.midpoint(high).with_y(high.y + STALK * self.point());
        Some(Frame {
            corners,
            knob: selection.can_turn.then_some(knob),
        })
    }

    pub(super) fn select(&mut self, address: Option<Address>) -> Result<()> {
        self.selection = None;
        if let Some(address) = address {
            self.selection = Some(self.stage.reading(|stage| Selection::new(stage, address))?);
        }
        Ok(())
    }

    /// Selects what is at a place, unless that is the knob. Returns what a drag from there does.
    pub(super) fn select_at(&mut self, place: Vec2) -> Result<Option<Shift>> {
        let is_on = |knob: Vec2| knob.distance(place) <= 2.0 * REACH_POINTS * self.point();
        let pivot = self
            .frame()
            .filter(|frame| frame.knob.is_some_and(is_on))
            .map(|frame| frame.corners[0].midpoint(frame.corners[1]));
        if pivot.is_none() {
            let part = part_at(&self.stage, place, self.point());
            self.select(part.map(|part| self.stage.parts.address(part)))?;
        }
        Ok(self
            .selection
            .as_ref()
            .map(|selection| Shift::new(selection.part.id, pivot)))
    }

    /// Makes a change as one step of undo, or as more of the `ongoing` one. An error leaves the stage as it was.
    pub(super) fn change_selection(
        &mut self,
        ongoing: Option<Ongoing>,
        change: impl FnOnce(&mut Stage, &Selection, &Self) -> Result<Option<Address>>,
    ) -> Result<()> {
        let Some(selection) = &self.selection else {
            return Ok(());
        };
        let mut stage = self.stage.clone();
        let selected = change(&mut stage, selection, self)?;
        stage.commit(self.stage.changes())?;
        if stage.changes() > self.stage.changes() {
            let before = std::mem::replace(&mut self.stage, stage);
            self.history.push_as(before, ongoing);
            self.selection = None;
            self.note_change();
        }
        self.select(selected)
    }

    /// The copy goes beside it, on the side that has more room.
    pub(super) fn copy(&mut self) -> Result<()> {
        self.change_selection(None, |stage, selection, player| {
            let Some(Frame {
                corners: [low, high],
                ..
            }) = player.frame()
            else {
                return Ok(None);
            };
            let middle = player.camera.to_world(0.5 * player.picture_size());
            let width = (high.x - low.x)
                .max(stage.width_with(selection.part.id)? + 2.0 * MARGIN * player.point());
            let ruler = Ruler::finer_than(player.point());
            let shift = ruler.snap(Vec2::X * width.copysign(middle.x - low.midpoint(high).x));
            let copy = stage.copy(
                selection.part.id,
                shift,
                Ruler::finer_than(0.1 * player.point()),
            )?;
            Ok(Some(stage.parts.address(stage.parts.get(copy)?)))
        })
    }

    pub(super) fn delete(&mut self) -> Result<()> {
        self.change_selection(None, |stage, selection, _| {
            stage.remove(selection.part.id).map(|()| None)
        })
    }

    pub(super) fn switch_steering(&mut self) -> Result<()> {
        self.change_selection(None, |stage, selection, _| {
            selection
                .switch_steering(stage)
                .map(|()| Some(selection.address))
        })
    }
}
