//! What a drain takes. A body or a blob goes whole, when its centre reaches the drain, or not at all.

use glam::Vec2;
use jostle_core::internal::Order;
use jostle_core::internal::blobs;
use jostle_core::{Ball, BallId, Result, World};

use crate::region::Area;

/// The balls that have got into a region in the last frame, in order of id. `arrivals` has where those were before it that
/// were on their way.
pub(crate) fn caught(
    world: &World,
    region: Area,
    arrivals: Vec<(BallId, Vec2)>,
) -> Result<Vec<BallId>> {
    let near = match region {
        Area::Box { min, max } => world.balls_in_box(min, max)?,
        Area::Circle { center, radius } => world.balls_in_circle(center, radius)?,
    };
    let is_inside = |&id: &BallId| {
        world
            .ball(id)
            .is_ok_and(|ball| !ball.pinned && region.holds(ball.position.into(), 0.0))
    };
    let has_crossed = |&(id, start): &(BallId, Vec2)| {
        world
            .ball(id)
            .is_ok_and(|ball| region.meets(start, ball.position.into()))
    };
    let mut caught: Vec<BallId> = near.into_iter().filter(is_inside).collect();
    caught.extend(arrivals.into_iter().filter(has_crossed).map(|(id, _)| id));
    caught.retain(|&id| world.body_of(id).is_ok_and(|body| body.is_none()));

    let has_arrived = |position: Vec2, velocity: Vec2| {
        region.meets(position - velocity / world.frame_rate(), position)
    };
    let mut wholes = Vec::new();
    for body in world
        .bodies()
        .filter(|body| has_arrived(body.position.into(), body.velocity.into()))
    {
        wholes.push(world.body_balls(body.id)?);
    }
    for blob in blobs(world) {
        let mean = |of: fn(Ball) -> [f32; 2]| {
            let balls = blob.iter().filter_map(|&id| world.ball(id).ok());
            balls.map(|ball| Vec2::from(of(ball))).sum::<Vec2>() / blob.len() as f32
        };
        caught.retain(|id| !blob.contains(id));
        if has_arrived(mean(|ball| ball.position), mean(|ball| ball.velocity)) {
            wholes.push(blob);
        }
    }
    let is_free = |balls: &Vec<BallId>| {
        balls
            .iter()
            .all(|&id| world.ball(id).is_ok_and(|ball| !ball.pinned))
    };
    caught.extend(wholes.into_iter().filter(is_free).flatten());
    caught.order();
    caught.dedup();
    Ok(caught)
}
