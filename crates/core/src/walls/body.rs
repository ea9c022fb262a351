//! One obstacle: its shape, and where it has got to.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::piece::{Piece, segments_meet};
use super::tree::Tree;
use crate::error::{Result, invalid};
use crate::obstacle::{ObstacleDef, Shape};
use crate::{check, limits};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Body {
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
}

pub(crate) fn widen(point: [f32; 2]) -> DVec2 {
    Vec2::from(point).as_dvec2()
}

impl Shape {
    fn points(&self) -> &[[f32; 2]] {
        match self {
            Self::Polyline(points) | Self::Polygon(points) => points,
            Self::Circle { center, .. } => std::slice::from_ref(center),
        }
    }

    pub fn piece_count(&self) -> usize {
        self.points()
            .len()
            .saturating_sub(usize::from(matches!(self, Self::Polyline(_))))
    }

    fn piece(&self, body: u32, index: usize) -> Piece {
        let points = self.points();
        let radius = if let Self::Circle { radius, .. } = *self {
            radius.into()
        } else {
            0.0
        };
        Piece {
            ends: [
                widen(points[index]),
                widen(points[(index + 1) % points.len()]),
            ],
            radius,
            body,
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

    fn check(&self) -> Result<()> {
        let (key, fewest) = match *self {
            Self::Polyline(_) => ("polyline", 2),
            Self::Polygon(_) => ("polygon", 3),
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
        let count = self.piece_count();
        let tree = Tree::new((0..count).map(|index| self.piece(0, index)).collect());
        (0..count).find_map(|index| {
            let [a, b] = self.piece(0, index).ends;
            let mut met = None;
            tree.visit(a.midpoint(b), a.distance(b), |other| {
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

impl Body {
    pub fn new(id: u64, definition: ObstacleDef, group: u8) -> Result<Self> {
        let ObstacleDef {
            mut shape,
            pivot,
            velocity,
            spin,
            friction,
            restitution,
            color,
            ..
        } = definition;
        shape.drop_repeats();
        let corners = shape.points().iter().map(|&point| Vec2::from(point));
        let (low, high) = corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| {
            (low.min(point), high.max(point))
        });
        let pivot = pivot.unwrap_or(low.midpoint(high).into());
        let position = widen(pivot).into();
        let body = Self {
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
        };
        body.check().map(|()| body)
    }

    pub fn check(&self) -> Result<()> {
        self.shape.check()?;
        check::point("pivot", self.pivot)?;
        check::point("position", self.position.map(|value| value as f32))?;
        check::scalar("angle", self.angle as f32)?;
        check::point("velocity", self.velocity)?;
        check::scalar("spin", self.spin)?;
        check::material(self.friction, self.restitution)
    }

    pub fn moves(&self) -> bool {
        self.velocity != [0.0; 2] || self.spin != 0.0
    }

    pub fn velocity_at(&self, point: DVec2) -> DVec2 {
        widen(self.velocity) + (point - DVec2::from(self.position)).perp() * f64::from(self.spin)
    }

    /// The cosine and sine of its angle.
    pub fn turn(&self) -> DVec2 {
        DVec2::new(libm::cos(self.angle), libm::sin(self.angle))
    }

    /// One piece where it is now. `number` is the body's place in the world's list.
    pub fn piece(&self, number: u32, index: usize, turn: DVec2) -> Piece {
        let piece = self.shape.piece(number, index);
        Piece {
            ends: piece
                .ends
                .map(|end| DVec2::from(self.position) + turn.rotate(end - widen(self.pivot))),
            ..piece
        }
    }

    pub fn pieces(&self, number: u32) -> impl Iterator<Item = Piece> {
        let turn = self.turn();
        (0..self.shape.piece_count()).map(move |index| self.piece(number, index, turn))
    }

    /// The furthest that it reaches from its pivot.
    pub fn arm(&self) -> f64 {
        let distances = self
            .shape
            .points()
            .iter()
            .map(|&point| widen(point).distance(widen(self.pivot)));
        distances.fold(0.0, f64::max) + self.shape.piece(0, 0).radius
    }

    pub fn encloses(&self, point: DVec2) -> bool {
        let crosses_ray = |Piece { ends: [a, b], .. }: &Piece| {
            (a.y > point.y) != (b.y > point.y)
                && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
        };
        match self.shape {
            Shape::Polyline(_) => false,
            Shape::Polygon(_) => self.pieces(0).filter(crosses_ray).count() % 2 == 1,
            Shape::Circle { .. } => self
                .pieces(0)
                .any(|piece| piece.ends[0].distance(point) < piece.radius),
        }
    }
}
