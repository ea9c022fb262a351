//! What was built, and what has become of it.
//!
//! What was built is the text of a scene: the *plan*. Each change is made both to the plan and to the running
//! simulation, so time need not start again. A *part* ties one table of the plan to the things that it has made.

mod copying;
mod losses;
mod materials;
mod motors;
mod moving;
mod names;
mod parts;
mod plan;
mod restate;
mod tables;

use std::sync::Arc;

use jostle_core::internal::run_like;
use jostle_core::{Result, World};
use jostle_scene::Simulation;
use jostle_scene::internal::{Loaded, Origin, extend};
use toml_edit::{DocumentMut, Value};

use crate::keys::key;
use crate::things::drop_radii_in;
pub(crate) use motors::{Motor, Steered};
pub(crate) use parts::{Address, Part, PartId, Parts};
use plan::Plan;

/// Stands for one piece of work, from when a scene is opened, through all that is built on it.
pub type WorkId = u32;

/// Where a reset goes.
#[derive(Clone)]
enum Start {
    /// To what the plan says, which may have been loaded already.
    Plan(Option<Arc<(Simulation, Parts)>>),
    /// To the last change. A snapshot has no text, and its plan is only scratch.
    Snapshot(Arc<(Simulation, Parts)>),
}

/// How the simulation stands to the start.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unloaded,
    AtStart,
    /// Something has happened that the plan does not say.
    Played,
}

#[derive(Clone)]
pub(crate) struct Stage {
    pub name: String,
    pub work: WorkId,
    pub simulation: Simulation,
    pub parts: Parts,
    /// Those of all the drops that it may start with.
    pub drop_radii: Vec<f32>,
    plan: Plan,
    start: Start,
    progress: Progress,
    /// Counts the changes that the plan does not keep, but an undo takes back.
    plays: u64,
    /// The [`Stage::version`] that a file has.
    saved: Option<u64>,
}

impl Stage {
    pub fn new(name: String, work: WorkId, loaded: Loaded) -> Result<Self> {
        let parts = Parts::new(loaded.parts, loaded.simulation.world());
        let start = Arc::new((loaded.simulation.clone(), parts.clone()));
        Ok(Self {
            name,
            work,
            drop_radii: drop_radii_in(&loaded.simulation),
            simulation: loaded.simulation,
            parts,
            start: match loaded.origin {
                Some(_) => Start::Plan(Some(start)),
                None => Start::Snapshot(start),
            },
            plan: Plan::new(loaded.origin.unwrap_or_default())?,
            progress: Progress::AtStart,
            plays: 0,
            saved: Some(0),
        })
    }

    /// One that is only text until it is [woken](Self::wake).
    pub fn unloaded(name: String, work: WorkId, text: String) -> Result<Self> {
        let origin = Some(Origin {
            text,
            ..Origin::default()
        });
        Ok(Self {
            start: Start::Plan(None),
            progress: Progress::Unloaded,
            ..Self::new(
                name,
                work,
                Loaded {
                    origin,
                    ..Loaded::default()
                },
            )?
        })
    }

    pub fn wake(&mut self) -> Result<()> {
        if self.progress == Progress::Unloaded {
            self.reset()
        } else {
            Ok(())
        }
    }

    pub fn world(&self) -> &World {
        self.simulation.world()
    }

    /// The simulation, for a change that the plan does not keep.
    pub fn play(&mut self) -> &mut Simulation {
        self.progress = Progress::Played;
        &mut self.simulation
    }

    /// Notes that such a change has been made, and is worth an undo.
    pub fn note_play(&mut self) {
        self.progress = Progress::Played;
        self.note_change();
    }

    /// Notes a change that is worth an undo, whether or not the plan comes to keep it.
    pub fn note_change(&mut self) {
        self.plays += 1;
    }

    /// It grows with all that an undo takes back.
    pub fn changes(&self) -> u64 {
        self.plan.edits + self.plays
    }

