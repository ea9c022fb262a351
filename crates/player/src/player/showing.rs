//! The picture, and the status around it.

use jostle_core::Broadphase;
use jostle_render::{Camera, Canvas, Picture, contrast, extent};
use jostle_scene::internal::{Look, look, printable};

use super::Player;
use crate::command::Command;
use crate::controls::{Control, SELECTION, family_of};
use crate::host::Host;
use crate::overlay::Overlay;
use crate::status::Status;

impl<H: Host> Player<H> {
    /// Where it is seen from.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// The mean seconds between refreshes, for a step, and for drawing.
    pub fn mean_seconds(&self) -> [f64; 3] {
        let readout = &self.readout;
        [readout.refresh, readout.step, readout.draw].map(|gauge| gauge.mean())
    }

    pub(super) fn fitted(&self) -> Camera {
        Camera::fit(extent(&self.stage.simulation), self.camera.size())
    }

    pub(super) fn fit(&mut self) {
        self.camera = self.fitted();
    }

    /// Sets the picture's width and height, and how many of its pixels make one point of the screen.
    pub fn resize(&mut self, size: [usize; 2], ratio: f64) {
        self.pointer = self.pointer.map(|pointer| pointer * ratio / self.ratio);
        self.camera = self.camera.resized(size);
        self.ratio = ratio;
    }

    pub(super) fn look(&self) -> Look {
        let own = look(&self.stage.simulation);
        let color_by = self.color_by.unwrap_or(own.color_by);
        Look {
            color_by,
            color_max: own.color_max.filter(|_| color_by == own.color_by),
            ..own
        }
    }

    pub(super) fn draw_world(&mut self, pixels: &mut [u32]) {
        let picture = Picture {
            look: self.look(),
            show_cells: self.shows_cells,
            ..Picture::of(&self.stage.simulation, &self.camera)
        };
        self.renderer.draw(&picture, pixels);
    }

    /// Draws into the picture's rows, from the top. A pixel is `0x00RRGGBB`.
    pub fn draw(&mut self, pixels: &mut [u32]) {
        let start = self.host.now();
        self.draw_world(pixels);
        let mut overlay = Overlay {
            canvas: Canvas::new(pixels, self.camera.size()[0]),
            camera: &self.camera,
            ink: contrast(self.look().background),
            ratio: self.ratio,
        };
        overlay.taps(&self.stage.simulation);
        overlay.finding(self.stage.world(), &self.finding.balls);
        if let Some(frame) = self.frame() {
            overlay.selection(frame);
        }
        if let Some(gesture) = &self.gesture {
            overlay.draft(gesture);
        }
        if let Some(pointer) = self.pointer {
            if self.tool.has_brush() {
                overlay.brush(pointer, self.brush());
            }
            if self.is_nudged {
                overlay.cross(pointer);
            }
        }
        self.readout.draw.note(self.host.now() - start);
    }

    fn pace(&self) -> Option<String> {
        match self.pacer.speed() {
            _ if self.is_paused => Some("Paused".into()),
            speed if speed < 0.9 => Some(format!("Cannot keep up: {:.0}% speed", 100.0 * speed)),
            _ => self.is_slow.then(|| "Slow motion".into()),
        }
    }

    fn options(&self) -> Vec<(Control, bool)> {
        if let Some(selection) = &self.selection {
            let is_on = |control: &Control| {
                if control.command == Command::Steer {
                    selection.is_steered()
                } else {
                    Some(false)
                }
            };
            return SELECTION
                .iter()
                .filter_map(|control| Some((*control, is_on(control)?)))
                .collect();
        }
        let family = family_of(self.tool).0;
        let offered = family.iter().filter(|_| family.len() > 1);
        offered
            .map(|control| (*control, control.command == Command::Pick(self.tool)))
            .collect()
    }

    /// What the widgets should show.
    pub fn status(&self) -> Status {
        let world = self.stage.world();
        let those = |pairs: &[(Command, bool)]| {
            pairs
                .iter()
                .filter(|pair| pair.1)
                .map(|pair| pair.0)
                .collect()
        };
        Status {
            scene: printable(&self.stage.name).into_owned(),
            on: those(&[
                (family_of(self.tool).0[0].command, true),
                (Command::Pause, self.is_paused),
                (Command::Slow, self.is_slow),
                (Command::Cells, self.shows_cells),
                (Command::Broadphase, world.broadphase() == Broadphase::Naive),
                (Command::Help, self.shows_help),
            ]),
            idle: those(&[
                (Command::Undo, !self.history.can_undo()),
                (Command::Redo, !self.history.can_redo()),
            ]),
            options: self.options(),
            can_drive: !self.steered.is_empty(),
            sliders: match &self.selection {
                Some(selection) => selection.sliders(world, &self.sliders.measures),
                None => self.sliders.all(world),
            },
            figures: self.readout.figures(world),
            pace: self.pace(),
            fault: self.readout.fault.clone().map(|(fault, _)| fault),
            notice: self.readout.notice.clone().map(|(notice, _)| notice),
            finding: self.finding.lines.clone(),
        }
    }
}
