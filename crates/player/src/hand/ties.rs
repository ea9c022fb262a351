//! Ropes, rods, springs and pins.

use glam::Vec2;
use jostle_core::internal::{clears_walls, index_obstacles};
use jostle_core::{Ball, BallId, GroupId, Result, World};

use super::pick::{anything_at, body_at, handle_at, nearest};
use super::stroke::Stroke;
use crate::geometry::contained;
use crate::notation::brief;
use crate::stage::Stage;
use crate::things::survivors;

// Radii, in points of the screen.
const ROPE: f32 = 3.0;
const JOINT: f32 = 4.0;
const BOB: f32 = 8.0;
/// A rope between two pins is this much longer than the gap. A taut one could carry nothing without stretching.
const SLACK: f32 = 1.05;
/// The share of its length by which a spring's load stretches it.
const SAG: f32 = 0.25;
const DAMPING_RATIO: f32 = 0.05;

#[derive(Clone, Copy)]
enum End {
    Tied(Ball),
    Pinned(Vec2),
    Free(Vec2),
}

/// The ball to tie to at a place. Deep in a body it is the one that faces the other end, so that nothing runs through it.
fn tie_at(world: &World, place: Vec2, other: Vec2, point: f32) -> Result<Option<Ball>> {
    let handle = handle_at(world, place, point)?.filter(|ball| ball.collides || ball.pinned);
    Ok(handle.or_else(|| nearest(body_at(world, place)?, other)))
}

/// An end that is on nothing is pinned if it is the start, or at a wall. `None` if there is nothing to join.
fn ends_of(stage: &mut Stage, stroke: &Stroke) -> Result<Option<[End; 2]>> {
    index_obstacles(stage.simulation.world_mut());
    let world = stage.world();
    let [start, end] = [stroke.start(), stroke.end()].map(|place| contained(world, place, 0.0));
    let first = tie_at(world, start, end, stroke.point)?;
    let second = tie_at(world, end, start, stroke.point)?;
    let is_one_ball = first.zip(second).is_some_and(|(a, b)| a.id == b.id);
    if is_one_ball || start.distance(end) < 2.0 * BOB * stroke.point {
        return Ok(None);
    }
    let is_open = clears_walls(world, end.into(), BOB * stroke.point, GroupId::DEFAULT);
    let loose_end = if is_open {
        End::Free(end)
    } else {
        End::Pinned(end)
    };
    for ball in first.iter().chain(&second) {
        stage.anchor(ball.id)?;
    }
    Ok(Some([
        first.map_or(End::Pinned(start), End::Tied),
        second.map_or(loose_end, End::Tied),
    ]))
}

pub(super) fn rope(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let Some(ends) = ends_of(stage, stroke)? else {
        return Ok(());
    };
    let mut keys = String::new();
    for (key, end) in ["from", "to"].into_iter().zip(ends) {
        keys += &match end {
            End::Tied(ball) => format!("{key} = {}\n", ball.id.serial()),
            End::Pinned(place) => format!(
                "{key} = {}\npin_{key} = true\n",
                stroke.ruler().point(place)
            ),
            End::Free(place) => format!("{key} = {}\n", stroke.ruler().point(place)),
        };
    }
    if let [End::Pinned(from), End::Pinned(to)] = ends {
        keys += &format!("length = {}\n", brief(SLACK * from.distance(to)));
    }
    keys += &format!(
        "radius = {}\ncolor = \"#e9c46a\"\n",
        brief(ROPE * stroke.point)
    );
    stage.add("rope", &keys).map(drop)
}

/// The two balls for a link. An end that is on nothing gets a new one.
fn balls_for(stage: &mut Stage, stroke: &Stroke, free_radius: f32) -> Result<Option<[Ball; 2]>> {
    let Some([first, second]) = ends_of(stage, stroke)? else {
        return Ok(None);
    };
    let mut ball_for = |end: End| {
        let (place, radius, pin) = match end {
            End::Tied(ball) => return Ok(ball),
            End::Pinned(place) => (place, JOINT, "pinned = true\n"),
            End::Free(place) => (place, free_radius, ""),
        };
        let position = stroke.ruler().point(place);
        let radius = brief(radius * stroke.point);
        let keys = format!("position = {position}\nradius = {radius}\ncolor = \"#2ec4b6\"\n{pin}");
        let ball = stage.add("ball", &keys)?.balls[0];
        stage.world().ball(ball)
    };
    Ok(Some([ball_for(first)?, ball_for(second)?]))
}

pub(super) fn add_link(stage: &mut Stage, [a, b]: [BallId; 2], keys: &str) -> Result<()> {
    let ends = format!("ends = [{}, {}]", a.serial(), b.serial());
    stage.add("link", &format!("{ends}\n{keys}")).map(drop)
}

/// The balls that make one thing with this one.
fn body_of(stage: &Stage, ball: &Ball) -> Vec<Ball> {
    let part = stage.parts.with_ball(ball.id);
    part.map_or(vec![*ball], |part| survivors(stage.world(), &part.balls))
}

pub(super) fn rod(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let Some(balls) = balls_for(stage, stroke, JOINT)? else {
        return Ok(());
    };
    // A solid rod would jam against the body that it starts from.
    let is_beam = balls.iter().all(|ball| body_of(stage, ball).len() == 1);
    let solid = if is_beam { "solid = true\n" } else { "" };
    add_link(
        stage,
        balls.map(|ball| ball.id),
        &format!("kind = \"rod\"\n{solid}"),
    )
}

pub(super) fn spring(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let Some(balls) = balls_for(stage, stroke, BOB)? else {
        return Ok(());
    };
    let mass_of = |ball: &Ball| {
        body_of(stage, ball)
            .iter()
            .map(|ball| ball.mass)
            .sum::<f32>()
    };
    let loads = balls.iter().filter(|ball| !ball.pinned).map(mass_of);
    let mass = loads.reduce(f32::max).unwrap_or(balls[0].mass);
    let length = stroke.start().distance(stroke.end());
    // With little gravity, it swings about once in three seconds.
    let gravity = Vec2::from(stage.world().gravity()).length();
    let frequency = (gravity / (SAG * length)).sqrt().max(2.0);
    let stiffness = brief(mass * frequency * frequency);
    let damping = brief(2.0 * DAMPING_RATIO * mass * frequency);
    add_link(
        stage,
        balls.map(|ball| ball.id),
        &format!("kind = \"spring\"\nstiffness = {stiffness}\ndamping = {damping}\n"),
    )
}

pub(super) fn pin(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let Some(ball) = anything_at(stage.world(), stroke)? else {
        return Ok(());
    };
    stage.anchor(ball.id)?;
    let own = stage
        .parts
        .with_ball(ball.id)
        .filter(|part| part.kind == "ball")
        .map(|part| part.id);
    match (stage.pin_of(ball.id)?, own) {
        (Some(pin), _) => stage.strike_out(pin)?,
        (None, Some(own)) if ball.pinned => stage.unset(own, "pinned")?,
        (None, Some(own)) => stage.set(own, "pinned", "true")?,
        (None, None) => {
            let off = if ball.pinned { "on = false\n" } else { "" };
            stage.add("pin", &format!("ball = {}\n{off}", ball.id.serial()))?;
        }
    }
    let world = stage.simulation.world_mut();
    if ball.pinned {
        world.unpin(ball.id)
    } else {
        world.pin(ball.id)
    }
}
