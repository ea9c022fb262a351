use glam::Vec2;
use jostle_core::internal::check_container;
use jostle_core::{Container, Result};

/// A part of the plane, for a [`Fill`](crate::Fill) or a drain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region(pub(crate) Area);

impl Region {
    /// An upright rectangle, by its lower left and upper right corners.
    pub fn rectangle(min: impl Into<[f32; 2]>, max: impl Into<[f32; 2]>) -> Self {
        Self(Area::Box {
            min: min.into(),
            max: max.into(),
        })
    }

    /// A disc.
    pub fn circle(center: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self(Area::Circle {
            center: center.into(),
            radius,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Area {
    Box { min: [f32; 2], max: [f32; 2] },
    Circle { center: [f32; 2], radius: f32 },
}

impl Area {
    pub fn inside(container: Container) -> Option<Self> {
        match container {
            Container::Box { min, max } => Some(Self::Box { min, max }),
            Container::Circle { center, radius } => Some(Self::Circle { center, radius }),
            _ => None,
        }
    }

    pub fn wall(self) -> Container {
        match self {
            Self::Box { min, max } => Container::Box { min, max },
            Self::Circle { center, radius } => Container::Circle { center, radius },
        }
    }

    pub fn check(self) -> Result<Self> {
        check_container(self.wall()).map(|()| self)
    }

    pub fn bounds(self) -> [Vec2; 2] {
        match self {
            Self::Box { min, max } => [min.into(), max.into()],
            Self::Circle { center, radius } => {
                [Vec2::from(center) - radius, Vec2::from(center) + radius]
            }
        }
    }

    /// Whether all of a ball is inside.
    pub fn holds(self, position: Vec2, radius: f32) -> bool {
        match self {
            Self::Box { min, max } => {
                (position - Vec2::from(min))
                    .min(Vec2::from(max) - position)
                    .min_element()
                    >= radius
            }
            Self::Circle {
                center,
                radius: rim,
            } => position.distance(center.into()) <= rim - radius,
        }
    }

    /// Whether some of the straight line between two points is inside.
    pub fn meets(self, from: Vec2, to: Vec2) -> bool {
        let travel = to - from;
        match self {
            Self::Box { min, max } => {
                let center = Vec2::from(min).midpoint(max.into());
                let half = Vec2::from(max) - center;
                let boxes_meet =
                    from.min(to).cmple(max.into()).all() && from.max(to).cmpge(min.into()).all();
                boxes_meet && travel.perp_dot(center - from).abs() <= travel.perp().abs().dot(half)
            }
            Self::Circle { center, .. } => {
                let nearest = (Vec2::from(center) - from).dot(travel) / travel.length_squared();
                self.holds(from + travel * nearest.clamp(0.0, 1.0), 0.0)
            }
        }
    }
}
