//! Views into a simulation for the player and the command line.

use std::collections::BTreeMap;

use jostle_core::internal::Phase;
use jostle_core::{BallId, Container, GroupId, Result};

use crate::action::Change;
use crate::emitter::{Emitter, EmitterId};
use crate::look::Look;
use crate::region::Area;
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

/// What it takes to draw and describe an emitter.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "as in `EmitterDef`")]
pub struct EmitterView {
    pub position: [f32; 2],
    pub direction: [f32; 2],
    pub speed: f32,
    pub width: f32,
    pub rate: f32,
    pub emitted: u64,
    pub is_pouring: bool,
    /// That of its largest ball.
    pub radius: f32,
    pub group: GroupId,
}

/// Every emitter, in order.
pub fn emitter_views(simulation: &Simulation) -> impl Iterator<Item = EmitterView> {
    simulation
        .script
        .emitters
        .iter()
        .map(|emitter| EmitterView {
            position: emitter.position,
            direction: emitter.direction,
            speed: emitter.speed,
            width: emitter.width,
            rate: emitter.rate,
            emitted: emitter.emitted,
            is_pouring: emitter.is_pouring(),
            radius: emitter.mix.largest_radius(),
            group: emitter.mix.group(),
        })
}

fn close_gap(names: &mut BTreeMap<String, u64>, removed: usize) {
    names.retain(|_, number| *number != removed as u64);
    for number in names.values_mut() {
        *number -= u64::from(*number > removed as u64);
    }
}

/// Removes an emitter, and the events that switch it. The later ones move down by one.
pub fn remove_emitter(simulation: &mut Simulation, number: usize) {
    let script = &mut simulation.script;
    script.emitters.remove(number);
    close_gap(&mut script.names.emitters, number);
    script.events.retain_mut(|(_, change)| {
        let Change::Switch { emitter, .. } = change else {
            return true;
        };
        let is_kept = *emitter != number;
        *emitter -= usize::from(*emitter > number);
        is_kept
    });
}

/// Removes a drain. The later ones move down by one.
pub fn remove_drain(simulation: &mut Simulation, number: usize) {
    simulation.script.drains.remove(number);
    close_gap(&mut simulation.script.names.drains, number);
}

/// Moves a drain.
pub fn shift_drain(simulation: &mut Simulation, number: usize, shift: [f32; 2]) -> Result<()> {
    let region = &mut simulation.script.drains[number].region;
    let shifted = |point: [f32; 2]| [point[0] + shift[0], point[1] + shift[1]];
    let moved = match *region {
        Area::Box { min, max } => Area::Box {
            min: shifted(min),
            max: shifted(max),
        },
        Area::Circle { center, radius } => Area::Circle {
            center: shifted(center),
            radius,
        },
    };
    moved.check().map(|moved| *region = moved)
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
