//! The container and the obstacles.

mod definition;
mod obstacle;
pub(crate) mod segment;
mod tree;

use glam::DVec2;

pub use definition::{Obstacle, ObstacleDef, Shape};
pub use obstacle::PlacedObstacle;
pub(crate) use obstacle::widen;
use segment::Segment;
use tree::Tree;

use crate::model::settings::Container;

#[derive(Clone, Debug, Default)]
pub(crate) struct Walls {
    pub container: Option<Container>,
    pub obstacles: Vec<PlacedObstacle>,
    pub next_id: u64,
    pub segment_count: usize,
    /// Whether the obstacles have changed since the trees were built.
    pub edited: bool,
    /// No point of any obstacle moves faster.
    pub top_speed: f32,
    fixed: Tree,
    moving: Tree,
    /// The obstacles that have an inside, each as one segment that covers it.
    interiors: Tree,
    turns: Vec<DVec2>,
}

impl Walls {
    /// Builds the trees again, if the obstacles have been edited.
    pub fn update_trees(&mut self) {
        if !self.edited {
            return;
        }

        let numbered = || self.obstacles.iter().zip(0..);
        let tree = |moves: bool| {
            Tree::new(
                numbered()
                    .filter(|(obstacle, _)| obstacle.moves() == moves)
                    .flat_map(|(obstacle, number)| obstacle.segments(number))
                    .collect(),
            )
        };
        self.fixed = tree(false);
        self.moving = tree(true);
        let interiors = numbered()
            .filter(|(obstacle, _)| !matches!(obstacle.shape, Shape::Polyline(_)))
            .map(|(obstacle, number)| Segment {
                ends: [obstacle.position.into(); 2],
                radius: obstacle.arm(),
                obstacle: number,
                index: 0,
            });
        self.interiors = Tree::new(interiors.collect());
        let speed = |obstacle: &PlacedObstacle| {
            widen(obstacle.velocity).length() + f64::from(obstacle.spin).abs() * obstacle.arm()
        };
        self.top_speed = self
            .obstacles
            .iter()
            .filter(|obstacle| obstacle.moves())
            .map(speed)
            .fold(0.0, f64::max) as f32;
        self.turns = self.obstacles.iter().map(PlacedObstacle::turn).collect();
        self.edited = false;
    }

    pub fn advance(&mut self, dt: f32) {
        if self.moving.segments.is_empty() {
            return;
        }
        for (obstacle, turn) in self
            .obstacles
            .iter_mut()
            .zip(&mut self.turns)
            .filter(|(obstacle, _)| obstacle.moves())
        {
            obstacle.position =
                (DVec2::from(obstacle.position) + widen(obstacle.velocity) * f64::from(dt)).into();
            obstacle.angle += f64::from(obstacle.spin) * f64::from(dt);
            *turn = obstacle.turn();
        }
        for segment in &mut self.moving.segments {
            let number = segment.obstacle as usize;
            *segment = self.obstacles[number].segment(
                segment.obstacle,
                segment.index as usize,
                self.turns[number],
            );
        }
        self.moving.refit();
    }

    /// Visits at least every segment within `reach` of the point, in no promised order.
    pub fn visit(&self, point: DVec2, reach: f64, mut visit: impl FnMut(&Segment)) {
        if self.edited {
            self.obstacles
                .iter()
                .zip(0..)
                .flat_map(|(obstacle, number)| obstacle.segments(number))
                .for_each(|segment| visit(&segment));
        } else {
            self.fixed.visit(point, reach, &mut visit);
            self.moving.visit(point, reach, &mut visit);
        }
    }

    /// Readies [`Self::way_out`] after obstacles have moved.
    pub fn locate_interiors(&mut self) {
        if !self.moving.segments.is_empty() {
            self.interiors.segments.iter_mut().for_each(|cover| {
                cover.ends = [self.obstacles[cover.obstacle as usize].position.into(); 2]
            });
            self.interiors.refit();
        }
    }

    /// If the point is inside a polygon or a circle, the nearest place outside it for a ball of this radius.
    pub fn way_out(
        &self,
        point: DVec2,
        radius: f64,
        stops: impl Fn(&PlacedObstacle) -> bool,
    ) -> Option<DVec2> {
        let mut inside: Option<u32> = None;
        let mut test = |number: u32| {
            let obstacle = &self.obstacles[number as usize];
            if inside.is_none_or(|first| number < first)
                && stops(obstacle)
                && obstacle.encloses(point)
            {
                inside = Some(number);
            }
        };
        if self.edited {
            (0..self.obstacles.len() as u32).for_each(test);
        } else {
            self.interiors
                .visit(point, 0.0, |cover| test(cover.obstacle));
        }
        let distance = |segment: &Segment| segment.nearest(point).distance_squared(point);
        let segment = self.obstacles[inside? as usize]
            .segments(0)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let outward = if segment.radius > 0.0 {
            segment.normal_at(point)
        } else {
            -segment.normal_at(point)
        };
        Some(segment.nearest(point) + outward * (segment.radius + radius))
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
