use glam::Vec2;
use jostle_core::internal::{ball_properties, between, check_ball, invalid, point};
use jostle_core::{BallDef, BallId, LinkDef, Result, World, limits};

use super::assembly::{Assembly, Node, assemble, at_least, check_room, heading};

/// Where a [`Rope`] ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum RopeEnd {
    /// A new, free ball here.
    Free([f32; 2]),
    /// A new ball, pinned here.
    Pinned([f32; 2]),
    /// A ball that is already in the world.
    Tied(BallId),
}

/// Builds a chain of balls and links.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Rope {
    ends: [RopeEnd; 2],
    links: Option<usize>,
    length: Option<f32>,
    ball: BallDef,
    link: LinkDef,
}

impl Rope {
    /// A straight rope of strings, with default balls that just touch.
    pub fn new(from: RopeEnd, to: RopeEnd) -> Self {
        Self {
            ends: [from, to],
            links: None,
            length: None,
            ball: BallDef::new([0.0; 2]),
            link: LinkDef::string(),
        }
    }

    /// The number of links.
    pub fn with_links(self, links: usize) -> Self {
        Self {
            links: Some(links),
            ..self
        }
    }

    /// Its whole length. A rope longer than the distance between its ends starts as an arc that sags.
    pub fn with_length(self, length: f32) -> Self {
        Self {
            length: Some(length),
            ..self
        }
    }

    /// What its balls are like, apart from position and pin.
    pub fn with_ball(self, ball: BallDef) -> Self {
        Self { ball, ..self }
    }

    /// What its links are like, apart from length.
    pub fn with_link(self, link: LinkDef) -> Self {
        Self { link, ..self }
    }

    /// Adds it. The balls and links are in order from `from` to `to`.
    pub fn build(&self, world: &mut World) -> Result<Assembly> {
        check_ball(world, &self.ball)?;
        let [(first, from, first_radius), (last, to, last_radius)] =
            [self.end(world, 0)?, self.end(world, 1)?];
        let length = self
            .length
            .map(|length| between("length", length, [f32::MIN_POSITIVE, limits::MAGNITUDE]));
        let length = length.transpose()?.unwrap_or(from.distance(to));
        if length == 0.0 {
            return Err(invalid(
                "to",
                "is where the rope starts; move it, or give the rope a `length`",
            ));
        }
        // A large ball at either end takes up its own radius, so that no part of the rope is buried in it.
        let radius = ball_properties(&self.ball).0;
        let buried =
            [first_radius, last_radius].map(|end| (end - radius).clamp(0.0, 0.45 * length));
        let open = length - buried[0] - buried[1];
        let links = self
            .links
            .unwrap_or(((open / (2.0 * radius) * 1.001) as usize).max(1));
        at_least(
            "links",
            links,
            if self.ends[0] == self.ends[1] { 2 } else { 1 },
        )?;
        check_room(world, links as f64 + 1.0, links as f64)?;

        let along = |node: usize| match node {
            0 => 0.0,
            node if node == links => length,
            node => buried[0] + open * node as f32 / links as f32,
        };
        let path = Arc::new([from, to], length, world.gravity().into());
        let inner = (1..links).map(|node| Node::New {
            position: path.at(along(node) / length),
            pinned: false,
        });
        let nodes: Vec<Node> = [first].into_iter().chain(inner).chain([last]).collect();
        let rope = assemble(
            world,
            (self.ball, self.link),
            &nodes,
            (0..links).map(|node| [node, node + 1]),
        )?;
        for (node, &link) in rope.links.iter().enumerate() {
            world.set_link_length(link, (along(node + 1) - along(node)).max(0.0))?;
        }
        Ok(rope)
    }

    /// An end's node, position and radius.
    fn end(&self, world: &World, side: usize) -> Result<(Node, Vec2, f32)> {
        match self.ends[side] {
            RopeEnd::Tied(id) => world
                .ball(id)
                .map(|ball| (Node::Existing(id), ball.position.into(), ball.radius)),
            end @ (RopeEnd::Free(position) | RopeEnd::Pinned(position)) => {
                let position = point(["from", "to"][side], position)?.into();
                Ok((
                    Node::New {
                        position,
                        pinned: matches!(end, RopeEnd::Pinned(_)),
                    },
                    position,
                    0.0,
                ))
            }
        }
    }
}

/// The arc of a given length between two points.
struct Arc {
    ends: [Vec2; 2],
    /// The share of a whole circle that it covers; zero for a straight line.
    turns: f32,
    radius: f32,
    /// Unit vectors along the chord, and toward the sag.
    axes: [Vec2; 2],
}

impl Arc {
    fn new(ends: [Vec2; 2], length: f32, gravity: Vec2) -> Self {
        let chord = ends[0].distance(ends[1]);
        let along = (ends[1] - ends[0]).normalize_or(Vec2::X);
        let mut low = 0.0;
        let mut high = 1.0;
        for _ in 0..24 {
            let turns: f32 = 0.5 * (low + high);
            let too_straight =
                heading(0.5 * turns).y * length > chord * turns * std::f32::consts::PI;
            (low, high) = if too_straight {
                (turns, high)
            } else {
                (low, turns)
            };
        }
        let turns = if length > 1.0001 * chord { high } else { 0.0 };
        let sag = along.perp()
            * if along.perp().dot(gravity) > 0.0 {
                1.0
            } else {
                -1.0
            };
        Self {
            ends,
            turns,
            radius: length / (turns * std::f32::consts::TAU),
            axes: [along, sag],
        }
    }

    fn at(&self, share: f32) -> Vec2 {
        if self.turns == 0.0 {
            return self.ends[0].lerp(self.ends[1], share);
        }
        let here = heading((share - 0.5) * self.turns);
        let end = heading(0.5 * self.turns);
        self.ends[0].midpoint(self.ends[1])
            + (self.axes[0] * here.y + self.axes[1] * (here.x - end.x)) * self.radius
    }
}
