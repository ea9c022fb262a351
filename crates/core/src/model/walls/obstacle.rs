//! One obstacle: its shape, and where it has got to.

use glam::{DVec2, Vec2};

use super::definition::{ObstacleDef, Shape};
use super::segment::{Segment, segments_meet};
use super::surface::Surface;
use crate::base::error::{Result, invalid};
use crate::base::tree::{Bounded, Bounds, NO_BOUNDS, Tree, around, union};
use crate::base::{check, limits};

/// An obstacle in a world.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "as in `ObstacleDef` and `Obstacle`")]
pub struct PlacedObstacle {
    pub id: u64,
    /// As it was defined, with the pivot at `pivot` and no turn.
    pub shape: Shape,
    pub pivot: [f32; 2],
    pub position: [f64; 2],
    pub angle: f64,
    pub velocity: [f32; 2],
    pub spin: f32,
    pub friction: Option<f32>,
    pub restitution: Option<f32>,
    pub group: u8,
    pub color: [u8; 3],
    pub force: [f32; 2],
    pub torque: f32,
    pub sensor: bool,
    pub kick: f32,
    pub surface: Surface,
}

pub(crate) fn widen(point: [f32; 2]) -> DVec2 {
    Vec2::from(point).as_dvec2()
}

impl Shape {
    pub(crate) fn points(&self) -> &[[f32; 2]] {
        match self {
            Self::Polyline(points) | Self::Polygon(points) => points,
            Self::Circle { center, .. } => std::slice::from_ref(center),
        }
    }

    pub(crate) fn segment_count(&self) -> usize {
        self.points()
            .len()
            .saturating_sub(usize::from(matches!(self, Self::Polyline(_))))
    }

    fn segment(&self, obstacle: u32, index: usize) -> Segment {
        let points = self.points();
        let radius = if let Self::Circle { radius, .. } = *self {
            radius.into()
        } else {
            0.0
        };
        Segment {
            ends: [
                widen(points[index]),
                widen(points[(index + 1) % points.len()]),
            ],
            radius,
            obstacle,
            index: index as u32,
        }
    }

    fn drop_repeats(&mut self) {
        if let Self::Polyline(points) | Self::Polygon(points) = self {
            points.dedup();
        }
        if let Self::Polygon(points) = self
            && points.len() > 1
            && points.first() == points.last()
        {
            points.pop();
        }
    }

    /// The corners of a free polygon, without repeats.
    pub(crate) fn checked_corners(corners: Vec<[f32; 2]>) -> Result<Vec<[f32; 2]>> {
        let mut shape = Self::Polygon(corners);
        shape.drop_repeats();
        shape.check("corners").map(|()| shape.points().into())
    }

    fn check(&self, polygon_key: &'static str) -> Result<()> {
        let (key, fewest) = match *self {
            Self::Polyline(_) => ("polyline", 2),
            Self::Polygon(_) => (polygon_key, 3),
            Self::Circle { radius, .. } => (
                check::between("radius", radius, limits::RADIUS).map(|_| "center")?,
                1,
            ),
        };
        self.points()
            .iter()
            .try_for_each(|&point| check::point(key, point).map(drop))?;
        if self.points().len() < fewest {
            return Err(invalid(
                key,
                format_args!(
                    "needs at least {fewest} different points, and has {}",
                    self.points().len()
                ),
            ));
        }
        if let Self::Polygon(points) = self
            && let Some([a, b]) = self.crossing()
        {
            let a = points[a];
            let b = points[b];
            let complaint = format!(
                "crosses itself: the side from {a:?} meets the side from {b:?}; list the corners in order around it"
            );
            return Err(invalid(key, complaint));
        }
        Ok(())
    }

    /// Two sides of a polygon that meet anywhere but at a shared corner.
    fn crossing(&self) -> Option<[usize; 2]> {
        let count = self.segment_count();
        let tree = Tree::new((0..count).map(|index| self.segment(0, index)));
        (0..count).find_map(|index| {
            let [a, b] = self.segment(0, index).ends;
            let mut met = None;
            tree.visit(around([a, b], 0.0), |_, other| {
                let other_index = other.index as usize;
                let onward = other.ends[1] - other.ends[0];
                let meets = match (other_index + count - index) % count {
                    1 => (b - a).perp_dot(onward) == 0.0 && (b - a).dot(onward) < 0.0,
                    apart => apart != 0 && apart != count - 1 && segments_meet([a, b], other.ends),
                };
                met = met.or(meets.then_some([index, other_index]));
            });
            met
        })
    }
}

