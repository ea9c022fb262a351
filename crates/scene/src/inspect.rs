//! Views into a simulation for the player and the command line.

use jostle_core::internal::Phase;
use jostle_core::{BallId, Container, Result};

use crate::emitter::Emitter;
use crate::look::Look;
use crate::simulation::Simulation;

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

/// Each drain's name, or else its number from 0.
pub fn drain_names(simulation: &Simulation) -> Vec<String> {
    let mut names: Vec<String> = (0..simulation.script.drains.len())
        .map(|index| index.to_string())
        .collect();
    for (name, &index) in &simulation.script.names.drains {
        names
            .iter_mut()
            .skip(index as usize)
            .take(1)
            .for_each(|slot| slot.clone_from(name));
    }
    names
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
