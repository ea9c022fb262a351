//! Reading and changing obstacles, forces, emitters and drains.

use jostle_core::{ForceId, Obstacle, ObstacleId};
use jostle_scene::{DrainId, EmitterId};

use crate::arguments::{Point, Whole};

calls! { simulation;
    /// One obstacle.
    fn obstacle(obstacle: ObstacleId) -> Obstacle;
    /// Every obstacle.
    fn obstacles() -> Vec<Obstacle> = Vec::from_iter(simulation.world().obstacles());
    /// The points of each of an obstacle's outlines, where they are now. Carving may leave any number.
    fn obstacle_outlines(obstacle: ObstacleId) -> Vec<Vec<Point>>;
    /// The id of the obstacle with this name.
    fn obstacle_named(name: &str) -> ObstacleId = simulation.obstacle_named(name);
    /// Moves an obstacle steadily, so that it pushes balls ahead of it.
    fn set_obstacle_motion(obstacle: ObstacleId, velocity: Point = [0, 0], spin: f32 = 0);
    /// Puts an obstacle's pivot somewhere else at once.
    fn set_obstacle_pose(obstacle: ObstacleId, position: Point, angle: f32 = 0);
    /// Sets how fast the surface of an obstacle runs, as a belt.
    fn set_surface_speed(obstacle: ObstacleId, speed: f32);
    /// Takes all that is within a radius of a path out of a polygon obstacle, which keeps its id.
    fn carve(obstacle: ObstacleId, path: Vec<Point>, radius: f32 = 0.5);
    /// Removes an obstacle.
    fn remove_obstacle(obstacle: ObstacleId);
    /// Removes a field.
    fn remove_force(force: ForceId);

    /// The id of the emitter with this name.
    fn emitter_named(name: &str) -> EmitterId = simulation.emitter_named(name);
    /// How many balls an emitter has made.
    fn emitted(emitter: EmitterId) -> Whole = simulation.emitted(emitter);
    /// Switches an emitter.
    fn set_emitter_on(emitter: EmitterId, on: bool) = simulation.set_emitter_on(emitter, on);
    /// Puts an emitter somewhere else.
    fn move_emitter(emitter: EmitterId, position: Point, direction: Point = [0, -1]) =
        simulation.move_emitter(emitter, position, direction);
    /// The id of the drain with this name.
    fn drain_named(name: &str) -> DrainId = simulation.drain_named(name);
    /// How many balls a drain has removed.
    fn drained(drain: DrainId) -> Whole = simulation.drained(drain);
}
