//! Wheels. One that touches a crate is hinged to it, whichever was drawn first, and any other is pinned.

use std::f32::consts::PI;

use glam::Vec2;
use jostle_core::internal::{group_turns, motor_of};
use jostle_core::{Ball, BallId, JointEnd, Result};
use jostle_scene::Simulation;

use super::erase::make_room;
use super::joints::{add_joint, design_gravity, set_pinned};
use super::pick::{crates_at, nearest_on_crate};
use super::stroke::Stroke;
use crate::geometry::contained;
use crate::keys::{exact, key, rounded};
use crate::stage::{Motor, Part, Stage};
use crate::things::{survivors, whole_of};

/// That of its rim, in the scene's points a second. One that is steered goes faster.
const SPEED: f32 = 110.0;
const STEERED_SPEED: f32 = 180.0;
/// A wheel pulls with this share of the weight of itself and its crate. Two climb a slope of 45°, and more would flip a cart.
const PULL: f32 = 0.4;
/// One on a pin carries nothing, and drives this many times its own weight.
const PINNED_PULL: f32 = 10.0;

pub(super) fn wheel(stage: &mut Stage, stroke: &Stroke, is_steered: bool) -> Result<()> {
    let radius = stroke.radius();
    let center = contained(stage.world(), stroke.start(), 0.0);
    let material = key("spins", true)
        .with("friction", exact(0.9))
        .with("rolling_friction", exact(0.02));
    let group = stage.group_for("wheels", &material, |simulation: &Simulation, group| {
        group_turns(simulation.world(), group)
    })?;
    make_room(stage, (center, radius), |_| true)?;
    let speed = if is_steered {
        -STEERED_SPEED
    } else {
        stroke.sense() * SPEED
    };
    let weight = PI * radius * radius * design_gravity(stage.world(), stroke.unit);
    let motor = Motor {
        speed: speed * stroke.unit / radius,
        force: PINNED_PULL * weight * radius,
        is_steered,
    };
    let keys = key("position", stroke.ruler().point(center))
        .with("radius", rounded(radius))
        .with("color", "#8890a0")
        .with("group", group)
        .with("pinned", true)
        .with("motor", motor.value("ball"));
    let wheel = stage.add("ball", keys)?;

    let crates = crates_at(stage.world(), center, radius);
    let nearest = crates.iter().min_by(|a, b| {
        a.place
            .distance(center)
            .total_cmp(&b.place.distance(center))
    });
    nearest.map_or(Ok(()), |spot| mount(stage, &wheel, spot.ball.id, stroke))
}

/// Gives a new crate the wheels that it touches, unless they have a joint.
pub(super) fn adopt_wheels(stage: &mut Stage, corner: BallId, stroke: &Stroke) -> Result<()> {
    let world = stage.world();
    let JointEnd::Body(body) = whole_of(world, corner) else {
        return Ok(());
    };
    let is_loose_wheel = |ball: &Ball| {
        let own = JointEnd::Ball(ball.id);
        motor_of(world, ball.id).is_some()
            && whole_of(world, ball.id) == own
            && !world.joints().any(|joint| joint.ends.contains(&own))
    };
    let touches = |ball: &Ball| {
        let center = Vec2::from(ball.position);
        nearest_on_crate(world, body, center)
            .is_some_and(|near| near.distance(center) < ball.radius)
    };
    let is_adopted = |part: &&Part| {
        survivors(world, &part.balls)
            .iter()
            .any(|ball| is_loose_wheel(ball) && touches(ball))
    };
    let wheels: Vec<Part> = stage
        .parts
        .of_kind("ball")
        .filter(is_adopted)
        .cloned()
        .collect();
    wheels
        .iter()
        .try_for_each(|wheel| mount(stage, wheel, corner, stroke))
}

/// The wheel's motor becomes that of its hinge.
fn mount(stage: &mut Stage, wheel: &Part, corner: BallId, stroke: &Stroke) -> Result<()> {
    let world = stage.world();
    let ball = world.ball(wheel.balls[0])?;
    let load = world
        .body_of(corner)?
        .map_or(Ok(0.0), |body| world.body(body).map(|body| body.mass))?;
    let force = PULL * (ball.mass + load) * design_gravity(world, stroke.unit) * ball.radius;
    let motor = stage
        .motor(wheel)?
        .map(|motor| Motor { force, ..motor }.value("joint"));
    stage.set_motor(wheel, None)?;
    if ball.pinned {
        set_pinned(stage, ball.id, false)?;
    }
    let keys = key("at", stroke.fine_ruler().point(ball.position.into())).maybe("motor", motor);
    add_joint(stage, "hinge", &[ball.id, corner], &keys)
}
