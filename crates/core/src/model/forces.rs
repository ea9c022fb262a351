//! Force fields, and what is asked of single balls for one frame.

use std::collections::BTreeMap;

use glam::Vec2;

use crate::base::check;
use crate::base::error::Result;
use crate::base::ids::BallId;

/// A field that accelerates every free ball, whatever its mass. See [`World::add_force`](crate::World::add_force).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Force(pub(crate) Field);

impl Force {
    /// `acceleration × cos(2π × frequency × time)`, everywhere.
    pub fn shake(acceleration: impl Into<[f32; 2]>, frequency: f32) -> Self {
        Self(Field::Shake {
            acceleration: acceleration.into(),
            frequency,
        })
    }

    /// Toward `center`, or away from it if `strength` is negative, fading evenly to nothing at `radius`.
    pub fn attract(center: impl Into<[f32; 2]>, radius: f32, strength: f32) -> Self {
        Self(Field::Attract {
            center: center.into(),
            radius,
            strength,
        })
    }

    /// Anticlockwise around `center`, or clockwise if `strength` is negative, fading evenly to nothing at `radius`.
    pub fn vortex(center: impl Into<[f32; 2]>, radius: f32, strength: f32) -> Self {
        Self(Field::Vortex {
            center: center.into(),
            radius,
            strength,
        })
    }

    /// Moving air: a ball's velocity relative to it decays as `exp(−drag × time)`.
    pub fn wind(velocity: impl Into<[f32; 2]>, drag: f32) -> Self {
        Self(Field::Wind {
            velocity: velocity.into(),
            drag,
        })
    }
}

/// What a [`Force`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "as in `Force`")]
pub enum Field {
    Shake {
        acceleration: [f32; 2],
        frequency: f32,
    },
    Attract {
        center: [f32; 2],
        radius: f32,
        strength: f32,
    },
    Vortex {
        center: [f32; 2],
        radius: f32,
        strength: f32,
    },
    Wind {
        velocity: [f32; 2],
        drag: f32,
    },
}

impl Field {
    pub(crate) fn check(&self) -> Result<()> {
        match *self {
            Self::Shake {
                acceleration,
                frequency,
            } => {
                check::point("acceleration", acceleration)?;
                check::at_least_zero("frequency", frequency)?;
            }
            Self::Attract {
                center,
                radius,
                strength,
            }
            | Self::Vortex {
                center,
                radius,
                strength,
            } => {
                check::point("center", center)?;
                check::positive("radius", radius)?;
                check::scalar("strength", strength)?;
            }
            Self::Wind { velocity, drag } => {
                check::point("velocity", velocity)?;
                check::at_least_zero("drag", drag)?;
            }
        }
        Ok(())
    }

    /// Whether it varies with position.
    pub(crate) fn is_local(&self) -> bool {
        matches!(self, Self::Attract { .. } | Self::Vortex { .. })
    }

    /// The most that it accelerates a ball at rest.
    pub(crate) fn strength(&self) -> f32 {
        match *self {
            Self::Shake { acceleration, .. } => Vec2::from(acceleration).length(),
            Self::Attract { strength, .. } | Self::Vortex { strength, .. } => strength.abs(),
            Self::Wind { velocity, drag } => Vec2::from(velocity).length() * drag,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Forces {
    pub fields: BTreeMap<u64, Field>,
    pub next_id: u64,
    /// Forces on single balls, for the coming frame.
    pub pushes: BTreeMap<BallId, Vec2>,
    /// Where pins are to be at the end of it.
    pub pin_targets: BTreeMap<BallId, Vec2>,
    /// The velocities at which pins were carried in the last frame.
    pub carried: BTreeMap<BallId, Vec2>,
    /// For the coming frame, like `pushes`.
    pub torques: BTreeMap<BallId, f32>,
    pub motors: BTreeMap<BallId, Motor>,
}

/// Drives a ball towards a spin, with at most a torque.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motor {
    pub spin: f32,
    pub torque: f32,
}
