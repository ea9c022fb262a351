//! `jostle scenes`, and how the SCENE argument becomes a simulation.

use std::path::Path;

use jostle::built_in::{self, text_of};
use jostle_core::internal::{error, set_instruction_set};
use jostle_core::{Broadphase, Error, ErrorKind, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::{Loaded, length, load_file, load_text, suggestion};

use crate::args::{BroadphaseArg, Setup};
use crate::console;

const DEFAULT_FRAMES: u64 = 600;

fn unknown(name: &str, kinds: &str) -> Error {
    let remedy = suggestion(name, built_in::ALL.iter().map(|(name, _)| name))
        .unwrap_or("`jostle scenes` lists the built-in ones".into());
    error(
        ErrorKind::Missing,
        format!("there is no {kinds} named {name}; {remedy}"),
    )
}

pub fn show(name: Option<&str>) -> Result<()> {
    if let Some(name) = name {
        return console::print(
            text_of(name)
                .ok_or_else(|| unknown(name, "built-in scene"))?
                .trim_end(),
        );
    }
    let line =
        |&(name, text): &(&str, &str)| format!("{name:<10} {}", built_in::description_in(text));
    console::print(
        built_in::ALL
            .iter()
            .map(line)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

/// A built-in name wins over a file of that name, which `./name` reaches.
pub fn open(scene: &Path, setup: &Setup) -> Result<Loaded> {
    let name = scene.to_string_lossy();
    let mut loaded = match text_of(&name) {
        Some(text) => load_text(&name, text, &setup.set.overrides)?,
        None if scene.extension().is_none() && !scene.exists() => {
            return Err(unknown(&name, "file or built-in scene"));
        }
        None => load_file(scene, &setup.set.overrides)?,
    };
    let world = loaded.simulation.world_mut();
    setup
        .threads
        .map(|threads| world.set_threads(threads))
        .transpose()?;
    if let Some(instructions) = setup.simd {
        set_instruction_set(world, instructions);
    }
    world.set_broadphase(match setup.broadphase {
        BroadphaseArg::Grid => Broadphase::Grid,
        BroadphaseArg::Naive => Broadphase::Naive,
    });
    loaded.simulation.warnings().iter().for_each(console::warn);
    Ok(loaded)
}

pub fn frames_of(simulation: &Simulation) -> u64 {
    length(simulation).unwrap_or(DEFAULT_FRAMES)
}
