//! Pinball that plays itself: flippers that swing when a ball is near, bumpers that score, and a sensor for a bonus.

use jostle::{Event, ObstacleId, Result, Simulation, Target, World};

/// In radians, and radians a second.
const RAISED: f32 = 0.9;
const SWING: f32 = 12.0;

/// Turns a flipper towards its raised angle or its rest. `side` is 1 for the left one and −1 for the right.
fn drive(world: &mut World, flipper: ObstacleId, side: f32) -> Result<()> {
    let is_pressed = !world.balls_in_circle([-4.0 * side, 4.0], 1.5)?.is_empty();
    let wanted = if is_pressed { side * RAISED } else { 0.0 };
    let spin = (wanted - world.obstacle(flipper)?.angle) * world.frame_rate();
    world.set_obstacle_motion(flipper, [0.0, 0.0], spin.clamp(-SWING, SWING))
}

fn main() -> Result<()> {
    let mut table = Simulation::from_toml(include_str!("../scenes/pinball.toml"))?;
    let flippers = [
        (table.obstacle_named("left")?, 1.0),
        (table.obstacle_named("right")?, -1.0),
    ];
    let lost = table.drain_named("lost")?;
    table.world_mut().set_impact_threshold(5.0)?;

    let mut score = 0;
    while table.drained(lost)? < 10 {
        for (flipper, side) in flippers {
            drive(table.world_mut(), flipper, side)?;
        }
        table.step()?;
        for event in table.world().events() {
            score += match event {
                Event::Impact {
                    target: Target::Obstacle(_),
                    ..
                } => 10,
                Event::Enter { .. } => 500,
                _ => 0,
            };
        }
    }
    println!("{score} points in {:.0} seconds", table.world().time());
    Ok(())
}