    /// It grows with all that a reset keeps.
    fn version(&self) -> u64 {
        match self.start {
            Start::Plan(_) => self.plan.edits,
            Start::Snapshot(_) => self.changes(),
        }
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved != Some(self.version())
    }

    pub fn set_saved(&mut self, is_saved: bool) {
        self.saved = is_saved.then(|| self.version());
    }

    /// What was built. A snapshot has no text.
    pub fn text(&self) -> Option<&str> {
        matches!(self.start, Start::Plan(_)).then(|| self.plan.text())
    }

    /// The same, to be opened from any folder.
    pub fn portable_text(&self) -> Result<String> {
        self.plan.with_whole_paths()
    }

    /// What was built on a snapshot.
    pub fn snapshot(&self) -> Option<&Simulation> {
        match &self.start {
            Start::Snapshot(start) => Some(&start.0),
            Start::Plan(_) => None,
        }
    }

    pub fn reset(&mut self) -> Result<()> {
        let start = match &mut self.start {
            Start::Snapshot(start) | Start::Plan(Some(start)) => start,
            Start::Plan(start) => {
                let loaded = self.plan.load(&self.name)?;
                let parts = Parts::new(loaded.parts, loaded.simulation.world());
                start.insert(Arc::new((loaded.simulation, parts)))
            }
        };
        let (mut simulation, parts) = (**start).clone();
        run_like(simulation.world_mut(), self.world());
        simulation
            .world_mut()
            .set_broadphase(self.world().broadphase());
        self.drop_radii = drop_radii_in(&simulation);
        self.simulation = simulation;
        self.parts = parts;
        self.progress = Progress::AtStart;
        Ok(())
    }

    /// Frees the memory of a start that can be loaded again. One that was never edited may have been painted.
    pub fn shed(&mut self) {
        if let Start::Plan(start) = &mut self.start
            && self.plan.edits > 0
        {
            *start = None;
        }
    }

    /// Changes a key of `[world]`.
    pub fn set_in_world(&mut self, name: &str, value: Value) -> Result<()> {
        let mut setting = DocumentMut::new();
        setting["world"] = key(name, value.clone()).0.into();
        extend(&mut self.simulation, &setting.to_string())?;
        self.plan.set_in_world(name, value)?;
        self.plan.close();
        match &mut self.start {
            Start::Plan(start) => *start = None,
            Start::Snapshot(start) => {
                drop(extend(&mut Arc::make_mut(start).0, &setting.to_string())?)
            }
        }
        Ok(())
    }

    /// Ends a change, or a reading. The plan is not loaded again while time runs, since that could take several frames.
    pub fn commit(&mut self, changes_before: u64) -> Result<()> {
        let is_rewritten = self.plan.is_ahead_of_text();
        if is_rewritten {
            self.let_fills_give_way()?;
        }
        self.plan.close();
        let is_changed = self.changes() > changes_before;
        match &mut self.start {
            Start::Snapshot(start) if is_changed => {
                *start = Arc::new((self.simulation.clone(), self.parts.clone()))
            }
            Start::Plan(start) if is_rewritten => {
                *start = None;
                // Before time starts, what is shown is exactly what a saved file would open as.
                if self.progress == Progress::AtStart {
                    self.reset()?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads the plan between changes.
    pub fn reading<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let was_open = self.plan.is_open();
        let found = read(self);
        if !was_open {
            self.plan.close();
        }
        found
    }

    /// What has been built may take their room, and the plan has to open all the same.
    fn let_fills_give_way(&mut self) -> Result<()> {
        for fill in self.plan.tables_mut("fill")?.iter_mut() {
            if ["count", "box", "circle"]
                .iter()
                .any(|key| fill.contains_key(key))
            {
                crate::keys::replace(&mut fill["gives_way"], true.into());
            }
        }
        Ok(())
    }
}
