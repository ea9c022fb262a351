use glam::Vec2;
use jostle_core::{BallDef, LinkDef, Result, World};

use super::assembly::{Assembly, Node, assemble, at_least, check_room, heading};
use crate::region::Area;

/// Builds a spider's web: spokes pinned at the rim, joined by one spiral.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Web {
    center: [f32; 2],
    radius: f32,
    spokes: usize,
    turns: usize,
    ball: Option<BallDef>,
    link: LinkDef,
}

impl Web {
    /// A web of strings with 12 spokes and 8 turns.
    pub fn new(center: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self {
            center: center.into(),
            radius,
            spokes: 12,
            turns: 8,
            ball: None,
            link: LinkDef::string(),
        }
    }

    /// The number of spokes.
    pub fn with_spokes(self, spokes: usize) -> Self {
        Self { spokes, ..self }
    }

    /// How many times the spiral goes round.
    pub fn with_turns(self, turns: usize) -> Self {
        Self { turns, ..self }
    }

    /// What its balls are like, apart from position and pin. By default they are small enough not to touch.
    pub fn with_ball(self, ball: BallDef) -> Self {
        Self {
            ball: Some(ball),
            ..self
        }
    }

    /// What its links are like.
    pub fn with_link(self, link: LinkDef) -> Self {
        Self { link, ..self }
    }

    /// The distance between two turns.
    fn pitch(&self) -> f32 {
        self.radius / (self.turns as f32 + 2.0)
    }

    pub(crate) fn default_ball(&self) -> BallDef {
        BallDef::new([0.0; 2]).with_radius(self.pitch() * (2.5 / self.spokes as f32).min(0.1))
    }

    /// Adds it. The balls are the spiral from the inside out, then the pins, then the hub.
    pub fn build(&self, world: &mut World) -> Result<Assembly> {
        Area::Circle {
            center: self.center,
            radius: self.radius,
        }
        .check()?;
        at_least("spokes", self.spokes, 3)?;
        at_least("turns", self.turns, 1)?;
        let count = self.spokes as f64 * (self.turns as f64 + 1.0);
        check_room(world, count + 1.0, 2.0 * count)?;
        let spokes = self.spokes;
        let spiral = self.spokes * self.turns;
        let center = Vec2::from(self.center);
        let node = |index: usize| {
            let distance = if index < spiral {
                self.pitch() * (1.0 + index as f32 / spokes as f32)
            } else {
                self.radius
            };
            let position = center + heading((index % spokes) as f32 / spokes as f32) * distance;
            Node::New {
                position,
                pinned: index >= spiral,
            }
        };
        let hub = spiral + spokes;
        let nodes: Vec<Node> = (0..hub)
            .map(node)
            .chain([Node::New {
                position: center,
                pinned: false,
            }])
            .collect();
        let radial = (0..hub).map(|index| [index.checked_sub(spokes).unwrap_or(hub), index]);
        let around = (1..spiral).map(|index| [index - 1, index]);
        assemble(
            world,
            (self.ball.unwrap_or(self.default_ball()), self.link),
            &nodes,
            radial.chain(around),
        )
    }
}
