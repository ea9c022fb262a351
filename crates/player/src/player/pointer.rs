//! The pointer, and the gesture that it makes.

use glam::DVec2;
use jostle_core::Result;

use super::Player;
use crate::hand::{Gesture, Shift, Stroke, Stuff, Tool, part_at};
use crate::host::Host;
use crate::inspect::inspect;

impl<H: Host> Player<H> {
    /// The length in the world of one point of the screen.
    pub(super) fn point(&self) -> f32 {
        (self.ratio / self.camera.scale()) as f32
    }

    /// Its radius in the world.
    pub(super) fn brush(&self) -> f32 {
        let point = if self.tool.pours() {
            self.sliders.measures.unit
        } else {
            self.point()
        };
        self.sliders.brush() * point
    }

    pub(super) fn picture_size(&self) -> DVec2 {
        self.camera.size().map(|side| side as f64).into()
    }

    pub(super) fn move_to(&mut self, pixel: DVec2) {
        if let Some(from) = self.pointer.replace(pixel).filter(|_| self.is_panning) {
            self.camera.pan(pixel - from);
        }
        let place = self.camera.to_world(pixel);
        if let Some(gesture) = self
            .gesture
            .as_mut()
            .filter(|gesture| gesture.stroke.end() != place)
        {
            gesture.stroke.path.push(place);
        }
    }

    pub(super) fn leave(&mut self) {
        if self.gesture.is_none() && !self.is_panning {
            self.pointer = None;
            self.look_under_pointer();
        }
    }

    pub(super) fn nudge(&mut self, points: DVec2) {
        let size = self.picture_size();
        let from = self.pointer.unwrap_or(0.5 * size);
        self.is_nudged = true;
        self.move_to((from + points * self.ratio).clamp(DVec2::ZERO, size));
    }

    pub(super) fn zoom(&mut self, factor: f64) {
        let size = self.picture_size();
        let inside = self
            .pointer
            .filter(|&pointer| pointer == pointer.clamp(DVec2::ZERO, size));
        self.camera.zoom_at(inside.unwrap_or(0.5 * size), factor);
    }

    pub(super) fn press(&mut self) -> Result<()> {
        self.release()?;
        let Some(pointer) = self.pointer else {
            return Ok(());
        };
        self.look_under_pointer();
        let stroke = Stroke {
            path: vec![self.camera.to_world(pointer)],
            point: self.point(),
            unit: self.sliders.measures.unit,
            brush: self.brush(),
        };
        let shift = match self.tool {
            Tool::Select => self.select_at(stroke.start())?,
            Tool::Grab if self.is_paused => {
                let part = part_at(&self.stage, stroke.start(), stroke.point)
                    .filter(|part| part.kind != "fill");
                part.map(|part| Shift::new(part.id, None))
            }
            _ => None,
        };
        let stuff = self.stuff();
        self.gesture = Some(Gesture::begin(
            &mut self.stage,
            self.tool,
            stroke,
            stuff,
            shift,
            self.is_paused,
        )?);
        self.follow();
        Ok(())
    }

    fn stuff(&mut self) -> Stuff {
        let chosen = Stuff {
            material: self.material,
            radius: self.sliders.radius(),
        };
        if !self.tool.pours() {
            return chosen;
        }
        let allowed = chosen.allowed(&self.stage);
        if allowed.radius != chosen.radius {
            let why = "Drops can differ in size by a factor of two at most";
            self.announce(format_args!(
                "{why}, so these have a radius of {}.",
                allowed.radius
            ));
        }
        allowed
    }

    pub(super) fn follow(&mut self) {
        if let Some(gesture) = &mut self.gesture {
            let outcome = gesture.follow(&mut self.stage);
            // It may have left its work half done. A pour keeps what it has poured.
            if outcome.is_err() && gesture.tool.material().is_none() {
                let undone = self.cancel();
                self.announce_refusal(undone);
            }
            self.announce_refusal(outcome);
        }
    }

    pub(super) fn release(&mut self) -> Result<()> {
        if let Some(gesture) = self.gesture.take()
            && let Some(before) = gesture.finish(&mut self.stage)?
        {
            self.history.push(before);
            self.note_change();
        }
        Ok(())
    }

    pub(super) fn cancel(&mut self) -> Result<()> {
        let gesture = self.gesture.take();
        gesture.map_or(Ok(()), |gesture| gesture.cancel(&mut self.stage))
    }

    pub(super) fn look_under_pointer(&mut self) {
        let is_busy = self.is_panning
            || self
                .gesture
                .as_ref()
                .is_some_and(|gesture| gesture.tool != Tool::Grab);
        let place = self
            .pointer
            .filter(|_| !is_busy)
            .map(|pointer| self.camera.to_world(pointer));
        self.finding = place
            .and_then(|place| inspect(&self.stage, place, self.point()))
            .unwrap_or_default();
    }
}
