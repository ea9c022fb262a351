//! What each key, button and slider does.

use jostle_core::{Broadphase, Result};
use jostle_scene::internal::ColorBy;

use super::Player;
use crate::command::Command;
use crate::controls::family_of;
use crate::hand::Tool;
use crate::history::{History, Ongoing};
use crate::host::Host;
use crate::sliders::{Setting, notched};
use crate::stage::Stage;

impl<H: Host> Player<H> {
    /// Whether the gesture that is under way has to end before this command.
    fn interrupts(&self, command: Command) -> bool {
        use Command::*;
        match command {
            Zoom(_) | Pan(_) | Nudge(_) | Click | Fit | Slow | Cells | Colors | Screenshot
            | Help | Arrow(_) | LetGo | Dismiss => false,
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
            Command::Pick(tool) => self.pick(tool),
            Command::Another if self.tool != Tool::Select => {
                let (family, place) = family_of(self.tool);
                self.obey(family[(place + 1) % family.len()].command)?;
            }
            Command::Another | Command::Steer => self.switch_steering()?,
            Command::Duplicate => self.copy()?,
            Command::Delete => self.delete()?,
            Command::Arrow(way) => self.press_arrow(way),
            Command::Slide(setting, position) => self.slide(setting, notched(position))?,
            Command::SlideBy(setting, share) => {
                let mut sliders = self.sliders.all(self.stage.world()).into_iter();
                if let Some(slider) = sliders.find(|slider| slider.setting == setting) {
                    self.slide(setting, notched(slider.position + share))?;
                }
            }
            Command::LetGo => self.history.end_change(),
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
                self.read_stage();
            }
            Command::Undo => self.travel(History::undo)?,
            Command::Redo => self.travel(History::redo)?,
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
            Command::Dismiss if self.shows_help => self.shows_help = false,
            Command::Dismiss if self.gesture.is_some() => self.cancel()?,
            Command::Dismiss if self.selection.is_some() => self.selection = None,
            Command::Dismiss | Command::Quit => self.has_quit = true,
        }
        Ok(())
    }

    fn pick(&mut self, tool: Tool) {
        let (family, place) = family_of(tool);
        self.announce(family[place].hint);
        self.tool = tool;
        self.material = tool.material().unwrap_or(self.material);
        self.selection.take_if(|_| tool != Tool::Select);
    }

    fn slide(&mut self, setting: Setting, position: f64) -> Result<()> {
        let change = Some(Ongoing::Slider(setting));
        if setting.is_of_selection() {
            return self.change_selection(change, |stage, selection, player| {
                selection.slide(stage, setting, position, &player.sliders.measures)?;
                Ok(Some(selection.address))
            });
        }
        if let Some((key, value)) = self.sliders.slide(setting, position) {
            if !self.history.continues(change) {
                self.history.push_as(self.stage.clone(), change);
            }
            self.stage.set_in_world(key, value)?;
            self.note_change();
        }
        let brush = self.brush();
        if let Some(gesture) = &mut self.gesture {
            gesture.resize_brush(brush);
        }
        Ok(())
    }

    fn travel(&mut self, go: fn(&mut History, &mut Stage)) -> Result<()> {
        let before = self.framing();
        go(&mut self.history, &mut self.stage);
        let outcome = self.stage.wake();
        self.greet(Some(before));
        outcome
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
