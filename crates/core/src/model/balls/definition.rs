use crate::base::error::Result;
use crate::base::ids::{BallId, GroupId};
use crate::base::{check, limits};

/// Describes a ball to [`World::add_ball`](crate::World::add_ball).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct BallDef {
    pub(crate) position: [f32; 2],
    pub(crate) velocity: [f32; 2],
    pub(crate) radius: f32,
    mass: Option<f32>,
    pub(crate) color: [u8; 3],
    pub(crate) pinned: bool,
    pub(crate) collides: bool,
    pub(crate) group: GroupId,
    pub(crate) angle: f32,
    pub(crate) spin: f32,
    pub(crate) tag: u64,
}

impl BallDef {
    /// A free ball at rest, with radius 0.5 and its area as its mass.
    pub fn new(position: impl Into<[f32; 2]>) -> Self {
        Self {
            position: position.into(),
            velocity: [0.0; 2],
            radius: 0.5,
            mass: None,
            color: [0x6c, 0xb4, 0xee],
            pinned: false,
            collides: true,
            group: GroupId::DEFAULT,
            angle: 0.0,
            spin: 0.0,
            tag: 0,
        }
    }

    /// The same ball somewhere else.
    pub fn with_position(self, position: impl Into<[f32; 2]>) -> Self {
        Self {
            position: position.into(),
            ..self
        }
    }

    /// Its velocity at birth. A pinned ball has none.
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self {
            velocity: velocity.into(),
            ..self
        }
    }

    /// Its radius.
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// A mass other than its area.
    pub fn with_mass(self, mass: f32) -> Self {
        Self {
            mass: Some(mass),
            ..self
        }
    }

    /// Its red, green and blue.
    pub fn with_color(self, color: [u8; 3]) -> Self {
        Self { color, ..self }
    }

    /// Whether a pin holds it where it is born.
    pub fn with_pinned(self, pinned: bool) -> Self {
        Self { pinned, ..self }
    }

    /// With `false` it touches no ball and no link. The container and obstacles still stop it.
    pub fn with_collides(self, collides: bool) -> Self {
        Self { collides, ..self }
    }

    /// The group that gives it a material and decides what it touches.
    pub fn with_group(self, group: GroupId) -> Self {
        Self { group, ..self }
    }

    /// How far it has turned, in radians anticlockwise. Only for a ball that [turns](crate::World::set_spins).
    pub fn with_angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Its spin at birth, in radians per second anticlockwise. Only for a ball that [turns](crate::World::set_spins).
    pub fn with_spin(self, spin: f32) -> Self {
        Self { spin, ..self }
    }

    /// Its [`tag`](Ball::tag).
    pub fn with_tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    pub(crate) fn mass(&self) -> f32 {
        self.mass
            .unwrap_or(std::f32::consts::PI * self.radius * self.radius)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::point("position", self.position)?;
        check::point("velocity", self.velocity)?;
        check::scalar("angle", self.angle)?;
        check::scalar("spin", self.spin)?;
        check::between("radius", self.radius, limits::RADIUS)?;
        check::between("mass", self.mass(), limits::MASS).map(drop)
    }
}

/// A copy of one ball's state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ball {
    /// Its id.
    pub id: BallId,
    /// Its centre.
    pub position: [f32; 2],
    /// Units per second.
    pub velocity: [f32; 2],
    /// Its radius.
    pub radius: f32,
    /// Its mass, which it keeps while pinned.
    pub mass: f32,
    /// Red, green and blue.
    pub color: [u8; 3],
    /// Whether a pin holds it.
    pub pinned: bool,
    /// Whether it touches other balls and solid links.
    pub collides: bool,
    /// Its group.
    pub group: GroupId,
    /// How far it has turned, in radians anticlockwise. A step brings it to between −π and π.
    pub angle: f32,
    /// Radians per second, anticlockwise.
    pub spin: f32,
    /// A number of your own, which Jostle only keeps. It is zero unless it has been set.
    pub tag: u64,
    /// The radius that other balls feel. It is less than `radius` while the ball grows into place, or is crushed.
    pub present_radius: f32,
    /// The force on it over its circumference, from the balls that squeeze it; or a drop's pressure. It is an estimate.
    pub pressure: f32,
}
