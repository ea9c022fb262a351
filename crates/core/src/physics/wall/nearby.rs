//! Which walls a ball can reach.

use glam::DVec2;

use super::sweep::{MovingBall, WallBuffers, WallSweep};
use crate::base::order::Order;
use crate::base::tree::around;
use crate::model::walls::Walls;
use crate::model::walls::segment::Segment;
use crate::notes::Notes;

/// A ball looks this many radii beyond its path, so that it need not look again for a while.
pub(crate) const HORIZON: f64 = 6.0;
/// It lies against a segment that is within this many radii.
pub(crate) const AGAINST: f64 = 0.25;

/// What a ball remembers of the obstacles around it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clearance {
    /// The number of the fixed segment that it lies against.
    pub segment: Option<usize>,
    /// It can travel this far before it meets any other.
    pub distance: f32,
}

impl Clearance {
    #[inline(always)]
    pub fn of<C: std::ops::Deref<Target = [f32]>>(notes: &Notes<C>, row: usize) -> Self {
        let number = notes
            .near_segment
            .get(row)
            .map_or(0, |&number| number as u32 as usize);
        Self {
            segment: number.checked_sub(1),
            distance: notes.clearance[row],
        }
    }

    #[inline(always)]
    pub fn store(self, notes: &mut Notes<&mut [f32]>, row: usize) {
        notes.clearance[row] = self.distance;
        if let Some(number) = notes.near_segment.get_mut(row) {
            *number = self.segment.map_or(0, |number| number as u32 + 1) as f32;
        }
    }

    /// How far it can travel before it meets any segment at all.
    #[inline(always)]
    pub fn of_all(self) -> f32 {
        if self.segment.is_some() {
            0.0
        } else {
            self.distance
        }
    }

    /// Returns how far a ball can travel before it meets any wall, and keeps only the distance beyond that.
    #[inline]
    pub fn take_room(&mut self, walls: &Walls, position: DVec2, radius: f32) -> f32 {
        let to_container = walls
            .container_gap(position, radius.into())
            .min(f32::MAX.into()) as f32;
        if walls.obstacles.is_empty() {
            self.distance = f32::MIN;
            return to_container;
        }
        let room = self.of_all().min(to_container);
        self.distance -= room;
        room
    }

    /// With what is left of that room.
    #[inline]
    pub fn with_room(self, room: f32) -> Self {
        Self {
            distance: (self.distance + room).max(0.0),
            ..self
        }
    }
}

impl WallSweep<'_> {
    /// Lists the segments within `travel` of the ball's surface, where they are when the sweep starts.
    pub fn find_nearby(
        &self,
        ball: &MovingBall,
        travel: f64,
        clearance: &mut Clearance,
        nearby: &mut Vec<Segment>,
    ) {
        nearby.clear();
        if self.walls.obstacles.is_empty() || f64::from(clearance.of_all()) > travel {
            return;
        }
        let moved = f64::from(self.walls.top_speed) * self.elapsed;
        let horizon = 2.0 * travel + HORIZON * ball.radius;
        let open_space = self.walls.least_distance(ball.position) - ball.radius - moved;
        let mut room = horizon.max(open_space);
        let mut against: Option<(f64, usize)> = None;
        self.walls.visit(
            around([ball.position; 2], horizon + ball.radius + moved),
            |number, segment| {
                let obstacle = &self.walls.obstacles[segment.obstacle as usize];
                if !self.groups.touch(ball.group, obstacle.group) {
                    return;
                }
                let mut segment = *segment;
                if number.is_none() {
                    segment.ends = segment
                        .ends
                        .map(|end| end + obstacle.velocity_at(end) * self.elapsed);
                }
                let gap = segment.distance(ball.position) - ball.radius;
                let acts = gap <= travel && obstacle.stops(&segment, ball.position, ball.radius);
                nearby.extend(acts.then_some(segment));
                match number
                    .filter(|_| obstacle.surface.is_plain())
                    .filter(|_| gap < against.map_or(AGAINST * ball.radius, |(nearest, _)| nearest))
                {
                    Some(number) => {
                        room = against
                            .replace((gap, number))
                            .map_or(room, |(second, _)| room.min(second))
                    }
                    None => room = room.min(gap),
                }
            },
        );
        nearby.order_by_key(|segment| (segment.obstacle, segment.index));
        *clearance = Clearance {
            segment: against.map(|(_, number)| number),
            distance: room.min(f32::MAX.into()) as f32,
        };
    }

    /// When, from 0 to 1, the ball first runs into a wall.
    pub fn first_hit(
        &self,
        ball: &MovingBall,
        mut clearance: Clearance,
        buffers: &mut WallBuffers,
    ) -> Option<f64> {
        let travel = ball.velocity * self.dt;
        self.find_nearby(
            ball,
            travel.length() + self.wall_travel(),
            &mut clearance,
            &mut buffers.nearby,
        );
        let hits = buffers.nearby.iter().filter_map(|segment| {
            let wall_velocity = self.walls.obstacles[segment.obstacle as usize]
                .velocity_at(segment.nearest(ball.position));
            let relative: DVec2 = travel - wall_velocity * self.dt;
            segment
                .sweep(ball.position, relative, ball.radius)
                .map(|(time, _)| time)
        });
        let leaves = self
            .walls
            .container_gap(ball.position + travel, ball.radius)
            < 0.0;
        let at_container = leaves.then(|| {
            self.walls
                .leave_container(ball.position, travel, ball.radius)
                .map_or(0.0, |(time, _)| time)
        });
        hits.chain(at_container).min_by(f64::total_cmp)
    }
}