impl PlacedObstacle {
    pub(crate) fn new(id: u64, definition: ObstacleDef, group: u8) -> Result<Self> {
        let ObstacleDef {
            mut shape,
            pivot,
            velocity,
            spin,
            friction,
            restitution,
            color,
            sensor,
            kick,
            mut surface,
            ..
        } = definition;
        shape.drop_repeats();
        let corners = shape.points().iter().map(|&point| Vec2::from(point));
        let (low, high) = corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| {
            (low.min(point), high.max(point))
        });
        let pivot = pivot.unwrap_or(low.midpoint(high).into());
        let position = widen(pivot).into();
        if let Shape::Polygon(points) = &shape {
            let arms = points.iter().map(|&point| widen(point) - widen(pivot));
            let sides = arms.clone().zip(arms.cycle().skip(1));
            surface.is_clockwise = sides.map(|(a, b)| a.perp_dot(b)).sum::<f64>() < 0.0;
        }
        let obstacle = Self {
            id,
            shape,
            pivot,
            position,
            angle: 0.0,
            velocity,
            spin,
            friction,
            restitution,
            group,
            color,
            force: [0.0; 2],
            torque: 0.0,
            sensor,
            kick,
            surface,
        };
        obstacle.check().map(|()| obstacle)
    }

    /// The points of each of its outlines, as it was defined.
    pub(crate) fn rings(&self) -> impl Iterator<Item = &[[f32; 2]]> {
        let (points, ends) = (self.shape.points(), &self.surface.ring_ends);
        let carved = std::iter::once(&0).chain(ends).zip(ends);
        let whole = (!self.surface.is_carved).then_some(points);
        carved
            .map(|(&start, &end)| &points[start as usize..end as usize])
            .chain(whole)
    }

    /// Its shape where it is now. Of several outlines it has the first.
    pub(crate) fn placed_shape(&self) -> Shape {
        let mut points: Vec<[f32; 2]> = self
            .segments(0)
            .map(|segment| segment.ends[0].as_vec2().into())
            .collect();
        match self.shape {
            Shape::Circle { radius, .. } => Shape::Circle {
                center: points[0],
                radius,
            },
            Shape::Polygon(_) => {
                points.truncate(self.rings().next().map_or(0, <[_]>::len));
                Shape::Polygon(points)
            }
            Shape::Polyline(_) => {
                points.extend(
                    self.segments(0)
                        .last()
                        .map(|segment| segment.ends[1].as_vec2().to_array()),
                );
                Shape::Polyline(points)
            }
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.surface.check(&self.shape, self.sensor)?;
        if self.surface.is_carved {
            self.shape
                .points()
                .iter()
                .try_for_each(|&point| check::point("polygon", point).map(drop))?;
        } else {
            self.shape.check("polygon")?;
        }
        check::point("pivot", self.pivot)?;
        // It may have moved further than one may be placed.
        for value in self.position {
            check::finite("position", value as f32)?;
        }
        check::finite("angle", self.angle as f32)?;
        check::point("velocity", self.velocity)?;
        check::scalar("spin", self.spin)?;
        check::between("kick", self.kick, [0.0, limits::MAGNITUDE])?;
        check::material(self.friction, self.restitution)
    }

    pub(crate) fn moves(&self) -> bool {
        self.velocity != [0.0; 2] || self.spin != 0.0
    }

    pub(crate) fn velocity_at(&self, point: DVec2) -> DVec2 {
        widen(self.velocity) + (point - DVec2::from(self.position)).perp() * f64::from(self.spin)
    }

    /// The cosine and sine of its angle.
    pub(crate) fn turn(&self) -> DVec2 {
        DVec2::new(libm::cos(self.angle), libm::sin(self.angle))
    }

    /// One segment where it is now. `number` is the obstacle's place in the world's list.
    pub(crate) fn segment(&self, number: u32, index: usize, turn: DVec2) -> Segment {
        let mut segment = self.shape.segment(number, index);
        if let Ok(ring) = self.surface.ring_ends.binary_search(&(index as u32 + 1)) {
            let first = ring
                .checked_sub(1)
                .map_or(0, |before| self.surface.ring_ends[before]);
            segment.ends[1] = widen(self.shape.points()[first as usize]);
        }
        Segment {
            ends: segment
                .ends
                .map(|end| DVec2::from(self.position) + turn.rotate(end - widen(self.pivot))),
            ..segment
        }
    }

    pub(crate) fn segments(&self, number: u32) -> impl Iterator<Item = Segment> {
        let turn = self.turn();
        (0..self.shape.segment_count()).map(move |index| self.segment(number, index, turn))
    }

    /// The furthest that it reaches from its pivot.
    pub(crate) fn arm(&self) -> f64 {
        let distances = self
            .shape
            .points()
            .iter()
            .map(|&point| widen(point).distance(widen(self.pivot)));
        distances.fold(0.0, f64::max) + self.segments(0).next().map_or(0.0, |first| first.radius)
    }

    /// No point of it moves faster.
    pub(crate) fn top_speed(&self) -> f64 {
        widen(self.velocity).length() + f64::from(self.spin).abs() * self.arm()
    }

    /// No point of one of its segments moves faster.
    pub(crate) fn speed_along(&self, segment: &Segment) -> f64 {
        let [a, b] = segment.ends.map(|end| self.velocity_at(end).length());
        a.max(b) + f64::from(self.spin.abs()) * segment.radius
    }

    /// A box around it, where it is now.
    pub(crate) fn bounds(&self) -> Bounds {
        self.segments(0)
            .map(|segment| segment.bounds())
            .fold(NO_BOUNDS, union)
    }

    pub(crate) fn encloses(&self, point: DVec2) -> bool {
        match self.shape {
            Shape::Polyline(_) => false,
            Shape::Polygon(_) => {
                self.segments(0)
                    .filter(|side| side.crosses_ray(point, 0))
                    .count()
                    % 2
                    == 1
            }
            Shape::Circle { .. } => self.segments(0).any(|circle| circle.distance(point) < 0.0),
        }
    }
}
