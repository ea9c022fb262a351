//! What the pointer is on.

use std::collections::BTreeSet;

use glam::Vec2;
use jostle_core::internal::{RingView, blobs, link_states, ring_views};
use jostle_core::{Ball, Result, World};

use crate::geometry::encloses;
use crate::things::survivors;

/// How many points from a ball still count as on it.
const REACH_POINTS: f32 = 9.0;
/// A loose ball of fewer points than this in radius is a grain, to which nobody means to tie anything.
const GRAIN_POINTS: f32 = 5.0;

/// The balls of the body or the blob that a point is in.
pub(crate) fn body_at(world: &World, point: Vec2) -> Option<Vec<Ball>> {
    if let Some(body) = world.body_at(point).ok().flatten() {
        return Some(survivors(world, &world.body_balls(body).ok()?));
    }
    let holds = |ring: RingView| {
        let corners = ring.corners.iter().map(|&corner| Vec2::from(corner));
        encloses(
            corners.clone().zip(corners.cycle().skip(1)).map(Into::into),
            point,
        )
    };
    let ring = blobs(world).nth(ring_views(world).position(holds)?)?;
    Some(survivors(world, &ring))
}

pub(super) fn nearest(balls: impl IntoIterator<Item = Ball>, point: Vec2) -> Option<Ball> {
    let gap = |ball: &Ball| point.distance(ball.position.into()) - ball.radius;
    balls.into_iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

/// The ids of the balls that have a link.
pub(super) fn linked(world: &World) -> BTreeSet<u64> {
    link_states(world).flat_map(|link| link.ends).collect()
}

/// The ball at a place that is more than a grain. `point` is the length of one point of the screen.
pub(super) fn handle_at(world: &World, place: Vec2, point: f32) -> Result<Option<Ball>> {
    let linked = linked(world);
    let is_handle = |ball: &Ball| {
        ball.pinned || ball.radius >= GRAIN_POINTS * point || linked.contains(&ball.id.serial())
    };
    let near = world.balls_in_circle(place, REACH_POINTS * point)?;
    let balls = survivors(world, &near).into_iter();
    Ok(nearest(balls.filter(is_handle), place))
}

/// That, or else the nearest ball of the body there, or else any ball within the brush.
pub(super) fn anything_at(world: &World, stroke: &super::Stroke) -> Result<Option<Ball>> {
    let place = stroke.start();
    let handle = handle_at(world, place, stroke.point)?;
    let in_body = || nearest(body_at(world, place)?, place);
    let near = world.balls_in_circle(place, stroke.brush)?;
    let any = || nearest(survivors(world, &near), place);
    Ok(handle.or_else(in_body).or_else(any))
}
