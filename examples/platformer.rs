//! A hero rides a belt, jumps up through a ledge and takes the coin on it.

use jostle::{BodyId, Event, ObstacleDef, Polygon, Result, World};

const RUN: f32 = 6.0;
const JUMP: f32 = 14.0;

fn is_standing(world: &World, hero: BodyId) -> Result<bool> {
    Ok(world
        .contacts_of_body(hero)?
        .any(|contact| contact.normal[1] > 0.7))
}

fn main() -> Result<()> {
    let mut world = World::new();
    world.set_gravity([0.0, -20.0])?;
    world.set_friction(0.8)?;
    world.add_obstacle(ObstacleDef::polyline([[0.0, 0.0], [10.0, 0.0]]).with_surface_speed(3.0))?;
    world.add_obstacle(ObstacleDef::polyline([[10.0, 0.0], [40.0, 0.0]]))?;
    world
        .add_obstacle(ObstacleDef::polyline([[15.0, 4.0], [35.0, 4.0]]).with_one_way([0.0, 1.0]))?;
    world.add_obstacle(ObstacleDef::circle([32.0, 5.0], 0.4).with_sensor(true))?;

    let outline = Polygon::new([[1.0, 0.0], [2.0, 0.0], [2.0, 2.0], [1.0, 2.0]]);
    let parts = outline.with_turns(false).build(&mut world)?;
    let hero = world.body_of(parts.balls[0])?.expect("a polygon is a body");

    let is_pickup =
        |event: &Event| matches!(event, Event::Enter { body, .. } if *body == Some(hero));
    while !world.events().iter().any(is_pickup) {
        assert!(world.time() < 20.0, "the coin has been missed");
        let now = world.body(hero)?;
        let [x, y] = now.position;
        // In place of keys: wait on the belt, then run, and jump from under the ledge.
        if x > 10.0 {
            let jumps = x > 17.0 && y < 4.0 && is_standing(&world, hero)?;
            let rise = if jumps { JUMP } else { now.velocity[1] };
            world.set_body_velocity(hero, [RUN, rise], 0.0)?;
        }
        world.step()?;
    }
    println!("took the coin after {:.1} seconds", world.time());
    Ok(())
}
