//! Hinges, motors, sliders, welds and pins.

use glam::Vec2;
use jostle_core::{BallId, JointEnd, JointKind, Result, World};

use super::pick::{REACH_POINTS, anything_at, joint_at, spots_at};
use super::stroke::Stroke;
use crate::keys::{Keys, direction, id_of, key, list, rounded};
use crate::stage::{Motor, Stage};
use crate::things::{balls_of, survivors, whole_of};

/// In radians a second.
const MOTOR_SPIN: f32 = 2.0;
/// A motor can lift its ends this many times over.
const MOTOR_STRENGTH: f32 = 3.0;
/// With little gravity, things are built for this much, in the scene's points a second in a second.
const LEAST_GRAVITY: f32 = 100.0;

/// What new machines have to work against.
pub(crate) fn design_gravity(world: &World, unit: f32) -> f32 {
    Vec2::from(world.gravity())
        .length()
        .max(LEAST_GRAVITY * unit)
}

/// The force for a motor between these ends, or with a `pivot` the torque.
pub(crate) fn motor_force(world: &World, ends: &[JointEnd], pivot: Option<Vec2>, unit: f32) -> f32 {
    let balls: Vec<BallId> = ends.iter().flat_map(|&end| balls_of(world, end)).collect();
    let balls = survivors(world, &balls);
    let arm = |ball: &jostle_core::Ball| {
        pivot.map_or(1.0, |pivot| {
            pivot.distance(ball.position.into()) + ball.radius
        })
    };
    let load: f32 = balls.iter().map(|ball| ball.mass * arm(ball)).sum();
    MOTOR_STRENGTH * load * design_gravity(world, unit)
}

/// Joins these to each other, or one to the world.
pub(super) fn add_joint(stage: &mut Stage, kind: &str, ends: &[BallId], more: &Keys) -> Result<()> {
    ends.iter().try_for_each(|&ball| stage.anchor(ball))?;
    let keys = key("kind", kind).with("ends", list(ends.iter().copied().map(id_of)));
    stage.add("joint", keys.and(more)).map(drop)
}

/// A ball of each of the first two things at some places.
fn ends_at(world: &World, places: &[Vec2], point: f32) -> Result<Vec<BallId>> {
    let mut ends: Vec<BallId> = Vec::new();
    for &place in places {
        let mut spots = spots_at(world, place, point)?;
        // Of a rope or a cloth, whose balls lie close, one is enough.
        spots.dedup_by(|a, b| !a.is_on_crate && !b.is_on_crate && a.place != place);
        for spot in spots {
            if ends
                .iter()
                .all(|&end| whole_of(world, end) != whole_of(world, spot.ball.id))
            {
                ends.push(spot.ball.id);
            }
        }
    }
    ends.truncate(2);
    Ok(ends)
}

/// A hinge that is put near the middle of a ball goes through it.
fn pivot_for(world: &World, ends: &[BallId], stroke: &Stroke) -> Vec2 {
    let balls = survivors(world, ends)
        .into_iter()
        .filter(|ball| whole_of(world, ball.id) == ball.id.into());
    let mut centers = balls.map(|ball| Vec2::from(ball.position));
    let is_near = |center: &Vec2| center.distance(stroke.start()) <= REACH_POINTS * stroke.point;
    centers
        .find(is_near)
        .unwrap_or(stroke.ruler().snap(stroke.start()))
}

pub(super) fn hinge(stage: &mut Stage, stroke: &Stroke, has_motor: bool) -> Result<()> {
    let world = stage.world();
    let ends = ends_at(world, &[stroke.start()], stroke.point)?;
    if ends.is_empty() {
        return Ok(());
    }
    let pivot = pivot_for(world, &ends, stroke);
    let wholes: Vec<JointEnd> = ends.iter().map(|&ball| whole_of(world, ball)).collect();
    let motor = Motor {
        speed: stroke.sense() * MOTOR_SPIN,
        force: motor_force(world, &wholes, Some(pivot), stroke.unit),
        is_steered: false,
    };
    let keys = key("at", stroke.fine_ruler().point(pivot))
        .maybe("motor", has_motor.then(|| motor.value("joint")));
    add_joint(stage, "hinge", &ends, &keys)
}

/// Its rail is the stroke.
pub(super) fn slider(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let ends = ends_at(stage.world(), &[stroke.start()], stroke.point)?;
    let Some(rail) = stroke.straightened_drag().filter(|_| !ends.is_empty()) else {
        return Ok(());
    };
    let keys = key("at", stroke.ruler().point(stroke.start()))
        .with("axis", direction(rail))
        .with("limits", list([0.0, rail.length()].map(rounded)));
    add_joint(stage, "slider", &ends, &keys)
}

pub(super) fn weld(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let ends = ends_at(stage.world(), &[stroke.start(), stroke.end()], stroke.point)?;
    if ends.is_empty() {
        return Ok(());
    }
    add_joint(
        stage,
        "weld",
        &ends,
        &key(
            "at",
            stroke.ruler().point(stroke.start().midpoint(stroke.end())),
        ),
    )
}

/// On a crate it is a hinge with the world, so that the crate hangs from just there.
pub(super) fn pin(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let world = stage.world();
    let hinge = joint_at(world, stroke.start(), REACH_POINTS * stroke.point);
    let hinge =
        hinge.filter(|joint| joint.kind == JointKind::Hinge && joint.ends[1] == JointEnd::World);
    if let Some(part) = hinge.and_then(|joint| stage.parts.with_joint(joint.id)) {
        let (id, freed) = (part.id, hinge.map(|joint| balls_of(world, joint.ends[0])));
        freed
            .iter()
            .flatten()
            .take(1)
            .try_for_each(|&ball| stage.anchor(ball))?;
        return stage.remove(id);
    }
    match anything_at(world, stroke)? {
        Some(spot) if spot.is_on_crate => add_joint(
            stage,
            "hinge",
            &[spot.ball.id],
            &key("at", stroke.ruler().point(spot.place)),
        ),
        Some(spot) => set_pinned(stage, spot.ball.id, !spot.ball.pinned),
        None => Ok(()),
    }
}

pub(super) fn set_pinned(stage: &mut Stage, ball: BallId, is_pinned: bool) -> Result<()> {
    stage.anchor(ball)?;
    let own = stage
        .parts
        .with_ball(ball)
        .filter(|part| part.kind == "ball")
        .map(|part| part.id);
    match (stage.pin_of(ball)?, own) {
        (Some(pin), _) => stage.strike_out(pin)?,
        (None, Some(own)) if is_pinned => stage.set(own, "pinned", true)?,
        (None, Some(own)) => stage.unset(own, "pinned")?,
        (None, None) => drop(stage.add(
            "pin",
            key("ball", id_of(ball)).maybe("on", (!is_pinned).then_some(false)),
        )?),
    }
    let world = stage.simulation.world_mut();
    if is_pinned {
        world.pin(ball)
    } else {
        world.unpin(ball)
    }
}
