//! A force of your own: moons under an inverse-square law, checked against Kepler's third law.

use std::f32::consts::TAU;

use jostle::{Ball, BallDef, World};

/// The gravitational constant times the planet's mass.
const PULL: f32 = 4000.0;

fn gravitation(ball: &Ball) -> [f32; 2] {
    let [x, y] = ball.position;
    let strength = -PULL * ball.mass / x.hypot(y).powi(3);
    [strength * x, strength * y]
}

fn main() -> jostle::Result<()> {
    for orbit in [20.0, 30.0, 40.0] {
        let mut world = World::new();
        world.set_gravity([0.0, 0.0])?;
        // A force stays as it is for a whole frame, so one that changes fast needs short frames.
        world.set_frame_rate(6000.0)?;
        let moon = world
            .add_ball(BallDef::new([orbit, 0.0]).with_velocity([0.0, (PULL / orbit).sqrt()]))?;

        while world.ball(moon)?.position[1] >= 0.0 {
            world.apply_force(moon, gravitation(&world.ball(moon)?))?;
            world.step()?;
        }
        let kepler = TAU * (orbit.powi(3) / PULL).sqrt();
        println!(
            "radius {orbit}: an orbit takes {:.2} s, and Kepler says {kepler:.2} s",
            2.0 * world.time()
        );
    }
    Ok(())
}
