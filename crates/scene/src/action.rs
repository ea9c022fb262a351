use jostle_core::internal::{Serial, point, scalar};
use jostle_core::{BallId, ErrorKind, ObstacleId, Result};
use serde::{Deserialize, Serialize};

use crate::simulation::{EmitterId, Simulation};

/// A change to make at a set time. See [`Simulation::schedule`].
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

/// Its names are part of the snapshot format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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

    pub fn check_target(self, simulation: &Simulation) -> Result<()> {
        let world = simulation.world();
        match self {
            Self::Gravity(_) => Ok(()),
            Self::Remove(id) | Self::Move { obstacle: id, .. } => {
                world.obstacle(ObstacleId::from_serial(id)).map(drop)
            }
            Self::Switch { emitter, .. } => simulation.emitted(EmitterId(emitter)).map(drop),
            Self::Unpin(id) => world.ball(BallId::from_serial(id)).map(drop),
        }
    }

    /// Does nothing if its target has gone in the meantime.
    pub fn apply(self, simulation: &mut Simulation) -> Result<()> {
        let outcome = match self {
            Self::Gravity(gravity) => simulation.world_mut().set_gravity(gravity),
            Self::Remove(id) => simulation
                .world_mut()
                .remove_obstacle(ObstacleId::from_serial(id)),
            Self::Move {
                obstacle,
                velocity,
                spin,
            } => simulation.world_mut().set_obstacle_motion(
                ObstacleId::from_serial(obstacle),
                velocity,
                spin,
            ),
            Self::Switch { emitter, on } => simulation.set_emitter_on(EmitterId(emitter), on),
            Self::Unpin(id) => simulation.world_mut().unpin(BallId::from_serial(id)),
        };
        outcome.or_else(|error| {
            if error.kind() == ErrorKind::Missing {
                Ok(())
            } else {
                Err(error)
            }
        })
    }
}
