//! Views into a simulation for the player and the command line.

use jostle_core::internal::Phase;
use jostle_core::{BallId, Container, GroupId, Result};

use crate::emitter::{Emitter, EmitterId};
use crate::look::Look;
use crate::simulation::{DrainId, Simulation};

/// Steps, and announces each phase as it begins.
pub fn step_phases(
    simulation: &mut Simulation,
    observe: &mut (dyn FnMut(Phase) + Send),
) -> Result<()> {
    simulation.step_observed(observe)
}

/// How the scene asks to be shown.
pub fn look(simulation: &Simulation) -> Look {
    simulation.script.look
}

/// The scene's own length in frames.
pub fn length(simulation: &Simulation) -> Option<u64> {
    simulation.script.frames
}

/// Whether an emitter or an event has yet to finish.
pub fn is_scripted(simulation: &Simulation) -> bool {
    !simulation.script.events.is_empty()
        || simulation.script.emitters.iter().any(Emitter::is_pouring)
}

/// The outline of each drain.
pub fn drain_outlines(simulation: &Simulation) -> Vec<Container> {
    simulation
        .script
        .drains
        .iter()
        .map(|drain| drain.region.wall())
        .collect()
}

/// Where each emitter is.
pub fn emitter_positions(simulation: &Simulation) -> Vec<[f32; 2]> {
    simulation
        .script
        .emitters
        .iter()
        .map(|emitter| emitter.position)
        .collect()
}

/// Each drain's name, or else its number from 0, with a `_` added for as long as that is another's name.
pub fn drain_names(simulation: &Simulation) -> Vec<String> {
    let taken = &simulation.script.names.drains;
    let unnamed = |index: usize| {
        let mut name = index.to_string();
        while taken.contains_key(&name) {
            name.push('_');
        }
        name
    };
    let mut names: Vec<String> = (0..simulation.script.drains.len()).map(unnamed).collect();
    for (name, &index) in taken {
        if let Some(place) = names.get_mut(index as usize) {
            place.clone_from(name);
        }
    }
    names
}

/// The name of a group. `None` if a program made it without one.
pub fn group_name(simulation: &Simulation, group: GroupId) -> Option<&str> {
    let mut named = simulation.script.names.groups.iter();
    let name = named
        .find(|&(_, &serial)| serial == group.serial())
        .map(|(name, _)| name.as_str());
    name.or((group == GroupId::DEFAULT).then_some("default"))
}

/// How many emitters there are, and how many drains. Each kind is numbered from 0.
pub fn script_counts(simulation: &Simulation) -> [usize; 2] {
    [
        simulation.script.emitters.len(),
        simulation.script.drains.len(),
    ]
}

/// The emitter with this number.
pub fn emitter_id(number: usize) -> EmitterId {
    EmitterId(number)
}

/// The number of an emitter.
pub fn emitter_number(id: EmitterId) -> usize {
    id.0
}

/// The drain with this number.
pub fn drain_id(number: usize) -> DrainId {
    DrainId(number)
}

/// The number of a drain.
pub fn drain_number(id: DrainId) -> usize {
    id.0
}

/// Each drain's count.
pub fn drain_counts(simulation: &Simulation) -> impl Iterator<Item = u64> {
    simulation.script.drains.iter().map(|drain| drain.count)
}

/// Colours balls now, or when they are emitted.
pub fn dye(simulation: &mut Simulation, colors: impl Iterator<Item = (BallId, [u8; 3])>) {
    for (id, color) in colors {
        if simulation.world.set_color(id, color).is_err() {
            simulation.script.dyes.insert(id.serial(), color);
        }
    }
}
