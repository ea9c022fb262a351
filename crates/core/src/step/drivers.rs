//! Finds what may crush balls in a frame because nothing can stop it.

use crate::base::tree::{Bounded, NO_BOUNDS, around, meet, union};
use crate::model::Model;
use crate::model::walls::PlacedObstacle;
use crate::model::walls::segment::Segment;
use crate::neighbours::Neighbours;

/// That of the fastest obstacle that may meet a ball or a body. One that moves by itself changes nothing elsewhere.
pub(super) fn top_speed(model: &Model, neighbours: &Neighbours) -> f32 {
    if model.walls.top_speed == 0.0 {
        return 0.0;
    }
    let frame_rate = f64::from(model.settings.frame_rate);
    let moving = model.walls.obstacles.iter().zip(0..);
    let mut fastest = 0.0;
    for (obstacle, number) in moving.filter(|(it, _)| it.moves() && !it.sensor) {
        let speed = obstacle.top_speed();
        let travel = speed / frame_rate;
        let meets_ball = |segment: Segment| is_near_ball(&segment, travel, model, neighbours);
        if speed > fastest
            && (obstacle.segments(number).any(meets_ball)
                || is_near_body(obstacle, number, travel, model))
        {
            fastest = speed;
        }
    }
    fastest as f32
}

/// Whether it comes within a radius of a ball that collides.
fn is_near_ball(segment: &Segment, travel: f64, model: &Model, neighbours: &Neighbours) -> bool {
    let columns = &model.balls.columns;
    let is_near = |row: usize| {
        let reach = travel + 2.0 * f64::from(columns.radius[row]);
        columns.collides(row) && segment.distance(columns.exact_position(row)) < reach
    };
    let margin = travel + f64::from(model.balls.sizes.largest_radius());
    let mut any_near = false;
    neighbours.visit_all(model, around(segment.bounds(), margin), true, |mut rows| {
        any_near = any_near || rows.any(is_near);
    });
    any_near
}

fn is_near_body(obstacle: &PlacedObstacle, number: u32, travel: f64, model: &Model) -> bool {
    let boxes = obstacle.segments(number).map(|segment| segment.bounds());
    let swept = around(boxes.fold(NO_BOUNDS, union), travel);
    let mut bodies = model.bodies.list.iter();
    bodies.any(|body| meet(swept, body.surroundings()))
}
