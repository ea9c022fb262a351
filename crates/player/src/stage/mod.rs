//! What was built, and what has become of it.
//!
//! What was built is the text of a scene: the *plan*. Each change is made both to the plan and to the running
//! simulation, so time need not start again. A *part* ties one table of the plan to the things that it has made.

mod names;
mod parts;
mod plan;
mod restate;
mod tables;

use std::sync::Arc;

use jostle_core::internal::{place_of, run_like};
use jostle_core::{ErrorKind, Result, World};
use jostle_scene::Simulation;
use jostle_scene::internal::{Loaded, extend};

pub(crate) use parts::{Part, PartId, Parts};
use plan::Plan;

#[derive(Clone)]
pub(crate) struct Stage {
    pub name: String,
    pub simulation: Simulation,
    pub parts: Parts,
    plan: Plan,
    /// Where a reset goes. `None` if it has to be loaded from the plan.
    start: Option<Arc<(Simulation, Parts)>>,
    /// A snapshot has no text. Its plan is only scratch, and a reset goes back to the last change.
    is_snapshot: bool,
    /// Whether nothing has happened that the plan does not say.
    is_pristine: bool,
    /// Whether the plan has been changed. From then on it calls everything by name, since ids shift as tables come and go.
    is_edited: bool,
    /// Whether something has changed since the last [`Stage::commit`].
    pub is_touched: bool,
    /// Whether something has been built since it was opened or saved.
    pub is_unsaved: bool,
}

impl Stage {
    pub fn new(name: String, loaded: Loaded) -> Result<Self> {
        let is_snapshot = loaded.origin.is_none();
        let parts = Parts::new(loaded.parts, loaded.simulation.world());
        Ok(Self {
            name,
            start: Some(Arc::new((loaded.simulation.clone(), parts.clone()))),
            simulation: loaded.simulation,
            parts,
            plan: Plan::new(loaded.origin.unwrap_or_default())?,
            is_snapshot,
            is_pristine: !is_snapshot,
            is_edited: false,
            is_touched: false,
            is_unsaved: false,
        })
    }

    pub fn world(&self) -> &World {
        self.simulation.world()
    }

    /// The simulation, for a change that the plan does not keep.
    pub fn play(&mut self) -> &mut Simulation {
        self.is_pristine = false;
        &mut self.simulation
    }

    /// Notes that such a change has been made, and is worth an undo.
    pub fn note_play(&mut self) {
        self.is_pristine = false;
        self.is_touched = true;
    }

    /// Ends a change that has only read the plan.
    pub fn abandon(&mut self) {
        self.plan.discard();
        self.is_touched = false;
    }

    /// What was built. A snapshot has no text.
    pub fn text(&self) -> Option<&str> {
        (!self.is_snapshot).then(|| self.plan.text())
    }

    /// The simulation that a reset goes back to.
    pub fn start(&mut self) -> Result<&Simulation> {
        Ok(&self.loaded_start()?.0)
    }

    fn loaded_start(&mut self) -> Result<&(Simulation, Parts)> {
        let start = match self.start.take() {
            Some(start) => start,
            None => {
                let loaded = self.plan.load(&self.name)?;
                let parts = Parts::new(loaded.parts, loaded.simulation.world());
                Arc::new((loaded.simulation, parts))
            }
        };
        Ok(self.start.insert(start))
    }

    pub fn reset(&mut self) -> Result<()> {
        let (mut simulation, parts) = self.loaded_start()?.clone();
        run_like(simulation.world_mut(), self.world());
        simulation
            .world_mut()
            .set_broadphase(self.world().broadphase());
        self.simulation = simulation;
        self.parts = parts;
        self.is_pristine = !self.is_snapshot;
        Ok(())
    }

    /// Frees the memory of a start that can be loaded again.
    pub fn shed(&mut self) {
        if self.is_edited && !self.is_snapshot {
            self.start = None;
        }
    }

    /// Changes a key of `[world]`.
    pub fn set_in_world(&mut self, key: &str, value: &str) -> Result<()> {
        let setting = format!("world.{key} = {value}");
        extend(&mut self.simulation, &setting)?;
        self.plan.set_in_world(key, value)?;
        self.plan.close();
        self.is_unsaved = true;
        match &mut self.start {
            Some(start) if self.is_snapshot => drop(extend(&mut Arc::make_mut(start).0, &setting)?),
            start => *start = None,
        }
        Ok(())
    }

    /// Ends a change, and makes sure that the plan still loads.
    pub fn commit(&mut self) -> Result<()> {
        let is_touched = std::mem::take(&mut self.is_touched);
        let is_built_on = self.plan.is_open();
        self.plan.close();
        self.is_edited |= is_built_on;
        self.is_unsaved |= is_built_on;
        if self.is_snapshot && is_touched {
            self.start = Some(Arc::new((self.simulation.clone(), self.parts.clone())));
        }
        if self.is_snapshot || !is_built_on {
            return Ok(());
        }
        self.start = None;
        while let Err(fault) = self.loaded_start() {
            match place_of(&fault).table {
                Some(("fill", index)) if fault.kind() == ErrorKind::Invalid => {
                    self.give_way(index)?
                }
                _ => return Err(fault),
            }
        }
        // Before time starts, what is shown is exactly what a saved file would open as.
        if self.is_pristine {
            self.reset()?;
        }
        Ok(())
    }

    /// Lets a fill that has been crowded out make fewer balls, or none.
    fn give_way(&mut self, index: usize) -> Result<()> {
        let fill = self.parts.nth("fill", index)?;
        if self.table(fill)?.remove("count").is_none() {
            self.strike_out(fill)?;
        }
        self.plan.close();
        self.is_touched = false;
        Ok(())
    }
}
