//! Water.

use std::f32::consts::TAU;

use jostle::{BallMix, Container, Fill, GroupDef, Liquid, Region, Result, World};

use crate::{GRAVITY, Outcome, advance, period};

/// A tank of water, and the depth that its drops' areas add up to.
fn tank(width: f32, depth: f32) -> Result<(World, f32)> {
    let mut world = World::new();
    world.set_container(Container::Box {
        min: [0.0; 2],
        max: [width, 2.0 * depth],
    })?;
    let water = world.add_group(GroupDef::new().with_liquid(Liquid::new()))?;
    let fill = Fill::new(Region::rectangle([0.0; 2], [width, depth]));
    let count = fill
        .with_mix(BallMix::new().with_group(water))
        .build(&mut world)?
        .balls
        .len();
    Ok((world, count as f32 * TAU / 8.0 / width))
}

fn mean_position(world: &World, axis: usize) -> f32 {
    world.balls().map(|ball| ball.position[axis]).sum::<f32>() / world.ball_count() as f32
}

pub fn level() -> Outcome {
    let (mut world, depth) = tank(25.0, 60.0)?;
    world.set_drag(1.0)?;
    advance(&mut world, 10.0)?;
    Ok([2.0 * mean_position(&world, 1), depth])
}

pub fn slosh() -> Outcome {
    let (mut world, depth) = tank(60.0, 20.0)?;
    world.set_gravity([-0.15 * GRAVITY, -GRAVITY])?;
    advance(&mut world, 3.0)?;
    world.set_gravity([0.0, -GRAVITY])?;
    let wave = TAU / 120.0;
    let theory = TAU / (GRAVITY * wave * (wave * depth).tanh()).sqrt();
    Ok([
        period(&mut world, 2, |world| Ok(mean_position(world, 0) - 30.0))?,
        theory,
    ])
}
