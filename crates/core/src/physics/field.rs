//! Gravity, drag and force fields.

use glam::Vec2;

use crate::model::forces::Field;

/// Everything that treats all free balls alike in one substep: `v' = v × keep + gain`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

/// The acceleration at a point, by a field that varies with position.
#[inline(always)]
pub(crate) fn acceleration_at(field: &Field, position: Vec2) -> Option<Vec2> {
    let (center, radius, turn) = match *field {
        Field::Attract {
            center,
            radius,
            strength,
        } => (center, radius, Vec2::new(strength, 0.0)),
        Field::Vortex {
            center,
            radius,
            strength,
        } => (center, radius, Vec2::new(0.0, -strength)),
        Field::Shake { .. } | Field::Wind { .. } => return None,
    };
    let inward = Vec2::from(center) - position;
    let distance = inward.length();
    (distance < radius && distance > 0.0)
        .then(|| turn.rotate(inward / distance) * (1.0 - distance / radius))
}
