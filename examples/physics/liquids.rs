//! Water.

use std::f32::consts::TAU;

use jostle::{BallDef, BallMix, Container, Fill, GroupDef, Liquid, Polygon, Region, Result, World};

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

/// The height of a ball of a drop's size and this density, a minute after it was let go half way down; and the water's.
fn height_of_grain(density: f32) -> Outcome {
    let (mut world, depth) = tank(10.0, 20.0)?;
    let grain = world.add_ball(BallDef::new([5.0, 10.0]).with_mass(density * TAU / 8.0))?;
    advance(&mut world, 60.0)?;
    Ok([world.ball(grain)?.position[1], depth])
}

pub fn cork() -> Outcome {
    height_of_grain(0.5)
}

pub fn stone() -> Outcome {
    Ok([height_of_grain(2.5)?[0], 0.5])
}

pub fn boat() -> Outcome {
    let (mut world, depth) = tank(40.0, 12.0)?;
    world.set_drag(1.0)?;
    let hull = [
        [10.0, 0.0],
        [30.0, 0.0],
        [30.0, 9.0],
        [29.0, 9.0],
        [29.0, 2.0],
        [11.0, 2.0],
        [11.0, 9.0],
        [10.0, 9.0],
    ];
    let hull = Polygon::new(hull.map(|[x, y]| [x, y + depth + 1.0])).with_density(2.0);
    let boat = hull.build(&mut world)?.balls[0];
    let boat = world.body_of(boat)?.expect("a polygon is a body");
    advance(&mut world, 15.0)?;
    let keel = world.body_outline(boat)?[..2]
        .iter()
        .map(|corner| 0.5 * corner[1])
        .sum::<f32>();
    // The water that it displaces raises the level.
    let draft = (depth - keel) / (1.0 - 20.0 / 40.0);
    Ok([draft, world.body(boat)?.mass / 20.0])
}

pub fn puddle() -> Outcome {
    let mut world = World::new();
    world.set_container(Container::Box {
        min: [0.0; 2],
        max: [400.0, 30.0],
    })?;
    world.set_drag(0.3)?;
    let depth = 4.0;
    let liquid = Liquid::new().with_surface_tension(0.25 * depth * depth * GRAVITY);
    let mix = BallMix::new().with_group(world.add_group(GroupDef::new().with_liquid(liquid))?);
    Fill::new(Region::rectangle([175.0, 0.0], [225.0, 6.4]))
        .with_mix(mix)
        .build(&mut world)?;
    advance(&mut world, 25.0)?;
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
