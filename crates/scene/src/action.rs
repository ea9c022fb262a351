use jostle_core::internal::{point, scalar};
use jostle_core::{BallId, ObstacleId, Result};

use crate::emitter::EmitterId;

/// A change to make at a set time. See [`Simulation::schedule`](crate::Simulation::schedule).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Action(pub(crate) Change);

impl Action {
    /// Changes gravity.
    pub fn set_gravity(gravity: impl Into<[f32; 2]>) -> Self {
        Self(Change::Gravity(gravity.into()))
    }

    /// Removes an obstacle, which is how a gate opens.
    pub fn remove_obstacle(obstacle: ObstacleId) -> Self {
        Self(Change::Remove(obstacle.serial()))
    }

    /// Sets an obstacle's velocity, and its spin in radians per second anticlockwise.
    pub fn set_obstacle_motion(
        obstacle: ObstacleId,
        velocity: impl Into<[f32; 2]>,
        spin: f32,
    ) -> Self {
        Self(Change::Move {
            obstacle: obstacle.serial(),
            velocity: velocity.into(),
            spin,
        })
    }

    /// Switches an emitter on or off.
    pub fn set_emitter_on(emitter: EmitterId, on: bool) -> Self {
        Self(Change::Switch {
            emitter: emitter.0,
            on,
        })
    }

    /// Releases a pinned ball.
    pub fn unpin(ball: BallId) -> Self {
        Self(Change::Unpin(ball.serial()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Gravity([f32; 2]),
    Remove(u64),
    Move {
        obstacle: u64,
        velocity: [f32; 2],
        spin: f32,
    },
    Switch {
        emitter: usize,
        on: bool,
    },
    Unpin(u64),
}

impl Change {
    pub fn check_values(self) -> Result<()> {
        match self {
            Self::Gravity(gravity) => point("gravity", gravity).map(drop),
            Self::Move { velocity, spin, .. } => point("velocity", velocity)
                .and(scalar("spin", spin))
                .map(drop),
            Self::Remove(_) | Self::Switch { .. } | Self::Unpin(_) => Ok(()),
        }
    }
}
