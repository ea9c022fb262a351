//! Strings, rods and springs.

use std::f32::consts::TAU;

use jostle::{BallDef, BallId, LinkDef, ObstacleDef, Result, Rope, RopeEnd, World};

use crate::{GRAVITY, Outcome, advance, period, weightless};

/// Hangs a ball from a pin at the origin.
fn hang(world: &mut World, ball: BallDef, link: LinkDef) -> Result<BallId> {
    let ends = [
        world.add_ball(BallDef::new([0.0, 0.0]).with_pinned(true))?,
        world.add_ball(ball)?,
    ];
    world.add_link(ends, link).map(|_| ends[1])
}

pub fn pendulum() -> Outcome {
    let mut world = World::new();
    let angle = 0.1f32;
    let bob = hang(
        &mut world,
        BallDef::new([2.0 * angle.sin(), -2.0 * angle.cos()]),
        LinkDef::rod(),
    )?;
    Ok([
        period(&mut world, 5, |world| Ok(world.ball(bob)?.position[0]))?,
        TAU * (2.0 / GRAVITY).sqrt() * (1.0 + angle * angle / 16.0),
    ])
}

pub fn spring() -> Outcome {
    let mut world = weightless()?;
    let bob = hang(
        &mut world,
        BallDef::new([4.0, 0.0]).with_mass(2.0),
        LinkDef::spring(50.0).with_length(3.0),
    )?;
    Ok([
        period(
            &mut world,
            5,
            |world| Ok(world.ball(bob)?.position[0] - 3.0),
        )?,
        TAU * (2.0f32 / 50.0).sqrt(),
    ])
}

pub fn catenary() -> Outcome {
    let mut world = World::new();
    world.set_drag(1.0)?;
    let rope =
        Rope::new(RopeEnd::Pinned([-10.0, 0.0]), RopeEnd::Pinned([10.0, 0.0])).with_length(24.0);
    let rope = rope
        .with_links(40)
        .with_ball(BallDef::new([0.0, 0.0]).with_radius(0.2))
        .build(&mut world)?;
    advance(&mut world, 20.0)?;
    // y = a cosh(x / a), where half the length is a sinh(10 / a).
    let scale = (0..200).fold(10.0f32, |scale, _| 10.0 / (12.0 / scale).asinh());
    Ok([
        -world.ball(rope.balls[20])?.position[1],
        scale * ((10.0 / scale).cosh() - 1.0),
    ])
}

pub fn loaded_rope() -> Outcome {
    let mut world = World::new();
    let load = world.add_ball(BallDef::new([0.0, -50.0]).with_radius(0.2).with_mass(100.0))?;
    let rope = Rope::new(RopeEnd::Pinned([0.0, 0.0]), RopeEnd::Tied(load)).with_links(50);
    rope.with_ball(BallDef::new([0.0, 0.0]).with_radius(0.2).with_mass(1.0))
        .build(&mut world)?;
    advance(&mut world, 20.0)?;
    Ok([-world.ball(load)?.position[1], 50.0])
}

pub fn atwood() -> Outcome {
    let mut world = World::new();
    world.add_obstacle(ObstacleDef::circle([0.0, 0.0], 1.9))?;
    let over_the_top = (0..=24)
        .map(|step| TAU * step as f32 / 48.0)
        .map(|angle| [2.0 * angle.cos(), 2.0 * angle.sin()]);
    let down = |x: f32| (1..=32).map(move |step| [x, -0.25 * step as f32]);
    let points: Vec<[f32; 2]> = down(2.0)
        .rev()
        .chain(over_the_top)
        .chain(down(-2.0))
        .collect();
    let mut balls = Vec::new();
    for (index, &point) in points.iter().enumerate() {
        let mass = match index {
            0 => 3.0,
            _ if index + 1 == points.len() => 1.0,
            _ => 0.01,
        };
        balls.push(world.add_ball(BallDef::new(point).with_radius(0.1).with_mass(mass))?);
    }
    for pair in balls.windows(2) {
        world.add_link([pair[0], pair[1]], LinkDef::string())?;
    }
    advance(&mut world, 1.0)?;
    let whole_mass: f32 = world.balls().map(|ball| ball.mass).sum();
    Ok([
        -world.ball(balls[0])?.velocity[1],
        GRAVITY * (3.0 - 1.0) / whole_mass,
    ])
}
