//! What can be asked of the whole world.

use jostle_core::{BallId, Energy, Event, GroupId, Overlap, RayHit};

use crate::arguments::Point;
use crate::events::{EventArrays, EventKind};
use crate::rays::{Ignored, cast_ray};
use crate::reply::{Floats, Ids};

calls! { simulation;
    /// A fingerprint of the state: the one that `jostle run --json` prints.
    fn state_hash() -> String = format!("{:016x}", simulation.world().state_hash());
    /// The energy of the free balls.
    fn energy() -> Energy;
    /// How deep the balls are in each other, as a share of the smaller diameter. It costs about a step.
    fn overlap() -> Overlap;
    /// What happened in the last frame. Impacts need a threshold, and touches must have been asked for.
    fn events() -> Vec<Event> = simulation.world().events().to_vec();
    /// The last frame's events of one kind, with a row for each.
    fn event_arrays(kind: EventKind) -> EventArrays = EventArrays::of(simulation.world().events(), kind);
    /// The ids of each two balls that touch, the lower first, and the force between them.
    fn contact_pairs() -> (Ids<2>, Floats) = {
        let contacts = simulation.world().contact_pairs()?;
        let (pairs, forces): (Vec<_>, _) = contacts.map(|(pair, force)| (pair.map(BallId::serial), force)).unzip();
        (Ids(pairs.into_flattened()), Floats(forces))
    };
    /// The ball whose surface is nearest to a point.
    fn nearest_ball(point: Point) -> Option<BallId>;
    /// The balls that reach into a circle.
    fn balls_in_circle(center: Point, radius: f32) -> Vec<BallId>;
    /// The balls that reach into the box with these opposite corners.
    fn balls_in_box(low: Point, high: Point) -> Vec<BallId>;
    inner cast_ray(start: Point, end: Point, ignore: Vec<Ignored>, ignore_groups: Vec<GroupId>) -> Option<RayHit> =
        cast_ray(simulation.world(), [start, end], &ignore, &ignore_groups);
}
