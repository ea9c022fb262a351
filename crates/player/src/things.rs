//! The balls and links of a world, as the tools and the read-outs ask for them.

use std::collections::{BTreeMap, BTreeSet};

use jostle_core::internal::{
    LinkView, Serial, drop_radii, is_liquid, link_place_count, link_states, link_views,
};
use jostle_core::{Ball, BallId, JointEnd, World};
use jostle_scene::Simulation;
use jostle_scene::internal::emitter_views;

/// Those of these balls that have not been drained or erased.
pub(crate) fn survivors(world: &World, ids: &[BallId]) -> Vec<Ball> {
    ids.iter().flat_map(|&id| world.ball(id)).collect()
}

pub(crate) fn all_links(world: &World) -> impl Iterator<Item = LinkView> {
    link_views(world, 0..link_place_count(world))
}

/// The radii of the drops that a simulation has, or will have.
pub(crate) fn drop_radii_in(simulation: &Simulation) -> Vec<f32> {
    let world = simulation.world();
    let taps = emitter_views(simulation).filter(|tap| is_liquid(world, tap.group));
    drop_radii(world)
        .into_iter()
        .flatten()
        .chain(taps.map(|tap| tap.radius))
        .collect()
}

/// The balls at one end of a joint.
pub(crate) fn balls_of(world: &World, end: JointEnd) -> Vec<BallId> {
    match end {
        JointEnd::Ball(ball) => vec![ball],
        JointEnd::Body(body) => world.body_balls(body).unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// The body that a ball is part of, or else the ball.
pub(crate) fn whole_of(world: &World, ball: BallId) -> JointEnd {
    world
        .body_of(ball)
        .ok()
        .flatten()
        .map_or(ball.into(), Into::into)
}

/// The mass of a ball, with all that links, joints and bodies join to it.
pub(crate) fn joined_mass(world: &World, ball: BallId) -> f32 {
    let mut bonds: Vec<[BallId; 2]> = link_states(world)
        .map(|link| link.ends.map(BallId::from_serial))
        .collect();
    let joints = world
        .joints()
        .map(|joint| joint.ends.map(|end| balls_of(world, end)).concat());
    for balls in joints.chain(world.bodies().map(|body| balls_of(world, body.id.into()))) {
        bonds.extend(balls.array_windows());
    }
    let mut neighbours: BTreeMap<BallId, Vec<BallId>> = BTreeMap::new();
    for [a, b] in bonds {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let mut found = BTreeSet::from([ball]);
    let mut pending = vec![ball];
    while let Some(ball) = pending.pop() {
        pending.extend(
            neighbours
                .remove(&ball)
                .into_iter()
                .flatten()
                .filter(|&other| found.insert(other)),
        );
    }
    found
        .into_iter()
        .flat_map(|id| world.ball(id))
        .map(|ball| ball.mass)
        .sum()
}
