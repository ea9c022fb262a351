//! Balls that have come to rest sleep.
//!
//! A sleeper takes part in its contacts as ever, but stays where it is while they all but balance. A batch that holds only
//! sleepers, and has only sleepers around it, would repeat its last substep exactly, so it is skipped.
//!
//! Grains sleep one by one. What links or a liquid join sleeps only as a whole, an *island*.

pub(super) mod hold;
pub(super) mod islands;
pub(super) mod judge;
mod motion;

use crate::base::tree::{Bounded, around};
use crate::model::Model;
use crate::neighbours::Neighbours;

/// Wakes the sleepers that a moving obstacle may come within a radius of in this frame.
pub(super) fn wake_before_obstacles(model: &mut Model, neighbours: &Neighbours) {
    let columns = &model.balls.columns;
    let frame_rate = f64::from(model.settings.frame_rate);
    let mut woken = Vec::new();
    for segment in model.walls.moving_segments() {
        let obstacle = &model.walls.obstacles[segment.obstacle as usize];
        let speed = obstacle.speed_along(segment);
        let travel = speed.min(model.walls.top_speed.into()) / frame_rate;
        let in_reach = |&row: &usize| {
            columns.is_asleep(row)
                && segment.distance(columns.exact_position(row))
                    < travel + 2.0 * f64::from(columns.radius[row])
        };
        let margin = travel + f64::from(model.balls.sizes.largest_radius());
        neighbours.visit_all(model, around(segment.bounds(), margin), |rows| {
            woken.extend(rows.filter(in_reach))
        });
    }
    woken.into_iter().for_each(|row| model.wake(row));
}
