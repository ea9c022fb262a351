use super::surface::Surface;
use crate::base::ids::{GroupId, ObstacleId};

/// The outline of an obstacle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A wall of no thickness through these points.
    Polyline(Vec<[f32; 2]>),
    /// A solid shape with these corners.
    Polygon(Vec<[f32; 2]>),
    /// A solid disc.
    Circle {
        /// Its centre.
        center: [f32; 2],
        /// Its radius.
        radius: f32,
    },
}

/// Describes an obstacle to [`World::add_obstacle`](crate::World::add_obstacle).
///
/// Obstacles move as they are told. Balls never move them.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct ObstacleDef {
    pub(crate) shape: Shape,
    pub(crate) pivot: Option<[f32; 2]>,
    pub(crate) velocity: [f32; 2],
    pub(crate) spin: f32,
    pub(crate) friction: Option<f32>,
    pub(crate) restitution: Option<f32>,
    pub(crate) group: GroupId,
    pub(crate) color: [u8; 3],
    pub(crate) sensor: bool,
    pub(crate) kick: f32,
    pub(crate) surface: Surface,
}

impl ObstacleDef {
    fn new(shape: Shape) -> Self {
        let group = GroupId::DEFAULT;
        let color = [0xb8, 0xc0, 0xcc];
        Self {
            shape,
            pivot: None,
            velocity: [0.0; 2],
            spin: 0.0,
            friction: None,
            restitution: None,
            group,
            color,
            sensor: false,
            kick: 0.0,
            surface: Surface::default(),
        }
    }

    /// A wall of no thickness through these points, solid from both sides. Repeat the first point to close it.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::new(Shape::Polyline(
            points.into_iter().map(Into::into).collect(),
        ))
    }

    /// A solid shape with these corners, in either winding. It may be concave, but may not cross itself.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::new(Shape::Polygon(
            corners.into_iter().map(Into::into).collect(),
        ))
    }

    /// A solid disc.
    pub fn circle(center: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::new(Shape::Circle {
            center: center.into(),
            radius,
        })
    }

    /// The point it turns about. The default is the middle of its bounding box.
    pub fn with_pivot(self, pivot: impl Into<[f32; 2]>) -> Self {
        Self {
            pivot: Some(pivot.into()),
            ..self
        }
    }

    /// Its steady velocity.
    pub fn with_velocity(self, velocity: impl Into<[f32; 2]>) -> Self {
        Self {
            velocity: velocity.into(),
            ..self
        }
    }

    /// Its steady turn, in radians per second anticlockwise.
    pub fn with_spin(self, spin: f32) -> Self {
        Self { spin, ..self }
    }

    /// The friction of every contact with it, in place of the ball's own.
    pub fn with_friction(self, friction: f32) -> Self {
        Self {
            friction: Some(friction),
            ..self
        }
    }

    /// The restitution of every contact with it, in place of the ball's own.
    pub fn with_restitution(self, restitution: f32) -> Self {
        Self {
            restitution: Some(restitution),
            ..self
        }
    }

    /// With `true` it stops nothing, and reports each ball that [enters](crate::Event::Enter) and
    /// [leaves](crate::Event::Leave) it. Rays pass through it.
    pub fn with_sensor(self, sensor: bool) -> Self {
        Self { sensor, ..self }
    }

    /// Makes it a bumper: whatever touches it leaves at this speed, or at that of its bounce if that is more.
    pub fn with_kick(self, speed: f32) -> Self {
        Self {
            kick: speed,
            ..self
        }
    }

    /// Makes it stop only what is wholly on this side of it, such as `[0, 1]` for a ledge that can be jumped through from
    /// below. The side turns with it.
    pub fn with_one_way(mut self, side: impl Into<[f32; 2]>) -> Self {
        self.surface.one_way = Some(side.into());
        self
    }

    /// Makes it a belt, whose surface runs in the order of its points, or anticlockwise round a circle. It carries by friction.
    pub fn with_surface_speed(mut self, speed: f32) -> Self {
        self.surface.speed = speed;
        self
    }

    /// The group that decides which balls it stops.
    pub fn with_group(self, group: GroupId) -> Self {
        Self { group, ..self }
    }

    /// Its red, green and blue.
    pub fn with_color(self, color: [u8; 3]) -> Self {
        Self { color, ..self }
    }
}

/// A copy of one obstacle's state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// Its id.
    pub id: ObstacleId,
    /// Where its pivot is now.
    pub position: [f32; 2],
    /// How far it has turned, in radians anticlockwise.
    pub angle: f32,
    /// Units per second.
    pub velocity: [f32; 2],
    /// Radians per second.
    pub spin: f32,
    /// The force that balls, links and bodies put on it, averaged over the last frame.
    pub force: [f32; 2],
    /// Their torque about its pivot, anticlockwise.
    pub torque: f32,
    /// Red, green and blue.
    pub color: [u8; 3],
    /// Whether it is a sensor.
    pub sensor: bool,
}
