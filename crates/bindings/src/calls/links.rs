//! Reading and changing links and rings.

use jostle_core::internal::link_loads;
use jostle_core::{BallId, Link, LinkId};

use crate::arguments::Point;
use crate::reply::{Floats, Ids};

calls! { simulation;
    /// One link.
    fn link(link: LinkId) -> Link;
    /// Every link.
    fn links() -> Vec<Link> = Vec::from_iter(simulation.world().links());
    /// The id of each link. They ascend, and none is ever used again.
    fn link_ids() -> Ids = Ids(simulation.world().links().map(|link| link.id.serial()).collect());
    /// The ids of each link's two balls, in order of the link's id.
    fn link_ends() -> Ids<2> = {
        let ends: Vec<_> = link_loads(simulation.world()).map(|(ends, _)| ends.map(BallId::serial)).collect();
        Ids(ends.into_flattened())
    };
    /// The force with which each link pulls, in order of id.
    fn tensions() -> Floats = Floats(link_loads(simulation.world()).map(|(_, tension)| tension).collect());
    /// Removes a link.
    fn remove_link(link: LinkId);
    /// Changes a link's length at rest.
    fn set_link_length(link: LinkId, length: f32);
    /// Removes the links that cross a segment, and returns their ids.
    fn cut_links(start: Point, end: Point) -> Vec<LinkId>;
    /// The balls around each blob and polygon.
    fn rings() -> Vec<Vec<BallId>> = Vec::from_iter(simulation.world().rings());
    /// Makes a ring of balls keep the area that it encloses now.
    fn keep_area(ring: Vec<BallId>) = simulation.world_mut().keep_area(&ring);
}
