//! What the pointer is on.

use std::collections::BTreeSet;

use glam::Vec2;
use jostle_core::internal::{
    Outline, RingView, blobs, distance_to_segment, encloses, link_states, nearest_on_segment,
    outlines, ring_views,
};
use jostle_core::{Ball, BodyId, Joint, LinkId, ObstacleId, Result, World};
use jostle_scene::Simulation;
use jostle_scene::internal::{drain_outlines, emitter_views};

use super::Stroke;
use crate::geometry::{distance_to_region, sides_of};
use crate::stage::{Part, Stage};
use crate::things::{all_links, survivors};

/// How many points from something still count as on it.
pub(crate) const REACH_POINTS: f32 = 9.0;
/// A loose ball of fewer points than this in radius is a grain, to which nobody means to tie anything.
const GRAIN_POINTS: f32 = 5.0;

/// A place on something.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// The ball there, or one of the crate's.
    pub ball: Ball,
    pub place: Vec2,
    pub is_on_crate: bool,
}

/// The balls of the blob that a point is in.
fn blob_at(world: &World, point: Vec2) -> Option<Vec<Ball>> {
    let holds = |ring: RingView| encloses(sides_of(&ring.corners), point);
    Some(survivors(
        world,
        &blobs(world).nth(ring_views(world).position(holds)?)?,
    ))
}

/// The same for a body or a blob.
pub(crate) fn body_at(world: &World, point: Vec2) -> Option<Vec<Ball>> {
    match world.body_at(point).ok().flatten() {
        Some(body) => Some(survivors(world, &world.body_balls(body).ok()?)),
        None => blob_at(world, point),
    }
}

fn gap(ball: &Ball, point: Vec2) -> f32 {
    point.distance(ball.position.into()) - ball.radius
}

fn nearest(balls: impl IntoIterator<Item = Ball>, point: Vec2) -> Option<Ball> {
    balls
        .into_iter()
        .min_by(|a, b| gap(a, point).total_cmp(&gap(b, point)))
}

/// The ids of the balls that have a link.
pub(super) fn linked(world: &World) -> BTreeSet<u64> {
    link_states(world).flat_map(|link| link.ends).collect()
}

/// The point of a crate that is nearest to a place, or is that place. `None` for a body of balls.
pub(super) fn nearest_on_crate(world: &World, body: BodyId, place: Vec2) -> Option<Vec2> {
    let corners = world.body_outline(body).ok()?;
    if encloses(sides_of(&corners), place) {
        return Some(place);
    }
    let points = sides_of(&corners).map(|side| nearest_on_segment(place, side));
    points.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)))
}

/// Those within `reach` of a place, the newest first.
pub(super) fn crates_at(world: &World, place: Vec2, reach: f32) -> Vec<Spot> {
    let spot_on = |body: BodyId| {
        let place =
            nearest_on_crate(world, body, place).filter(|near| near.distance(place) <= reach)?;
        let ball = world.ball(world.body_balls(body).ok()?[0]).ok()?;
        Some(Spot {
            ball,
            place,
            is_on_crate: true,
        })
    };
    let mut spots: Vec<Spot> = world.bodies().filter_map(|body| spot_on(body.id)).collect();
    spots.reverse();
    spots
}

/// The crates at a place, and the balls there that are more than grains: the nearest first, and then as they are drawn over
/// each other. `point` is the length of one point of the screen.
pub(super) fn spots_at(world: &World, place: Vec2, point: f32) -> Result<Vec<Spot>> {
    let reach = REACH_POINTS * point;
    let linked = linked(world);
    let is_on_crate = |ball: &Ball| {
        let body = world.body_of(ball.id).ok().flatten();
        body.is_some_and(|body| nearest_on_crate(world, body, place).is_some())
    };
    let is_handle =
        |ball: &Ball| ball.radius >= GRAIN_POINTS * point || linked.contains(&ball.id.serial());
    let mut balls = survivors(world, &world.balls_in_circle(place, reach)?);
    balls.retain(|ball| ball.pinned || (is_handle(ball) && !is_on_crate(ball)));
    balls.sort_by(|a, b| gap(a, place).total_cmp(&gap(b, place)));
    let on_ball = |ball: Ball| {
        let center = Vec2::from(ball.position);
        Spot {
            ball,
            place: center + (place - center).clamp_length_max(ball.radius),
            is_on_crate: false,
        }
    };
    let mut spots: Vec<Spot> = balls
        .into_iter()
        .map(on_ball)
        .chain(crates_at(world, place, reach))
        .collect();
    let rank = |spot: &Spot| match spot.is_on_crate {
        true => spot.place.distance(place),
        false => gap(&spot.ball, place).max(0.0),
    };
    spots.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    Ok(spots)
}

