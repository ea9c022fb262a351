//! A game loop: a sweet swings on a rope, and the player cuts it at the right moment to land it in a basket.

use jostle::{BallDef, Event, ObstacleDef, Rope, RopeEnd, Target, World};

fn main() -> jostle::Result<()> {
    let mut world = World::new();
    world.set_impact_threshold(1.0)?;
    let basket = world.add_obstacle(ObstacleDef::polyline([
        [2.0, 2.0],
        [2.0, 0.0],
        [9.0, 0.0],
        [9.0, 2.0],
    ]))?;
    let sweet = world.add_ball(BallDef::new([-4.0, 9.0]).with_radius(0.4))?;
    Rope::new(RopeEnd::Pinned([0.0, 12.0]), RopeEnd::Tied(sweet))
        .with_ball(BallDef::new([0.0, 0.0]).with_radius(0.1))
        .build(&mut world)?;

    while world.time() < 10.0 {
        // Input: swipe across the rope as the sweet passes the bottom of its swing.
        if world.ball(sweet)?.position[0] > 0.0 {
            for link in world.cut_links([-3.0, 10.1], [3.0, 10.1])? {
                println!("{:.2} s: cut {link}", world.time());
            }
        }

        world.step()?;

        // A real game would draw `world.balls()` and `world.links()` here, and play a sound for each event.
        for event in world.events() {
            if let &Event::Impact {
                ball,
                target,
                speed,
                ..
            } = event
                && (ball, target) == (sweet, Target::Obstacle(basket))
            {
                println!(
                    "{:.2} s: the sweet lands in the basket at a speed of {speed:.1}",
                    world.time()
                );
                return Ok(());
            }
        }
    }
    println!("missed");
    Ok(())
}
