//! Walls, crates, blobs, wheels, taps and drains.

use std::f32::consts::PI;

use glam::Vec2;
use jostle_core::internal::group_turns;
use jostle_core::{Ball, BodyId, GroupId, Result};
use jostle_scene::Simulation;
use jostle_scene::internal::distance_to_segment;
use toml_edit::Value;

use super::erase::make_room;
use super::stroke::Stroke;
use super::stuff::{Stuff, group_for, next_color};
use super::ties::add_link;
use crate::geometry::{contained, simplified};
use crate::notation::{Ruler, brief, significant};
use crate::stage::{Part, Stage};
use crate::things::survivors;

// Lengths are in points of the screen, and speeds in points a second, so that what is built suits any units and zoom.
const THINNEST: f32 = 10.0;
const WHEEL_SPEED: f32 = 110.0;
const SLOWEST_SPOUT: f32 = 80.0;
/// A wall that strays less than this share of its length is made straight.
const STRAIGHT: f32 = 0.025;
/// Half that of water, so that they float.
const DENSITY: f32 = 0.5;
const WHEEL_GROUP: &str = "spins = true\nfriction = 0.9\nrolling_friction = 0.02";

impl Stroke {
    /// The points of the wall that it draws.
    pub fn wall(&self) -> Vec<Vec2> {
        let straight = simplified(&self.path, STRAIGHT * self.start().distance(self.end()));
        if straight.len() <= 2 {
            straight
        } else {
            simplified(&self.path, 1.5 * self.point)
        }
    }

    /// The corners of the box that it spans. A click spans the brush.
    pub fn corners(&self) -> [Vec2; 2] {
        let half = self
            .drag()
            .map_or(Vec2::splat(self.brush), |drag| 0.5 * drag.abs());
        let half = half.max(Vec2::splat(0.5 * THINNEST * self.point));
        let middle = self.start().midpoint(self.end());
        [middle - half, middle + half]
    }

    /// The radius of the circle that it spans from its start. A click spans the brush.
    pub fn radius(&self) -> f32 {
        self.drag()
            .map_or(self.brush, Vec2::length)
            .max(THINNEST * self.point)
    }
}

pub(super) fn wall(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let points = stroke.wall();
    if points.len() > 2 || stroke.drag().is_some() {
        stage.add(
            "obstacle",
            &format!("polyline = {}\n", stroke.ruler().points(&points)),
        )?;
    }
    Ok(())
}

