//! Ropes, rods and springs.

use glam::Vec2;
use jostle_core::internal::{clears_walls, index_obstacles};
use jostle_core::{Ball, GroupId, Result};

use super::pick::{Spot, spot_at};
use super::stroke::Stroke;
use crate::geometry::contained;
use crate::keys::{Keys, id_of, key, list, rounded};
use crate::stage::Stage;
use crate::things::{balls_of, survivors, whole_of};

// Radii, in points of the screen.
const ROPE: f32 = 3.0;
const JOINT: f32 = 4.0;
const BOB: f32 = 8.0;
const ROPE_COLOR: &str = "#e9c46a";
/// A hold has this share of its crate's mass.
const HOLD_MASS: f32 = 0.01;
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

/// The balls that make one thing with this one.
fn thing_of(stage: &Stage, ball: &Ball) -> Vec<Ball> {
    let world = stage.world();
    let own = balls_of(world, whole_of(world, ball.id));
    let part = stage.parts.with_ball(ball.id).filter(|_| own.len() == 1);
    survivors(world, part.map_or(&own, |part| &part.balls))
}

fn mass_of(stage: &Stage, ball: &Ball) -> f32 {
    thing_of(stage, ball).iter().map(|ball| ball.mass).sum()
}

/// The ball to tie to. A crate gets a new one, just there.
fn tie_to(
    stage: &mut Stage,
    Spot {
        ball,
        place,
        is_on_crate,
    }: Spot,
    stroke: &Stroke,
) -> Result<End> {
    stage.anchor(ball.id)?;
    if !is_on_crate {
        return Ok(End::Tied(ball));
    }
    let keys = key("position", stroke.ruler().point(place))
        .with("radius", rounded(ROPE * stroke.point))
        .with("mass", rounded(HOLD_MASS * mass_of(stage, &ball)))
        .with("color", ROPE_COLOR)
        .with("collides", false)
        .with("fixed_to", id_of(ball.id));
    let hold = stage.add("ball", keys)?.balls[0];
    stage.world().ball(hold).map(End::Tied)
}

/// An end that is on nothing is pinned if it is the start, or at a wall. `None` if there is nothing to join.
fn ends_of(stage: &mut Stage, stroke: &Stroke) -> Result<Option<[End; 2]>> {
    index_obstacles(stage.simulation.world_mut());
    let world = stage.world();
    let [start, end] = [stroke.start(), stroke.end()].map(|place| contained(world, place, 0.0));
    let first = spot_at(world, start, end, stroke.point)?;
    let second = spot_at(world, end, start, stroke.point)?;
    let is_one_thing = first
        .zip(second)
        .is_some_and(|(a, b)| whole_of(world, a.ball.id) == whole_of(world, b.ball.id));
    if is_one_thing || start.distance(end) < 2.0 * BOB * stroke.point {
        return Ok(None);
    }
    let is_open = clears_walls(world, end.into(), BOB * stroke.point, GroupId::DEFAULT);
    let loose_end = if is_open {
        End::Free(end)
    } else {
        End::Pinned(end)
    };
    Ok(Some([
        first.map_or(Ok(End::Pinned(start)), |spot| tie_to(stage, spot, stroke))?,
        second.map_or(Ok(loose_end), |spot| tie_to(stage, spot, stroke))?,
    ]))
}

pub(super) fn rope(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let Some(ends) = ends_of(stage, stroke)? else {
        return Ok(());
    };
    let mut keys = Keys::default();
    for ([key, pin], end) in [["from", "pin_from"], ["to", "pin_to"]]
        .into_iter()
        .zip(ends)
    {
        keys = match end {
            End::Tied(ball) => keys.with(key, id_of(ball.id)),
            End::Pinned(place) => keys.with(key, stroke.ruler().point(place)).with(pin, true),
            End::Free(place) => keys.with(key, stroke.ruler().point(place)),
        };
    }
    if let [End::Pinned(from), End::Pinned(to)] = ends {
        keys = keys.with("length", rounded(SLACK * from.distance(to)));
    }
    stage
        .add(
            "rope",
            keys.with("radius", rounded(ROPE * stroke.point))
                .with("color", ROPE_COLOR),
        )
        .map(drop)
}

/// The two balls for a link. An end that is on nothing gets a new one.
fn balls_for(stage: &mut Stage, stroke: &Stroke, free_radius: f32) -> Result<Option<[Ball; 2]>> {
    let Some([first, second]) = ends_of(stage, stroke)? else {
        return Ok(None);
    };
    let mut ball_for = |end: End| {
        let (place, radius, pinned) = match end {
            End::Tied(ball) => return Ok(ball),
            End::Pinned(place) => (place, JOINT, Some(true)),
            End::Free(place) => (place, free_radius, None),
        };
        let keys = key("position", stroke.ruler().point(place))
            .with("radius", rounded(radius * stroke.point))
            .with("color", "#2ec4b6")
            .maybe("pinned", pinned);
        let ball = stage.add("ball", keys)?.balls[0];
        stage.world().ball(ball)
    };
    Ok(Some([ball_for(first)?, ball_for(second)?]))
}

fn link(ends: [Ball; 2], kind: &str) -> Keys {
    key("ends", list(ends.map(|ball| id_of(ball.id)))).with("kind", kind)
}

pub(super) fn rod(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let Some(balls) = balls_for(stage, stroke, JOINT)? else {
        return Ok(());
    };
    // A solid rod would jam against the body that it starts from.
    let is_beam = balls.iter().all(|ball| thing_of(stage, ball).len() == 1);
    stage
        .add(
            "link",
            link(balls, "rod").maybe("solid", is_beam.then_some(true)),
        )
        .map(drop)
}

pub(super) fn spring(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let Some(balls) = balls_for(stage, stroke, BOB)? else {
        return Ok(());
    };
    let loads = balls
        .iter()
        .filter(|ball| !ball.pinned)
        .map(|ball| mass_of(stage, ball));
    let mass = loads.reduce(f32::max).unwrap_or(balls[0].mass);
    let length = stroke.start().distance(stroke.end());
    // With little gravity, it swings about once in three seconds.
    let gravity = Vec2::from(stage.world().gravity()).length();
    let frequency = (gravity / (SAG * length)).sqrt().max(2.0);
    let keys = link(balls, "spring")
        .with("stiffness", rounded(mass * frequency * frequency))
        .with("damping", rounded(2.0 * DAMPING_RATIO * mass * frequency));
    stage.add("link", keys).map(drop)
}
