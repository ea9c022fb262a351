//! Finds what may crush balls in a frame because nothing can stop it.

use std::cell::Cell;

use crate::base::tree::{Bounded, Bounds, NO_BOUNDS, around, meet, union};
use crate::model::Model;
use crate::model::walls::segment::Segment;
use crate::neighbours::Neighbours;

/// That of the fastest obstacle or pin that may push something. One that moves by itself changes nothing elsewhere.
pub(super) fn top_speed(model: &Model, neighbours: &Neighbours) -> f32 {
    obstacle_speed(model, neighbours).max(pin_speed(model, neighbours))
}

fn obstacle_speed(model: &Model, neighbours: &Neighbours) -> f32 {
    if model.walls.top_speed == 0.0 {
        return 0.0;
    }
    let frame_rate = f64::from(model.settings.frame_rate);
    let moving = model.walls.obstacles.iter().zip(0..);
    let mut fastest = 0.0;
    for (obstacle, number) in moving.filter(|(it, _)| it.moves() && !it.sensor) {
        let speed = obstacle.top_speed();
        let travel = speed / frame_rate;
        let meets_ball = |segment| is_near_ball(&segment, travel, None, model, neighbours);
        let meets_body = || {
            let boxes = obstacle.segments(number).map(|segment| segment.bounds());
            is_near_body(around(boxes.fold(NO_BOUNDS, union), travel), model)
        };
        if speed > fastest && (obstacle.segments(number).any(meets_ball) || meets_body()) {
            fastest = speed;
        }
    }
    fastest as f32
}

fn pin_speed(model: &Model, neighbours: &Neighbours) -> f32 {
    let Model { balls, links, .. } = model;
    let mut fastest = 0.0;
    for (&id, target) in &model.forces.pin_targets {
        let Ok(row) = balls.row(id) else {
            continue;
        };
        let speed = balls.columns.velocity(row).length();
        let path = Segment::line([balls.columns.exact_position(row), target.as_dvec2()]);
        let radius = f64::from(balls.columns.radius[row]);
        let swept = around(path.bounds(), radius);
        let pushes = || {
            links.of(balls.slots[row]).next().is_some()
                || model.roster().is_held(row)
                || is_near_ball(&path, radius, Some(row), model, neighbours)
                || is_near_body(swept, model)
                || is_near_solid_link(swept, model)
        };
        if speed > fastest && pushes() {
            fastest = speed;
        }
    }
    fastest
}

/// Whether, with this much more `reach`, it comes within a radius of a ball that collides, other than that in `own_row`.
fn is_near_ball(
    segment: &Segment,
    reach: f64,
    own_row: Option<usize>,
    model: &Model,
    neighbours: &Neighbours,
) -> bool {
    let columns = &model.balls.columns;
    let any_near = Cell::new(false);
    let is_wanted = |row| !any_near.get() && Some(row) != own_row && columns.collides(row);
    neighbours.visit_near(model, segment, reach, true, is_wanted, |_| {
        any_near.set(true)
    });
    any_near.get()
}

fn is_near_body(swept: Bounds, model: &Model) -> bool {
    let mut bodies = model.bodies.list.iter();
    bodies.any(|body| meet(swept, body.surroundings()))
}

fn is_near_solid_link(swept: Bounds, model: &Model) -> bool {
    let balls = &model.balls;
    let margin = 2.0 * f64::from(balls.sizes.largest_radius());
    let position = |slot: u32| balls.columns.exact_position(balls.directory.row(slot));
    let mut solid = model.links.iter().filter(|link| link.spec.solid);
    solid.any(|link| meet(swept, around(link.ends.map(position), margin)))
}
