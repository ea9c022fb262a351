//! The race in Rapier, a general rigid-body engine, on all threads.

use rapier2d::prelude::*;

use crate::Race;

pub fn run(race: &Race, stiffened: bool) -> Vec<[f32; 2]> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, race.gravity);
    if stiffened {
        let parameters = &mut world.integration_parameters;
        parameters.num_solver_iterations = 12;
        parameters.normalized_allowed_linear_error = 0.0005;
        parameters.normalized_prediction_distance = 0.15;
        parameters.contact_softness.natural_frequency = 120.0;
        parameters.static_contact_softness.natural_frequency = 240.0;
    }
    let half = 0.5 * Vector::from(race.size);
    for side in [Vector::X, Vector::Y, Vector::NEG_X, Vector::NEG_Y] {
        let wall = ColliderBuilder::cuboid(half.x, half.y)
            .translation(half + 2.0 * half * side)
            .friction(0.0);
        world.insert(RigidBodyBuilder::fixed(), wall);
    }
    let add = |&position: &[f32; 2]| {
        let body = RigidBodyBuilder::dynamic()
            .translation(position.into())
            .lock_rotations();
        world
            .insert(body, ColliderBuilder::ball(0.5).friction(0.0))
            .0
    };
    let balls: Vec<RigidBodyHandle> = race.balls.iter().map(add).collect();
    (0..race.frames).for_each(|_| world.step());
    balls
        .iter()
        .map(|&ball| world.bodies[ball].translation().into())
        .collect()
}
