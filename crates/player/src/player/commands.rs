//! What each key, button and slider does.

use jostle_core::{Broadphase, Result};
use jostle_scene::internal::ColorBy;

use super::Player;
use crate::command::Command;
use crate::controls::hint_of;
use crate::history::{History, Ongoing};
use crate::host::Host;
use crate::sliders::Setting;
use crate::stage::Stage;

impl<H: Host> Player<H> {
    /// Whether the gesture that is under way has to end before this command.
    fn interrupts(&self, command: Command) -> bool {
        use Command::*;
        match command {
            Zoom(_) | Pan(_) | Nudge(_) | Click | Fit | Slow | Cells | Colors | Screenshot
            | Help => false,
            SlideBy(Setting::Brush | Setting::Size, _) => false,
            Pause | Step => self
                .gesture
                .as_ref()
                .is_some_and(|gesture| gesture.needs_stillness()),
            _ => true,
        }
    }

    pub(super) fn obey(&mut self, command: Command) -> Result<()> {
        if self.interrupts(command) {
            let outcome = self.release();
            self.announce_refusal(outcome);
        }
        match command {
            Command::Pick(tool) => {
                self.tool = tool;
                self.announce(hint_of(tool));
                self.material = tool.material().unwrap_or(self.material);
            }
            Command::Slide(setting, position) => self.slide(setting, position)?,
            Command::SlideBy(setting, share) => {
                let position = self.sliders.read(setting, self.stage.world()).position;
                self.slide(setting, position + share)?;
            }
            Command::Zoom(factor) => self.zoom(factor),
            Command::Pan(points) => self.camera.pan(points * self.ratio),
            Command::Nudge(points) => self.nudge(points),
            Command::Click if self.gesture.is_some() => self.release()?,
            Command::Click => {
                if self.pointer.is_none() {
                    self.nudge(Default::default());
                }
                self.press()?;
            }
            Command::Fit => self.fit(),
            Command::Pause => self.is_paused ^= true,
            Command::Step => {
                self.is_paused = true;
                self.step();
            }
            Command::Slow => self.is_slow ^= true,
            Command::Reset => {
                self.stage.reset()?;
                self.readout.fault = None;
            }
            Command::Undo => self.travel(History::undo),
            Command::Redo => self.travel(History::redo),
            Command::NextScene => self.next_scene()?,
            Command::Scene(place) => self.open_from_menu(place)?,
            Command::Broadphase => self.switch_broadphase(),
            Command::Cells => self.shows_cells ^= true,
            Command::Colors => {
                let next = (self.look().color_by as usize + 1) % ColorBy::ALL.len();
                self.color_by = Some(ColorBy::ALL[next]);
                self.announce(format_args!("Colours: {}", ColorBy::NAMES[next]));
            }
            Command::Screenshot => self.save_picture()?,
            Command::Snapshot => self.save_snapshot()?,
            Command::Save => self.save_scene()?,
            Command::Help => self.shows_help ^= true,
            Command::Quit => self.has_quit = true,
        }
        Ok(())
    }

    fn slide(&mut self, setting: Setting, position: f64) -> Result<()> {
        if let Some((key, value)) = self.sliders.slide(setting, position) {
            self.history
                .push_once(&self.stage, Ongoing::Slider(setting));
            self.stage.set_in_world(key, &value)?;
            self.revision += 1;
        }
        let brush = self.sliders.brush();
        if let Some(gesture) = &mut self.gesture {
            gesture.resize_brush(brush);
        }
        Ok(())
    }

    fn travel(&mut self, go: fn(&mut History, &mut Stage)) {
        let before = self.framing();
        go(&mut self.history, &mut self.stage);
        self.greet(Some(before));
    }

    fn switch_broadphase(&mut self) {
        let world = self.stage.simulation.world_mut();
        world.set_broadphase(match world.broadphase() {
            Broadphase::Grid => Broadphase::Naive,
            _ => Broadphase::Grid,
        });
        self.guard_against_naive();
    }
}
