use glam::Vec2;
use jostle_core::internal::{ball_properties, check_ball};
use jostle_core::{BallDef, LinkDef, Result, World};

use super::assembly::{Assembly, Node, assemble, at_least, check_room, heading};
use crate::region::Area;

/// The weight of this many balls stretches a spring of the default skin by one ball's radius.
const SKIN_WEIGHTS: f32 = 720.0;

/// Builds a soft body: a ring of balls on solid springs that keeps its area.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Blob {
    center: [f32; 2],
    radius: f32,
    count: usize,
    ball: Option<BallDef>,
    link: Option<LinkDef>,
}

impl Blob {
    /// A round blob of 32 balls, whose centres are `radius` from its own.
    pub fn new(center: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self {
            center: center.into(),
            radius,
            count: 32,
            ball: None,
            link: None,
        }
    }

    /// The number of balls in the ring.
    pub fn with_count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    /// What its balls are like, apart from position and pin. By default they just touch.
    pub fn with_ball(self, ball: BallDef) -> Self {
        Self {
            ball: Some(ball),
            ..self
        }
    }

    /// What its skin is like. Softer springs make a floppier blob.
    pub fn with_link(self, link: LinkDef) -> Self {
        Self {
            link: Some(link),
            ..self
        }
    }

    pub(crate) fn default_ball(&self) -> BallDef {
        BallDef::new([0.0; 2]).with_radius(self.radius * heading(0.5 / self.count.max(3) as f32).y)
    }

    /// The stiffness and damping of a skin that stretches a few percent under the blob's weight, in any units.
    pub(crate) fn default_skin(ball: &BallDef, world: &World) -> (f32, f32) {
        let (radius, mass, _) = ball_properties(ball);
        let gravity = Vec2::from(world.gravity()).length();
        let for_weight = (SKIN_WEIGHTS * gravity / radius).sqrt();
        // With no weight to speak of, the frame is the only measure of time.
        let frequency = if gravity > 0.0 {
            for_weight.max(0.25 * world.frame_rate())
        } else {
            2.0 * world.frame_rate()
        };
        (mass * frequency * frequency, mass * frequency)
    }

    /// Adds it. The balls go anticlockwise.
    pub fn build(&self, world: &mut World) -> Result<Assembly> {
        Area::Circle {
            center: self.center,
            radius: self.radius,
        }
        .check()?;
        at_least("count", self.count, 3)?;
        check_room(world, self.count as f64, self.count as f64)?;
        let ball = self.ball.unwrap_or(self.default_ball());
        check_ball(world, &ball)?;
        let (stiffness, damping) = Self::default_skin(&ball, world);
        let link = self.link.unwrap_or(
            LinkDef::spring(stiffness)
                .with_damping(damping)
                .with_solid(true),
        );
        let place = |index: usize| {
            Vec2::from(self.center) + heading(index as f32 / self.count as f32) * self.radius
        };
        let nodes: Vec<Node> = (0..self.count)
            .map(|index| Node::New {
                position: place(index),
                pinned: false,
            })
            .collect();
        let blob = assemble(
            world,
            (ball, link),
            &nodes,
            (0..self.count).map(|index| [index, (index + 1) % self.count]),
        )?;
        world.keep_area(&blob.balls)?;
        Ok(blob)
    }
}
