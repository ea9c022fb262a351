//! Opening scenes, and saving what has become of them.

use jostle_core::internal::error;
use jostle_core::{Container, ErrorKind, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::{Loaded, look};

use super::Player;
use crate::history::Ongoing;
use crate::host::{Host, Saved};
use crate::sliders::Measures;
use crate::stage::{Stage, WorkId};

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

    /// Finds the selection and the steered motors again, since the ids may have changed.
    pub(super) fn read_stage(&mut self) {
        let address = self.selection.as_ref().map(|selection| selection.address);
        let selected = self.select(address);
        self.announce_refusal(selected);
        // A scene that cannot be built on can still be watched.
        self.steered = self.stage.reading(Stage::steered).unwrap_or_default();
    }

    /// After each change to what was built.
    pub(super) fn note_change(&mut self) {
        self.revision += 1;
        self.read_stage();
        let outcome = self.rescue();
        self.announce_refusal(outcome);
    }

    fn rescue(&mut self) -> Result<()> {
        let stage = &self.stage;
        if !stage.is_unsaved() {
            return self.host.rescue(stage.work, &stage.name, None);
        }
        let text = stage.portable_text()?;
        let unsaved = stage
            .snapshot()
            .map_or(Saved::Scene(&text), Saved::Snapshot);
        self.host.rescue(stage.work, &stage.name, Some(unsaved))
    }

    /// Adjusts to a stage that has just replaced another.
    pub(super) fn greet(&mut self, before: Option<Framing>) {
        self.selection = None;
        self.pacer = Default::default();
        self.finding = Default::default();
        self.readout.fault = None;
        self.note_change();
        if before
            .as_ref()
            .is_none_or(|before| before.name != self.stage.name)
        {
            self.color_by = None;
        }
        if before != Some(self.framing()) {
            self.fit();
            self.sliders.measures = Measures::of(&self.stage.simulation);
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
    fn replace_stage(&mut self, name: &str, work: WorkId, mut loaded: Loaded) -> Result<Stage> {
        if name == self.stage.name {
            loaded
                .simulation
                .world_mut()
                .set_broadphase(self.stage.world().broadphase());
        }
        let mut stage = Stage::new(name.into(), work, loaded)?;
        stage.set_saved(work != self.stage.work);
        self.release()?;
        let framing = self.framing();
        let before = std::mem::replace(&mut self.stage, stage);
        self.greet(Some(framing));
        self.sliders.measures = Measures::of(&self.stage.simulation);
        Ok(before)
    }

    /// Plays something else. Undo comes back to what was there.
    pub fn open(&mut self, name: &str, loaded: Loaded) -> Result<()> {
        self.last_work += 1;
        let before = self.replace_stage(name, self.last_work, loaded)?;
        self.history.push(before);
        Ok(())
    }

    /// Plays the same scene as its text has been changed. One undo takes back all such changes in a row.
    pub fn retype(&mut self, loaded: Loaded) -> Result<()> {
        let before = self.replace_stage(&self.stage.name.clone(), self.stage.work, loaded)?;
        self.history.push_as(before, Some(Ongoing::Typing));
        Ok(())
    }

    /// Leaves nothing to undo.
    pub fn forget_past(&mut self) {
        self.history = Default::default();
    }

    /// Has the next undo come to a scene that is only loaded then. It goes on with an earlier piece of work, or else is a
    /// new one. Returns which it is.
    pub fn remember(&mut self, name: &str, text: &str, work: Option<WorkId>) -> Result<WorkId> {
        self.last_work += 1;
        let work = work.unwrap_or(self.last_work);
        self.history
            .push(Stage::unloaded(name.into(), work, text.into())?);
        Ok(work)
    }

    /// How many changes lie behind. An undo makes it one fewer.
    pub fn depth(&self) -> usize {
        self.history.depth()
    }

    /// Gives a piece of work another name.
    pub fn rename(&mut self, work: WorkId, name: &str) {
        let stages = self.history.stages_mut().chain([&mut self.stage]);
        stages
            .filter(|stage| stage.work == work)
            .for_each(|stage| stage.name = name.into());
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

    /// What was built on a snapshot.
    pub fn built_snapshot(&self) -> Option<&Simulation> {
        self.stage.snapshot()
    }

    /// The piece of work that is being played.
    pub fn work(&self) -> WorkId {
        self.stage.work
    }

    /// Whether something has been built on this scene since it was opened or saved.
    pub fn is_unsaved(&self) -> bool {
        self.stage.is_unsaved()
    }

    /// It grows whenever what was built may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn save_scene(&mut self) -> Result<()> {
        let refusal = "a snapshot has no text to save as a scene; Snapshot (K) keeps all of it";
        let text = self
            .stage
            .text()
            .ok_or_else(|| error(ErrorKind::Invalid, refusal))?;
        let file = self.host.save(&self.stage.name, Saved::Scene(text))?;
        self.stage.set_saved(true);
        self.announce(format_args!("Saved {file}"));
        self.rescue()
    }

    pub(super) fn save_snapshot(&mut self) -> Result<()> {
        let file = self
            .host
            .save(&self.stage.name, Saved::Snapshot(&self.stage.simulation))?;
        if self.stage.snapshot().is_some() {
            self.stage.set_saved(true);
        }
        self.announce(format_args!("Saved {file}"));
        self.rescue()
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
