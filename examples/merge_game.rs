//! A merge game that plays itself: fruit falls into a jar, and two of a kind that touch become one of the next kind.

use jostle::{BallDef, BallId, Container, Result, Target, World};

/// A fruit's kind is its tag.
fn fruit(kind: u64, position: [f32; 2]) -> BallDef {
    BallDef::new(position)
        .with_radius(0.45 * 1.27f32.powi(kind as i32))
        .with_tag(kind)
}

/// Two fruits of one kind that touch, and where.
fn find_twins(world: &World) -> Result<Option<([BallId; 2], [f32; 2])>> {
    for ball in world.balls() {
        for contact in world.contacts_of(ball.id)? {
            if let Target::Ball(other) = contact.target
                && world.ball(other)?.tag == ball.tag
            {
                return Ok(Some(([ball.id, other], contact.point)));
            }
        }
    }
    Ok(None)
}

fn main() -> Result<()> {
    let mut world = World::new();
    world.set_container(Container::Box {
        min: [0.0, 0.0],
        max: [10.0, 20.0],
    })?;
    world.set_friction(0.3)?;
    world.set_spins(true);
    world.set_growth_time(0.3)?;

    let mut score = 0;
    for turn in 0..100 {
        world.add_ball(fruit(
            turn % 3,
            [1.0 + (turn * 37 % 80) as f32 / 10.0, 18.0],
        ))?;
        for _ in 0..45 {
            world.step()?;
            while let Some((twins, point)) = find_twins(&world)? {
                let kind = world.ball(twins[0])?.tag + 1;
                twins
                    .into_iter()
                    .try_for_each(|twin| world.remove_ball(twin))?;
                world.add_ball(fruit(kind, point))?;
                score += 1 << kind;
            }
        }
    }
    let best = world.balls().map(|ball| ball.tag).max().unwrap_or(0);
    println!(
        "{score} points; {} fruits are left, and the largest is of kind {best}",
        world.ball_count()
    );
    Ok(())
}
