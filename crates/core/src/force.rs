use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::check;
use crate::error::Result;
use crate::rows::Columns;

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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Field {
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
    pub fn check(&self) -> Result<()> {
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

    /// Adds one substep of a field that varies with position to the free balls' velocities.
    #[inline(always)]
    pub fn accelerate(&self, rows: &Columns<&mut [f32]>, [vx, vy]: [&mut [f32]; 2], dt: f32) {
        let (center, radius, turn) = match *self {
            Self::Attract {
                center,
                radius,
                strength,
            } => (center, radius, Vec2::new(strength, 0.0)),
            Self::Vortex {
                center,
                radius,
                strength,
            } => (center, radius, Vec2::new(0.0, -strength)),
            Self::Shake { .. } | Self::Wind { .. } => return,
        };
        for (row, (vx, vy)) in vx.iter_mut().zip(vy).enumerate() {
            let inward = Vec2::from(center) - rows.position(row);
            let distance = inward.length();
            if distance < radius && distance > 0.0 && rows.inverse_mass[row] > 0.0 {
                let change = turn.rotate(inward / distance) * ((1.0 - distance / radius) * dt);
                *vx = *vx + change.x;
                *vy = *vy + change.y;
            }
        }
    }
}

/// Everything that treats all free balls alike in one substep: `v' = v × keep + gain`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Uniform {
    pub keep: f32,
    pub gain: Vec2,
}

impl Uniform {
    pub fn new<'a>(
        gravity: Vec2,
        drag: f32,
        fields: impl Iterator<Item = &'a Field>,
        time: f64,
        dt: f32,
    ) -> Self {
        let mut acceleration = gravity;
        let mut drag = f64::from(drag);
        let mut air_flow = glam::DVec2::ZERO;
        for field in fields {
            match *field {
                Field::Shake {
                    acceleration: peak,
                    frequency,
                } => {
                    acceleration += Vec2::from(peak)
                        * libm::cos(std::f64::consts::TAU * f64::from(frequency) * time) as f32;
                }
                Field::Wind {
                    velocity,
                    drag: wind_drag,
                } => {
                    drag += f64::from(wind_drag);
                    air_flow += Vec2::from(velocity).as_dvec2() * f64::from(wind_drag);
                }
                Field::Attract { .. } | Field::Vortex { .. } => {}
            }
        }
        let keep = libm::exp(-drag * f64::from(dt)) as f32;
        let blown = if drag > 0.0 {
            (air_flow / drag).as_vec2() * (1.0 - keep)
        } else {
            Vec2::ZERO
        };
        Self {
            keep,
            gain: acceleration * dt + blown,
        }
    }
}
