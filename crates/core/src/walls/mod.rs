//! The container and the obstacles.

mod body;
pub(crate) mod piece;
pub(crate) mod slide;
mod tree;

use glam::DVec2;

pub(crate) use body::{Body, widen};
use piece::Piece;
use tree::Tree;

use crate::obstacle::Shape;
use crate::settings::Container;

#[derive(Clone, Debug, Default)]
pub(crate) struct Walls {
    pub container: Option<Container>,
    pub bodies: Vec<Body>,
    pub next_id: u64,
    pub piece_count: usize,
    /// Whether the bodies have changed since the trees were built.
    pub edited: bool,
    /// No point of any obstacle moves faster.
    pub top_speed: f32,
    fixed: Tree,
    moving: Tree,
    /// The bodies that have an inside, each as one piece that covers it.
    solids: Tree,
    turns: Vec<DVec2>,
}

impl Walls {
    pub fn rebuild(&mut self) {
        let numbered = || self.bodies.iter().zip(0..);
        let tree = |moves: bool| {
            Tree::new(
                numbered()
                    .filter(|(body, _)| body.moves() == moves)
                    .flat_map(|(body, number)| body.pieces(number))
                    .collect(),
            )
        };
        self.fixed = tree(false);
        self.moving = tree(true);
        let solids = numbered()
            .filter(|(body, _)| !matches!(body.shape, Shape::Polyline(_)))
            .map(|(body, number)| Piece {
                ends: [body.position.into(); 2],
                radius: body.arm(),
                body: number,
                index: 0,
            });
        self.solids = Tree::new(solids.collect());
        let speed =
            |body: &Body| widen(body.velocity).length() + f64::from(body.spin).abs() * body.arm();
        self.top_speed = self
            .bodies
            .iter()
            .filter(|body| body.moves())
            .map(speed)
            .fold(0.0, f64::max) as f32;
        self.turns = self.bodies.iter().map(Body::turn).collect();
        self.edited = false;
    }

    pub fn advance(&mut self, dt: f32) {
        if self.moving.pieces.is_empty() {
            return;
        }
        for (body, turn) in self
            .bodies
            .iter_mut()
            .zip(&mut self.turns)
            .filter(|(body, _)| body.moves())
        {
            body.position =
                (DVec2::from(body.position) + widen(body.velocity) * f64::from(dt)).into();
            body.angle += f64::from(body.spin) * f64::from(dt);
            *turn = body.turn();
        }
        for piece in &mut self.moving.pieces {
            let number = piece.body as usize;
            *piece =
                self.bodies[number].piece(piece.body, piece.index as usize, self.turns[number]);
        }
        self.moving.refit();
    }

    /// Visits at least every piece within `reach` of the point, in no promised order.
    pub fn visit(&self, point: DVec2, reach: f64, mut visit: impl FnMut(&Piece)) {
        if self.edited {
            self.bodies
                .iter()
                .zip(0..)
                .flat_map(|(body, number)| body.pieces(number))
                .for_each(|piece| visit(&piece));
        } else {
            self.fixed.visit(point, reach, &mut visit);
            self.moving.visit(point, reach, &mut visit);
        }
    }

    /// Readies [`Self::way_out`] after obstacles have moved.
    pub fn locate_solids(&mut self) {
        if !self.moving.pieces.is_empty() {
            self.solids.pieces.iter_mut().for_each(|cover| {
                cover.ends = [self.bodies[cover.body as usize].position.into(); 2]
            });
            self.solids.refit();
        }
    }

    /// If the point is inside a solid obstacle, the nearest place outside it for a ball of this radius.
    pub fn way_out(
        &self,
        point: DVec2,
        radius: f64,
        stops: impl Fn(&Body) -> bool,
    ) -> Option<DVec2> {
        let mut inside: Option<u32> = None;
        self.solids.visit(point, 0.0, |cover| {
            let body = &self.bodies[cover.body as usize];
            if inside.is_none_or(|first| cover.body < first) && stops(body) && body.encloses(point)
            {
                inside = Some(cover.body);
            }
        });
        let distance = |piece: &Piece| piece.nearest(point).distance_squared(point);
        let piece = self.bodies[inside? as usize]
            .pieces(0)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let outward = if piece.radius > 0.0 {
            piece.normal_at(point)
        } else {
            -piece.normal_at(point)
        };
        Some(piece.nearest(point) + outward * (piece.radius + radius))
    }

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
}
