//! Drops a thousand balls into a box, and reports how they settle.

use jostle::{BallDef, Container, Fill, Region, World};

fn main() -> jostle::Result<()> {
    let mut world = World::new();
    world.set_container(Container::Box {
        min: [0.0, 0.0],
        max: [40.0, 60.0],
    })?;
    Fill::new(Region::rectangle([0.0, 5.0], [40.0, 40.0]))
        .with_count(1000)
        .build(&mut world)?;
    let boulder = world.add_ball(BallDef::new([20.0, 50.0]).with_radius(3.0))?;

    for second in 1..=8 {
        for _ in 0..60 {
            world.step()?;
        }
        let [_, height] = world.ball(boulder)?.position;
        println!(
            "{second} s: the boulder is at {height:5.2}, and the kinetic energy is {:.0}",
            world.energy().kinetic
        );
    }
    Ok(())
}
