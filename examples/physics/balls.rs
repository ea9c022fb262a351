//! Balls and walls.

use jostle::{BallDef, Container, Fill, ObstacleDef, Region, Result, World};

use crate::{GRAVITY, Outcome, advance, weightless};

fn with_floor() -> Result<World> {
    let mut world = World::new();
    world
        .set_container(Container::Box {
            min: [-100.0, -0.5],
            max: [100.0, 100.0],
        })
        .map(|()| world)
}

pub fn free_fall() -> Outcome {
    let mut world = World::new();
    let ball = world.add_ball(BallDef::new([0.0, 0.0]))?;
    advance(&mut world, 2.0)?;
    Ok([-world.ball(ball)?.position[1], 2.0 * GRAVITY])
}

pub fn drag() -> Outcome {
    let mut world = weightless()?;
    world.set_drag(0.5)?;
    let ball = world.add_ball(BallDef::new([0.0, 0.0]).with_velocity([1.0, 0.0]))?;
    advance(&mut world, 2.0)?;
    Ok([world.ball(ball)?.velocity[0], (-1.0f32).exp()])
}

pub fn collision() -> Outcome {
    let mut world = weightless()?;
    world.set_restitution(0.7)?;
    let light = world.add_ball(
        BallDef::new([0.0, 0.0])
            .with_mass(1.0)
            .with_velocity([5.0, 0.0]),
    )?;
    let heavy = world.add_ball(BallDef::new([3.0, 0.0]).with_mass(1000.0))?;
    advance(&mut world, 1.0)?;
    Ok([
        (world.ball(heavy)?.velocity[0] - world.ball(light)?.velocity[0]) / 5.0,
        0.7,
    ])
}

pub fn bounce() -> Outcome {
    let mut world = with_floor()?;
    world.set_restitution(0.8)?;
    let ball = world.add_ball(BallDef::new([0.0, 10.0]))?;
    for rising in [true, false] {
        while (world.ball(ball)?.velocity[1] > 0.0) != rising {
            world.step()?;
        }
    }
    Ok([world.ball(ball)?.position[1] / 10.0, 0.8 * 0.8])
}

pub fn skid() -> Outcome {
    let mut world = with_floor()?;
    world.set_friction(0.3)?;
    let ball = world.add_ball(BallDef::new([0.0, 0.0]).with_velocity([6.0, 0.0]))?;
    advance(&mut world, 4.0)?;
    Ok([world.ball(ball)?.position[0], 36.0 / (2.0 * 0.3 * GRAVITY)])
}

pub fn slope() -> Outcome {
    let mut world = World::new();
    let (sine, cosine) = 30f32.to_radians().sin_cos();
    let ends = [-50.0, 50.0].map(|along| [along * cosine, -along * sine]);
    world.add_obstacle(ObstacleDef::polyline(ends).with_friction(0.2))?;
    let ball = world.add_ball(BallDef::new([0.5 * sine, 0.5 * cosine]))?;
    advance(&mut world, 3.0)?;
    let [x, y] = world.ball(ball)?.velocity;
    Ok([x.hypot(y) / 3.0, GRAVITY * (sine - 0.2 * cosine)])
}

pub fn weight() -> Outcome {
    let mut world = World::new();
    let cup = world.add_obstacle(ObstacleDef::polyline([
        [0.0, 40.0],
        [0.0, 0.0],
        [20.3, 0.0],
        [20.3, 40.0],
    ]))?;
    Fill::new(Region::rectangle([0.0, 0.0], [20.3, 40.0]))
        .with_count(400)
        .build(&mut world)?;
    advance(&mut world, 20.0)?;
    let forces = (0..300).map(|_| {
        world
            .step()
            .and_then(|()| Ok(-world.obstacle(cup)?.force[1]))
    });
    Ok([
        forces.sum::<Result<f32>>()? / 300.0,
        GRAVITY * world.balls().map(|ball| ball.mass).sum::<f32>(),
    ])
}

pub fn cut_shot() -> Outcome {
    let mut world = weightless()?;
    world.set_restitution(1.0)?;
    let struck = world.add_ball(BallDef::new([0.0, 0.0]))?;
    world.add_ball(BallDef::new([-3.0, -0.5]).with_velocity([40.0, 0.0]))?;
    advance(&mut world, 0.5)?;
    let [x, y] = world.ball(struck)?.velocity;
    Ok([y.atan2(x).to_degrees(), 30.0])
}

pub fn gas() -> Outcome {
    let mut world = weightless()?;
    world.set_restitution(1.0)?;
    world.set_container(Container::Box {
        min: [0.0; 2],
        max: [16.0; 2],
    })?;
    Fill::new(Region::rectangle([0.0; 2], [16.0; 2]))
        .with_count(100)
        .with_scatter(10.0)
        .build(&mut world)?;
    let start = world.energy().kinetic;
    advance(&mut world, 10.0)?;
    Ok([(world.energy().kinetic / start) as f32, 1.0])
}

pub fn bowl() -> Outcome {
    let mut world = World::new();
    world.set_container(Container::Circle {
        center: [0.0, 5.0],
        radius: 5.5,
    })?;
    let ball = world.add_ball(BallDef::new([-5.0, 5.0]))?;
    advance(&mut world, 10.0)?;
    let energy = world.energy();
    Ok([
        (energy.kinetic + energy.potential) as f32 / (GRAVITY * world.ball(ball)?.mass),
        5.0,
    ])
}

fn with_rough_floor() -> Result<World> {
    let mut world = with_floor()?;
    world.set_spins(true);
    world.set_friction(0.6).map(|()| world)
}

pub fn roll() -> Outcome {
    let mut world = with_rough_floor()?;
    let ball = world.add_ball(BallDef::new([0.0, 0.0]).with_velocity([9.0, 0.0]))?;
    advance(&mut world, 2.0)?;
    Ok([world.ball(ball)?.velocity[0], 9.0 * 2.0 / 3.0])
}

pub fn roll_downhill() -> Outcome {
    let mut world = with_rough_floor()?;
    let (sine, cosine) = 25f32.to_radians().sin_cos();
    world.set_gravity([GRAVITY * sine, -GRAVITY * cosine])?;
    let ball = world.add_ball(BallDef::new([0.0, 0.0]))?;
    advance(&mut world, 3.0)?;
    Ok([
        world.ball(ball)?.velocity[0] / 3.0,
        GRAVITY * sine * 2.0 / 3.0,
    ])
}
