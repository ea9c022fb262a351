//! Rigid bodies and joints.

use std::f32::consts::TAU;

use jostle::{BodyId, JointDef, JointEnd, ObstacleDef, Polygon, Result, World};

use crate::{GRAVITY, Outcome, advance, period};

/// A rectangle, by its lower left corner and its size.
fn add(world: &mut World, [x, y]: [f32; 2], [width, height]: [f32; 2]) -> Result<BodyId> {
    let corners = [
        [x, y],
        [x + width, y],
        [x + width, y + height],
        [x, y + height],
    ];
    let parts = Polygon::new(corners).build(world)?;
    Ok(world.body_of(parts.balls[0])?.expect("a polygon is a body"))
}

fn with_floor() -> Result<World> {
    let mut world = World::new();
    world.add_obstacle(ObstacleDef::polyline([[-99.0, 0.0], [99.0, 0.0]]))?;
    world.set_friction(0.6).map(|()| world)
}

pub fn skid() -> Outcome {
    let mut world = with_floor()?;
    let body = add(&mut world, [-1.0, 0.0], [2.0, 1.0])?;
    world.set_body_velocity(body, [5.0, 0.0], 0.0)?;
    advance(&mut world, 2.0)?;
    Ok([world.body(body)?.position[0], 25.0 / (2.0 * 0.6 * GRAVITY)])
}

pub fn bounce() -> Outcome {
    let mut world = with_floor()?;
    world.set_restitution(0.8)?;
    let body = add(&mut world, [0.0, 5.0], [6.0, 1.0])?;
    advance(&mut world, 1.2)?;
    let mut highest = 0f32;
    while world.time() < 2.4 {
        world.step()?;
        highest = highest.max(world.body(body)?.position[1] - 0.5);
    }
    Ok([highest / 5.0, 0.64])
}

pub fn pyramid() -> Outcome {
    let mut world = with_floor()?;
    let mut top = None;
    for row in 0..20 {
        for place in 0..20 - row {
            let corner = [1.1 * (place as f32 + 0.5 * row as f32), row as f32];
            top = Some(add(&mut world, corner, [1.0; 2])?);
        }
    }
    advance(&mut world, 5.0)?;
    Ok([
        world.body(top.expect("it has a top"))?.position[1] + 0.5,
        20.0,
    ])
}

pub fn hinged_plank() -> Outcome {
    let mut world = World::new();
    let [width, length] = [0.2, 3.0];
    let body = add(&mut world, [-0.5 * width, -length], [width, length])?;
    world.add_joint(body, JointEnd::World, JointDef::hinge([0.0; 2]))?;
    world.set_body_velocity(body, [0.15, 0.0], 0.1)?;
    let gyration_squared = length * length / 3.0 + width * width / 12.0;
    Ok([
        period(&mut world, 5, |world| Ok(world.body(body)?.angle))?,
        TAU * (gyration_squared / (GRAVITY * 0.5 * length)).sqrt(),
    ])
}

pub fn sprung_slider() -> Outcome {
    let mut world = World::new();
    let body = add(&mut world, [0.0; 2], [2.0, 1.0])?;
    let rail = JointDef::slider([1.0, 0.5], [0.0, 1.0]).with_spring(50.0, 10.0);
    let rail = world.add_joint(body, JointEnd::World, rail)?;
    advance(&mut world, 5.0)?;
    Ok([-world.joint(rail)?.travel, 2.0 * GRAVITY / 50.0])
}
