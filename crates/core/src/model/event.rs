use glam::Vec2;

use super::joints::JointEnd;
use crate::base::ids::{BallId, BodyId, JointId, LinkId, ObstacleId};

/// What a ball or a ray hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A ball.
    Ball(BallId),
    /// An obstacle.
    Obstacle(ObstacleId),
    /// The container's wall.
    Container,
    /// A solid link, or the side of a body.
    Link(LinkId),
}

/// Something that happened during a frame. See [`World::events`](crate::World::events).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A ball hit something. Reported only after [`World::set_impact_threshold`](crate::World::set_impact_threshold).
    #[non_exhaustive]
    Impact {
        /// The ball; of two balls, the one with the lower id. For a body it is the ball at the nearest corner.
        ball: BallId,
        /// What it hit.
        target: Target,
        /// The body that `ball` is fixed to.
        body: Option<BodyId>,
        /// The body that `target` is part of.
        target_body: Option<BodyId>,
        /// How fast they were closing along the contact's normal.
        speed: f32,
        /// Where they met.
        point: [f32; 2],
        /// The unit normal there. It points at `ball`.
        normal: [f32; 2],
        /// The momentum that the blow gave `ball` along that, as if the two had been alone. With a body, it is all that the two
        /// traded from the blow to the end of the frame.
        impulse: f32,
    },
    /// A ball began to overlap a sensor.
    #[non_exhaustive]
    Enter {
        /// The ball.
        ball: BallId,
        /// The sensor.
        sensor: ObstacleId,
        /// Set if this is about a body's whole outline. That is so for the ball at a polygon's centre, or else for its last
        /// corner. Its other balls are reported like any.
        body: Option<BodyId>,
    },
    /// A ball stopped overlapping a sensor. There is no such event if either is removed.
    #[non_exhaustive]
    Leave {
        /// The ball.
        ball: BallId,
        /// The sensor.
        sensor: ObstacleId,
        /// As for [`Enter`](Self::Enter).
        body: Option<BodyId>,
    },
    /// A link passed its tearing limit and is gone.
    #[non_exhaustive]
    Tear {
        /// The id it had.
        link: LinkId,
        /// The balls it joined.
        ends: [BallId; 2],
    },
    /// A joint passed its tearing limit and is gone.
    #[non_exhaustive]
    JointTear {
        /// The id it had.
        joint: JointId,
        /// What it joined.
        ends: [JointEnd; 2],
    },
    /// Two things began to touch. Reported only after [`World::set_touch_events`](crate::World::set_touch_events).
    #[non_exhaustive]
    TouchBegin {
        /// A ball; of two, the one with the lower id. A body is named by its first ball.
        ball: BallId,
        /// What it touches.
        target: Target,
        /// The body that `ball` is fixed to.
        body: Option<BodyId>,
        /// The body that `target` is part of.
        target_body: Option<BodyId>,
    },
    /// They stopped. There is no such event if either is removed.
    #[non_exhaustive]
    TouchEnd {
        /// As for [`TouchBegin`](Self::TouchBegin).
        ball: BallId,
        /// What it touched.
        target: Target,
        /// The body that `ball` is fixed to.
        body: Option<BodyId>,
        /// The body that `target` is part of.
        target_body: Option<BodyId>,
    },
}

/// An impact as the solver notes it, before repeats are dropped.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    pub ball: BallId,
    pub target: Target,
    pub speed: f32,
    pub point: Vec2,
    pub normal: Vec2,
    pub impulse: f32,
}
