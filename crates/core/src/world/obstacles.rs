use glam::DVec2;

use super::World;
use crate::base::error::{Result, over_limit};
use crate::base::ids::{self, ObstacleId};
use crate::base::{check, limits};
use crate::model::edits::Edit;
use crate::model::walls::{Obstacle, ObstacleDef, Shape};
use crate::model::walls::{PlacedObstacle, widen};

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

    fn place_obstacle(&mut self, index: usize) {
        self.model.walls.edited = true;
        self.model.edits.record(Edit::Obstacles);
        let obstacle = &self.model.walls.obstacles[index];
        if self.model.balls.first_newborn > 0 && !matches!(obstacle.shape, Shape::Polyline(_)) {
            let center = DVec2::from(obstacle.position);
            let arm = obstacle.arm();
            self.make_newborn_where(|model, row| {
                let position = model.balls.columns.exact_position(row);
                position.distance_squared(center) < arm * arm
                    && model.walls.obstacles[index].encloses(position)
            });
        }
    }

    fn obstacle_index(&self, id: ObstacleId) -> Result<usize> {
        ids::find(&self.model.walls.obstacles, id.0, |obstacle| obstacle.id)
            .ok_or_else(|| id.missing())
    }

    /// Removes an obstacle.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<()> {
        let index = self.obstacle_index(id)?;
        let obstacle = self.model.walls.obstacles.remove(index);
        self.model.walls.segment_count -= obstacle.shape.segment_count();
        self.model.walls.edited = true;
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
        let obstacle = &mut self.model.walls.obstacles[index];
        (obstacle.velocity, obstacle.spin) = motion;
        self.model.walls.edited = true;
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
        self.model.walls.obstacles[index].angle = check::scalar("angle", angle)?.into();
        self.model.walls.obstacles[index].position = widen(position).into();
        self.place_obstacle(index);
        Ok(())
    }

    /// One obstacle.
    pub fn obstacle(&self, id: ObstacleId) -> Result<Obstacle> {
        self.obstacle_index(id)
            .map(|index| describe(&self.model.walls.obstacles[index]))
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
    }
}
