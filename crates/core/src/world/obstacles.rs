use glam::DVec2;

use super::World;
use crate::error::{Result, over_limit};
use crate::ids::{self, ObstacleId};
use crate::obstacle::{Obstacle, ObstacleDef, Shape};
use crate::walls::{Body, widen};
use crate::{check, limits};

impl World {
    /// Adds an obstacle. Free balls inside it are moved out.
    pub fn add_obstacle(&mut self, obstacle: ObstacleDef) -> Result<ObstacleId> {
        let pieces = self.walls.piece_count + obstacle.shape.piece_count();
        if pieces > limits::OBSTACLE_PIECES {
            return Err(over_limit(
                "segments and circles",
                pieces,
                limits::OBSTACLE_PIECES,
                "simplify the obstacles",
            ));
        }
        let id = self.walls.next_id;
        let group = self.group_number(obstacle.group)?;
        let body = Body::new(id, obstacle, group)?;
        self.walls.next_id += 1;
        self.walls.piece_count += body.shape.piece_count();
        self.walls.bodies.push(body);
        self.place_obstacle(self.walls.bodies.len() - 1);
        Ok(ObstacleId(id))
    }

    fn place_obstacle(&mut self, index: usize) {
        self.walls.edited = true;
        self.rows.columns.clearance[..self.solver.settled].fill(0.0);
        let body = &self.walls.bodies[index];
        if self.solver.settled > 0 && !matches!(body.shape, Shape::Polyline(_)) {
            let center = DVec2::from(body.position);
            let arm = body.arm();
            self.renew_where(|world, row| {
                let position = world.rows.columns.exact_position(row);
                position.distance_squared(center) < arm * arm
                    && world.walls.bodies[index].encloses(position)
            });
        }
    }

    fn obstacle_index(&self, id: ObstacleId) -> Result<usize> {
        ids::find(&self.walls.bodies, id.0, |body| body.id).ok_or_else(|| id.missing())
    }

    /// Removes an obstacle.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<()> {
        let body = self.walls.bodies.remove(self.obstacle_index(id)?);
        self.walls.piece_count -= body.shape.piece_count();
        self.walls.edited = true;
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
        let body = &mut self.walls.bodies[index];
        (body.velocity, body.spin) = motion;
        self.walls.edited = true;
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
        self.walls.bodies[index].angle = check::scalar("angle", angle)?.into();
        self.walls.bodies[index].position = widen(position).into();
        self.place_obstacle(index);
        Ok(())
    }

    /// One obstacle.
    pub fn obstacle(&self, id: ObstacleId) -> Result<Obstacle> {
        self.obstacle_index(id)
            .map(|index| describe(&self.walls.bodies[index]))
    }

    /// Every obstacle, in order of id.
    pub fn obstacles(&self) -> impl Iterator<Item = Obstacle> {
        self.walls.bodies.iter().map(describe)
    }
}

fn describe(body: &Body) -> Obstacle {
    Obstacle {
        id: ObstacleId(body.id),
        position: body.position.map(|value| value as f32),
        angle: body.angle as f32,
        velocity: body.velocity,
        spin: body.spin,
        force: body.force,
    }
}