/// The first of those, or else the ball of the blob there that is nearest to `facing`.
pub(super) fn spot_at(
    world: &World,
    place: Vec2,
    facing: Vec2,
    point: f32,
) -> Result<Option<Spot>> {
    let in_blob = || {
        Some(Spot {
            ball: nearest(blob_at(world, place)?, facing)?,
            place,
            is_on_crate: false,
        })
    };
    Ok(spots_at(world, place, point)?
        .first()
        .copied()
        .or_else(in_blob))
}

/// That, or else any ball within the brush.
pub(super) fn anything_at(world: &World, stroke: &Stroke) -> Result<Option<Spot>> {
    let place = stroke.start();
    let near = survivors(world, &world.balls_in_circle(place, stroke.brush)?);
    let any = nearest(near, place).map(|ball| Spot {
        ball,
        place: ball.position.into(),
        is_on_crate: false,
    });
    Ok(spot_at(world, place, place, stroke.point)?.or(any))
}

pub(crate) fn joint_at(world: &World, place: Vec2, reach: f32) -> Option<Joint> {
    let gap = |joint: &Joint| place.distance(joint.points[0].into());
    world
        .joints()
        .filter(|joint| gap(joint) <= reach)
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

pub(crate) fn link_at(world: &World, place: Vec2, reach: f32) -> Option<LinkId> {
    let link = all_links(world)
        .find(|link| distance_to_segment(place, link.ends.map(Vec2::from)) <= reach)?;
    Some(link.id)
}

/// Whether a place is within `reach` of a wall, or inside it.
fn is_on_wall(wall: &Outline, place: Vec2, reach: f32) -> bool {
    let mut sides = wall.segments.iter().map(|side| side.map(Vec2::from));
    (wall.filled && encloses(sides.clone(), place))
        || sides.any(|side| distance_to_segment(place, side) <= reach + wall.radius)
}

pub(crate) fn wall_at(world: &World, place: Vec2, reach: f32) -> Option<ObstacleId> {
    outlines(world)
        .filter(|wall| is_on_wall(wall, place, reach))
        .last()
        .map(|wall| wall.id)
}

/// Its number.
pub(crate) fn tap_at(simulation: &Simulation, place: Vec2, reach: f32) -> Option<usize> {
    emitter_views(simulation)
        .position(|tap| place.distance(tap.position.into()) <= reach + 0.5 * tap.width)
}

/// Its number.
pub(crate) fn drain_at(simulation: &Simulation, place: Vec2) -> Option<usize> {
    drain_outlines(simulation)
        .into_iter()
        .position(|drain| distance_to_region(place, drain) <= 0.0)
}

/// The part at a place. What is small or built goes before what is large or poured.
pub(crate) fn part_at(stage: &Stage, place: Vec2, point: f32) -> Option<&Part> {
    let (world, parts, reach) = (stage.world(), &stage.parts, REACH_POINTS * point);
    let solid = spot_at(world, place, place, point)
        .ok()
        .flatten()
        .and_then(|spot| parts.with_ball(spot.ball.id));
    let loose = || {
        parts.with_ball(
            nearest(
                survivors(world, &world.balls_in_circle(place, reach).ok()?),
                place,
            )?
            .id,
        )
    };
    joint_at(world, place, 0.7 * reach)
        .and_then(|joint| parts.with_joint(joint.id))
        .or_else(|| stage.fitting("emitter", tap_at(&stage.simulation, place, reach)?))
        .or(solid)
        .or_else(|| parts.with_link(link_at(world, place, reach)?))
        .or_else(|| parts.with_obstacle(wall_at(world, place, reach)?))
        .or_else(loose)
        .or_else(|| stage.fitting("drain", drain_at(&stage.simulation, place)?))
}
