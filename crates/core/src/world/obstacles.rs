//! Obstacles.

use glam::DVec2;

use super::World;
use crate::base::error::{Result, invalid, over_limit};
use crate::base::ids::{self, ObstacleId};
use crate::base::order::Order;
use crate::base::tree::{Bounds, NO_BOUNDS, around, meet, union};
use crate::base::{check, limits};
use crate::model::balls::NONE;
use crate::model::edits::Edit;
use crate::model::walls::{Obstacle, ObstacleDef, PlacedObstacle, Shape, widen};

impl World {
    /// Adds an obstacle. Free balls inside it are moved out.
    pub fn add_obstacle(&mut self, obstacle: ObstacleDef) -> Result<ObstacleId> {
        let segments = self.model.walls.segment_count + obstacle.shape.segment_count();
        if segments > limits::OBSTACLE_PIECES {
            return Err(over_limit(
                "segments and circles",
                segments,
                limits::OBSTACLE_PIECES,
                "simplify the obstacles",
            ));
        }
        let id = self.model.walls.next_id;
        let group = self.group_number(obstacle.group)?;
        let obstacle = PlacedObstacle::new(id, obstacle, group)?;
        self.model.walls.next_id += 1;
        self.model.walls.segment_count += obstacle.shape.segment_count();
        self.model.walls.obstacles.push(obstacle);
        self.place_obstacle(self.model.walls.obstacles.len() - 1);
        Ok(ObstacleId(id))
    }

    /// Call it before an obstacle is changed, and after.
    fn note_obstacle(&mut self, index: usize) {
        let obstacle = &self.model.walls.obstacles[index];
        let moves = obstacle.moves();
        if obstacle.sensor {
            self.model.edits.record_sensed(obstacle.bounds());
            return self.model.walls.note_edit(moves);
        }
        self.wake_near(obstacle.bounds());
        self.model.walls.note_edit(moves);
        if !moves {
            self.model.edits.record(Edit::Segments);
        }
    }

    /// Wakes all that may lean on something in this box.
    pub(super) fn wake_near(&mut self, bounds: Bounds) {
        let margin = f64::from(self.model.balls.sizes.largest_radius());
        let near = self.rows_near(around(bounds, margin));
        let sleepers: Vec<usize> = near
            .into_iter()
            .filter(|&row| self.model.balls.columns.is_asleep(row))
            .collect();
        sleepers.into_iter().for_each(|row| self.model.wake(row));
        self.model.edits.record_freed(bounds);
    }

    /// Call it once an obstacle is in a new place.
    fn place_obstacle(&mut self, index: usize) {
        self.note_obstacle(index);
        let obstacle = &self.model.walls.obstacles[index];
        if obstacle.sensor {
            return;
        }
        let bounds = obstacle.bounds();
        let balls = &self.model.balls;
        let is_enclosed = |&row: &usize| {
            !balls.is_pinned(row)
                && !balls.columns.is_newborn(row)
                && obstacle.encloses(balls.columns.exact_position(row))
        };
        let enclosed: Vec<usize> = self
            .rows_near(bounds)
            .into_iter()
            .filter(is_enclosed)
            .collect();
        for row in enclosed {
            self.model.make_newborn(row);
        }
        self.model.edits.record_placed(bounds);
    }

    /// The rows of the balls, apart from the newborn, that are within a radius of touching this box. They are in order.
    fn rows_near(&self, bounds: Bounds) -> Vec<usize> {
        let balls = &self.model.balls;
        let mut near = Vec::new();
        // Before the first step, all are newborn.
        if self.model.clock.frame == 0 && balls.sorted_rows == 0 {
            return near;
        }
        let is_near = |&row: &usize| {
            balls.slots[row] != NONE
                && !balls.columns.is_newborn(row)
                && meet(
                    bounds,
                    around(
                        [balls.columns.exact_position(row); 2],
                        2.0 * f64::from(balls.columns.radius[row]),
                    ),
                )
        };
        self.solver
            .neighbours
            .visit_all(&self.model, bounds, false, |rows| {
                near.extend(rows.filter(is_near))
            });
        near.order();
        near.dedup();
        near
    }

    pub(super) fn obstacle_index(&self, id: ObstacleId) -> Result<usize> {
        ids::find(&self.model.walls.obstacles, id.0, |obstacle| obstacle.id)
            .ok_or_else(|| id.missing())
    }

