//! The built-in scenes, and how the SCENE argument becomes a simulation.

use std::path::Path;

use jostle_core::internal::error;
use jostle_core::{Broadphase, Error, ErrorKind, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::{Loaded, length, load_file, load_text, suggestion};

use crate::args::{BroadphaseArg, Setup};
use crate::console;

pub const DEFAULT: &str = "splash";
const DEFAULT_FRAMES: u64 = 600;

macro_rules! embed {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../scenes/", $name, ".toml")))),*]
    };
}

/// Names and texts, in the order that the viewer goes through them.
pub const BUILT_IN: &[(&str, &str)] = embed!(
    "splash" "bowl" "rain" "pile" "dam-break" "hourglass" "galton" "drum" "hopper" "heap"
    "chain" "cloth" "web" "bridge" "blobs" "pendulum" "sheet" "million"
);

fn text_of(name: &str) -> Option<&'static str> {
    BUILT_IN
        .iter()
        .find(|(known, _)| *known == name)
        .map(|&(_, text)| text)
}

fn unknown(name: &str, kinds: &str) -> Error {
    let remedy = suggestion(name, BUILT_IN.iter().map(|(name, _)| name))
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
    let line = |&(name, text): &(&str, &str)| {
        let description = text
            .lines()
            .find_map(|line| line.strip_prefix("description = "))
            .unwrap_or("");
        format!("{name:<10} {}", description.trim_matches('"'))
    };
    console::print(BUILT_IN.iter().map(line).collect::<Vec<_>>().join("\n"))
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
    world.set_broadphase(match setup.broadphase {
        BroadphaseArg::Grid => Broadphase::Grid,
        BroadphaseArg::Naive => Broadphase::Naive,
    });
    loaded.warnings.iter().for_each(console::warn);
    Ok(loaded)
}

pub fn frames_of(simulation: &Simulation) -> u64 {
    length(simulation).unwrap_or(DEFAULT_FRAMES)
}
