//! The walls that a drop feels.

use glam::DVec2;

use super::nearby::Clearance;
use super::sweep::{MovingBall, WallBuffers, WallSweep};
use crate::model::walls::segment::Segment;

/// A second segment counts only if it faces another way: the cosine between their normals is less than this. That is 60°, the
/// angle between neighbours in a lattice.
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
        for (normal, distance) in self
            .walls
            .container_sides(ball.position)
            .into_iter()
            .flatten()
        {
            offer(NearWall {
                normal,
                distance,
                obstacle: None,
            });
        }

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
}
