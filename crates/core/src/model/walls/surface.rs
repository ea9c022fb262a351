//! What an obstacle's surface does besides stopping things: it may let them through one way, or carry them as a belt does.

use glam::DVec2;

use super::segment::Segment;
use super::{PlacedObstacle, Shape, widen};
use crate::base::check;
use crate::base::error::{Result, invalid};

/// A one-way wall holds what overlaps it by no more than this share of its radius or thickness.
pub(crate) const ONE_WAY_SLOP: f64 = 0.1;
/// It pushes only within 45° of its own normal, so that the end of one segment does not catch what is passing through the next.
const ONE_WAY_COSINE: f64 = 0.7;

/// The rest of an obstacle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// As it was defined.
    pub one_way: Option<[f32; 2]>,
    /// That of a belt.
    pub speed: f32,
    /// Whether it is a polygon whose corners go round that way.
    pub is_clockwise: bool,
    /// Whether it has been carved. Its points are then those of any number of rings, with the solid on their left.
    pub is_carved: bool,
    /// Where each of those ends.
    pub ring_ends: Vec<u32>,
}

impl Surface {
    pub(super) fn check(&self, shape: &Shape, is_sensor: bool) -> Result<()> {
        check::scalar("surface_speed", self.speed)?;
        if self
            .one_way
            .map(|way| check::point("one_way", way))
            .transpose()?
            == Some([0.0; 2])
        {
            return Err(invalid(
                "one_way",
                "has a length of 0; give the side from which it is solid, such as [0, 1]",
            ));
        } else if is_sensor && !self.is_plain() {
            return Err(invalid(
                "sensor",
                "stops nothing, so it cannot be one-way or a belt; remove one of the two",
            ));
        }
        let starts = std::iter::once(&0).chain(&self.ring_ends);
        let are_rings = starts
            .zip(&self.ring_ends)
            .all(|(&start, &end)| end.saturating_sub(start) >= 3);
        let count = self.ring_ends.last().map_or(0, |&end| end as usize);
        match shape {
            _ if !self.is_carved && self.ring_ends.is_empty() => Ok(()),
            Shape::Polygon(points)
                if self.is_carved && !is_sensor && are_rings && points.len() == count =>
            {
                Ok(())
            }
            _ => Err(invalid("polygon", "does not match its rings")),
        }
    }

    /// Whether it is neither one-way nor a belt.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.one_way.is_none() && self.speed == 0.0
    }
}

impl PlacedObstacle {
    /// The velocity of a belt's surface, where a segment has this normal.
    #[inline]
    pub(crate) fn belt_velocity(&self, segment: &Segment, normal: DVec2) -> DVec2 {
        let is_backwards = normal.perp().dot(segment.ends[1] - segment.ends[0]) < 0.0;
        normal.perp()
            * f64::from(if is_backwards {
                -self.surface.speed
            } else {
                self.surface.speed
            })
    }

    /// The way that a segment of a one-way obstacle faces, if it is solid at all, towards something along `normal`.
    fn front(&self, segment: &Segment, normal: DVec2, way: [f32; 2]) -> Option<DVec2> {
        let way = self.turn().rotate(widen(way));
        let left = (segment.ends[1] - segment.ends[0])
            .perp()
            .normalize_or_zero();
        let front = match self.shape {
            Shape::Circle { .. } => normal,
            Shape::Polygon(_) if self.surface.is_clockwise => left,
            Shape::Polygon(_) => -left,
            Shape::Polyline(_) => left * left.dot(way).signum(),
        };
        (front.dot(way) > 0.0).then_some(front)
    }

    /// Whether a segment may push along a normal.
    #[inline]
    pub(crate) fn may_push(&self, segment: &Segment, normal: DVec2) -> bool {
        let faces = |way| {
            self.front(segment, normal, way)
                .is_some_and(|front| front.dot(normal) > ONE_WAY_COSINE)
        };
        self.surface.one_way.is_none_or(faces)
    }

    /// Whether a segment stops a ball that is here.
    #[inline]
    pub(crate) fn stops(&self, segment: &Segment, position: DVec2, radius: f64) -> bool {
        self.surface.one_way.is_none_or(|way| {
            let (normal, least) = (segment.normal_at(position), (1.0 - ONE_WAY_SLOP) * radius);
            let is_before = |front: DVec2| -segment.extent(front, position) >= least;
            self.front(segment, normal, way).is_some_and(is_before)
                || (segment.distance(position) >= least && self.may_push(segment, normal))
        })
    }
}
