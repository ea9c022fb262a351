//! Walls, ground, crates, blobs, taps and drains.

use std::f32::consts::PI;

use glam::Vec2;
use jostle_core::{Ball, Result};

use super::erase::make_room;
use super::stroke::{Stroke, THINNEST};
use super::stuff::{Stuff, next_color};
use super::wheels::adopt_wheels;
use crate::geometry::contained;
use crate::keys::{Keys, direction, exact, key, rounded};
use crate::notation::significant;
use crate::stage::Stage;

// In the scene's points a second, so that what is built suits any units.
pub(crate) const BELT_SPEED: f32 = 100.0;
const SLOWEST_SPOUT: f32 = 80.0;
/// Half that of water, so that they float.
const DENSITY: f32 = 0.5;

/// `more` says what kind of wall it is.
pub(super) fn wall(stage: &mut Stage, stroke: &Stroke, more: &Keys) -> Result<()> {
    let points = stroke.wall();
    if points.len() > 2 || stroke.drag().is_some() {
        stage.add(
            "obstacle",
            key("polyline", stroke.ruler().points(&points)).and(more),
        )?;
    }
    Ok(())
}

pub(super) fn ledge(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let up = -Vec2::from(stage.world().gravity()).normalize_or(Vec2::NEG_Y);
    wall(
        stage,
        stroke,
        &key("one_way", direction(up)).with("color", "#8ac926"),
    )
}

pub(super) fn belt(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let keys = key("surface_speed", rounded(BELT_SPEED * stroke.unit)).with("friction", exact(0.9));
    wall(stage, stroke, &keys.with("color", "#ff9f1c"))
}

/// Clears the box that a stroke spans of loose balls, and returns its corners. `None` if too little of it is in the container.
fn cleared_box(stage: &mut Stage, stroke: &Stroke) -> Result<Option<[Vec2; 4]>> {
    let [low, high] = stroke
        .corners()
        .map(|corner| contained(stage.world(), corner, 0.0));
    if (high - low).min_element() < 0.5 * THINNEST * stroke.point {
        return Ok(None);
    }
    let is_covered = |ball: &Ball| {
        let position = Vec2::from(ball.position);
        position.distance(position.clamp(low, high)) < ball.radius
    };
    make_room(
        stage,
        (low.midpoint(high), 0.5 * low.distance(high)),
        is_covered,
    )?;
    Ok(Some([low, low.with_x(high.x), high, high.with_x(low.x)]))
}

pub(super) fn ground(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    if let Some(corners) = cleared_box(stage, stroke)? {
        stage.add(
            "obstacle",
            key("polygon", stroke.ruler().points(&corners)).with("color", "#a9805b"),
        )?;
    }
    Ok(())
}

pub(super) fn wooden_crate(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let Some(corners) = cleared_box(stage, stroke)? else {
        return Ok(());
    };
    let made = stage.add(
        "polygon",
        key("corners", stroke.ruler().points(&corners)).with("density", exact(DENSITY)),
    )?;
    adopt_wheels(stage, made.balls[0], stroke)
}

pub(super) fn blob(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    const COUNT: f32 = 32.0;
    let radius = stroke.radius();
    let outer = radius * (1.0 + PI / COUNT);
    let center = contained(stage.world(), stroke.start(), outer);
    stage.hollow_fills(center, outer, stroke.ruler())?;
    make_room(stage, (center, outer), |_| true)?;
    let circle = key("center", stroke.ruler().point(center)).with("radius", rounded(radius));
    let keys = key("circle", circle).with("color", next_color(stage, &["blob"]));
    stage.add("blob", keys).map(drop)
}

pub(super) fn drain(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let [min, max] = stroke.corners().map(|corner| stroke.ruler().point(corner));
    stage
        .add("drain", key("box", key("min", min).with("max", max)))
        .map(drop)
}

pub(super) fn tap(stage: &mut Stage, stroke: &Stroke, stuff: Stuff) -> Result<()> {
    /// The share of what its mouth could let out. More would make it stutter.
    const FLOW: f32 = 0.6;
    let pitch = 2.1 * stuff.radius;
    let lanes = (stroke.brush / pitch).round().max(1.0);
    let drag = stroke.drag().unwrap_or(Vec2::NEG_Y * stroke.unit);
    let speed = (3.0 * drag.length()).max(SLOWEST_SPOUT * stroke.unit);
    let position = contained(stage.world(), stroke.start(), 0.5 * lanes * pitch);
    let keys = key("position", stroke.ruler().point(position))
        .with("direction", direction(drag))
        .with("speed", rounded(speed))
        .with("spread", exact(0.05))
        .with("width", rounded(lanes * pitch))
        .with("rate", exact(significant(FLOW * lanes * speed / pitch, 2)))
        .and(&stuff.keys(stage)?);
    stage.add("emitter", keys).map(drop)
}
