//! The walls that a drop feels.

use glam::DVec2;

use super::{Clearance, MovingBall, WallBuffers, WallSweep};
use crate::model::settings::Container;
use crate::model::walls::segment::Segment;
use crate::model::walls::widen;

/// A second segment counts only if it faces another way: the cosine between their normals is less than this.
const ANOTHER_WAY: f64 = 0.5;

/// A wall near a point.
#[derive(Clone, Copy)]
pub(crate) struct NearWall {
    pub normal: DVec2,
    pub distance: f64,
    /// `None` is the container.
    pub obstacle: Option<u32>,
}

impl WallSweep<'_> {
    /// Visits each wall within `reach` of the ball's centre once, however many segments it has there.
    pub fn visit_near(
        &self,
        ball: &MovingBall,
        reach: f64,
        clearance: &mut Clearance,
        buffers: &mut WallBuffers,
        mut visit: impl FnMut(NearWall),
    ) {
        let mut offer = |wall: NearWall| {
            if wall.distance < reach {
                visit(wall);
            }
        };
        self.container_sides(ball.position)
            .into_iter()
            .flatten()
            .for_each(&mut offer);

        let near = |segment: &Segment| NearWall {
            normal: segment.normal_at(ball.position),
            distance: segment.distance(ball.position),
            obstacle: Some(segment.obstacle),
        };
        let gap = reach - ball.radius;
        let known = clearance
            .segment
            .and_then(|number| self.walls.fixed_segment(number));
        if let Some(segment) = known.filter(|_| f64::from(clearance.distance) > gap) {
            return offer(near(segment));
        }
        self.find_nearby(ball, gap, clearance, &mut buffers.nearby);
        let by_distance = |a: &NearWall, b: &NearWall| a.distance.total_cmp(&b.distance);
        let Some(nearest) = buffers.nearby.iter().map(near).min_by(by_distance) else {
            return;
        };
        offer(nearest);
        let others = buffers
            .nearby
            .iter()
            .map(near)
            .filter(|wall| wall.normal.dot(nearest.normal) < ANOTHER_WAY);
        others.min_by(by_distance).into_iter().for_each(offer);
    }

    fn container_sides(&self, point: DVec2) -> [Option<NearWall>; 2] {
        let side = |normal: DVec2, distance: f64| {
            Some(NearWall {
                normal,
                distance,
                obstacle: None,
            })
        };
        match self.walls.container {
            None => [None; 2],
            Some(Container::Circle { center, radius }) => {
                let inward = widen(center) - point;
                [
                    side(
                        inward.normalize_or_zero(),
                        f64::from(radius) - inward.length(),
                    ),
                    None,
                ]
            }
            Some(Container::Box { min, max }) => [DVec2::X, DVec2::Y].map(|axis| {
                let from_min = (point - widen(min)).dot(axis);
                let from_max = (widen(max) - point).dot(axis);
                if from_min < from_max {
                    side(axis, from_min)
                } else {
                    side(-axis, from_max)
                }
            }),
        }
    }
}
