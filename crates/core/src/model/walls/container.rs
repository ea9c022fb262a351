//! The geometry of the container.

use glam::DVec2;

use super::{Walls, widen};
use crate::model::settings::Container;

impl Walls {
    /// The nearest place where a ball of this radius is inside the container; the middle, if it cannot fit.
    pub fn contained(&self, point: DVec2, radius: f64) -> DVec2 {
        match self.container {
            None => point,
            Some(Container::Box { min, max }) => {
                let middle = widen(min).midpoint(widen(max));
                point
                    .max((widen(min) + radius).min(middle))
                    .min((widen(max) - radius).max(middle))
            }
            Some(Container::Circle {
                center,
                radius: rim,
            }) => {
                let room = (f64::from(rim) - radius).max(0.0);
                let outward = point - widen(center);
                if outward.length() > room {
                    widen(center) + outward.clamp_length_max(room)
                } else {
                    point
                }
            }
        }
    }

    /// The normal and the distance of the nearer side on each axis, or of the rim.
    pub fn container_sides(&self, point: DVec2) -> [Option<(DVec2, f64)>; 2] {
        match self.container {
            None => [None; 2],
            Some(Container::Circle { center, radius }) => {
                let inward = widen(center) - point;
                [
                    Some((
                        inward.normalize_or(DVec2::Y),
                        f64::from(radius) - inward.length(),
                    )),
                    None,
                ]
            }
            Some(Container::Box { min, max }) => DVec2::AXES.map(|axis| {
                let from_min = (point - widen(min)).dot(axis);
                let from_max = (widen(max) - point).dot(axis);
                Some(if from_min < from_max {
                    (axis, from_min)
                } else {
                    (-axis, from_max)
                })
            }),
        }
    }

    /// How far a ball is from the container's wall.
    #[inline(always)]
    pub fn container_gap(&self, point: DVec2, radius: f64) -> f64 {
        match self.container {
            None => f64::MAX,
            Some(Container::Box { min, max }) => {
                (point - widen(min)).min(widen(max) - point).min_element() - radius
            }
            Some(Container::Circle {
                center,
                radius: rim,
            }) => f64::from(rim) - radius - point.distance(widen(center)),
        }
    }

    /// When, from 0 to 1, a ball that starts inside the container meets it; and the wall's normal there.
    pub fn leave_container(
        &self,
        start: DVec2,
        travel: DVec2,
        radius: f64,
    ) -> Option<(f64, DVec2)> {
        if self.container_gap(start, radius) < 0.0 {
            return None;
        }
        let hit = match self.container? {
            Container::Box { min, max } => {
                let hits = (0..2).filter(|&axis| travel[axis] != 0.0).map(|axis| {
                    let wall = if travel[axis] > 0.0 {
                        f64::from(max[axis]) - radius
                    } else {
                        f64::from(min[axis]) + radius
                    };
                    (
                        (wall - start[axis]) / travel[axis],
                        DVec2::AXES[axis] * -travel[axis].signum(),
                    )
                });
                hits.min_by(|a, b| a.0.total_cmp(&b.0))?
            }
            Container::Circle {
                center,
                radius: rim,
            } => {
                let from_center = start - widen(center);
                let room = f64::from(rim) - radius;
                let miss = from_center.perp_dot(travel);
                let speed_squared = travel.length_squared();
                let time = ((room * room * speed_squared - miss * miss).sqrt()
                    - from_center.dot(travel))
                    / speed_squared;
                (time, -(from_center + travel * time) / room)
            }
        };
        (hit.0 <= 1.0).then_some(hit)
    }
}
