//! `jostle check`.

use std::path::Path;

use jostle_core::internal::{clears_walls, contacts, index_obstacles};
use jostle_core::{Ball, Result, World};

use crate::args::{Overrides, Setup};
use crate::{console, scenes};

/// An overlap of less than this share of a diameter is no more than a pile at rest has.
const HARMLESS_OVERLAP: f32 = 0.01;

pub fn check(scene: &Path, overrides: &[String]) -> Result<()> {
    let mut loaded = scenes::open(
        scene,
        &Setup {
            set: Overrides {
                overrides: overrides.into(),
            },
            ..Setup::default()
        },
    )?;
    if let Some(hazard) = loaded.hazard {
        return Err(hazard);
    }
    let world = loaded.simulation.world_mut();
    index_obstacles(world);
    let warnings = if loaded.origin.is_none() {
        Vec::new()
    } else {
        find_oddities(world)?
    };
    warnings.iter().for_each(console::warn);
    let balls = world.ball_count();
    let links = world.link_count();
    let count = warnings.len() + loaded.simulation.warnings().len();
    console::print(format_args!(
        "{} is valid: {balls} balls, {links} links, {count} warnings",
        scene.display()
    ))
}

fn find_oddities(world: &World) -> Result<Vec<String>> {
    let mut container_only = World::new();
    container_only.set_container(world.container())?;
    let fits_in = |walls: &World, ball: &Ball| {
        clears_walls(
            walls,
            ball.position,
            (1.0 - HARMLESS_OVERLAP) * ball.radius,
            ball.group,
        )
    };
    let (in_obstacles, outside): (Vec<Ball>, Vec<Ball>) = world
        .balls()
        .filter(|ball| !ball.pinned && !fits_in(world, ball))
        .partition(|ball| fits_in(&container_only, ball));
    let mut warnings = Vec::new();
    for (balls, place) in [
        (outside, "outside the container"),
        (in_obstacles, "in an obstacle"),
    ] {
        warnings.extend(balls.first().map(|Ball { id, position, .. }| {
            format!(
                "{} balls start {place}, such as {id} at {position:?}; the first frame moves them clear",
                balls.len()
            )
        }));
    }
    let overlap = world.overlap()?;
    if overlap.worst > HARMLESS_OVERLAP {
        let example = contacts(world)?
            .first()
            .map_or(String::new(), |[a, b]| format!(", such as {a} and {b}"));
        let pairs = overlap.contacts;
        let worst = 100.0 * overlap.worst;
        warnings.push(format!(
            "{pairs} pairs of balls are overlapping at the start{example}, by up to {worst:.0}%; they will ease apart"
        ));
    }
    Ok(warnings)
}
