//! The balls and links of a world, as the tools and the read-outs ask for them.

use jostle_core::internal::{LinkView, link_place_count, link_views};
use jostle_core::{Ball, BallId, World};

/// Those of these balls that have not been drained or erased.
pub(crate) fn survivors(world: &World, ids: &[BallId]) -> Vec<Ball> {
    ids.iter().flat_map(|&id| world.ball(id)).collect()
}

pub(crate) fn all_links(world: &World) -> impl Iterator<Item = LinkView> {
    link_views(world, 0..link_place_count(world))
}
