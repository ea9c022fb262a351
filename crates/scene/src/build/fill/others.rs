//! What a fill has to leave room for.

use glam::Vec2;
use jostle_core::internal::Order;
use jostle_core::internal::groups_touch;
use jostle_core::{Ball, GroupId, World};

use crate::stroke::by_start;

/// The balls already in a region, swept from the bottom up.
pub(super) struct Others {
    /// The lowest last.
    above: Vec<Ball>,
    level: Vec<Ball>,
    margin: f32,
}

impl Others {
    pub fn new(world: &World, group: GroupId, [low, high]: [Vec2; 2], margin: f32) -> Self {
        let near = |ball: &Ball| {
            let position = Vec2::from(ball.position);
            (low - position).max(position - high).max_element() < ball.radius
        };
        let mut above: Vec<Ball> = world
            .balls()
            .filter(|ball| near(ball) && ball.collides && groups_touch(world, group, ball.group))
            .collect();
        above.order_stably_by(|a, b| {
            (b.position[1] - b.radius).total_cmp(&(a.position[1] - a.radius))
        });
        Self {
            above,
            level: Vec::new(),
            margin,
        }
    }

    /// The stretches of x, in order of their starts, where a new ball at this height would overlap one of them.
    pub fn spans_at(&mut self, y: f32) -> Vec<[f32; 2]> {
        while let Some(ball) = self
            .above
            .pop_if(|ball| ball.position[1] - ball.radius - self.margin < y)
        {
            self.level.push(ball);
        }
        self.level
            .retain(|ball| ball.position[1] + ball.radius + self.margin > y);
        let span = |ball: &Ball| {
            let reach = ball.radius + self.margin;
            let rise = ball.position[1] - y;
            let half = (reach * reach - rise * rise).max(0.0).sqrt();
            [ball.position[0] - half, ball.position[0] + half]
        };
        by_start(self.level.iter().map(span).collect())
    }
}
