//! What all the builders share.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec2;
use jostle_core::internal::{check_ball, check_link, error, invalid, over_limit};
use jostle_core::{BallDef, BallId, ErrorKind, LinkDef, LinkId, Result, World, limits};

/// The most balls and links together that a world in this process may have.
static MOST_TOGETHER: AtomicUsize = AtomicUsize::new(if cfg!(target_pointer_width = "32") {
    3_000_000
} else {
    usize::MAX
});

/// Lowers that limit, for a program that opens strangers' scenes.
pub fn limit_balls_and_links(most: usize) {
    MOST_TOGETHER.fetch_min(most, Ordering::Relaxed);
}

/// What a builder added to the world.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assembly {
    /// The new balls, in the order that the builder states.
    pub balls: Vec<BallId>,
    /// The new links.
    pub links: Vec<LinkId>,
}

/// Refuses a request that is past the limits, or that the machine has no memory for, before any of it is made.
pub fn check_room(world: &World, balls: f64, links: f64) -> Result<()> {
    const BYTES_EACH: f64 = 170.0;
    let all_balls = balls + world.ball_count() as f64;
    let all_links = links + world.link_count() as f64;
    if all_balls > limits::BALLS as f64 {
        return Err(over_limit(
            "balls",
            all_balls.round(),
            limits::BALLS,
            "use fewer, larger balls",
        ));
    } else if all_links > limits::LINKS as f64 {
        return Err(over_limit(
            "links",
            all_links.round(),
            limits::LINKS,
            "use fewer, longer links",
        ));
    }
    let most = MOST_TOGETHER.load(Ordering::Relaxed);
    if all_balls + all_links > most as f64 {
        return Err(over_limit(
            "balls and links",
            (all_balls + all_links).round(),
            most,
            "use fewer, or run it with the `jostle` command",
        ));
    }
    let bytes = ((balls + links) * BYTES_EACH) as usize;
    if !has_memory(bytes) {
        let need = format!(
            "{} balls and {} links need about {} MB",
            balls.round(),
            links.round(),
            bytes >> 20
        );
        return Err(error(
            ErrorKind::Limit,
            format!("{need}, which is over this process's memory limit; use fewer"),
        ));
    }
    Ok(())
}

/// Whether this much could be allocated now.
pub(crate) fn has_memory(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_granted = probe.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(probe);
    is_granted
}

pub(super) fn at_least(key: &'static str, count: usize, fewest: usize) -> Result<()> {
    if count >= fewest {
        Ok(())
    } else {
        Err(invalid(
            key,
            format_args!("must be at least {fewest}, not {count}"),
        ))
    }
}

/// The unit vector at this share of a turn.
pub(super) fn heading(turns: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(turns * std::f32::consts::TAU);
    Vec2::new(cosine, sine)
}

#[derive(Clone, Copy)]
pub(super) enum Node {
    New { position: Vec2, pinned: bool },
    Existing(BallId),
}

/// Adds balls like `ball`, and links like `link` between the nodes with these numbers.
pub(super) fn assemble(
    world: &mut World,
    (ball, link): (BallDef, LinkDef),
    nodes: &[Node],
    edges: impl IntoIterator<Item = [usize; 2]>,
) -> Result<Assembly> {
    check_link(link)?;
    for &node in nodes {
        match node {
            Node::New { position, .. } => check_ball(world, &ball.with_position(position))?,
            Node::Existing(id) => drop(world.ball(id)?),
        }
    }
    let mut assembly = Assembly::default();
    let mut ids = Vec::with_capacity(nodes.len());
    for &node in nodes {
        ids.push(match node {
            Node::Existing(id) => id,
            Node::New { position, pinned } => {
                let id = world.add_ball(ball.with_position(position).with_pinned(pinned))?;
                assembly.balls.push(id);
                id
            }
        });
    }
    for ends in edges {
        assembly
            .links
            .push(world.add_link(ends.map(|node| ids[node]), link)?);
    }
    Ok(assembly)
}