pub(super) fn wooden_crate(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let [low, high] = stroke
        .corners()
        .map(|corner| contained(stage.world(), corner, 0.0));
    if (high - low).min_element() < 0.5 * THINNEST * stroke.point {
        return Ok(());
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
    let corners = [
        low,
        Vec2::new(high.x, low.y),
        high,
        Vec2::new(low.x, high.y),
    ];
    let corners = stroke.ruler().points(&corners);
    stage
        .add(
            "polygon",
            &format!("corners = {corners}\ndensity = {DENSITY}\n"),
        )
        .map(drop)
}

pub(super) fn blob(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    const COUNT: f32 = 32.0;
    let radius = stroke.radius();
    let outer = radius * (1.0 + PI / COUNT);
    let center = contained(stage.world(), stroke.start(), outer);
    let hole = stroke.ruler().stroke(&[center], outer);
    stage.hollow_fills(center, outer, &hole)?;
    make_room(stage, (center, outer), |_| true)?;
    let keys = format!(
        "circle = {{ center = {}, radius = {} }}\ncolor = \"{}\"\n",
        stroke.ruler().point(center),
        brief(radius),
        next_color(stage, &["blob"])
    );
    stage.add("blob", &keys).map(drop)
}

pub(super) fn drain(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let [min, max] = stroke.corners().map(|corner| stroke.ruler().point(corner));
    stage
        .add("drain", &format!("box = {{ min = {min}, max = {max} }}\n"))
        .map(drop)
}

pub(super) fn tap(stage: &mut Stage, stroke: &Stroke, stuff: Stuff) -> Result<()> {
    /// The share of what its mouth could let out. More would make it stutter.
    const FLOW: f32 = 0.6;
    let pitch = 2.1 * stuff.radius;
    let lanes = (stroke.brush / pitch).round().max(1.0);
    let drag = stroke.drag().unwrap_or(Vec2::NEG_Y * stroke.point);
    let speed = (3.0 * drag.length()).max(SLOWEST_SPOUT * stroke.point);
    let position = contained(stage.world(), stroke.start(), 0.5 * lanes * pitch);
    let keys = format!(
        "position = {}\ndirection = {}\nspeed = {}\nspread = 0.05\nwidth = {}\nrate = {}\n{}",
        stroke.ruler().point(position),
        Ruler::finer_than(0.05).point(drag.normalize_or(Vec2::NEG_Y)),
        brief(speed),
        brief(lanes * pitch),
        brief(significant(FLOW * lanes * speed / pitch, 2)),
        stuff.keys(stage)?
    );
    stage.add("emitter", &keys).map(drop)
}

/// The polygon that a wheel would touch.
fn crate_at(stage: &Stage, center: Vec2, radius: f32) -> Option<Part> {
    let world = stage.world();
    let gap = |body: BodyId| {
        let corners = world.body_outline(body).unwrap_or_default();
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let distances = sides.map(|(&a, &b)| distance_to_segment(center, [a.into(), b.into()]));
        distances.fold(f32::MAX, f32::min)
    };
    let touched = world.bodies().map(|body| (gap(body.id), body.id));
    let beside = touched
        .filter(|&(gap, _)| gap < radius)
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let body = world
        .body_at(center)
        .ok()?
        .or(beside.map(|(_, body)| body))?;
    let part = stage.parts.with_ball(world.body_balls(body).ok()?[0]);
    part.filter(|part| part.kind == "polygon").cloned()
}

/// The group for the wheels of a crate. They pass through it, and so it needs a group of its own.
fn wheels_of(stage: &mut Stage, body: &Part, balls: &[Ball]) -> Result<String> {
    let own = match stage.group_of(&balls[0]) {
        Some(group) => group.to_string(),
        None => {
            let name = stage.name_of(body.id)?;
            let own = group_for(stage, &name, "", |_, _| false)?;
            stage.set(body.id, "group", &Value::from(&own).to_string())?;
            let group = stage.simulation.group_named(&own)?;
            for ball in balls {
                stage.simulation.world_mut().set_group(ball.id, group)?;
            }
            own
        }
    };
    let keys = format!("{WHEEL_GROUP}\nignores = [{}]", Value::from(&own));
    group_for(stage, &format!("{own}-wheels"), &keys, turns)
}

fn turns(simulation: &Simulation, group: GroupId) -> bool {
    group_turns(simulation.world(), group)
}

/// On a crate it is held by rods, and anywhere else by a pin.
pub(super) fn wheel(stage: &mut Stage, stroke: &Stroke) -> Result<()> {
    let radius = stroke.radius();
    let center = contained(stage.world(), stroke.start(), 0.0);
    let body = crate_at(stage, center, radius);
    let ids = body.as_ref().map_or(&[][..], |body| &body.balls);
    let mut carried = survivors(stage.world(), ids);
    let group = match body.as_ref().zip(carried.first()) {
        Some((body, ball)) => {
            stage.anchor(ball.id)?;
            wheels_of(stage, body, &carried)?
        }
        None => group_for(stage, "wheels", WHEEL_GROUP, turns)?,
    };
    make_room(stage, (center, radius), |_| true)?;

    let speed = WHEEL_SPEED * stroke.point;
    let is_leftward = stroke.drag().is_some_and(|drag| drag.x < 0.0);
    let spin = if is_leftward { speed } else { -speed } / radius;
    // Enough to lift what it carries. One on a pin carries nothing, and drives much.
    let own_mass = PI * radius * radius;
    let load = if carried.is_empty() {
        10.0 * own_mass
    } else {
        carried.iter().map(|ball| ball.mass).sum()
    };
    let torque =
        (own_mass + load) * radius * Vec2::from(stage.world().gravity()).length().max(speed);
    let keys = format!(
        "position = {}\nradius = {}\ncolor = \"#8890a0\"\ngroup = {}\n{}motor = {{ spin = {}, torque = {} }}\n",
        stroke.ruler().point(center),
        brief(radius),
        Value::from(group),
        if carried.is_empty() {
            "pinned = true\n"
        } else {
            ""
        },
        brief(spin),
        brief(torque)
    );
    let wheel = stage.add("ball", &keys)?.balls[0];

    // Two rods in a line with the axle would let it wobble, and three cannot all be.
    let distance = |ball: &Ball| center.distance(ball.position.into());
    carried.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    for ball in carried.iter().take(3) {
        add_link(stage, [wheel, ball.id], "kind = \"rod\"\n")?;
    }
    Ok(())
}