    /// Removes an obstacle.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<()> {
        let index = self.obstacle_index(id)?;
        self.note_obstacle(index);
        // The obstacles after it get new numbers.
        self.model.walls.note_edit(false);
        self.model.walls.note_edit(true);
        self.model.edits.record(Edit::Segments);
        let obstacle = self.model.walls.obstacles.remove(index);
        self.model
            .walls
            .in_sensors
            .retain(|&(_, sensor)| sensor != id);
        self.model.walls.segment_count -= obstacle.shape.segment_count();
        Ok(())
    }

    /// Sets an obstacle's velocity, and its spin in radians per second anticlockwise. This is how to move one
    /// so that it pushes balls ahead of it.
    pub fn set_obstacle_motion(
        &mut self,
        id: ObstacleId,
        velocity: impl Into<[f32; 2]>,
        spin: f32,
    ) -> Result<()> {
        let index = self.obstacle_index(id)?;
        let motion = (
            check::point("velocity", velocity)?,
            check::scalar("spin", spin)?,
        );
        let obstacle = &self.model.walls.obstacles[index];
        if (obstacle.velocity, obstacle.spin) != motion {
            self.note_obstacle(index);
            let obstacle = &mut self.model.walls.obstacles[index];
            (obstacle.velocity, obstacle.spin) = motion;
            self.note_obstacle(index);
        }
        Ok(())
    }

    /// Puts an obstacle's pivot somewhere else at once, turned by `angle` from how it was defined.
    pub fn set_obstacle_pose(
        &mut self,
        id: ObstacleId,
        position: impl Into<[f32; 2]>,
        angle: f32,
    ) -> Result<()> {
        let index = self.obstacle_index(id)?;
        let position = check::point("position", position)?;
        let angle = check::scalar("angle", angle)?;
        self.note_obstacle(index);
        self.model.walls.obstacles[index].angle = angle.into();
        self.model.walls.obstacles[index].position = widen(position).into();
        self.place_obstacle(index);
        Ok(())
    }

    /// Sets how fast the surface of a [belt](ObstacleDef::with_surface_speed) runs.
    pub fn set_surface_speed(&mut self, id: ObstacleId, speed: f32) -> Result<()> {
        let index = self.obstacle_index(id)?;
        let mut obstacle = self.model.walls.obstacles[index].clone();
        if std::mem::replace(&mut obstacle.surface.speed, speed) != speed {
            obstacle.check()?;
            self.model.walls.obstacles[index] = obstacle;
            self.note_obstacle(index);
        }
        Ok(())
    }

    /// Takes all that is within `radius` of a path out of a polygon obstacle, and wakes what lay there. The obstacle keeps
    /// its id, even if that leaves several pieces, holes or nothing.
    pub fn carve(
        &mut self,
        id: ObstacleId,
        path: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        radius: f32,
    ) -> Result<()> {
        let index = self.obstacle_index(id)?;
        let path = path
            .into_iter()
            .take(limits::CARVING_POINTS + 1)
            .map(|point| check::point("path", point));
        let path = path.collect::<Result<Vec<_>>>()?;
        check::between("radius", radius, limits::RADIUS)?;
        let obstacle = &self.model.walls.obstacles[index];
        if !matches!(obstacle.shape, Shape::Polygon(_)) || obstacle.sensor {
            return Err(invalid(
                "obstacle",
                format_args!("is {id}, which is not a solid polygon; only those can be carved"),
            ));
        } else if path.is_empty() {
            return Err(invalid("path", "needs at least 1 point"));
        } else if path.len() > limits::CARVING_POINTS {
            return Err(over_limit(
                "points in the path",
                path.len(),
                limits::CARVING_POINTS,
                "carve it in parts",
            ));
        }
        let stroke = around(
            path.iter()
                .map(|&point| [widen(point); 2])
                .fold(NO_BOUNDS, union),
            radius.into(),
        );
        if !meet(stroke, obstacle.bounds()) {
            return Ok(());
        }
        let carved = obstacle.carved(&path, radius);
        let walls = &mut self.model.walls;
        let segments = walls.segment_count - walls.obstacles[index].shape.segment_count()
            + carved.shape.segment_count();
        if segments > limits::OBSTACLE_PIECES {
            return Err(over_limit(
                "segments and circles",
                segments,
                limits::OBSTACLE_PIECES,
                "carve with a wider stroke",
            ));
        }
        walls.segment_count = segments;
        walls.note_edit(carved.moves());
        walls.obstacles[index] = carved;
        self.model.edits.record(Edit::Segments);
        self.wake_near(stroke);
        Ok(())
    }

    /// The points of each of an obstacle's outlines, where they are now. One that has been carved may have any number, with
    /// the solid on their left.
    pub fn obstacle_outlines(&self, id: ObstacleId) -> Result<Vec<Vec<[f32; 2]>>> {
        let obstacle = &self.model.walls.obstacles[self.obstacle_index(id)?];
        let turn = obstacle.turn();
        let place = |&point: &[f32; 2]| {
            (DVec2::from(obstacle.position) + turn.rotate(widen(point) - widen(obstacle.pivot)))
                .as_vec2()
                .into()
        };
        Ok(obstacle
            .rings()
            .map(|ring| ring.iter().map(place).collect())
            .collect())
    }

    /// One obstacle.
    pub fn obstacle(&self, id: ObstacleId) -> Result<Obstacle> {
        self.obstacle_index(id)
            .map(|index| describe(&self.model.walls.obstacles[index]))
    }

    /// An obstacle's outline, where it is now. If carving has left [several](Self::obstacle_outlines), it is the first.
    pub fn obstacle_shape(&self, id: ObstacleId) -> Result<Shape> {
        self.obstacle_index(id)
            .map(|index| self.model.walls.obstacles[index].placed_shape())
    }

    /// Every obstacle, in order of id.
    pub fn obstacles(&self) -> impl Iterator<Item = Obstacle> {
        self.model.walls.obstacles.iter().map(describe)
    }
}

fn describe(obstacle: &PlacedObstacle) -> Obstacle {
    Obstacle {
        id: ObstacleId(obstacle.id),
        position: obstacle.position.map(|value| value as f32),
        angle: obstacle.angle as f32,
        velocity: obstacle.velocity,
        spin: obstacle.spin,
        force: obstacle.force,
        torque: obstacle.torque,
        color: obstacle.color,
        sensor: obstacle.sensor,
    }
}
