//! The container and the obstacles.

mod carve;
mod container;
mod definition;
mod exits;
mod obstacle;
pub(crate) mod segment;
pub(crate) mod surface;

use std::collections::BTreeSet;

use glam::DVec2;

pub use definition::{Obstacle, ObstacleDef, Shape};
pub use obstacle::PlacedObstacle;
pub(crate) use obstacle::widen;
use segment::Segment;

use crate::base::ids::{BallId, ObstacleId};
use crate::base::tree::{Bounds, Tree, around, gap_between};
use crate::model::settings::Container;

#[derive(Clone, Debug, Default)]
pub(crate) struct Walls {
    pub container: Option<Container>,
    pub obstacles: Vec<PlacedObstacle>,
    pub next_id: u64,
    pub segment_count: usize,
    /// The places of the sensors among the obstacles. No tree has them.
    pub sensors: Vec<usize>,
    /// Each ball with each sensor that it overlaps.
    pub in_sensors: BTreeSet<(BallId, ObstacleId)>,
    /// No point of any obstacle moves faster.
    pub top_speed: f32,
    /// How often the trees have been built again.
    pub revision: u64,
    /// Whether the trees are out of date: that of the obstacles that stand still, and that of those that move.
    stale: [bool; 2],
    fixed: Tree<Segment>,
    moving: Tree<Segment>,
    /// The obstacles that have an inside, each with a box that covers it however it turns.
    interiors: Tree,
    /// For each obstacle, how far it reaches from its pivot, and the cosine and sine of its angle.
    arms: Vec<f64>,
    turns: Vec<DVec2>,
}

impl Walls {
    /// Call it with whether the obstacle moves, before an edit and after it.
    pub fn note_edit(&mut self, moves: bool) {
        self.stale[usize::from(moves)] = true;
    }

    /// Call it when a ball is removed.
    pub fn forget_ball(&mut self, ball: BallId) {
        let all = (ball, ObstacleId(0))..=(ball, ObstacleId(u64::MAX));
        self.in_sensors.extract_if(all, |_| true).for_each(drop);
    }

    pub fn is_edited(&self) -> bool {
        self.stale != [false; 2]
    }

    /// Builds the trees again, if the obstacles have been edited.
    pub fn update_trees(&mut self) {
        if !self.is_edited() {
            return;
        }
        self.revision += 1;
        let obstacles = &self.obstacles;
        for (tree, moves) in [(&mut self.fixed, false), (&mut self.moving, true)] {
            if std::mem::take(&mut self.stale[usize::from(moves)]) {
                let chosen = obstacles
                    .iter()
                    .zip(0..)
                    .filter(|(obstacle, _)| obstacle.moves() == moves && !obstacle.sensor);
                tree.refill(chosen.flat_map(|(obstacle, number)| obstacle.segments(number)));
            }
        }
        self.sensors = (0..obstacles.len())
            .filter(|&number| obstacles[number].sensor)
            .collect();
        self.arms = obstacles.iter().map(PlacedObstacle::arm).collect();
        self.turns = obstacles.iter().map(PlacedObstacle::turn).collect();
        let with_inside = (0..obstacles.len())
            .filter(|&number| !matches!(obstacles[number].shape, Shape::Polyline(_)));
        self.interiors.refill(
            with_inside.map(|number| (cover(&obstacles[number], self.arms[number]), number)),
        );
        let moving = obstacles
            .iter()
            .filter(|obstacle| obstacle.moves() && !obstacle.sensor);
        self.top_speed = moving.map(PlacedObstacle::top_speed).fold(0.0, f64::max) as f32;
    }

    pub fn advance(&mut self, dt: f32) {
        if self.moving.items.is_empty() && self.sensors.is_empty() {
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
        for segment in &mut self.moving.items {
            let number = segment.obstacle as usize;
            *segment = self.obstacles[number].segment(
                segment.obstacle,
                segment.index as usize,
                self.turns[number],
            );
        }
        self.moving.refit();
    }

    /// Visits at least every segment that reaches into the box, in no promised order. One that stands still comes
    /// with a number for [`Self::fixed_segment`], which holds until the obstacles are edited.
    #[inline]
    pub fn visit(&self, bounds: Bounds, mut visit: impl FnMut(Option<usize>, &Segment)) {
        if self.is_edited() {
            let all = self
                .obstacles
                .iter()
                .zip(0..)
                .filter(|(obstacle, _)| !obstacle.sensor)
                .flat_map(|(obstacle, number)| obstacle.segments(number));
            all.for_each(|segment| visit(None, &segment));
        } else {
            self.fixed
                .visit(bounds, |number, segment| visit(Some(number), segment));
            self.moving.visit(bounds, |_, segment| visit(None, segment));
        }
    }

    #[inline]
    pub fn fixed_segment(&self, number: usize) -> Option<&Segment> {
        self.fixed.items.get(number)
    }

    /// One segment where it is now. The trees must be up to date.
    #[inline]
    pub fn segment(&self, obstacle: u32, index: u32) -> Segment {
        self.obstacles[obstacle as usize].segment(
            obstacle,
            index as usize,
            self.turns[obstacle as usize],
        )
    }

    pub fn moving_segments(&self) -> &[Segment] {
        &self.moving.items
    }

    /// No obstacle is nearer to the point.
    pub fn least_distance(&self, point: DVec2) -> f64 {
        let distance = |bounds: Bounds| gap_between(bounds, [point; 2]);
        distance(self.fixed.bounds()).min(distance(self.moving.bounds()))
    }

    fn encloses(&self, number: usize, point: DVec2) -> bool {
        let obstacle = &self.obstacles[number];
        if self.is_edited() || !matches!(obstacle.shape, Shape::Polygon(_)) {
            return obstacle.encloses(point);
        }
        let tree = if obstacle.moves() {
            &self.moving
        } else {
            &self.fixed
        };
        // The shorter way out passes fewer sides.
        let [low, high] = tree.bounds();
        let axis = (high - low).min_position();
        let mut far = point;
        far[axis] = f64::MAX;
        let mut is_inside = false;
        tree.visit([point, far], |_, side| {
            is_inside ^= side.obstacle as usize == number && side.crosses_ray(point, axis)
        });
        is_inside
    }

    /// Readies [`Self::free_place`] after obstacles have moved.
    pub fn locate_interiors(&mut self) {
        if !self.moving.items.is_empty() && !self.is_edited() {
            for (bounds, number) in &mut self.interiors.items {
                *bounds = cover(&self.obstacles[*number], self.arms[*number]);
            }
            self.interiors.refit();
        }
    }

    /// The first of the polygons and circles that a point is inside, among those that `stops` holds for.
    pub fn enclosing(
        &self,
        point: DVec2,
        stops: impl Fn(&PlacedObstacle) -> bool,
    ) -> Option<usize> {
        let mut inside: Option<usize> = None;
        let mut test = |number: usize| {
            if inside.is_none_or(|first| number < first)
                && !self.obstacles[number].sensor
                && self.obstacles[number].surface.one_way.is_none()
                && stops(&self.obstacles[number])
                && self.encloses(number, point)
            {
                inside = Some(number);
            }
        };
        if self.is_edited() {
            (0..self.obstacles.len()).for_each(test);
        } else {
            self.interiors
                .visit([point; 2], |_, &(_, number)| test(number));
        }
        inside
    }
}

fn cover(obstacle: &PlacedObstacle, arm: f64) -> Bounds {
    around([obstacle.position.into(); 2], arm)
}
