//! Opening scenes, and saving what has become of them.

use std::collections::BTreeSet;

use jostle_core::internal::error;
use jostle_core::{Container, ErrorKind, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::{Loaded, look};

use super::Player;
use crate::history::Ongoing;
use crate::host::{Host, Saved};
use crate::stage::Stage;

/// While these stay the same, so does the camera.
#[derive(PartialEq)]
pub(super) struct Framing {
    name: String,
    camera: Option<[[f32; 2]; 2]>,
    container: Option<Container>,
}

impl<H: Host> Player<H> {
    pub(super) fn framing(&self) -> Framing {
        Framing {
            name: self.stage.name.clone(),
            camera: look(&self.stage.simulation).camera,
            container: self.stage.world().container(),
        }
    }

    /// Adjusts to a stage that has just replaced another.
    pub(super) fn greet(&mut self, before: Option<Framing>) {
        self.revision += 1;
        self.pacer = Default::default();
        self.finding = Default::default();
        self.readout.fault = None;
        if before
            .as_ref()
            .is_none_or(|before| before.name != self.stage.name)
        {
            self.color_by = None;
        }
        if before != Some(self.framing()) {
            self.fit();
            self.sliders.suit(&self.stage.simulation);
        }
        if let Some(warning) = self
            .stage
            .simulation
            .warnings()
            .first()
            .filter(|_| self.stage.world().frame() == 0)
        {
            self.readout.announce(warning);
        }
    }

    /// Replaces the stage, and returns the one that was there.
    fn replace_stage(&mut self, name: &str, mut loaded: Loaded) -> Result<Stage> {
        if name == self.stage.name {
            loaded
                .simulation
                .world_mut()
                .set_broadphase(self.stage.world().broadphase());
        }
        let stage = Stage::new(name.into(), loaded)?;
        self.cancel()?;
        let framing = self.framing();
        let before = std::mem::replace(&mut self.stage, stage);
        self.greet(Some(framing));
        self.sliders.suit(&self.stage.simulation);
        Ok(before)
    }

    /// Plays something else. Undo comes back to what was there.
    pub fn open(&mut self, name: &str, loaded: Loaded) -> Result<()> {
        let before = self.replace_stage(name, loaded)?;
        self.history.push(before);
        Ok(())
    }

    /// Plays the same scene as its text has been changed. One undo takes back all such changes in a row.
    pub fn retype(&mut self, loaded: Loaded) -> Result<()> {
        let before = self.replace_stage(&self.stage.name.clone(), loaded)?;
        self.history.push_once(&before, Ongoing::Typing);
        self.stage.is_unsaved = true;
        Ok(())
    }

    /// Leaves nothing to undo.
    pub fn forget_past(&mut self) {
        self.history = Default::default();
    }

    pub(super) fn open_from_menu(&mut self, place: usize) -> Result<()> {
        let Some(name) = self.host.scene_names().into_iter().nth(place) else {
            return Ok(());
        };
        let loaded = self.host.load(&name)?;
        self.open(&name, loaded)
    }

    /// One that will not load is passed over.
    pub(super) fn next_scene(&mut self) -> Result<()> {
        let names = self.host.scene_names();
        let own = names.iter().position(|name| *name == self.stage.name);
        let next = own.map_or(0, |own| own + 1) % names.len().max(1);
        self.open_from_menu(next)
            .inspect_err(|_| drop(self.open_from_menu((next + 1) % names.len())))
    }

    pub(super) fn reload_if_changed(&mut self) {
        let name = self.stage.name.clone();
        if self.host.has_changed(&name) {
            let outcome = self
                .host
                .load(&name)
                .and_then(|loaded| self.open(&name, loaded));
            if let Err(fault) = outcome {
                self.readout.fail(fault);
            }
        }
    }

    /// The name of what is being played.
    pub fn name(&self) -> &str {
        &self.stage.name
    }

    /// What was built, as the text of a scene. A snapshot has none.
    pub fn scene_text(&self) -> Option<&str> {
        self.stage.text()
    }

    /// What was built, as a reset would show it.
    pub fn built(&mut self) -> Result<&Simulation> {
        self.stage.start()
    }

    /// Whether something has been built on this scene since it was opened or saved.
    pub fn is_unsaved(&self) -> bool {
        self.stage.is_unsaved
    }

    /// It grows whenever what was built may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The name and the text of the latest thing built that has not been saved, even if another scene is open by now.
    pub fn unsaved(&self) -> Option<(&str, &str)> {
        let mut seen = BTreeSet::new();
        let stages = [&self.stage].into_iter().chain(self.history.past());
        let mut latest_of_each = stages.filter(|stage| seen.insert(&stage.name));
        let stage = latest_of_each.find(|stage| stage.is_unsaved)?;
        Some((&stage.name, stage.text()?))
    }

    pub(super) fn save_scene(&mut self) -> Result<()> {
        let refusal = "a snapshot has no text to save as a scene; Snapshot (K) keeps all of it";
        let text = self
            .stage
            .text()
            .ok_or_else(|| error(ErrorKind::Invalid, refusal))?;
        let file = self.host.save(&self.stage.name, Saved::Scene(text))?;
        self.stage.is_unsaved = false;
        self.announce(format_args!("Saved {file}"));
        Ok(())
    }

    pub(super) fn save_snapshot(&mut self) -> Result<()> {
        let file = self
            .host
            .save(&self.stage.name, Saved::Snapshot(&self.stage.simulation))?;
        self.announce(format_args!("Saved {file}"));
        Ok(())
    }

    pub(super) fn save_picture(&mut self) -> Result<()> {
        let size @ [width, height] = self.camera.size();
        let mut pixels = vec![0; width * height];
        self.draw_world(&mut pixels);
        let file = self
            .host
            .save(&self.stage.name, Saved::Picture(&pixels, size))?;
        self.announce(format_args!("Saved {file}"));
        Ok(())
    }
}
