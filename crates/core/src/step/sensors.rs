//! Finds the balls that enter and leave each sensor, substep by substep.

use glam::DVec2;

use crate::base::ids::{BallId, ObstacleId};
use crate::base::tree::around;
use crate::model::Model;
use crate::model::balls::NONE;
use crate::model::event::Event;
use crate::model::walls::segment::Segment;
use crate::neighbours::Neighbours;

/// A ball that may reach a sensor in this substep.
#[derive(Clone, Copy, Debug)]
struct Visitor {
    /// The sensor's place among the obstacles.
    sensor: usize,
    id: BallId,
    row: usize,
    start: DVec2,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sensors {
    visitors: Vec<Visitor>,
    segments: Vec<Segment>,
    inside: Vec<(ObstacleId, BallId)>,
    /// Of this frame so far.
    pub events: Vec<Event>,
}

impl Sensors {
    /// Before the balls move.
    pub fn find_visitors(&mut self, model: &Model, neighbours: &Neighbours, dt: f32) {
        self.visitors.clear();
        let columns = &model.balls.columns;
        for &sensor in &model.walls.sensors {
            let obstacle = &model.walls.obstacles[sensor];
            let [low, high] = around(obstacle.bounds(), obstacle.top_speed() * f64::from(dt));
            let first = self.visitors.len();
            neighbours.visit_all(model, [low, high], |rows| {
                for row in rows.filter(|&row| model.balls.slots[row] != NONE) {
                    let start = columns.exact_position(row);
                    let end = start + (columns.velocity(row) * dt).as_dvec2();
                    let gap = (low - start.max(end))
                        .max(start.min(end) - high)
                        .max_element();
                    if gap < 2.0 * f64::from(columns.radius[row])
                        && model.groups.touch(model.group(row), obstacle.group)
                    {
                        self.visitors.push(Visitor {
                            sensor,
                            id: model.balls.details(row).id,
                            row,
                            start,
                        });
                    }
                }
            });
            self.visitors[first..].sort_unstable_by_key(|visitor| visitor.id);
        }
    }

    /// Once the balls and the obstacles have moved.
    pub fn report(&mut self, model: &mut Model, dt: f32) {
        self.inside.clear();
        let before = &model.walls.in_sensors;
        for visitors in self.visitors.chunk_by(|a, b| a.sensor == b.sensor) {
            let obstacle = &model.walls.obstacles[visitors[0].sensor];
            let sensor = ObstacleId(obstacle.id);
            self.segments.clear();
            self.segments.extend(obstacle.segments(0));
            for &Visitor {
                id: ball,
                row,
                start,
                ..
            } in visitors
            {
                let end = model.balls.columns.exact_position(row);
                let radius = f64::from(model.balls.columns.radius[row]);
                let start = start + obstacle.velocity_at(start) * f64::from(dt);
                let touches = |segment: &Segment| segment.distance(end) < radius;
                let crosses = |segment: &Segment| {
                    segment.distance(start) >= radius
                        && segment.sweep(start, end - start, radius).is_some()
                };
                let is_inside = self.segments.iter().any(touches) || obstacle.encloses(end);
                let was_inside = before.binary_search(&(sensor, ball)).is_ok();
                if is_inside {
                    self.inside.push((sensor, ball));
                }
                if !was_inside && is_inside {
                    self.events.push(Event::Enter { ball, sensor });
                } else if !was_inside && self.segments.iter().any(crosses) {
                    self.events
                        .extend([Event::Enter { ball, sensor }, Event::Leave { ball, sensor }]);
                }
            }
        }
        for &(sensor, ball) in before {
            if self.inside.binary_search(&(sensor, ball)).is_err() && model.balls.row(ball).is_ok()
            {
                self.events.push(Event::Leave { ball, sensor });
            }
        }
        std::mem::swap(&mut model.walls.in_sensors, &mut self.inside);
    }
}
